//! Hibernating sockets, each with the facts about it that must outlive our memory.

use crate::door::KEYS;
use crate::platform::{now, seed};
use lendhand::driver::{PING, PONG, Renewal, Runner, Socket, SocketId};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use worker::{
    Headers, Request, RequestInit, Response, Result, State, WebSocket, WebSocketPair,
    WebSocketRequestResponsePair, js_sys,
};

const OPEN: u16 = 1;
/// Registered as "unauthorized". The hooks would not reconnect after 1008 or 4000 to 4999.
const EXPIRED: u16 = 3000;
const HEADER: &str = "lendhand-socket";

/// Up to this many characters, a frame is read in the ordinary way.
const SHORT_FRAME: u32 = 2 * 1024;

#[wasm_bindgen]
extern "C" {
    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &js_sys::JsString) -> Vec<u8>;
}

/// A text frame, in a buffer of just its size. wasm-bindgen copies a string one character at a time, and allows
/// three bytes a character for any outside ASCII.
pub fn text_of(frame: JsValue) -> Option<String> {
    match frame.dyn_into::<js_sys::JsString>().ok()? {
        short if short.length() <= SHORT_FRAME => short.as_string(),
        long => String::from_utf8(TextEncoder::new().encode(&long)).ok(),
    }
}

/// The router's request to an object. Nothing of the browser's own request goes with it.
pub(crate) fn upgrade(thread: String, tab: Option<String>, user: lendhand::User) -> Result<Request> {
    let id = SocketId(seed());
    let socket = Socket { id, tab: tab.unwrap_or_else(|| id.0.to_string()), thread, user };
    let headers = Headers::new();
    headers.set("upgrade", "websocket")?;
    headers.set(HEADER, &String::from(js_sys::encode_uri_component(&serde_json::to_string(&socket)?)))?;
    Request::new_with_init("https://object/", RequestInit::new().with_headers(headers))
}

/// The first line of a socket's attachment. The engine's note, if any, is the second.
#[derive(Serialize, Deserialize)]
struct Facts {
    #[serde(flatten)]
    socket: Socket,
    #[serde(default)]
    opened: u64,
}

impl Facts {
    fn attach(&self, connection: &WebSocket, note: Option<String>) -> Result<()> {
        let lines: Vec<String> = [self.line()?].into_iter().chain(note).collect();
        connection.serialize_attachment(lines.join("\n"))
    }

    /// An attachment holds 16 KiB, and one character outside Latin-1 doubles the size of all. So long facts are escaped.
    fn line(&self) -> Result<String> {
        let json = serde_json::to_string(self)?;
        if json.is_ascii() || json.len() < 8_000 {
            return Ok(json);
        }
        let escaped = |unit: u16| {
            if unit < 0x80 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") }
        };
        Ok(json.encode_utf16().map(escaped).collect())
    }
}

/// Oldest first.
pub(crate) struct Sockets(RefCell<Vec<(WebSocket, Facts)>>);

impl Sockets {
    /// Also gives the notes that were left with them.
    pub(crate) fn surviving(state: &State, closing: Option<&WebSocket>) -> (Self, Vec<(SocketId, String)>) {
        let is_open = |socket: &WebSocket| socket.as_ref().ready_state() == OPEN && Some(socket) != closing;
        let (mut all, mut notes) = (Vec::new(), Vec::new());
        for connection in state.get_websockets().into_iter().filter(is_open).chain(closing.cloned()) {
            let Ok(Some(attachment)) = connection.deserialize_attachment::<String>() else { continue };
            let mut lines = attachment.lines();
            let Some(Ok(Facts { socket, opened })) = lines.next().map(serde_json::from_str) else { continue };
            notes.extend(lines.next().map(|note| (socket.id, note.to_owned())));
            all.push((connection, Facts { socket, opened }));
        }
        all.sort_by_key(|(_, facts)| facts.opened);
        (Self(RefCell::new(all)), notes)
    }

    /// Takes a request made by [`upgrade`].
    pub(crate) fn accept(&self, state: &State, request: &Request) -> Result<(Socket, Response)> {
        let json =
            String::from(js_sys::decode_uri_component(&request.headers().get(HEADER)?.unwrap_or_default())?);
        let socket: Socket = serde_json::from_str(&json)?;
        let WebSocketPair { client, server } = WebSocketPair::new()?;
        state.accept_web_socket(&server);
        state.set_websocket_auto_response(&WebSocketRequestResponsePair::new(PING, PONG)?);
        let facts = Facts { socket: socket.clone(), opened: now() };
        facts.attach(&server, None)?;
        self.0.borrow_mut().push((server, facts));
        Ok((socket, Response::from_websocket(client)?))
    }

    pub(crate) fn all(&self) -> Vec<Socket> {
        self.0.borrow().iter().map(|(_, facts)| facts.socket.clone()).collect()
    }

    pub(crate) fn id(&self, connection: &WebSocket) -> Option<SocketId> {
        self.0.borrow().iter().find(|(known, _)| known == connection).map(|(_, facts)| facts.socket.id)
    }

    /// Whatever fails here is followed by the socket's close event, so its error says nothing new.
    fn with(&self, id: SocketId, action: impl FnOnce(&WebSocket, &Facts) -> Result<()>) {
        if let Some((connection, facts)) = self.0.borrow().iter().find(|(_, facts)| facts.socket.id == id) {
            drop(action(connection, facts));
        }
    }

    pub(crate) fn send(&self, id: SocketId, text: &str) {
        self.with(id, |connection, _| connection.send_with_str(text));
    }

    pub(crate) fn note(&self, id: SocketId, note: Option<String>) {
        self.with(id, |connection, facts| facts.attach(connection, note));
    }

    /// Tells a socket whose sign-in will expire when to send a fresh token.
    pub(crate) fn ask_to_renew(&self, id: SocketId) {
        self.with(id, |connection, facts| {
            Renewal::request(&facts.socket.user, now())
                .map_or(Ok(()), |frame| connection.send_with_str(frame))
        });
    }

    /// Gives the socket as it now is, if the token was taken.
    pub(crate) async fn renew(&self, id: SocketId, renewal: Renewal, runner: &Runner) -> Option<Socket> {
        let socket = self.all().into_iter().find(|socket| socket.id == id)?;
        let keys = KEYS.with(Rc::clone);
        let user = renewal.of(&socket.user, &runner.agent.access, &keys, &*runner.platform).await;
        let renewed = user.and_then(|user| self.replace(Socket { user, ..socket }));
        self.ask_to_renew(id);
        renewed
    }

    /// `None` if it has closed meanwhile, or its attachment has no room.
    fn replace(&self, socket: Socket) -> Option<Socket> {
        let mut all = self.0.borrow_mut();
        let (connection, facts) = all.iter_mut().find(|(_, facts)| facts.socket.id == socket.id)?;
        let attachment = connection.deserialize_attachment::<String>().ok()??;
        let renewed = Facts { socket, opened: facts.opened };
        renewed.attach(connection, attachment.lines().nth(1).map(str::to_owned)).ok()?;
        *facts = renewed;
        Some(facts.socket.clone())
    }

    pub(crate) fn expire(&self, id: SocketId) {
        self.close(id, EXPIRED, "The sign-in has expired.");
    }

    pub(crate) fn close(&self, id: SocketId, code: u16, reason: &str) {
        for (connection, _) in self.0.borrow_mut().extract_if(.., |(_, facts)| facts.socket.id == id) {
            drop(connection.close(Some(code), Some(reason)));
        }
    }
}
