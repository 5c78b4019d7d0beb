//! Moves a thread's turns along, one at a time: from a request, a result or a job's report to the
//! next job or the end. It is the socket's encoder of a turn's events.

use super::asking::Asking;
use super::checkpoint::Checkpoint;
use super::effect::{Effect, Socket};
use super::io::Io;
use super::open_turn::{OpenTurn, State};
use super::request::{self, Asked, Opened};
use super::store;
use super::stream::{Link, Stream};
use super::transcript::Settlement;
use super::transcript_store::TranscriptStore;
use super::writes::Writes;
use crate::account::Verdict;
use crate::app::Catalog;
use crate::job::{JobId, Report};
use crate::limits;
use crate::model::Fault;
use crate::platform::StoreError;
use crate::turn::{Driver, Ending, Event, Labels, OVER_LIMIT, Output, Progress, Tally};
use crate::wire::{Body, Code, Notice, Reason, RequestError};
use std::rc::Rc;

/// While a job runs, the object is woken this often, in case it has lost its memory.
const WATCH_MS: u64 = 30_000;

/// The cause in the log of a turn that the store failed.
const STORE: &str = "store";

/// Why a turn ends before its time.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    Cancelled,
    Superseded,
    /// The browser will send the results as a request.
    HandedOver,
    Cleared,
    Abandoned,
}

impl Stop {
    /// Its name in the log.
    fn outcome(self) -> &'static str {
        match self {
            Self::Cancelled => "stopped",
            Self::Superseded => "superseded",
            Self::HandedOver => "handed-over",
            Self::Cleared => "cleared",
            Self::Abandoned => "abandoned",
        }
    }
}

/// A turn that was stopped during a write. No other starts until that has ended.
struct Finishing {
    job: JobId,
    driver: Driver,
    stop: Stop,
}

pub(super) struct Turns {
    pub open: Option<OpenTurn>,
    finishing: Option<Finishing>,
    /// The last turn's, which saves asking the hub for it.
    catalog: Option<Rc<Catalog>>,
    pub checkpoint: Checkpoint,
    pub writes: Writes,
    pub transcript: TranscriptStore,
}

/// Has the stream's tokens counted. No one waits for that job.
fn close(driver: Driver, io: &mut Io) -> Progress {
    let (progress, bill) = driver.close();
    if let Some(work) = bill {
        io.start(work);
    }
    progress
}

impl Turns {
    pub(super) fn load(io: &mut Io) -> Result<Self, StoreError> {
        let (writes, transcript) = (Writes::load(io)?, TranscriptStore::default());
        let (checkpoint, open) = Checkpoint::load(io)?;
        Ok(Self { open, finishing: None, catalog: None, checkpoint, writes, transcript })
    }

    pub(super) fn save(&mut self, io: &mut Io) {
        self.checkpoint.save(self.open.as_ref(), io);
        self.writes.save(io);
    }

    pub(super) fn deadline(&self, now: u64) -> Option<u64> {
        let open = self
            .open
            .as_ref()
            .map(|open| if open.is_at_work() { now + WATCH_MS } else { open.since + limits::TURN_EXPIRY_MS });
        let finishing = self.finishing.as_ref().map(|_| now + WATCH_MS);
        [open, finishing, self.writes.deadline()].into_iter().flatten().min()
    }

    pub(super) fn expire(&mut self, io: &mut Io) {
        if self
            .open
            .as_ref()
            .is_some_and(|open| !open.is_at_work() && open.since + limits::TURN_EXPIRY_MS <= io.now)
        {
            self.stop(Stop::Abandoned, io);
        }
    }

    /// Opens a turn, where none is open. Returns false if it cannot start yet, and must be [queued](Self::queue).
    pub(super) fn request(&mut self, from: &Socket, id: String, body: Body, io: &mut Io) -> bool {
        self.transcript.cancel_sync();
        let reply_id = body.reply_id();
        let continued = reply_id.as_ref().and(body.messages.last()).map(|message| message.get().to_owned());
        let message_id = reply_id.unwrap_or_else(|| io.ids.next());
        let mut stream = Stream::new(id, message_id, Link::Attached { socket: from.id, asked: true });
        stream.continued = continued;
        let labels = Labels::of(&from.user, Some(&from.thread), &body);
        let can_start = self.finishing.is_none() && !io.agent.keeps_history();
        let asked = Asked { from, message: stream.message_id(), labels: &labels };
        let opened = can_start.then(|| request::open(&asked, body, &mut self.writes, io));
        let bystanders = io.sockets.iter().map(|other| other.tab.clone()).filter(|other| *other != from.tab);
        let open = OpenTurn::new(from.tab.clone(), bystanders.collect(), io.now, State::Over, stream);
        self.open.insert(open).labels = labels;
        self.checkpoint.is_stale = true;
        opened.into_iter().for_each(|opened| self.start(opened, io));
        can_start
    }

    pub(super) fn queue(&mut self, from: Socket, body: String, io: &mut Io) {
        if let Some(open) = &mut self.open {
            open.state = State::Queued { from, body, admission: None };
        }
        self.dequeue(None, io);
    }

    /// Takes a queued request as far as it can go. `verdict` is the account's answer to it.
    fn dequeue(&mut self, verdict: Option<Verdict>, io: &mut Io) {
        let is_queued = |open: &&mut OpenTurn| matches!(open.state, State::Queued { .. });
        let Some(open) = self.open.as_mut().filter(is_queued).filter(|_| self.finishing.is_none()) else {
            return;
        };
        let State::Queued { from, body, .. } = std::mem::replace(&mut open.state, State::Over) else {
            return;
        };
        let (cause, why) = match verdict {
            None if io.agent.settings.counts_transcripts() => {
                return match request::reserve(&from, &body, &mut self.transcript, io) {
                    Ok(job) => open.state = State::Queued { from, body, admission: Some(job) },
                    Err(error) => self.start(Err(error), io),
                };
            }
            None | Some(Verdict::Granted) => {
                let asked = &Asked { from: &from, message: open.stream.message_id(), labels: &open.labels };
                let writes = &mut self.writes;
                let opened = if io.agent.keeps_history() {
                    request::open_stored(asked, body, writes, &mut self.transcript, io)
                } else {
                    Body::parse(&body).and_then(|body| request::open(asked, body, writes, io))
                };
                return self.start(opened, io);
            }
            Some(Verdict::Denied(sentence)) => (OVER_LIMIT, Reason::new(Code::Limit, sentence)),
            Some(_) => ("account", Fault::Unavailable.into()),
        };
        self.turn_away(cause, why, io);
    }

    /// Ends a turn that has not started.
    fn turn_away(&mut self, cause: &str, why: Reason, io: &mut Io) {
        let Some(open) = &mut self.open else { return };
        let ending = Ending::Failed(why);
        io.log(&Tally::bare(open.labels.clone(), open.since, Some(cause)), ending.outcome());
        open.stream.end(ending);
        self.checkpoint.is_stale = true;
    }

    /// Fails the turn that is at work, since the store has failed, and returns whether there was one. A write that
    /// has started is left to finish, and one that was about to start does not.
    pub(super) fn give_up(&mut self, io: &mut Io) -> bool {
        let Some(open) = self.open.as_mut().filter(|open| open.is_at_work()) else { return false };
        let State::Running { job, mut driver } = std::mem::replace(&mut open.state, State::Over) else {
            self.turn_away(STORE, store::failure(), io);
            return true;
        };
        if !io.withdraw(job) && driver.is_writing() {
            open.state = State::Running { job, driver };
            return false;
        }
        if driver.is_writing() {
            self.writes.cancel();
        }
        open.settle(&Settlement::Expired { running: None }, None, &mut self.transcript, io);
        let events = driver.fail(STORE, store::failure());
        self.apply(driver, Some(job), events, io);
        true
    }

    fn start(&mut self, opened: Result<Opened, RequestError>, io: &mut Io) {
        let Some(open) = &mut self.open else { return };
        match opened {
            Ok(Opened { mut driver, retold, owner_is_behind }) => {
                open.owner_is_behind = owner_is_behind;
                retold.into_iter().for_each(|output| open.stream.write(output, io));
                let events = driver.start(self.catalog.clone(), io.agent.settings.counts_transcripts());
                self.apply(driver, None, events, io);
            }
            Err(error) => {
                open.stream.end(Ending::Failed(error.into()));
                self.checkpoint.is_stale = true;
            }
        }
    }

    pub(super) fn report(&mut self, job: JobId, report: Report, io: &mut Io) {
        if let Report::Verdict(verdict) = &report {
            self.transcript.verdict(job, verdict, io);
        }
        if let Report::Served(outcomes) = &report
            && let [outcome] = outcomes.as_slice()
            && let Some(Finishing { mut driver, stop, .. }) =
                self.finishing.take_if(|finishing| finishing.job == job)
        {
            self.writes.finish(outcome, None, io.now);
            io.start_all(driver.finish_write(io.now, outcome));
            let tally = close(driver, io).tally;
            io.log(&tally, stop.outcome());
            return self.dequeue(None, io);
        }
        let Some(open) = &mut self.open else { return };
        if open.elapsed(job, io) {
            return;
        }
        match (&open.state, report) {
            (State::Queued { admission, .. }, Report::Verdict(verdict)) if *admission == Some(job) => {
                self.dequeue(Some(verdict), io)
            }
            (State::Running { job: running, .. }, report) if *running == job => {
                let now = io.now;
                self.drive(|driver| driver.report(now, report), io)
            }
            _ => {}
        }
    }

    pub(super) fn take_catalog(&mut self, hash: &str, routes: &str, io: &mut Io) {
        self.drive(|driver| driver.take_catalog(hash, routes), io);
    }

    fn drive(&mut self, step: impl FnOnce(&mut Driver) -> Vec<Event>, io: &mut Io) {
        let Some(open) = &mut self.open else { return };
        match std::mem::replace(&mut open.state, State::Over) {
            State::Running { job, mut driver } => {
                let events = step(&mut driver);
                self.apply(driver, Some(job), events, io);
            }
            other => open.state = other,
        }
    }

    /// `job` is the one that has been running.
    pub(super) fn apply(
        &mut self,
        mut driver: Driver,
        mut job: Option<JobId>,
        mut events: Vec<Event>,
        io: &mut Io,
    ) {
        let Some(open) = &mut self.open else { return };
        if matches!(events.last(), Some(Event::End(Ending::Paused))) {
            self.checkpoint.save_past(driver.past(), io);
            // The page gets no call whose result could not be taken.
            if io.is_failing() {
                events.retain(|event| {
                    !matches!(
                        event,
                        Event::End(_)
                            | Event::Output(Output::Call(_) | Output::Ask { .. } | Output::Finish(_))
                    )
                });
                events.extend(driver.fail(STORE, store::failure()));
            }
        }
        let tell_owner = |notice: Notice, owner: &str, io: &mut Io| {
            io.socket_of(owner).into_iter().for_each(|socket| io.send(socket, &notice))
        };
        for event in events {
            if let (Event::Run(_) | Event::Write(..) | Event::End(_), Some(job)) = (&event, job) {
                io.push(Effect::Abort(job));
                self.catalog = driver.past().catalog.clone().or(self.catalog.take());
            }
            match event {
                Event::Output(Output::Denied(call)) => open.settle(
                    &Settlement::Decided { call: &call, approved: false },
                    None,
                    &mut self.transcript,
                    io,
                ),
                Event::Output(Output::Approved(call, outcome)) => {
                    self.writes.finish(&outcome, Some(open.stream.message_id()), io.now);
                    open.settle(
                        &Settlement::Ran { call: &call, output: &outcome.output },
                        None,
                        &mut self.transcript,
                        io,
                    );
                }
                Event::Output(output) => {
                    if let Output::Served(_, outcome) = &output {
                        self.writes.finish(outcome, Some(open.stream.message_id()), io.now);
                    }
                    open.stream.write(output, io);
                }
                Event::Warning(message) => {
                    io.push(Effect::Warn(message.clone()));
                    tell_owner(Notice::Warning { message }, &open.owner, io);
                }
                Event::Inspection(step) => tell_owner(Notice::Inspect { step }, &open.owner, io),
                Event::CatalogWanted(hash) => tell_owner(Notice::CatalogRequest { hash }, &open.owner, io),
                Event::Errand(work) => _ = io.start(work),
                Event::Run(work) => job = Some(io.start(work)),
                Event::Write(write, work) => {
                    let asked_in = open.stream.answers.clone().filter(|_| write.was_approved);
                    self.writes.start(*write, asked_in, &open.owner, io.now);
                    job = Some(io.start(work));
                }
                Event::End(ending) => return self.conclude(close(driver, io), ending, io),
            }
        }
        open.state = job.map_or(State::Over, |job| State::Running { job, driver });
    }

    pub(super) fn conclude(&mut self, mut progress: Progress, mut ending: Ending, io: &mut Io) {
        let Some(open) = &mut self.open else { return };
        open.owner_is_behind |= self.transcript.record_reply(&open.stream.log, io);
        if ending == Ending::Answered && io.is_failing() {
            (ending, progress.tally.cause) = (Ending::Failed(store::failure()), Some(STORE.to_owned()));
        }
        // The owner has built the same messages from its stream, and may be holding a call.
        let tell_owner = open.owner_is_behind && ending != Ending::Paused;
        TranscriptStore::send(|socket| tell_owner || socket.tab != open.owner, false, io);
        match ending {
            Ending::Paused => open.state = State::Waiting(Box::new(progress)),
            Ending::Answered | Ending::Failed(_) => io.log(&progress.tally, ending.outcome()),
        }
        if ending == Ending::Answered {
            self.writes.answered();
        }
        open.stream.asking = Asking::of(open.stream.continued.take().as_deref(), &open.stream.log);
        open.stream.end(ending);
        (open.since, self.checkpoint.is_stale) = (io.now, true);
    }

    /// Ends the open turn where it stands, and gives what is left of it. A write that is under way goes on.
    pub(super) fn stop(&mut self, stop: Stop, io: &mut Io) -> Option<OpenTurn> {
        let mut open = self.open.take()?;
        open.abandon(io);
        let was_running = matches!(open.state, State::Running { .. });
        match std::mem::replace(&mut open.state, State::Over) {
            State::Running { job, driver } if driver.is_writing() => {
                self.finishing = Some(Finishing { job, driver, stop });
            }
            State::Running { job, driver } => {
                io.push(Effect::Abort(job));
                let tally = close(driver, io).tally;
                io.log(&tally, stop.outcome());
            }
            State::Waiting(mut progress) => {
                progress.give_up_calls();
                io.start_all(progress.audits(io.now));
                io.log(&progress.tally, stop.outcome());
                let is_news = matches!(stop, Stop::Superseded | Stop::Abandoned);
                if let Some(socket) = io.socket_of(&open.owner).filter(|_| is_news) {
                    progress
                        .pending()
                        .iter()
                        .for_each(|id| io.send(socket, &Notice::Expired { id: id.clone() }));
                }
            }
            State::Queued { .. } => {
                io.log(&Tally::bare(open.labels.clone(), open.since, None), stop.outcome())
            }
            State::Over => {}
        }
        if stop != Stop::Cleared {
            open.settle(
                &Settlement::Expired { running: self.writes.running() },
                None,
                &mut self.transcript,
                io,
            );
        }
        if was_running && stop != Stop::Cleared {
            open.owner_is_behind |= self.transcript.record_reply(&open.stream.log, io);
        }
        // A tab that is asking has a new message, which a transcript sent now would take from it.
        if stop == Stop::Cancelled && (was_running || open.owner_is_behind) {
            TranscriptStore::send(|socket| open.owner_is_behind || socket.tab != open.owner, false, io);
        }
        self.checkpoint.remove_past(io);
        self.checkpoint.is_stale = true;
        Some(open)
    }
}
