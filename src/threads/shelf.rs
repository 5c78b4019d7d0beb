//! Threads, and the storage that a hub needs.

use serde::{Deserialize, Serialize};

/// One entry in the list. A stored format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Thread {
    /// The name in `/agents/chat/<name>`.
    pub id: String,
    pub(crate) title: Option<String>,
    pub(crate) status: Status,
    /// Milliseconds since the Unix epoch.
    pub(crate) created_at: u64,
    pub(crate) last_message_at: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ThreadStatus"))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Regular,
    Archived,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ThreadPage", optional_fields))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Page {
    threads: Vec<Thread>,
    /// Pass it as `after` for the next page. Absent on the last one.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
}

/// The storage failed, and has logged why.
#[derive(Debug, Clone, Copy)]
pub struct Broken;

impl From<Broken> for String {
    fn from(_: Broken) -> Self {
        "The thread list could not be read or written, so please try again.".to_owned()
    }
}

/// Threads in order of rank, and text by key. No call's cost may grow with the number of threads.
pub trait Shelf {
    /// Up to `count` threads ranked under `rank`, highest first, each with its rank.
    fn below(&self, rank: u64, count: usize) -> Result<Vec<(u64, Thread)>, Broken>;
    /// The thread with this id.
    fn get(&self, id: &str) -> Result<Option<Thread>, Broken>;
    /// Adds or replaces a thread, ranked above all others.
    fn put_first(&self, thread: &Thread) -> Result<(), Broken>;
    /// Replaces a thread where it stands.
    fn update(&self, thread: &Thread) -> Result<(), Broken>;
    /// Removes a thread, if it is there.
    fn delete(&self, id: &str) -> Result<(), Broken>;
    /// The text under a key.
    fn read(&self, key: &str) -> Result<Option<String>, Broken>;
    /// Replaces the text under a key.
    fn write(&self, key: &str, text: &str) -> Result<(), Broken>;
}

pub(super) fn page(shelf: &dyn Shelf, after: Option<u64>, count: usize) -> Result<Page, Broken> {
    let mut ranked = shelf.below(after.unwrap_or(u64::MAX), count + 1)?;
    let more = ranked.len() > count;
    ranked.truncate(count);
    let next_cursor = ranked.last().filter(|_| more).map(|(rank, _)| rank.to_string());
    Ok(Page { threads: ranked.into_iter().map(|(_, thread)| thread).collect(), next_cursor })
}
