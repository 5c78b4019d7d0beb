//! What goes into a chat and what comes out.

use crate::auth::User;
use crate::job::{JobId, Report, Work};
use crate::text::to_json;
use crate::wire::ServerFrame;
use serde::{Deserialize, Serialize};

/// Names one connection. A tab that reconnects gets a new one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SocketId(pub u64);

/// An open connection.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Socket {
    /// Unique in the thread.
    pub id: SocketId,
    /// The hook's `_pk`, which is the same across one tab's reconnects.
    pub tab: String,
    /// The thread's name, as the browser knows it.
    pub thread: String,
    /// Who opened it.
    pub user: User,
}

/// Reads back what [`Effect::Save`] wrote.
pub trait Store {
    /// The text under `key`, if any.
    fn load(&self, key: &str) -> Option<String>;
}

/// Something that happened.
#[derive(Debug)]
#[non_exhaustive]
pub enum Input {
    /// A socket was accepted.
    Opened(Socket),
    /// A socket is gone.
    Closed {
        /// Which one.
        socket: SocketId,
        /// Whether the browser said goodbye, which shows that the connection was alive.
        clean: bool,
    },
    /// A text frame arrived.
    Frame {
        /// Where from.
        socket: SocketId,
        /// The frame.
        text: String,
    },
    /// A job has news.
    Job {
        /// Which one.
        job: JobId,
        /// The news.
        report: Report,
    },
    /// The time named by [`Effect::WakeAt`] has come.
    Wake,
    /// The thread is deleted. The driver erases the store afterwards.
    Erase,
}

/// Something for the driver to do.
pub enum Effect {
    /// Store text under a key, replacing what was there.
    Save(&'static str, String),
    /// Delete what is under a key.
    Remove(&'static str),
    /// Send a text frame.
    Send(SocketId, String),
    /// Close a socket whose sign-in has expired, in a way that invites a reconnect.
    Expire(SocketId),
    /// Run a job and feed its reports back.
    Start(JobId, Work),
    /// Stop a job, if it is still running.
    Abort(JobId),
    /// Set the one alarm, in milliseconds since the Unix epoch.
    WakeAt(u64),
    /// A turn's line for the log, as JSON.
    Log(String),
    /// A note for the developer.
    Warn(String),
}

/// Collects effects, and hands them over with every write ahead of every send.
#[derive(Default)]
pub(super) struct Outbox {
    effects: Vec<Effect>,
    jobs: u64,
}

impl Outbox {
    pub(super) fn push(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    pub(super) fn send(&mut self, socket: SocketId, frame: &impl Serialize) {
        self.push(Effect::Send(socket, to_json(frame)));
    }

    pub(super) fn nothing_to_resume(&mut self, socket: SocketId, probe_id: Option<&str>) {
        self.send(socket, &ServerFrame::NothingToResume { reason: "idle", probe_id });
    }

    pub(super) fn start(&mut self, work: Work) -> JobId {
        self.jobs += 1;
        self.push(Effect::Start(JobId(self.jobs), work));
        JobId(self.jobs)
    }

    /// The store as it will be once these effects are carried out.
    pub(super) fn over<'a>(&'a self, store: &'a dyn Store) -> impl Store + 'a {
        Pending(self, store)
    }

    pub(super) fn take(&mut self) -> Vec<Effect> {
        let (mut first, rest): (Vec<_>, Vec<_>) =
            self.effects.drain(..).partition(|effect| matches!(effect, Effect::Save(..) | Effect::Remove(_)));
        first.extend(rest);
        first
    }
}

struct Pending<'a>(&'a Outbox, &'a dyn Store);

impl Store for Pending<'_> {
    fn load(&self, key: &str) -> Option<String> {
        let newest = self.0.effects.iter().rev().find_map(|effect| match effect {
            Effect::Save(saved, text) if *saved == key => Some(Some(text.clone())),
            Effect::Remove(removed) if *removed == key => Some(None),
            _ => None,
        });
        newest.unwrap_or_else(|| self.1.load(key))
    }
}
