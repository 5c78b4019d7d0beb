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
        #[::worker::durable_object(alarm)]
        pub struct $class($crate::__private::$inner);

        impl ::worker::DurableObject for $class {
            fn new(state: ::worker::State, env: ::worker::Env) -> Self {
                Self($crate::__private::$inner::new(state, env, super::__LENDHAND_CONFIGURE))
            }

            async fn fetch(&self, request: ::worker::Request) -> ::worker::Result<::worker::Response> {
                self.0.fetch(request).await
            }

            async fn alarm(&self) -> ::worker::Result<::worker::Response> {
                self.0.alarm()?;
                ::worker::Response::empty()
            }
        }

        // workers-rs would export these too, but it takes four times a frame's size to read one.
        const _: () = {
            use ::worker::wasm_bindgen::prelude::*;
            use ::worker::web_sys::WebSocket;

            #[wasm_bindgen(
                                                        wasm_bindgen = ::worker::wasm_bindgen,
                                                        wasm_bindgen_futures = ::worker::wasm_bindgen_futures,
                                                        js_sys = ::worker::js_sys
                                                    )]
            #[allow(missing_docs)]
            impl $class {
                #[wasm_bindgen(js_name = webSocketMessage)]
                pub async fn on_message(&self, socket: WebSocket, frame: JsValue) -> Result<(), JsValue> {
                    let Some(text) = $crate::__private::text_of(frame) else { return Ok(()) };
                    let handled =
                        ::std::panic::AssertUnwindSafe(async { self.0.message(&socket.into(), text).await });
                    Ok(handled.await?)
                }

                #[wasm_bindgen(js_name = webSocketClose)]
                pub fn on_close(
                    &self,
                    socket: WebSocket,
                    code: u16,
                    _reason: JsValue,
                    clean: bool,
                ) -> Result<(), JsValue> {
                    // A browser that may not have read everything closes with a code from 3000 up.
                    Ok(self.0.closed(&socket.into(), clean && code < 3000)?)
                }

                #[wasm_bindgen(js_name = webSocketError)]
                pub fn on_error(&self, socket: WebSocket) -> Result<(), JsValue> {
                    Ok(self.0.closed(&socket.into(), false)?)
                }
            }
        };
    };
}
