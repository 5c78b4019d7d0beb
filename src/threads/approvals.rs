//! The signatures of a user's calls that wait for approval over HTTP, where no object holds the turn.
//! One counts only while it is here, so it cannot be forged, used by another user, or used twice.

use super::store::{ThreadStore, edit_list};
use crate::limits;
use crate::platform::StoreError;

const KEY: &str = "approvals";

/// Each signature with the time at which it expires, oldest first. A stored format.
type Open = Vec<(String, u64)>;

fn edit<T>(store: &dyn ThreadStore, now: u64, change: impl FnOnce(&mut Open) -> T) -> Result<T, StoreError> {
    edit_list(store, (KEY, limits::OPEN_APPROVALS), now, change)
}

pub(super) fn open(store: &dyn ThreadStore, now: u64, signatures: Vec<String>) -> Result<(), StoreError> {
    edit(store, now, |open| {
        open.extend(signatures.into_iter().map(|one| (one, now + limits::TURN_EXPIRY_MS)))
    })
}

/// Gives those that were open.
pub(super) fn close(
    store: &dyn ThreadStore,
    now: u64,
    signatures: &[String],
) -> Result<Vec<String>, StoreError> {
    edit(store, now, |open| {
        open.extract_if(.., |(one, _)| signatures.contains(one)).map(|(one, _)| one).collect()
    })
}
