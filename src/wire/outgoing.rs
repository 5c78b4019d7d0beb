//! Frames to the browser.

use serde::Serialize;
use std::ops::Not;

#[derive(Debug, Serialize)]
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
        probe_id: Option<&'a str>,
    },
    #[serde(rename = "cf_agent_stream_pending")]
    Pending {
        #[serde(skip_serializing_if = "Option::is_none")]
        probe_id: Option<&'a str>,
    },
    #[serde(rename = "cf_agent_stream_resume_none")]
    NothingToResume {
        reason: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        probe_id: Option<&'a str>,
    },
    #[serde(rename = "cf_agent_chat_clear")]
    Clear,
    /// For the developer. The stock hooks ignore it.
    #[serde(rename = "lendhand_warning")]
    Warning { message: &'a str },
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Response<'a> {
    pub id: &'a str,
    pub body: &'a str,
    pub done: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub error: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub replay: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub replay_complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
}

impl<'a> Response<'a> {
    pub(crate) fn done(id: &'a str, outcome: Outcome) -> Self {
        Self { id, done: true, outcome: Some(outcome), ..Self::default() }
    }

    pub(crate) fn failed(id: &'a str, sentence: &'a str) -> Self {
        Self { body: sentence, error: true, ..Self::done(id, Outcome::Error) }
    }
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Completed,
    Error,
    Aborted,
}
