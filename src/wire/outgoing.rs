//! Frames to the browser.

use super::{Code, Inspection, Reason, Thread};
use serde::Serialize;
use std::ops::Not;

/// A heartbeat, to the letter. The runtime answers it with [`PONG`] and wakes no object.
pub const PING: &str = r#"{"type":"lendhand_ping"}"#;
/// The answer to [`PING`].
pub const PONG: &str = r#"{"type":"lendhand_pong"}"#;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub(crate) enum ServerFrame<'a> {
    #[serde(rename = "cf_agent_identity")]
    Identity { name: &'a str, agent: &'a str },
    #[serde(rename = "cf_agent_use_chat_response")]
    Response(Response<'a>),
    #[serde(rename = "cf_agent_stream_resuming")]
    Offer {
        id: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        probe_id: Option<&'a str>,
    },
    #[serde(rename = "cf_agent_stream_pending")]
    Pending {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        probe_id: Option<&'a str>,
    },
    #[serde(rename = "cf_agent_stream_resume_none")]
    NothingToResume {
        reason: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        probe_id: Option<&'a str>,
    },
    #[serde(rename = "cf_agent_chat_clear")]
    Clear,
}

/// lendhand's own frames to the browser. The stock hooks ignore them.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type")]
pub(crate) enum Notice {
    /// For the developer.
    #[serde(rename = "lendhand_warning")]
    Warning { message: String },
    /// The server does not have this catalog, and waits briefly for it.
    #[serde(rename = "lendhand_catalog_request")]
    CatalogRequest { hash: String },
    /// The turn no longer waits for this call.
    #[serde(rename = "lendhand_expired")]
    Expired { id: String },
    /// The sign-in will expire, and a fresh token is wanted in this many milliseconds.
    #[serde(rename = "lendhand_renew")]
    Renew { ms: u32 },
    /// With `INSPECT=on`.
    #[serde(rename = "lendhand_inspect")]
    Inspect { step: Box<Inspection> },
    /// A thread was added or changed, or deleted when `thread` is null.
    #[serde(rename = "lendhand_thread")]
    Thread { id: String, thread: Option<Thread> },
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Response<'a> {
    pub id: &'a str,
    pub body: &'a str,
    pub done: bool,
    #[serde(skip_serializing_if = "Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub error: bool,
    #[serde(skip_serializing_if = "Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub replay: bool,
    #[serde(skip_serializing_if = "Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub replay_complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// On the last frame of a stream that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
}

impl<'a> Response<'a> {
    pub(crate) fn done(id: &'a str, outcome: Outcome) -> Self {
        Self { id, done: true, outcome: Some(outcome), ..Self::default() }
    }

    pub(crate) fn failed(id: &'a str, why: &'a Reason) -> Self {
        Self { body: &why.sentence, error: true, code: Some(why.code), ..Self::done(id, Outcome::Error) }
    }
}

#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Completed,
    Error,
    Aborted,
    /// The message goes on in another stream.
    Recovering,
}
