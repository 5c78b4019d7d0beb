//! What every part of a chat works with while one input is handled, and the effects that they ask for.

use super::effect::{Effect, Socket, SocketId};
use super::store::{Store, Unsaved};
use crate::agent::Agent;
use crate::ids::Ids;
use crate::job::{JobId, Work};
use crate::platform::StoreError;
use crate::text::to_json;
use crate::turn::Tally;
use crate::wire::{Response, ServerFrame};
use serde::Serialize;
use std::cell::Cell;
use std::rc::Rc;

pub(super) struct Io<'a> {
    pub agent: &'a Rc<Agent>,
    pub ids: &'a mut Ids,
    /// Oldest first.
    pub sockets: &'a mut Vec<Socket>,
    pub last_job: &'a mut u64,
    pub now: u64,
    pub store: &'a dyn Store,
    pub unsaved: &'a mut Unsaved,
    /// A read has failed during this input.
    pub has_misread: Cell<bool>,
    pub effects: Vec<Effect>,
}

impl Io<'_> {
    pub(super) fn push(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    pub(super) fn send(&mut self, socket: SocketId, frame: &impl Serialize) {
        self.push(Effect::Send(socket, to_json(frame)));
    }

    pub(super) fn respond(&mut self, socket: SocketId, response: Response) {
        self.send(socket, &ServerFrame::Response(response));
    }

    pub(super) fn nothing_to_resume(&mut self, socket: SocketId, probe_id: Option<&str>) {
        self.send(socket, &ServerFrame::NothingToResume { reason: "idle", probe_id });
    }

    pub(super) fn start(&mut self, work: Work) -> JobId {
        *self.last_job += 1;
        self.push(Effect::Start(JobId(*self.last_job), work));
        JobId(*self.last_job)
    }

    /// A turn has ended.
    pub(super) fn log(&mut self, tally: &Tally, outcome: &str) {
        self.effects.extend(tally.log_lines(outcome, self.now).map(Effect::Log));
        tally.export(self.agent, outcome, self.now).map(|work| self.start(work));
    }

    /// No one waits for these.
    pub(super) fn start_all(&mut self, jobs: Vec<Work>) {
        jobs.into_iter().for_each(|work| _ = self.start(work));
    }

    pub(super) fn socket(&self, id: SocketId) -> Option<&Socket> {
        self.sockets.iter().find(|socket| socket.id == id)
    }

    /// A tab's newest socket. Any older one is dead, though that may not have been noticed.
    pub(super) fn socket_of(&self, tab: &str) -> Option<SocketId> {
        self.sockets.iter().rfind(|socket| socket.tab == tab).map(|socket| socket.id)
    }

    pub(super) fn load(&self, key: &str) -> Result<Option<String>, StoreError> {
        self.unsaved.load(self.store, key).inspect_err(|_| self.has_misread.set(true))
    }

    /// `None` removes the key.
    pub(super) fn save(&mut self, key: &'static str, text: Option<String>) {
        self.unsaved.save(self.store, key, text);
    }

    /// Whether the store has failed, so that no turn may go on.
    pub(super) fn is_failing(&self) -> bool {
        self.has_misread.get() || !self.unsaved.is_empty()
    }

    /// Takes back a job that this input was about to start, and returns whether it was one.
    pub(super) fn withdraw(&mut self, job: JobId) -> bool {
        self.effects
            .extract_if(.., |effect| matches!(effect, Effect::Start(started, _) if *started == job))
            .count()
            > 0
    }
}
