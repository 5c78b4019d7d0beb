//! A person's verdict on a reply, and the id that ties it to a turn in the log.

use crate::text::clip;
use serde::{Deserialize, Serialize};

const TURN_ID_CHARS: usize = 64;

/// The body of `POST /api/feedback`.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct Feedback {
    /// The id of the person's message that began the turn.
    pub turn: String,
    pub rating: Rating,
    pub reason: Option<FeedbackReason>,
}

/// One of a few, so that the log holds no words of the person's.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FeedbackReason {
    Wrong,
    NotDone,
    Unsafe,
    Other,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Rating {
    Up,
    Down,
}

/// A turn goes by the id of the person's message, which every host knows, on either transport.
pub(crate) fn turn_id(message_id: &str) -> String {
    clip(message_id, TURN_ID_CHARS).into_owned()
}
