//! What the page reports of a change, outside any turn.

use super::Json;
use serde::{Deserialize, Serialize};

/// The body of `POST /api/changes`.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct ChangeReport {
    pub kind: ChangeKind,
    /// The id of the call that made the change.
    pub call: String,
    pub tool: String,
    pub input: Option<Json>,
    pub records: Option<Vec<Json>>,
    /// How many of the records earlier reports have held.
    pub offset: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum ChangeKind {
    Change,
    Undo,
}
