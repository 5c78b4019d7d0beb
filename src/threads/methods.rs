//! What `agent.call` can do to the list.

use super::store;
use super::{Hub, title};
use crate::account::{self, Query, ThreadSize, Verdict};
use crate::auth::User;
use crate::ids::Ids;
use crate::limits;
use crate::platform::{Class, Command, StoreError};
use crate::text::{clip, to_json};
use crate::wire::{Code, Notice, Status, Thread};
use serde::Deserialize;
use serde_json::{Value, json};

const METHODS: &str = "list, create, get, rename, archive, unarchive, delete, deleted, touch, generateTitle";

/// Safe to show.
#[derive(Debug, thiserror::Error)]
pub(super) enum MethodError {
    #[error("There is no method {}. The methods are: {METHODS}.", to_json(.0))]
    NoMethod(String),
    #[error("There is no thread {}.", to_json(.0))]
    NoThread(String),
    #[error("A thread id must be a string of 1 to {} bytes.", limits::NAME_BYTES)]
    Id,
    #[error("A title must have 1 to {} characters.", limits::TITLE_CHARS)]
    Title,
    #[error("\"after\" must be a nextCursor from list.")]
    Cursor,
    #[error("\"limit\" must be a whole number above 0.")]
    Limit,
    #[error("\"status\" must be \"regular\" or \"archived\".")]
    Status,
    #[error("\"deleted\" takes a list of at most {} thread ids.", limits::LARGEST_PAGE)]
    Ids,
    #[error("The thread could not be deleted, so please try again.")]
    NotDeleted,
    #[error("The thread list could not be read or written, so please try again.")]
    Store(#[from] StoreError),
}

impl MethodError {
    pub(super) fn code(&self) -> Code {
        match self {
            Self::NoThread(_) => Code::NotFound,
            Self::NotDeleted | Self::Store(_) => Code::Unavailable,
            _ => Code::BadRequest,
        }
    }
}

/// The key that marks a thread as deleted, for browsers that were away.
fn tombstone(id: &str) -> String {
    format!("deleted-{id}")
}

pub(super) struct Done {
    pub result: Value,
    pub change: Option<Notice>,
}

impl Done {
    fn read(result: impl serde::Serialize) -> Self {
        Self { result: json!(result), change: None }
    }

    fn changed(thread: Thread) -> Self {
        Self {
            result: json!(thread),
            change: Some(Notice::Thread { id: thread.id.clone(), thread: Some(thread) }),
        }
    }
}

impl Hub<'_> {
    pub(super) async fn method(
        &self,
        user: &User,
        name: &str,
        args: &[Value],
        fresh_id: u64,
    ) -> Result<Done, MethodError> {
        let first = args.first().filter(|arg| !arg.is_null());
        let id = || thread_id(first);
        let text = || args.get(1).and_then(Value::as_str).unwrap_or_default().trim();
        match name {
            "list" => self.list(first),
            "create" if first.is_none() => self.create(&Ids::new(fresh_id).next()),
            "create" => self.create(id()?),
            "get" => Ok(Done::read(self.store.get(id()?)?)),
            "rename" if text().is_empty() || text().chars().count() > limits::TITLE_CHARS => {
                Err(MethodError::Title)
            }
            "rename" => self.update(Thread { title: Some(text().to_owned()), ..self.existing(id()?)? }),
            "archive" => self.update(Thread { status: Status::Archived, ..self.existing(id()?)? }),
            "unarchive" => self.update(Thread { status: Status::Regular, ..self.existing(id()?)? }),
            "touch" => {
                self.raise(Thread { last_message_at: self.runner.platform.now(), ..self.existing(id()?)? })
            }
            "delete" => self.delete(user, id()?).await,
            "deleted" => self.deleted(first),
            "generateTitle" => self.generate_title(user, id()?, text()).await,
            _ => Err(MethodError::NoMethod(clip(name, 80).into_owned())),
        }
    }

    fn existing(&self, id: &str) -> Result<Thread, MethodError> {
        self.store.get(id)?.ok_or_else(|| MethodError::NoThread(id.to_owned()))
    }

    fn list(&self, options: Option<&Value>) -> Result<Done, MethodError> {
        let option = |key: &str| options?.get(key).filter(|value| !value.is_null());
        let after = option("after")
            .map(|cursor| cursor.as_str().and_then(|text| text.parse().ok()).ok_or(MethodError::Cursor));
        let count = match option("limit").map(Value::as_u64) {
            None => limits::PAGE,
            Some(Some(count @ 1..)) => count.min(limits::LARGEST_PAGE as u64) as usize,
            Some(_) => return Err(MethodError::Limit),
        };
        let archived = option("archived").filter(|archived| **archived == true).map(|_| Status::Archived);
        let status =
            option("status").map(Status::deserialize).transpose().map_err(|_| MethodError::Status)?;
        Ok(Done::read(store::page(self.store, after.transpose()?, count, status.or(archived))?))
    }

    fn deleted(&self, ids: Option<&Value>) -> Result<Done, MethodError> {
        let ids = ids.and_then(Value::as_array).filter(|ids| ids.len() <= limits::LARGEST_PAGE);
        let mut deleted = Vec::new();
        for id in ids.ok_or(MethodError::Ids)?.iter().filter_map(Value::as_str) {
            deleted.extend(self.store.read(&tombstone(id))?.map(|_| id));
        }
        Ok(Done::read(deleted))
    }

    /// Creating a thread again changes nothing, so the call can be retried.
    fn create(&self, id: &str) -> Result<Done, MethodError> {
        if let Some(thread) = self.store.get(id)? {
            return Ok(Done::read(thread));
        }
        self.store.write(&tombstone(id), "")?;
        let now = self.runner.platform.now();
        self.raise(Thread {
            id: id.to_owned(),
            title: None,
            status: Status::Regular,
            created_at: now,
            last_message_at: now,
        })
    }

    fn raise(&self, thread: Thread) -> Result<Done, MethodError> {
        self.store.put_first(&thread)?;
        Ok(Done::changed(thread))
    }

    fn update(&self, thread: Thread) -> Result<Done, MethodError> {
        self.store.update(&thread)?;
        Ok(Done::changed(thread))
    }

    /// The chat goes first, so that a failure leaves an entry to try again with.
    async fn delete(&self, user: &User, id: &str) -> Result<Done, MethodError> {
        let erased =
            self.runner.platform.call(Class::Chat, &user.chat_object(id), to_json(&Command::Erase)).await;
        erased.map_err(|_| MethodError::NotDeleted)?;
        if self.runner.agent.settings.counts_transcripts() {
            let emptied = Query::Stored(ThreadSize { thread: id.to_owned(), bytes: 0 });
            if account::ask(&*self.runner.platform, &user.account(), &emptied).await != Verdict::Granted {
                return Err(MethodError::NotDeleted);
            }
        }
        if self.store.get(id)?.is_some() {
            self.store.write(&tombstone(id), &self.runner.platform.now().to_string())?;
        }
        self.store.delete(id)?;
        self.store.write(&format!("{}{id}", super::VISITED), "")?;
        Ok(Done { result: Value::Null, change: Some(Notice::Thread { id: id.to_owned(), thread: None }) })
    }

    /// A title that the person has given is kept, even one given while the model was at work.
    async fn generate_title(&self, user: &User, id: &str, opening: &str) -> Result<Done, MethodError> {
        let mut title = None;
        if self.existing(id)?.title.is_none() {
            title = Some(title::make(self.runner, user, opening).await);
        }
        match self.existing(id)? {
            thread if thread.title.is_some() => Ok(Done::read(thread)),
            thread => self.update(Thread { title, ..thread }),
        }
    }
}

fn thread_id(arg: Option<&Value>) -> Result<&str, MethodError> {
    arg.and_then(Value::as_str)
        .filter(|id| (1..=limits::NAME_BYTES).contains(&id.len()))
        .ok_or(MethodError::Id)
}
