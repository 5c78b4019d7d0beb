//! The storage that a hub needs.

use crate::platform::StoreError;
use crate::text::to_json;
use crate::wire::{Status, Thread, ThreadPage};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Threads in order of rank, and text by key. No call's cost may grow with the number of threads.
pub trait ThreadStore {
    /// Up to `count` threads ranked under `rank`, highest first, each with its rank.
    fn below(&self, rank: u64, count: usize) -> Result<Vec<(u64, Thread)>, StoreError>;
    /// The same, of the threads with one status.
    fn below_with(&self, status: Status, rank: u64, count: usize) -> Result<Vec<(u64, Thread)>, StoreError>;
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
    only: Option<Status>,
) -> Result<ThreadPage, StoreError> {
    let rank = after.unwrap_or(u64::MAX);
    let mut ranked = only
        .map_or_else(|| store.below(rank, count + 1), |status| store.below_with(status, rank, count + 1))?;
    let more = ranked.len() > count;
    ranked.truncate(count);
    let next_cursor = ranked.last().filter(|_| more).map(|(rank, _)| rank.to_string());
    Ok(ThreadPage { threads: ranked.into_iter().map(|(_, thread)| thread).collect(), next_cursor })
}

/// Changes the list under a key, which holds the `most` newest items, each with the time at which it expires.
pub(super) fn edit_list<Item: Clone + PartialEq + Serialize + DeserializeOwned, T>(
    store: &dyn ThreadStore,
    (key, most): (&str, usize),
    now: u64,
    change: impl FnOnce(&mut Vec<(Item, u64)>) -> T,
) -> Result<T, StoreError> {
    let before: Vec<(Item, u64)> =
        store.read(key)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
    let mut after: Vec<_> = before.iter().filter(|(_, expires)| now < *expires).cloned().collect();
    let result = change(&mut after);
    after.drain(..after.len().saturating_sub(most));
    if after != before {
        store.write(key, &if after.is_empty() { String::new() } else { to_json(&after) })?;
    }
    Ok(result)
}
