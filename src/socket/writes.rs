//! The server's writes, each stored from before it starts until both the page and the model have
//! been told of it, whatever becomes of its turn. These types are a stored format.

use super::asking::Asking;
use super::assembly;
use super::effect::{Effect, Socket, SocketId};
use super::io::Io;
use super::open_turn::RELOAD_MS;
use super::push::push;
use super::transcript::{Settlement, settled_message};
use super::transcript_store::TranscriptStore;
use crate::limits;
use crate::platform::StoreError;
use crate::reply::Reply;
use crate::text::to_json;
use crate::tools::Outcome;
use crate::turn::{Driver, Output, Write};
use crate::wire::{self, Chunk, FinishReason, UiMessage};
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;
use std::collections::{BTreeMap, BTreeSet};

const KEY: &str = "writes";
const UNKNOWN: &str = "The server was interrupted, so this may or may not have been done.";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum CallState {
    Running,
    Done(Box<Outcome>),
    /// It was running when our memory was lost.
    Unknown,
}

/// What is known of the page's copy.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Receipt {
    Unconfirmed,
    /// It was pushed to this socket, so it is there before the answer to any request from it.
    Pushed(SocketId),
    Received,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    write: Write,
    state: CallState,
    /// The tab that asked for it, or was last told of it.
    tab: String,
    /// When the state last changed.
    since: u64,
    /// The message that shows it. That is one of its own, named after the call, unless it ended in a stream.
    message: String,
    receipt: Receipt,
    /// The model has replied to the person, knowing of it.
    answered: bool,
    /// For a write that was approved. The page is told of it in this message, and not in a new one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    asked_in: Option<Asking>,
}

impl Entry {
    fn id(&self) -> &str {
        &self.write.call.id
    }

    fn outcome(&self) -> Option<Outcome> {
        match &self.state {
            CallState::Running => None,
            CallState::Done(outcome) => Some((**outcome).clone()),
            CallState::Unknown => {
                Some(Outcome::failure(json!({ "started": true, "unanswered": true, "error": UNKNOWN })))
            }
        }
    }

    fn is_mentioned_in(&self, message: &RawValue) -> bool {
        message.get().contains(self.id())
    }

    /// A call that was approved is in the page's messages before its outcome is.
    fn is_shown_in(&self, message: &RawValue) -> bool {
        let has_outcome = |part: wire::Part| {
            wire::string(part.tool_call_id).as_deref() == Some(self.id()) && part.has_outcome()
        };
        self.is_mentioned_in(message)
            && (self.asked_in.is_none()
                || UiMessage::read(message).is_some_and(|read| read.parts().any(has_outcome)))
    }

    /// Sends the message that asked, with the outcome in it.
    fn update(&mut self, to: SocketId, io: &mut Io) {
        let (Some(mut asking), Some(Outcome { output, .. })) = (self.asked_in.clone(), self.outcome()) else {
            return;
        };
        asking.edit(|message| {
            message.settle(&Settlement::Ran { call: self.id(), output: &output });
            message.settle(&Settlement::Expired { running: None });
        });
        asking.send(vec![to], io);
        self.receipt = Receipt::Pushed(to);
    }

    fn served(&self, with_proposal: bool) -> Option<Output> {
        let mut outcome = self.outcome()?;
        outcome.proposal.take_if(|_| !with_proposal);
        Some(Output::Served(self.write.call.clone(), Box::new(outcome)))
    }
}

fn chunks(message_id: &str, outputs: impl IntoIterator<Item = Output>) -> Vec<Chunk> {
    let mut reply = Reply::new(message_id.to_owned());
    outputs.into_iter().chain([Output::Finish(FinishReason::Stop)]).for_each(|output| reply.write(output));
    reply.take()
}

/// The writes that concern one request, by call id.
#[derive(Default)]
pub(super) struct Owed {
    /// The page's own messages show these.
    shown: BTreeSet<String>,
    /// Neither they nor the transcript show these.
    missing: BTreeSet<String>,
    /// Of those, the page has the approval of these.
    asked: BTreeSet<String>,
    /// Some are in the transcript alone.
    pub is_page_behind: bool,
}

/// What the model must be told of writes whose outcomes a request's history lacks.
#[derive(Default)]
pub(super) struct Recap {
    /// The messages that asked about one, by their place, with its outcome put in.
    pub amended: BTreeMap<usize, Box<RawValue>>,
    /// A message with the others.
    pub added: Option<Box<RawValue>>,
}

#[derive(Default)]
pub(super) struct Writes {
    /// Oldest first.
    entries: Vec<Entry>,
    is_stale: bool,
    is_stored: bool,
}

impl Writes {
    pub(super) fn load(io: &Io) -> Result<Self, StoreError> {
        let Some(text) = io.load(KEY)? else { return Ok(Self::default()) };
        let entries: Vec<Entry> = serde_json::from_str(&text).unwrap_or_default();
        let mut writes = Self { is_stale: entries.is_empty(), is_stored: true, entries };
        writes.update(
            |entry| matches!(entry.state, CallState::Running),
            |entry| entry.state = CallState::Unknown,
        );
        Ok(writes)
    }

    pub(super) fn save(&mut self, io: &mut Io) {
        let now = io.now;
        self.remove(|entry| entry.answered && entry.receipt == Receipt::Received);
        self.remove(|entry| entry.since + limits::WRITE_EXPIRY_MS <= now);
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let (mut count, mut bytes) = (0, 0);
        let fitting = self.entries.iter().rev().map(to_json).take_while(|json| {
            (count, bytes) = (count + 1, bytes + json.len());
            count == 1 || count <= limits::UNTOLD_WRITES && bytes <= limits::UNTOLD_BYTES
        });
        let mut newest: Vec<String> = fitting.collect();
        newest.reverse();
        if self.entries.drain(..self.entries.len() - newest.len()).count() > 0 {
            io.push(Effect::Warn(
                "Too many writes were waiting to be told, so the oldest were forgotten.".to_owned(),
            ));
        }
        if std::mem::replace(&mut self.is_stored, !newest.is_empty()) || self.is_stored {
            io.save(KEY, self.is_stored.then(|| format!("[{}]", newest.join(","))));
        }
    }

    pub(super) fn deadline(&self) -> Option<u64> {
        self.entries.iter().map(|entry| entry.since + limits::WRITE_EXPIRY_MS).min()
    }

    fn update(&mut self, wanted: impl Fn(&Entry) -> bool, change: impl Fn(&mut Entry)) {
        for entry in self.entries.iter_mut().filter(|entry| wanted(entry)) {
            change(entry);
            self.is_stale = true;
        }
    }

    fn remove(&mut self, wanted: impl Fn(&Entry) -> bool) {
        self.is_stale |= self.entries.extract_if(.., |entry| wanted(entry)).count() > 0;
    }

    /// With `and_running`, the outcome of a write that is under way will be told to no one.
    pub(super) fn clear(&mut self, and_running: bool) {
        self.remove(|entry| and_running || !matches!(entry.state, CallState::Running));
    }

    pub(super) fn start(&mut self, write: Write, asked_in: Option<Asking>, tab: &str, now: u64) {
        let (message, state, receipt) = (write.call.id.clone(), CallState::Running, Receipt::Unconfirmed);
        self.entries.push(Entry {
            write,
            state,
            tab: tab.to_owned(),
            since: now,
            message,
            receipt,
            answered: false,
            asked_in,
        });
        self.is_stale = true;
    }

    /// Forgets the write that was about to start.
    pub(super) fn cancel(&mut self) {
        self.remove(|entry| matches!(entry.state, CallState::Running));
    }

    pub(super) fn running(&self) -> Option<&str> {
        self.entries.iter().find(|entry| matches!(entry.state, CallState::Running)).map(Entry::id)
    }

    /// Files the outcome of the write that is running, if one is. `message` shows it, unless its turn was stopped.
    pub(super) fn finish(&mut self, outcome: &Outcome, message: Option<&str>, now: u64) {
        self.update(
            |entry| matches!(entry.state, CallState::Running),
            |entry| {
                (entry.state, entry.since) = (CallState::Done(Box::new(outcome.clone())), now);
                message.inspect(|message| (*message).clone_into(&mut entry.message));
            },
        );
    }

    /// A turn has ended in an answer. It knew of every write so far.
    pub(super) fn answered(&mut self) {
        self.update(|entry| !entry.answered, |entry| entry.answered = true);
    }

    pub(super) fn has_unconfirmed_in(&self, message: &str) -> bool {
        self.entries.iter().any(|entry| entry.message == message && entry.receipt != Receipt::Received)
    }

    pub(super) fn pushed(&mut self, message: &str, socket: SocketId) {
        self.update(|entry| entry.message == message, |entry| entry.receipt = Receipt::Pushed(socket));
    }

    pub(super) fn confirm_message(&mut self, message: &str) {
        self.confirm(|entry| entry.message == message);
    }

    /// The socket has shown itself to be alive.
    pub(super) fn confirm_socket(&mut self, socket: SocketId) {
        self.confirm(|entry| entry.receipt == Receipt::Pushed(socket));
    }

    fn confirm(&mut self, wanted: impl Fn(&Entry) -> bool) {
        self.update(
            |entry| entry.receipt != Receipt::Received && wanted(entry),
            |entry| entry.receipt = Receipt::Received,
        );
    }

    /// Pushes each outcome that no stream has carried: to its own tab, or else to whichever is there.
    /// `listening` are the sockets that have a hook behind them.
    pub(super) fn push_late(&mut self, listening: &[Socket], transcript: &mut TranscriptStore, io: &mut Io) {
        for entry in self.entries.iter_mut().filter(|entry| entry.message == entry.id()) {
            let own = listening.iter().rfind(|socket| socket.tab == entry.tab);
            let Some(to) = own.or(listening.last()) else { break };
            // An old revision must not replace one that a page has loaded since.
            let with_proposal = own.is_some() || io.now < entry.since + RELOAD_MS;
            if ![Receipt::Received, Receipt::Pushed(to.id)].contains(&entry.receipt)
                && let Some(served) = entry.served(with_proposal)
            {
                if let (Some(_), Output::Served(call, outcome)) = (&entry.asked_in, &served) {
                    transcript
                        .record_settlement(&Settlement::Ran { call: &call.id, output: &outcome.output }, io);
                    entry.update(to.id, io);
                    if let Some(revision) = outcome.revision() {
                        let revised = Output::Revised { call: call.id.clone(), revision };
                        push(to.id, entry.id(), &chunks(entry.id(), [revised]), None, io);
                    }
                } else {
                    let message = chunks(entry.id(), [served]);
                    push(to.id, entry.id(), &message, None, io);
                    transcript.record_message(&message, io);
                }
                (entry.receipt, self.is_stale) = (Receipt::Pushed(to.id), true);
            }
        }
    }

    /// A write that another tab has had its answer to belongs to that tab's conversation.
    pub(super) fn owed(&self, page: &[&RawValue], history: &[&RawValue], from: &Socket, io: &Io) -> Owed {
        let is_elsewhere =
            |entry: &Entry| entry.answered && entry.tab != from.tab && io.socket_of(&entry.tab).is_some();
        let mut owed = Owed::default();
        for entry in &self.entries {
            let is_in =
                |messages: &[&RawValue]| messages.iter().rev().any(|message| entry.is_shown_in(message));
            if is_in(page) {
                owed.shown.insert(entry.id().to_owned());
            } else if is_in(history) {
                owed.is_page_behind = true;
            } else if !is_elsewhere(entry) {
                owed.missing.insert(entry.id().to_owned());
                let is_asked = entry.asked_in.is_some()
                    && page.iter().rev().any(|message| entry.is_mentioned_in(message));
                owed.asked.extend(is_asked.then(|| entry.id().to_owned()));
            }
        }
        owed
    }

    pub(super) fn recap(&self, owed: &Owed, history: &[&RawValue]) -> Recap {
        let (mut recap, mut others) = (Recap::default(), Vec::new());
        for entry in self.entries.iter().filter(|entry| owed.missing.contains(entry.id())) {
            let amended = history.iter().enumerate().rev().find_map(|(at, message)| {
                let message = recap.amended.get(&at).map_or(*message, |json| json);
                let outcome = entry.is_mentioned_in(message).then(|| entry.outcome())??;
                Some((
                    at,
                    settled_message(message, &Settlement::Ran { call: entry.id(), output: &outcome.output })?,
                ))
            });
            match amended {
                Some((at, message)) => _ = recap.amended.insert(at, message),
                None => others.extend(entry.served(false)),
            }
        }
        if !others.is_empty() {
            recap.added =
                assembly::message(&chunks("recap", others)).and_then(|json| RawValue::from_string(json).ok());
        }
        recap
    }

    /// What the reply `message` must start with, to bring the page up to date. The turn is brought up to date too.
    pub(super) fn retell(
        &mut self,
        owed: &Owed,
        from: &Socket,
        message: &str,
        driver: &mut Driver,
        io: &mut Io,
    ) -> Vec<Output> {
        let mut outputs = Vec::new();
        for entry in &mut self.entries {
            let is_missing = owed.missing.contains(entry.id());
            if is_missing {
                (entry.answered, self.is_stale) = (false, true);
                entry.tab.clone_from(&from.tab);
                if owed.asked.contains(entry.id()) {
                    entry.update(from.id, io);
                } else if entry.receipt != Receipt::Pushed(from.id) || entry.asked_in.is_some() {
                    (entry.message, entry.receipt) = (message.to_owned(), Receipt::Unconfirmed);
                    outputs.extend(entry.served(false));
                }
            }
            if let (Some(base), CallState::Done(outcome)) = (&entry.write.base, &entry.state)
                && let Some(proposal) = &outcome.proposal
                && driver.catch_up(base, proposal)
            {
                let call = entry.id().to_owned();
                outputs.extend(outcome.revision().map(|revision| Output::Revised { call, revision }));
            }
        }
        self.remove(|entry| owed.shown.contains(entry.id()));
        outputs.push(Output::StepEnd);
        outputs
    }
}
