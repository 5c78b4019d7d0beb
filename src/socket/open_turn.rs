//! The turn that a thread has open: whose it is, what it is waiting for, and which socket its stream goes to.

use super::effect::{Effect, Socket, SocketId};
use super::io::Io;
use super::stream::{Link, Stream};
use crate::job::{JobId, Work};
use crate::turn::{Driver, Labels, Progress};
use crate::wire::{Code, Reason, ServerFrame};

/// The hook probes right after a result, except when it loses a race with its own last stream.
const RESULT_GRACE_MS: u64 = 250;
/// It also probes on connecting, except on a socket that `useAgent` has replaced to renew a token.
const CONNECT_GRACE_MS: u64 = 1_000;
/// The hook gives up on a probe 60 s after it was told to wait.
const PROBE_LIFE_MS: u64 = 55_000;
/// How long after a stream's end a new tab is taken for the old one, reloaded.
pub(super) const RELOAD_MS: u64 = 60_000;
/// How long calls that were sent again may go without any sign from the browser.
const OVERDUE_MS: u64 = 15_000;

const OVERDUE: &str = "The connection was lost during this step. If nothing is waiting for your answer, check \
    what has changed and ask again.";

pub(super) enum State {
    /// The request waits for an earlier write to end, and then for `admission`.
    Queued {
        from: Socket,
        body: String,
        admission: Option<JobId>,
    },
    Running {
        job: JobId,
        driver: Driver,
    },
    /// The browser holds calls.
    Waiting(Box<Progress>),
    /// Only the end remains to be delivered.
    Over,
}

/// A probe that is waiting for the last result of a step.
struct Probe {
    socket: SocketId,
    id: Option<String>,
    at: u64,
}

pub(super) struct OpenTurn {
    /// The tab that the turn streams to.
    pub owner: String,
    /// Tabs seen beside the owner. None of them is the owner reloaded.
    pub bystanders: Vec<String>,
    /// When the state last changed.
    pub since: u64,
    pub state: State,
    pub stream: Stream,
    /// The owner needs the transcript: it lacks a write, or still holds results that have been cut.
    pub owner_is_behind: bool,
    pub labels: Labels,
    probe: Option<Probe>,
    /// The timer on calls that were sent again, and where they went.
    overdue: Option<(JobId, SocketId)>,
}

impl OpenTurn {
    pub(super) fn new(
        owner: String,
        bystanders: Vec<String>,
        since: u64,
        state: State,
        stream: Stream,
    ) -> Self {
        Self {
            owner,
            bystanders,
            since,
            state,
            stream,
            owner_is_behind: false,
            labels: Labels::default(),
            probe: None,
            overdue: None,
        }
    }

    pub(super) fn is_at_work(&self) -> bool {
        matches!(self.state, State::Queued { .. } | State::Running { .. })
    }

    pub(super) fn awaits(&self, call: &str) -> bool {
        matches!(&self.state, State::Waiting(progress) if progress.awaits(call))
    }

    /// Whether `tab` owns the turn, or may take it over from an owner that has gone.
    fn is_claimed_by(&mut self, tab: &str, io: &Io) -> bool {
        let is_fresh = self.is_at_work() || io.now < self.since + RELOAD_MS;
        let is_bystander = self.bystanders.iter().any(|other| other == tab);
        if io.socket_of(&self.owner).is_none() && is_fresh && !self.stream.delivered && !is_bystander {
            tab.clone_into(&mut self.owner);
        }
        self.owner == tab
    }

    /// Returns whether the turn has a new bystander.
    pub(super) fn opened(&mut self, socket: &Socket, io: &mut Io) -> bool {
        if self.is_claimed_by(&socket.tab, io) {
            if !self.stream.delivered && self.stream.link == Link::Detached {
                self.stream.expect(socket.id, CONNECT_GRACE_MS, io);
            }
            return false;
        }
        let is_new = io.socket_of(&self.owner).is_some() && !self.bystanders.contains(&socket.tab);
        self.bystanders.extend(is_new.then(|| socket.tab.clone()));
        is_new
    }

    pub(super) fn closed(&mut self, socket: SocketId, io: &mut Io) {
        self.probe.take_if(|probe| probe.socket == socket);
        if self.stream.socket() == Some(socket) {
            self.stream.detach(io);
        }
    }

    /// Returns whether the probe has been answered.
    pub(super) fn probe(&mut self, from: &Socket, id: Option<&str>, io: &mut Io) -> bool {
        if !self.is_claimed_by(&from.tab, io) {
            return false;
        }
        let (socket, is_told) = (from.id, self.stream.has_ended_on(from.id));
        if !self.stream.delivered && !is_told {
            self.stream.offer(socket, id, true, io);
            return true;
        }
        let State::Waiting(progress) = &self.state else { return false };
        if progress.is_partly_answered() {
            io.send(socket, &ServerFrame::Pending { probe_id: id });
            self.probe = Some(Probe { socket, id: id.map(str::to_owned), at: io.now });
            return true;
        }
        if is_told || self.stream.log.is_empty() {
            return false;
        }
        // The calls may have gone into a dead connection. A hook runs each id once, so they can be sent again.
        let may_be_slow = progress.asks_for_approval();
        io.nothing_to_resume(socket, id);
        self.stream.push(socket, None, io);
        self.cancel_overdue(io);
        self.overdue = (!may_be_slow).then(|| (io.start(Work::Wait(OVERDUE_MS)), socket));
        true
    }

    /// The browser has the stream's calls. Gives the message that holds them, if that is news.
    pub(super) fn confirm(&mut self, io: &mut Io) -> Option<String> {
        self.cancel_overdue(io);
        let message = (!self.stream.log.is_empty()).then(|| self.stream.message_id().to_owned());
        self.stream.log = Vec::new();
        message
    }

    fn cancel_overdue(&mut self, io: &mut Io) {
        if let Some((job, _)) = self.overdue.take() {
            io.push(Effect::Abort(job));
        }
    }

    /// Returns whether the job was one of this turn's timers.
    pub(super) fn elapsed(&mut self, from: JobId, io: &mut Io) -> bool {
        if let Some((_, socket)) = self.overdue.take_if(|(job, _)| *job == from) {
            // Perhaps the hook has run the calls, and it was their results that were lost.
            self.stream.push(socket, Some(&Reason::new(Code::Disconnected, OVERDUE)), io);
            return true;
        }
        match self.stream.link {
            Link::Expected { socket, job } if job == from => self.stream.offer(socket, None, false, io),
            _ => return false,
        }
        true
    }

    /// Starts the stream that follows a step's last result, which came over `socket`.
    pub(super) fn continue_on(&mut self, socket: SocketId, io: &mut Io) {
        // Another tab may have answered before the owner took the stream's end.
        self.stream.abandon(io);
        let answers = self.stream.asking.take();
        self.stream = Stream::new(io.ids.next(), io.ids.next(), Link::Detached);
        self.stream.answers = answers;
        match self.probe.take() {
            Some(probe) if probe.socket == socket && io.now < probe.at + PROBE_LIFE_MS => {
                self.stream.offer(socket, probe.id.as_deref(), true, io);
            }
            stale => {
                if let Some(probe) = stale.filter(|probe| probe.socket != socket) {
                    io.nothing_to_resume(probe.socket, probe.id.as_deref());
                }
                self.stream.expect(socket, RESULT_GRACE_MS, io);
            }
        }
    }

    /// Lets go of every socket and timer.
    pub(super) fn abandon(&mut self, io: &mut Io) {
        self.stream.abandon(io);
        self.cancel_overdue(io);
        if let Some(probe) = self.probe.take() {
            io.nothing_to_resume(probe.socket, probe.id.as_deref());
        }
    }
}
