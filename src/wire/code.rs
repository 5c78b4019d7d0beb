//! Why something failed: a name that a host can translate, and a sentence for the person.

use crate::model::Fault;
use serde::{Deserialize, Serialize};

/// Names a failure. A name never changes its meaning, but more may be added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Code {
    AfterAction,
    BadRequest,
    Busy,
    CutOff,
    Declined,
    Disconnected,
    Forbidden,
    Interrupted,
    Limit,
    ModelDenied,
    ModelRejected,
    NoAnswer,
    NotFound,
    Stalled,
    Superseded,
    TooLarge,
    TooLong,
    Unauthorized,
    Unavailable,
    UnknownCatalog,
}

impl Code {
    /// The code of a refusal with this HTTP status.
    pub fn of_status(status: u16) -> Self {
        match status {
            401 => Self::Unauthorized,
            403 => Self::Forbidden,
            404 => Self::NotFound,
            409 => Self::UnknownCatalog,
            413 => Self::TooLarge,
            429 => Self::Limit,
            500.. => Self::Unavailable,
            _ => Self::BadRequest,
        }
    }
}

/// A stored format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredReason")]
pub(crate) struct Reason {
    pub code: Code,
    pub sentence: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum StoredReason {
    Coded { code: Code, sentence: String },
    Bare(String),
}

impl Reason {
    pub(crate) fn new(code: Code, sentence: impl Into<String>) -> Self {
        Self { code, sentence: sentence.into() }
    }
}

impl From<StoredReason> for Reason {
    fn from(stored: StoredReason) -> Self {
        match stored {
            StoredReason::Coded { code, sentence } => Self { code, sentence },
            StoredReason::Bare(sentence) => Self::new(Code::Unavailable, sentence),
        }
    }
}

impl From<Fault> for Reason {
    fn from(fault: Fault) -> Self {
        let code = match fault {
            Fault::Denied | Fault::Region => Code::ModelDenied,
            Fault::Busy(_) => Code::Busy,
            Fault::Unavailable | Fault::ServerError => Code::Unavailable,
            Fault::Rejected => Code::ModelRejected,
            Fault::TooLong => Code::TooLong,
            Fault::Stalled => Code::Stalled,
            Fault::CutOff => Code::CutOff,
            Fault::MalformedCall => Code::NoAnswer,
        };
        Self::new(code, fault.sentence())
    }
}
