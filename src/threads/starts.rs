//! The writes that each of a user's messages has started, so that a message which is sent again starts none twice.
//! These types are a stored format.

use super::store::{ThreadStore, edit_list};
use crate::account::{Start, Verdict};
use crate::limits;
use crate::platform::StoreError;

const KEY: &str = "starts";

fn edit<T>(
    store: &dyn ThreadStore,
    now: u64,
    change: impl FnOnce(&mut Vec<(Start, u64)>) -> T,
) -> Result<T, StoreError> {
    edit_list(store, (KEY, limits::STARTED_WRITES), now, change)
}

/// A model that is asked again may word the same write in another way, or use another tool for it. So any
/// write of the message that is not among the `known` calls stands in the way.
pub(super) fn claim(
    store: &dyn ThreadStore,
    now: u64,
    start: Start,
    known: &[String],
) -> Result<Verdict, StoreError> {
    edit(store, now, |starts| {
        if let Some((earlier, _)) =
            starts.iter().find(|(it, _)| it.message == start.message && !known.contains(&it.call))
        {
            return Verdict::Started(earlier.tool.clone());
        }
        starts.push((start, now + limits::WRITE_EXPIRY_MS));
        Verdict::Granted
    })
}

pub(super) fn release(store: &dyn ThreadStore, now: u64, call: &str) -> Result<(), StoreError> {
    edit(store, now, |starts| starts.retain(|(start, _)| start.call != call))
}

/// Those of the calls that have started.
pub(super) fn among(
    store: &dyn ThreadStore,
    now: u64,
    mut calls: Vec<String>,
) -> Result<Vec<String>, StoreError> {
    if !calls.is_empty() {
        edit(store, now, |starts| calls.retain(|call| starts.iter().any(|(start, _)| start.call == *call)))?;
    }
    Ok(calls)
}
