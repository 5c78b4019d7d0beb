//! Sees that what a turn sends reaches its tab, as sockets open, die, expire and ask to resume.
//!
//! A connection can be dead long before anyone notices, so nothing counts as received until the
//! socket shows itself alive afterwards: by another frame, or by a clean close.

use super::effect::{Effect, Socket, SocketId};
use super::io::Io;
use super::last_replies::{LastReplies, LastReply};
use super::open_turn::{OpenTurn, RELOAD_MS, State};
use super::stream::Stream;
use super::transcript_store::TranscriptStore;
use super::turns::{Stop, Turns};
use crate::platform::StoreError;
use crate::turn::Ending;
use crate::wire::{Code, Reason, ServerFrame};
use std::collections::BTreeSet;

const RENEWING: &str = "Your sign-in has expired. The rest of this reply will come once it is renewed.";
const ELSEWHERE: &str = "This reply was stopped by a message from another tab.";

pub(super) struct Delivery {
    pub last_replies: LastReplies,
    /// Sockets that have sent nothing yet, and so may have no hook listening.
    silent: BTreeSet<SocketId>,
}

impl Delivery {
    pub(super) fn load(notes: &[(SocketId, String)], io: &Io) -> Result<Self, StoreError> {
        Ok(Self { last_replies: LastReplies::load(notes, io)?, silent: BTreeSet::new() })
    }

    pub(super) fn opened(&mut self, socket: Socket, turns: &mut Turns, io: &mut Io) {
        io.send(socket.id, &ServerFrame::Identity { name: &socket.thread, agent: "chat" });
        self.silent.insert(socket.id);
        let is_owner = turns.open.as_ref().is_some_and(|open| open.owner == socket.tab);
        if let Some(open) = &mut turns.open {
            turns.checkpoint.is_stale |= open.opened(&socket, io);
        }
        let id = socket.id;
        io.sockets.push(socket);
        TranscriptStore::send(|socket| socket.id == id && !is_owner, true, io);
    }

    pub(super) fn closed(&mut self, socket: SocketId, clean: bool, turns: &mut Turns, io: &mut Io) {
        if clean {
            // No result is on its way to save the checkpoint.
            turns.checkpoint.is_stale |= self.confirm_socket(socket, turns, io);
        }
        self.last_replies.closed(socket, io);
        self.silent.remove(&socket);
        io.sockets.retain(|other| other.id != socket);
        turns.open.iter_mut().for_each(|open| open.closed(socket, io));
    }

    /// Closes a socket whose sign-in has run out.
    pub(super) fn expire(&mut self, socket: SocketId, turns: &mut Turns, io: &mut Io) {
        if let Some(open) =
            turns.open.as_mut().filter(|open| open.is_at_work() && open.stream.socket() == Some(socket))
        {
            open.stream.suspend(RENEWING, io);
            turns.checkpoint.is_stale = true;
        }
        self.closed(socket, false, turns, io);
        io.push(Effect::Expire(socket));
    }

    pub(super) fn heard(&mut self, socket: SocketId) {
        self.silent.remove(&socket);
    }

    /// All that was sent to the socket has arrived. Returns whether that includes the open turn's calls.
    pub(super) fn confirm_socket(&mut self, socket: SocketId, turns: &mut Turns, io: &mut Io) -> bool {
        turns.writes.confirm_socket(socket);
        self.confirm(|stream| stream.has_ended_on(socket), turns, io)
    }

    pub(super) fn confirm(
        &mut self,
        wanted: impl Fn(&Stream) -> bool,
        turns: &mut Turns,
        io: &mut Io,
    ) -> bool {
        for reply in self.last_replies.take(|reply| wanted(&reply.stream), io) {
            turns.writes.confirm_message(reply.stream.message_id());
        }
        let open = turns.open.as_mut().filter(|open| open.stream.delivered && wanted(&open.stream));
        open.and_then(|open| open.confirm(io))
            .inspect(|message| turns.writes.confirm_message(message))
            .is_some()
    }

    pub(super) fn probe(&mut self, from: &Socket, id: Option<&str>, turns: &mut Turns, io: &mut Io) {
        let is_missed = |reply: &LastReply| reply.tab == from.tab && !reply.stream.has_ended_on(from.id);
        let mut missed = self.last_replies.take(is_missed, io).pop();
        let now = io.now;
        if let Some(LastReply { tab, ended, mut stream, .. }) =
            missed.take_if(|reply| turns.open.is_none() && now < reply.ended + RELOAD_MS)
        {
            stream.delivered = false;
            turns.open = Some(OpenTurn::new(tab, Vec::new(), ended, State::Over, stream));
            turns.checkpoint.is_stale = true;
        }
        if turns.open.as_mut().is_some_and(|open| open.probe(from, id, io)) {
            return;
        }
        io.nothing_to_resume(from.id, id);
        // The tab has most likely had it, and a push changes nothing in one that has.
        if let Some(LastReply { tab, ended, mut stream, .. }) = missed {
            push(&mut stream, from.id, turns, io);
            self.last_replies.hold(tab, ended, stream, io);
        }
    }

    /// A pending call's id also stops its turn, since the hook has no stream to name by then.
    pub(super) fn cancel(&mut self, from: &Socket, id: &str, turns: &mut Turns, io: &mut Io) {
        if let Some(open) = turns.open.as_mut().filter(|open| open.awaits(id)) {
            open.confirm(io).inspect(|message| turns.writes.confirm_message(message));
        }
        let stopped = match &turns.open {
            Some(open) if open.stream.id == id || open.awaits(id) => {
                turns.stop(Stop::Cancelled, io).map(|open| open.stream)
            }
            _ => self.last_replies.take(|reply| reply.stream.id == id, io).pop().map(|reply| reply.stream),
        };
        // The hook drops whatever was on its way when the person pressed Stop.
        if let Some(mut stream) =
            stopped.filter(|stream| turns.writes.has_unconfirmed_in(stream.message_id()))
        {
            push(&mut stream, from.id, turns, io);
        }
    }

    /// Makes way for a new request. The tab's history will show what it has received.
    pub(super) fn supersede(&mut self, from: &Socket, turns: &mut Turns, io: &mut Io) {
        self.last_replies.take(|reply| reply.tab == from.tab, io);
        let was_at_work = turns.open.as_ref().is_some_and(|open| !matches!(open.state, State::Over));
        let Some(OpenTurn { owner, bystanders, mut stream, .. }) = turns.stop(Stop::Superseded, io) else {
            return;
        };
        if owner == from.tab || !bystanders.contains(&from.tab) || stream.delivered {
            return;
        }
        // The hook has been told that the old id has ended.
        stream.id = io.ids.next();
        if was_at_work {
            stream.end(Ending::Failed(Reason::new(Code::Superseded, ELSEWHERE)));
        }
        if let Some(socket) = io.socket_of(&owner) {
            push(&mut stream, socket, turns, io);
        }
        self.last_replies.hold(owner, io.now, stream, io);
    }

    /// Sends the stream's end if a tab is there to take it.
    pub(super) fn deliver(&mut self, turns: &mut Turns, io: &mut Io) {
        if turns.open.as_mut().is_some_and(|open| open.stream.deliver_end(io)) {
            turns.checkpoint.is_stale = true;
            if let Some(OpenTurn { owner, stream, .. }) =
                turns.open.take_if(|open| matches!(open.state, State::Over))
            {
                self.last_replies.hold(owner, io.now, stream, io);
            }
        }
    }

    /// Sends the outcomes that no stream has carried. While a turn is open, its message must stay the last.
    pub(super) fn push_late(&self, turns: &mut Turns, io: &mut Io) {
        if turns.open.is_some() || turns.writes.deadline().is_none() {
            return;
        }
        let listening: Vec<Socket> =
            io.sockets.iter().filter(|socket| !self.silent.contains(&socket.id)).cloned().collect();
        turns.writes.push_late(&listening, &mut turns.transcript, io);
    }
}

fn push(stream: &mut Stream, socket: SocketId, turns: &mut Turns, io: &mut Io) {
    stream.push(socket, None, io);
    turns.writes.pushed(stream.message_id(), socket);
}
