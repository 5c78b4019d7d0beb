//! Decides which socket a stream goes to, as tabs connect, drop, reload and ask to resume.

use super::effect::{Effect, Input, Socket, SocketId, Store};
use super::stream::Link;
use super::{Chat, Open, State};
use crate::job::Work;
use crate::wire::{ClientFrame, Response, ServerFrame};

/// The hook probes right after a result, except when it loses a race with its own last stream.
const PROBE_GRACE_MS: u64 = 250;
/// The hook gives up on a probe 60 s after it was told to wait.
const PROBE_LIFE_MS: u64 = 55_000;
/// How long after a stream's end a new tab is taken for the old one, reloaded.
const RELOAD_MS: u64 = 60_000;

const EXPIRED: &str = "Your sign-in had expired, so please send that again.";

/// A probe that is waiting for the last result of a step.
pub(super) struct Probe {
    pub socket: SocketId,
    pub id: Option<String>,
    at: u64,
}

impl Open {
    /// Whether `tab` owns the turn, or may take it over from an owner that has gone.
    fn is_claimed_by(&mut self, tab: &str, sockets: &[Socket], now: u64) -> bool {
        let fresh = matches!(self.state, State::Running { .. }) || now < self.since + RELOAD_MS;
        let owner_left = sockets.iter().all(|socket| socket.tab != self.owner);
        if owner_left && fresh && !self.stream.delivered && !self.bystanders.iter().any(|other| other == tab)
        {
            tab.clone_into(&mut self.owner);
        }
        self.owner == tab
    }
}

impl Chat {
    pub(super) fn opened(&mut self, socket: Socket, store: &dyn Store) {
        self.out.send(socket.id, &ServerFrame::Identity { name: &socket.thread, agent: "chat" });
        if let Some(open) = &mut self.open
            && socket.tab != open.owner
            && !open.bystanders.contains(&socket.tab)
            && self.sockets.iter().any(|other| other.tab == open.owner)
        {
            open.bystanders.push(socket.tab.clone());
            self.stored.changed = true;
        }
        self.catch_up(&socket, store);
        self.sockets.push(socket);
    }

    pub(super) fn closed(&mut self, socket: SocketId, clean: bool) {
        self.sockets.retain(|other| other.id != socket);
        self.unconfirmed.take_if(|last| clean && last.stream.socket() == Some(socket));
        if let Some(open) = &mut self.open {
            open.probe.take_if(|probe| probe.socket == socket);
            if open.stream.socket() == Some(socket) {
                open.stream.detach(&mut self.out);
            }
        }
    }

    /// Closes sockets whose sign-in has run out, before `input` is looked at.
    pub(super) fn expire(&mut self, input: &Input) {
        while let Some(expired) =
            self.sockets.iter().find(|socket| socket.user.has_expired(self.now)).map(|socket| socket.id)
        {
            if let Input::Frame { socket, text } = input
                && *socket == expired
                && let Ok(ClientFrame::Request { id, .. }) = ClientFrame::parse(text)
            {
                self.out.send(expired, &ServerFrame::Response(Response::failed(&id, EXPIRED)));
            }
            self.out.push(Effect::Expire(expired));
            self.closed(expired, true);
        }
    }

    pub(super) fn probe(&mut self, socket: SocketId, tab: String, id: Option<String>) {
        let reconnected = |last: &mut Open| last.owner == tab && !last.stream.has_ended_on(socket);
        if let Some(mut last) = self.unconfirmed.take_if(reconnected) {
            last.stream.delivered = false;
            self.open = Some(last);
        }
        if let Some(open) = &mut self.open
            && open.is_claimed_by(&tab, &self.sockets, self.now)
        {
            if !open.stream.delivered && !open.stream.has_ended_on(socket) {
                return open.stream.offer(socket, id.as_deref(), true, &mut self.out);
            }
            if matches!(&open.state, State::Waiting(progress) if progress.is_partly_answered()) {
                self.out.send(socket, &ServerFrame::Pending { probe_id: id.as_deref() });
                open.probe = Some(Probe { socket, id, at: self.now });
                return;
            }
        }
        self.out.nothing_to_resume(socket, id.as_deref());
    }

    pub(super) fn ack(&mut self, socket: SocketId, id: &str) {
        if let Some(open) = self.open.as_mut().filter(|open| open.stream.id == id) {
            open.stream.attach(socket, &mut self.out);
        }
    }

    /// Links a new continuation to the socket that sent the last result.
    pub(super) fn expect_probe(&mut self, socket: SocketId) {
        let Some(open) = &mut self.open else { return };
        match open.probe.take() {
            Some(probe) if probe.socket == socket && self.now < probe.at + PROBE_LIFE_MS => {
                open.stream.offer(socket, probe.id.as_deref(), true, &mut self.out);
            }
            stale => {
                if let Some(probe) = stale.filter(|probe| probe.socket != socket) {
                    self.out.nothing_to_resume(probe.socket, probe.id.as_deref());
                }
                open.stream.link = Link::Expected { socket, job: self.out.start(Work::Wait(PROBE_GRACE_MS)) };
            }
        }
    }
}
