//! How a host's code fails, and how much of that the person may hear.

use serde_json::{Value, json};

const STALE: &str = "This changed while you were looking at it. Reload and ask again.";
const INTERNAL: &str = "Something went wrong on the server, and this may not have been done.";

/// Why a host's code gave no result. `?` on any error makes one whose text goes only to the log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure(pub(crate) Cause);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Cause {
    Declined(String),
    Stale,
    Internal(String),
    /// Ours, and safe to show.
    GaveUp(String),
}

impl Failure {
    /// The domain does not allow it. The reason is relayed as given.
    pub fn declined(reason: impl Into<String>) -> Self {
        Self(Cause::Declined(reason.into()))
    }

    /// The base revision is no longer current, and nothing was written.
    pub fn stale() -> Self {
        Self(Cause::Stale)
    }

    /// The person gets a fixed message, and `detail` goes to the log.
    pub fn internal(detail: impl std::fmt::Display) -> Self {
        Self(Cause::Internal(detail.to_string()))
    }

    pub(crate) fn gave_up(sentence: impl Into<String>) -> Self {
        Self(Cause::GaveUp(sentence.into()))
    }

    /// The result that the model and the browser see.
    pub(crate) fn output(&self) -> Value {
        match &self.0 {
            Cause::Declined(reason) => json!({ "declined": true, "reason": reason }),
            Cause::Stale => json!({ "error": STALE, "refused": true }),
            Cause::Internal(_) => json!({ "error": INTERNAL }),
            Cause::GaveUp(sentence) => json!({ "error": sentence }),
        }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::internal(error)
    }
}
