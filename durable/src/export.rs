//! workers-rs exports only what the final crate declares, so a host declares ours by macro.

/// Declares the `Chat` and `ThreadHub` Durable Object classes, given the same function as [`serve`](crate::serve).
#[macro_export]
macro_rules! objects {
    ($configure:expr) => {
        const __LENDHAND_CONFIGURE: $crate::Configure = $configure;

        mod __lendhand_objects {
            use ::worker::wasm_bindgen;
            $crate::__object!(Chat, ChatObject);
            $crate::__object!(ThreadHub, HubObject);
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __object {
    ($class:ident, $inner:ident) => {
        /// A lendhand Durable Object.
        #[::worker::durable_object]
        pub struct $class($crate::__private::$inner);

        impl ::worker::DurableObject for $class {
            fn new(state: ::worker::State, env: ::worker::Env) -> Self {
                Self($crate::__private::$inner::new(state, env, super::__LENDHAND_CONFIGURE))
            }

            async fn fetch(&self, request: ::worker::Request) -> ::worker::Result<::worker::Response> {
                self.0.fetch(request).await
            }

            async fn connect(&self, mut socket: ::worker::Socket) -> ::worker::Result<()> {
                socket.close().await
            }

            async fn alarm(&self) -> ::worker::Result<::worker::Response> {
                self.0.alarm()?;
                ::worker::Response::empty()
            }

            async fn websocket_message(
                &self,
                socket: ::worker::WebSocket,
                message: ::worker::WebSocketIncomingMessage,
            ) -> ::worker::Result<()> {
                match message {
                    ::worker::WebSocketIncomingMessage::String(text) => self.0.message(&socket, text).await,
                    ::worker::WebSocketIncomingMessage::Binary(_) => Ok(()),
                }
            }

            async fn websocket_close(
                &self,
                socket: ::worker::WebSocket,
                _code: usize,
                _reason: String,
                clean: bool,
            ) -> ::worker::Result<()> {
                self.0.closed(&socket, clean)
            }

            async fn websocket_error(
                &self,
                socket: ::worker::WebSocket,
                _: ::worker::Error,
            ) -> ::worker::Result<()> {
                self.0.closed(&socket, false)
            }
        }
    };
}
