//! Hibernating sockets, each with the facts about it that must outlive our memory.

use crate::platform::seed;
use lendhand::driver::{Socket, SocketId};
use std::cell::RefCell;
use worker::{Headers, Request, RequestInit, Response, Result, State, WebSocket, WebSocketPair, js_sys};

const OPEN: u16 = 1;
/// Registered as "unauthorized". The hooks would not reconnect after 1008 or 4000 to 4999.
const EXPIRED: u16 = 3000;
const HEADER: &str = "lendhand-socket";

/// The router's request to an object. Nothing of the browser's own request goes with it.
pub(crate) fn upgrade(thread: String, tab: Option<String>, user: lendhand::User) -> Result<Request> {
    let id = SocketId(seed());
    let socket = Socket { id, tab: tab.unwrap_or_else(|| id.0.to_string()), thread, user };
    let headers = Headers::new();
    headers.set("upgrade", "websocket")?;
    headers.set(HEADER, &String::from(js_sys::encode_uri_component(&serde_json::to_string(&socket)?)))?;
    Request::new_with_init("https://object/", RequestInit::new().with_headers(headers))
}

pub(crate) struct Sockets(RefCell<Vec<(WebSocket, Socket)>>);

impl Sockets {
    pub(crate) fn surviving(state: &State) -> Self {
        let open = state.get_websockets().into_iter().filter(|socket| socket.as_ref().ready_state() == OPEN);
        let attached = open.filter_map(|socket| {
            let json: String = socket.deserialize_attachment().ok()??;
            Some((socket, serde_json::from_str(&json).ok()?))
        });
        Self(RefCell::new(attached.collect()))
    }

    /// Takes a request made by [`upgrade`].
    pub(crate) fn accept(&self, state: &State, request: &Request) -> Result<(Socket, Response)> {
        let json =
            String::from(js_sys::decode_uri_component(&request.headers().get(HEADER)?.unwrap_or_default())?);
        let socket: Socket = serde_json::from_str(&json)?;
        let WebSocketPair { client, server } = WebSocketPair::new()?;
        state.accept_web_socket(&server);
        server.serialize_attachment(json)?;
        self.0.borrow_mut().push((server, socket.clone()));
        Ok((socket, Response::from_websocket(client)?))
    }

    pub(crate) fn all(&self) -> Vec<Socket> {
        self.0.borrow().iter().map(|(_, socket)| socket.clone()).collect()
    }

    pub(crate) fn id(&self, connection: &WebSocket) -> Option<SocketId> {
        self.0.borrow().iter().find(|(known, _)| known == connection).map(|(_, socket)| socket.id)
    }

    /// A send that fails is followed by the socket's close event, so its error says nothing new.
    pub(crate) fn send(&self, id: SocketId, text: &str) {
        if let Some((connection, _)) = self.0.borrow().iter().find(|(_, socket)| socket.id == id) {
            drop(connection.send_with_str(text));
        }
    }

    pub(crate) fn expire(&self, id: SocketId) {
        self.close(id, EXPIRED, "The sign-in has expired.");
    }

    pub(crate) fn close(&self, id: SocketId, code: u16, reason: &str) {
        for (connection, _) in self.0.borrow_mut().extract_if(.., |(_, socket)| socket.id == id) {
            drop(connection.close(Some(code), Some(reason)));
        }
    }
}
