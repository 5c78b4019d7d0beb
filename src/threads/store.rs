//! The storage that a hub needs.

use crate::wire::{Thread, ThreadPage};

/// The storage failed, and has logged why.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("The thread list could not be read or written, so please try again.")]
pub struct StoreError;

/// Threads in order of rank, and text by key. No call's cost may grow with the number of threads.
pub trait ThreadStore {
    /// Up to `count` threads ranked under `rank`, highest first, each with its rank.
    fn below(&self, rank: u64, count: usize) -> Result<Vec<(u64, Thread)>, StoreError>;
    /// The same, of archived threads alone.
    fn archived_below(&self, rank: u64, count: usize) -> Result<Vec<(u64, Thread)>, StoreError>;
    /// The thread with this id.
    fn get(&self, id: &str) -> Result<Option<Thread>, StoreError>;
    /// Adds or replaces a thread, ranked above all others.
    fn put_first(&self, thread: &Thread) -> Result<(), StoreError>;
    /// Replaces a thread where it stands.
    fn update(&self, thread: &Thread) -> Result<(), StoreError>;
    /// Removes a thread, if it is there.
    fn delete(&self, id: &str) -> Result<(), StoreError>;
    /// The text under a key.
    fn read(&self, key: &str) -> Result<Option<String>, StoreError>;
    /// Up to `count` of the keys that start so.
    fn keys(&self, prefix: &str, count: usize) -> Result<Vec<String>, StoreError>;
    /// Replaces the text under a key. Empty text removes the key.
    fn write(&self, key: &str, text: &str) -> Result<(), StoreError>;
}

pub(super) fn page(
    store: &dyn ThreadStore,
    after: Option<u64>,
    count: usize,
    only_archived: bool,
) -> Result<ThreadPage, StoreError> {
    let rank = after.unwrap_or(u64::MAX);
    let mut ranked =
        if only_archived { store.archived_below(rank, count + 1) } else { store.below(rank, count + 1) }?;
    let more = ranked.len() > count;
    ranked.truncate(count);
    let next_cursor = ranked.last().filter(|_| more).map(|(rank, _)| rank.to_string());
    Ok(ThreadPage { threads: ranked.into_iter().map(|(_, thread)| thread).collect(), next_cursor })
}
