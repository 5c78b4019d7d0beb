//! Hibernating sockets, each with the facts about it that must outlive our memory.

use crate::platform::seed;
use lendhand::driver::{Socket, SocketId};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use worker::{Response, Result, State, WebSocket, WebSocketPair};

const OPEN: u16 = 1;

/// What the router learned about a connection.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Visit {
    pub name: String,
    pub tab: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Attachment {
    pub id: SocketId,
    pub visit: Visit,
}

impl Attachment {
    pub(crate) fn socket(&self) -> Socket {
        let tab = self.visit.tab.clone().unwrap_or_else(|| self.id.0.to_string());
        Socket { id: self.id, tab, thread: self.visit.name.clone() }
    }
}

pub(crate) struct Sockets(RefCell<Vec<(WebSocket, Attachment)>>);

impl Sockets {
    pub(crate) fn surviving(state: &State) -> Self {
        let open = state.get_websockets().into_iter().filter(|socket| socket.as_ref().ready_state() == OPEN);
        let attached = open.filter_map(|socket| {
            let json: String = socket.deserialize_attachment().ok()??;
            Some((socket, serde_json::from_str(&json).ok()?))
        });
        Self(RefCell::new(attached.collect()))
    }

    pub(crate) fn accept(&self, state: &State, visit: Visit) -> Result<(Attachment, Response)> {
        let WebSocketPair { client, server } = WebSocketPair::new()?;
        let attachment = Attachment { id: SocketId(seed()), visit };
        state.accept_web_socket(&server);
        server.serialize_attachment(serde_json::to_string(&attachment)?)?;
        self.0.borrow_mut().push((server, attachment.clone()));
        Ok((attachment, Response::from_websocket(client)?))
    }

    pub(crate) fn all(&self) -> Vec<Attachment> {
        self.0.borrow().iter().map(|(_, attachment)| attachment.clone()).collect()
    }

    pub(crate) fn id(&self, socket: &WebSocket) -> Option<SocketId> {
        self.0.borrow().iter().find(|(known, _)| known == socket).map(|(_, attachment)| attachment.id)
    }

    /// A send that fails is followed by the socket's close event, so its error says nothing new.
    pub(crate) fn send(&self, id: SocketId, text: &str) {
        if let Some((socket, _)) = self.0.borrow().iter().find(|(_, attachment)| attachment.id == id) {
            drop(socket.send_with_str(text));
        }
    }

    pub(crate) fn close(&self, id: SocketId, code: u16, reason: &str) {
        for (socket, _) in self.0.borrow_mut().extract_if(.., |(_, attachment)| attachment.id == id) {
            drop(socket.close(Some(code), Some(reason)));
        }
    }
}
