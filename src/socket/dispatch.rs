//! Hands each input, and each frame, to the part of the chat that deals with it.

use super::delivery::Delivery;
use super::effect::{Input, Socket, SocketId};
use super::io::Io;
use super::turns::{Stop, Turns};
use crate::platform::StoreError;
use crate::text::into_mended;
use crate::wire::{Body, ClientFrame, Code, Notice, Reason, RequestError, Response, ServerFrame};
use serde_json::json;
use std::collections::VecDeque;

const RECENT_REQUESTS: usize = 16;
const EXPIRED: &str = "Your sign-in had expired, so please send that again.";
const NO_METHODS: &str = "A chat has no methods. The thread list's are on the ThreadHub agent.";

pub(super) struct Dispatcher {
    turns: Turns,
    delivery: Delivery,
    /// The ids of recent requests, newest first.
    requests: VecDeque<String>,
}

impl Dispatcher {
    pub(super) fn load(notes: &[(SocketId, String)], io: &mut Io) -> Result<Self, StoreError> {
        // The open turn comes last, since loading it has effects.
        Ok(Self { delivery: Delivery::load(notes, io)?, turns: Turns::load(io)?, requests: VecDeque::new() })
    }

    /// When the chat next has something to do by itself.
    pub(super) fn deadline(&self, io: &Io) -> Option<u64> {
        let expiries = io.sockets.iter().filter_map(|socket| socket.user.expires_at);
        expiries.chain(self.turns.deadline(io.now)).chain(self.delivery.last_replies.deadline()).min()
    }

    pub(super) fn handle(&mut self, input: Input, io: &mut Io) {
        self.expire(&input, io);
        let Self { turns, delivery, .. } = self;
        match input {
            Input::Opened(socket) => delivery.opened(socket, turns, io),
            Input::Closed { socket, clean } => delivery.closed(socket, clean, turns, io),
            Input::Frame { socket, text } => self.frame(socket, text, io),
            Input::Job { job, report } => turns.report(job, report, io),
            Input::Wake => turns.expire(io),
            Input::Erase => self.clear(None, io),
        }
        self.settle(io);
        if io.is_failing() && self.turns.give_up(io) {
            self.settle(io);
        }
    }

    /// Sends what is due, and saves what has changed.
    fn settle(&mut self, io: &mut Io) {
        let Self { turns, delivery, .. } = self;
        delivery.deliver(turns, io);
        delivery.push_late(turns, io);
        turns.save(io);
        delivery.last_replies.save(io);
    }

    /// Closes sockets whose sign-in has run out, before `input` is looked at.
    fn expire(&mut self, input: &Input, io: &mut Io) {
        self.delivery.last_replies.expire(io);
        while let Some(expired) =
            io.sockets.iter().find(|socket| socket.user.has_expired(io.now)).map(|socket| socket.id)
        {
            if let Input::Frame { socket, text } = input
                && *socket == expired
                && let Ok(ClientFrame::Request { id, .. }) = ClientFrame::parse(text)
            {
                io.respond(expired, Response::failed(&id, &Reason::new(Code::Unauthorized, EXPIRED)));
            }
            self.delivery.expire(expired, &mut self.turns, io);
        }
    }

    fn frame(&mut self, socket: SocketId, text: String, io: &mut Io) {
        let Some(from) = io.socket(socket).cloned() else { return };
        let Self { turns, delivery, requests } = self;
        let text = into_mended(text);
        let frame = match ClientFrame::parse(&text) {
            Ok(frame) => frame,
            Err(error) => return io.send(socket, &Notice::Warning { message: error.to_string() }),
        };
        delivery.heard(socket);
        // These two may have crossed a reply on its way, which the hook then drops.
        if !matches!(frame, ClientFrame::Request { .. } | ClientFrame::Cancel { .. }) {
            delivery.confirm_socket(socket, turns, io);
        }
        // The end of a turn that was cut off by a crash comes before any answer to this frame.
        delivery.deliver(turns, io);
        match frame {
            // It was held up on a connection that the tab has given up, and the tab has sent it again since.
            ClientFrame::Request { id, .. } if io.socket_of(&from.tab) != Some(socket) && requests.contains(&id) => {}
            ClientFrame::Request { id, body } => {
                requests.truncate(RECENT_REQUESTS - 1);
                requests.push_front(id.clone());
                // The frame may be megabytes, and the body is a copy of it.
                drop(text);
                if let Err(error) = self.request(from, &id, body.map(into_mended), io) {
                    io.respond(socket, Response::failed(&id, &error.into()));
                }
            }
            ClientFrame::Result(result) => turns.result(from, &result, io),
            ClientFrame::Decision(decision) => {
                if !turns.decision(from, &decision, io) {
                    let mut known = turns.open.iter().map(|open| &open.stream).chain(delivery.last_replies.streams());
                    known.find_map(|stream| stream.asked_in(&decision.call)).inspect(|asking| asking.send(vec![socket], io));
                }
            }
            ClientFrame::Cancel { id } => delivery.cancel(&from, &id, turns, io),
            ClientFrame::Probe { id } => delivery.probe(&from, id.as_deref(), turns, io),
            ClientFrame::Ack { id } => turns
                .open
                .iter_mut()
                .filter(|open| open.stream.id == id)
                .for_each(|open| open.stream.attach(socket, io)),
            ClientFrame::Received { id } => _ = delivery.confirm(|stream| stream.is_named(&id), turns, io),
            ClientFrame::Awaited { id } if !turns.open.as_ref().is_some_and(|open| open.awaits(&id)) => {
                io.send(socket, &Notice::Expired { id })
            }
            ClientFrame::Catalog { hash, routes } => turns.take_catalog(&hash, routes.get(), io),
            // An open turn's own messages are recorded from its stream and its results.
            ClientFrame::Messages { messages, removed } if turns.open.is_none() || !removed.is_empty() => {
                turns.transcript.sync(&from, messages.get(), removed, io)
            }
            ClientFrame::Clear => self.clear(Some(socket), io),
            ClientFrame::Call { id } => {
                io.send(socket, &json!({ "type": "rpc", "id": id, "success": false, "error": NO_METHODS, "code": Code::BadRequest }))
            }
            ClientFrame::Awaited { .. } | ClientFrame::Messages { .. } | ClientFrame::Ignored => {}
        }
    }

    /// A request that cannot be read leaves the open turn as it is.
    fn request(
        &mut self,
        from: Socket,
        id: &str,
        body: Result<String, RequestError>,
        io: &mut Io,
    ) -> Result<(), RequestError> {
        let text = body?;
        let body = Body::parse(&text)?;
        self.delivery.supersede(&from, &mut self.turns, io);
        if !self.turns.request(&from, id.to_owned(), body, io) {
            self.turns.queue(from, text, io);
        }
        Ok(())
    }

    /// Without a socket, the thread is deleted.
    fn clear(&mut self, from: Option<SocketId>, io: &mut Io) {
        self.turns.stop(Stop::Cleared, io);
        self.turns.writes.clear(from.is_none());
        self.turns.transcript.clear(io);
        self.delivery.last_replies.take(|_| true, io);
        let others: Vec<SocketId> =
            io.sockets.iter().map(|socket| socket.id).filter(|id| Some(*id) != from).collect();
        others.into_iter().for_each(|socket| io.send(socket, &ServerFrame::Clear));
    }
}
