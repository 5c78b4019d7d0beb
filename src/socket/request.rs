//! Opens a turn from a request, with what the server knows and the browser may not: the
//! transcript, and the outcomes of writes.

use super::effect::Socket;
use super::io::Io;
use super::transcript;
use super::transcript_store::TranscriptStore;
use super::writes::{Owed, Recap, Writes};
use crate::account::Purpose;
use crate::job::JobId;
use crate::text::to_json;
use crate::turn::{Driver, Labels, Output};
use crate::wire::{Body, RequestError, Role, UiMessage};
use serde_json::value::RawValue;

pub(super) struct Asked<'a> {
    pub from: &'a Socket,
    /// The id of the reply.
    pub message: &'a str,
    pub labels: &'a Labels,
}

pub(super) struct Opened {
    pub driver: Driver,
    /// What the reply starts with.
    pub retold: Vec<Output>,
    pub owner_is_behind: bool,
}

/// Asks the account for leave to run the request and to store it, so that nothing refused is stored.
pub(super) fn reserve(
    from: &Socket,
    body: &str,
    store: &mut TranscriptStore,
    io: &mut Io,
) -> Result<JobId, RequestError> {
    io.agent.readiness()?;
    let body = Body::parse(body)?;
    let bytes = TranscriptStore::bytes_with_request(&body, io)?;
    let purpose = if body.continued().is_some() { Purpose::Continuation } else { Purpose::Turn };
    Ok(store.reserve(purpose, from, bytes, io))
}

/// For a request that holds its own history. After an error, nothing has changed.
pub(super) fn open(
    asked: &Asked,
    body: Body,
    writes: &mut Writes,
    io: &mut Io,
) -> Result<Opened, RequestError> {
    let owed = writes.owed(&body.messages, &[], asked.from, io);
    start(asked, body, &owed, writes, io)
}

/// The same for one whose history is the transcript, which takes its messages in.
pub(super) fn open_stored(
    asked: &Asked,
    text: String,
    writes: &mut Writes,
    store: &mut TranscriptStore,
    io: &mut Io,
) -> Result<Opened, RequestError> {
    let body = Body::parse(&text)?;
    let revision = TranscriptStore::with_request(&body, io)?;
    let history = transcript::messages(&revision.json);
    let owed = writes.owed(&body.messages, &history, asked.from, io);
    // Either may be 16 MB, and the turn is about to make a third copy.
    let rest = to_json(&body.with_messages(Vec::new()));
    drop(text);
    let opened = start(asked, Body::parse(&rest)?.with_messages(history), &owed, writes, io)?;
    let owner_is_behind = owed.is_page_behind || revision.results_cut;
    store.save(revision, io);
    Ok(Opened { owner_is_behind, ..opened })
}

fn start(
    &Asked { from, message, labels }: &Asked,
    body: Body,
    owed: &Owed,
    writes: &mut Writes,
    io: &mut Io,
) -> Result<Opened, RequestError> {
    let Recap { amended, added } = writes.recap(owed, &body.messages);
    let mut body: Body = body;
    for (at, known) in body.messages.iter_mut().enumerate() {
        *known = amended.get(&at).map_or(*known, |json| &**json);
    }
    let is_from_person =
        |message: &&RawValue| UiMessage::read(message).is_some_and(|read| read.role == Role::User);
    if let Some(added) = &added
        && let Some(at) = body.messages.iter().rposition(is_from_person)
    {
        body.messages.insert(at, added);
    }
    let place = (Some(from.thread.as_str()), labels.clone());
    let mut driver = Driver::open(io.agent.clone(), from.user.clone(), io.ids.fork(), io.now, &body, place)?;
    let retold = writes.retell(owed, from, message, &mut driver, io);
    Ok(Opened { driver, retold, owner_is_behind: false })
}
