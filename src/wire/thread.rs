//! The thread list, as the browser gets it.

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

/// Whether a thread has been put away.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ThreadStatus"))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Status {
    Regular,
    Archived,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub(crate) struct ThreadPage {
    pub threads: Vec<Thread>,
    /// Pass it as `after` for the next page. Absent on the last one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}
