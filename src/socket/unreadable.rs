//! Answers for a chat whose store cannot be read. Nothing is written, and the next input reads it again.

use super::effect::Input;
use super::io::Io;
use super::store::failure;
use super::stream::{Link, Stream};
use crate::text::into_mended;
use crate::wire::{ClientFrame, Notice, Response, ServerFrame};

pub(super) fn handle(input: Input, io: &mut Io) {
    match input {
        Input::Opened(socket) => {
            io.send(socket.id, &ServerFrame::Identity { name: &socket.thread, agent: "chat" });
            io.sockets.push(socket);
        }
        Input::Closed { socket, .. } => io.sockets.retain(|other| other.id != socket),
        Input::Frame { socket, text } => match ClientFrame::parse(&into_mended(text)) {
            Ok(ClientFrame::Request { id, .. }) => io.respond(socket, Response::failed(&id, &failure())),
            Ok(ClientFrame::Result(_) | ClientFrame::Decision(_)) => {
                Stream::new(io.ids.next(), io.ids.next(), Link::Detached).push(socket, Some(&failure()), io)
            }
            Ok(ClientFrame::Probe { id }) => io.nothing_to_resume(socket, id.as_deref()),
            Ok(ClientFrame::Clear | ClientFrame::Messages { .. }) => {
                io.send(socket, &Notice::Warning { message: failure().sentence })
            }
            _ => {}
        },
        Input::Job { .. } | Input::Wake | Input::Erase => {}
    }
}
