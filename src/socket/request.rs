//! Opens a turn from a request, with what the server knows and the browser may not: the
//! transcript, and the outcomes of writes.

use super::effect::Socket;
use super::io::Io;
use super::transcript;
use super::transcript_store::TranscriptStore;
use super::writes::Writes;
use crate::account::Purpose;
use crate::job::JobId;
use crate::turn::{Driver, Output};
use crate::wire::{Body, RequestError, Role, UiMessage};
use serde_json::value::RawValue;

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
    let bytes = TranscriptStore::with_request(&body, io)?.map_or(0, |revision| revision.json.len());
    let purpose = if body.continued().is_some() { Purpose::Continuation } else { Purpose::Turn };
    Ok(store.reserve(purpose, from, bytes, io))
}

/// `message` is the id of the reply. After an error, nothing has changed.
pub(super) fn open(
    from: &Socket,
    body: Body,
    message: &str,
    writes: &mut Writes,
    store: &mut TranscriptStore,
    io: &mut Io,
) -> Result<Opened, RequestError> {
    let revision = TranscriptStore::with_request(&body, io)?;
    let mut history = match &revision {
        Some(revision) => transcript::messages(&revision.json),
        None => body.messages.clone(),
    };
    let owed = writes.owed(&body.messages, &history, from, io);
    let recap = writes.recap(&owed);
    let is_from_person =
        |message: &&RawValue| UiMessage::read(message).is_some_and(|read| read.role == Role::User);
    if let Some(recap) = &recap
        && let Some(at) = history.iter().rposition(is_from_person)
    {
        history.insert(at, recap);
    }
    let body = body.with_messages(history);
    let mut driver = Driver::open(io.agent.clone(), from.user.clone(), io.ids.fork(), io.now, body)?;
    let retold = writes.retell(&owed, from, message, &mut driver);
    let owner_is_behind =
        owed.is_page_behind || revision.as_ref().is_some_and(|revision| revision.results_cut);
    revision.into_iter().for_each(|revision| store.save(revision.json, io));
    Ok(Opened { driver, retold, owner_is_behind })
}
