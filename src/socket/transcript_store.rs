//! With `HISTORY=server`: when the transcript is written, how it is counted against the user's
//! limits, and which tabs are sent it. Otherwise none of this does anything.

use super::effect::{Effect, Socket, SocketId};
use super::io::Io;
use super::transcript::{self, EMPTY, Settlement, Transcript};
use crate::account::{Purpose, Query, ThreadSize, Verdict};
use crate::job::{JobId, Work};
use crate::limits;
use crate::platform::StoreError;
use crate::text::to_json;
use crate::wire::{Body, Chunk, Notice, Removals, RequestError, ToolResult};
use serde_json::value::RawValue;
use std::collections::BTreeSet;

pub(super) const KEY: &str = "transcript";
/// The ids of messages that were taken out, oldest first. A browser that merges the transcript needs them.
const REMOVED: &str = "removed";
/// A request tells the account the exact size. In between, it is told only of a change this large.
const UNCOUNTED_BYTES: usize = 64 * 1024;

/// A transcript that has yet to be saved.
pub(super) struct Revision {
    pub json: String,
    pub results_cut: bool,
    /// Absent where they are as stored.
    pub removed: Option<Vec<String>>,
}

/// Messages that a browser has set, while the account is asked for leave to store them.
struct Sync {
    job: JobId,
    from: SocketId,
    messages: String,
}

#[derive(Default)]
pub(super) struct TranscriptStore {
    /// The size that the account was last told, as far as we remember.
    counted: usize,
    sync: Option<Sync>,
}

impl Revision {
    fn of(transcript: &Transcript, results_cut: bool, removed: Option<Vec<String>>) -> Self {
        Self { json: transcript.to_json(), results_cut, removed }
    }
}

/// Gives `read` the stored transcript with `messages` merged in, and the rest of its [`Revision`].
fn merged<T>(
    messages: &[&RawValue],
    removals: &Removals,
    io: &Io,
    read: impl FnOnce(&Transcript, bool, Option<Vec<String>>) -> T,
) -> Result<T, RequestError> {
    let stored = io.load(KEY)?.unwrap_or_default();
    let mut transcript = Transcript::read(&stored);
    let gone = transcript.take_request(messages, removals);
    let results_cut = transcript.cut_results();
    if transcript.bytes() > limits::FRAME_BYTES {
        return Err(RequestError::TooLarge);
    }
    let transcript = transcript.detach(messages);
    drop(stored);
    let removed = removed_after(&transcript, gone, io)?;
    Ok(read(&transcript, results_cut, removed))
}

/// The removed ids with `gone` added, less any that are back. Nothing if that changes none.
fn removed_after(
    transcript: &Transcript,
    gone: Vec<String>,
    io: &Io,
) -> Result<Option<Vec<String>>, StoreError> {
    let before: Vec<String> =
        io.load(REMOVED)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
    let present: BTreeSet<&str> = transcript.ids().collect();
    let is_gone = |id: &String| id.len() <= limits::NAME_BYTES && !present.contains(id.as_str());
    let mut after: Vec<String> = before.iter().cloned().chain(gone).filter(is_gone).collect();
    after.drain(..after.len().saturating_sub(limits::REMOVED_IDS));
    Ok((after != before).then_some(after))
}

fn size(from: &Socket, bytes: usize) -> ThreadSize {
    ThreadSize { thread: from.thread.clone(), bytes: bytes as u64 }
}

fn not_stored(to: SocketId, why: impl std::fmt::Display, io: &mut Io) {
    io.send(to, &Notice::Warning { message: format!("The messages were not stored. {why}") });
}

impl TranscriptStore {
    /// The transcript with a request's messages in it.
    pub(super) fn with_request(body: &Body, io: &Io) -> Result<Revision, RequestError> {
        merged(&body.messages, &body.removals(), io, Revision::of)
    }

    pub(super) fn bytes_with_request(body: &Body, io: &Io) -> Result<usize, RequestError> {
        merged(&body.messages, &body.removals(), io, |transcript, _, _| transcript.bytes())
    }

    /// Asks the account for leave to store a transcript of this size.
    pub(super) fn reserve(&mut self, purpose: Purpose, from: &Socket, bytes: usize, io: &mut Io) -> JobId {
        self.counted = bytes;
        io.start(Work::Account(from.user.account(), Query::Reserve(purpose, size(from, bytes))))
    }

    pub(super) fn save(&mut self, Revision { json, removed, .. }: Revision, io: &mut Io) {
        if let Some(ids) = removed {
            io.save(REMOVED, (!ids.is_empty()).then(|| to_json(&ids)));
        }
        if self.counted.abs_diff(json.len()) > UNCOUNTED_BYTES {
            self.count(json.len(), io);
        }
        io.save(KEY, Some(json));
    }

    fn count(&mut self, bytes: usize, io: &mut Io) {
        if let Some(socket) = io.sockets.last().filter(|_| io.agent.settings.counts_transcripts()) {
            self.counted = bytes;
            let work = Work::Account(socket.user.account(), Query::Stored(size(socket, bytes)));
            io.start(work);
        }
    }

    /// Returns whether results were cut to make room.
    fn edit(&mut self, io: &mut Io, change: impl FnOnce(&mut Transcript)) -> bool {
        if !io.agent.keeps_history() {
            return false;
        }
        let revision = {
            let Ok(stored) = io.load(KEY).map(Option::unwrap_or_default) else { return false };
            let mut transcript = Transcript::read(&stored);
            change(&mut transcript);
            let results_cut = transcript.cut_results();
            Revision::of(&transcript, results_cut, None)
        };
        let results_cut = revision.results_cut;
        self.save(revision, io);
        results_cut
    }

    pub(super) fn record_result(&mut self, result: &ToolResult, io: &mut Io) -> bool {
        self.edit(io, |transcript| transcript.take_result(result))
    }

    pub(super) fn record_settlement(&mut self, settlement: &Settlement, io: &mut Io) {
        self.edit(io, |transcript| transcript.settle(settlement));
    }

    pub(super) fn record_reply(&mut self, chunks: &[Chunk], io: &mut Io) -> bool {
        !chunks.is_empty() && self.edit(io, |transcript| transcript.take_reply(chunks))
    }

    pub(super) fn record_message(&mut self, chunks: &[Chunk], io: &mut Io) {
        self.edit(io, |transcript| transcript.take_message(chunks));
    }

    /// Takes messages that a browser has set, and drops those that it has `removed`.
    pub(super) fn sync(&mut self, from: &Socket, messages: &str, removed: BTreeSet<String>, io: &mut Io) {
        self.cancel_sync();
        let list = transcript::messages(messages);
        if !io.agent.keeps_history() {
            return;
        }
        // What a person deletes goes at once, whatever their limits say.
        if !removed.is_empty() {
            self.save_messages(from.id, &[], removed, io);
            Self::send(|socket| socket.tab != from.tab, false, io);
        }
        if list.is_empty() {
            return;
        }
        if !io.agent.settings.counts_transcripts() {
            return self.save_messages(from.id, &list, BTreeSet::new(), io);
        }
        match merged(&list, &Removals::only(BTreeSet::new()), io, |transcript, _, _| transcript.bytes()) {
            Ok(bytes) => {
                let job = self.reserve(Purpose::Sync, from, bytes, io);
                self.sync = Some(Sync { job, from: from.id, messages: messages.to_owned() });
            }
            Err(error) => not_stored(from.id, error, io),
        }
    }

    fn save_messages(
        &mut self,
        from: SocketId,
        messages: &[&RawValue],
        removed: BTreeSet<String>,
        io: &mut Io,
    ) {
        match merged(messages, &Removals::only(removed), io, Revision::of) {
            Ok(revision) => self.save(revision, io),
            Err(error) => not_stored(from, error, io),
        }
    }

    /// For when something newer has come.
    pub(super) fn cancel_sync(&mut self) {
        self.sync = None;
    }

    pub(super) fn verdict(&mut self, job: JobId, verdict: &Verdict, io: &mut Io) {
        let Some(Sync { from, messages, .. }) = self.sync.take_if(|sync| sync.job == job) else { return };
        let why = match verdict {
            Verdict::Granted => {
                return self.save_messages(from, &transcript::messages(&messages), BTreeSet::new(), io);
            }
            Verdict::Denied(sentence) => sentence,
            _ => "The account could not be reached.",
        };
        not_stored(from, why, io);
    }

    pub(super) fn send(wanted: impl Fn(&Socket) -> bool, on_connect: bool, io: &mut Io) {
        let to: Vec<SocketId> =
            io.sockets.iter().filter(|socket| wanted(socket)).map(|socket| socket.id).collect();
        if to.is_empty() || !io.agent.keeps_history() {
            return;
        }
        // An empty transcript would wipe a conversation that began in browser mode.
        let (Ok(Some(messages)), Ok(removed)) = (io.load(KEY), io.load(REMOVED)) else { return };
        if messages == EMPTY && removed.is_none() {
            return;
        }
        let removed = removed.map(|ids| format!(r#""removed":{ids},"#)).unwrap_or_default();
        let head =
            format!(r#"{{"type":"cf_agent_chat_messages","connect":{on_connect},{removed}"messages":"#);
        let frame = [&head, &*messages, "}"].concat();
        io.push(Effect::Broadcast(to, frame));
    }

    pub(super) fn clear(&mut self, io: &mut Io) {
        self.cancel_sync();
        self.count(0, io);
        io.save(KEY, None);
        io.save(REMOVED, None);
    }
}
