//! What a turn tells whoever drives it, in no transport's terms.

use crate::job::Work;
use crate::model::Seal;
use crate::tools::Outcome;
use crate::wire::{CallPolicy, Caution, FinishReason, Inspection, Reason, ReplyNote, RevisedProposal};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The last of a batch is a job to run or the stream's end, unless the running job goes on.
pub(crate) enum Event {
    Output(Output),
    /// For the developer.
    Warning(String),
    /// For the developer, in the asking tab alone.
    Inspection(Box<Inspection>),
    /// The browser should be asked for the catalog with this hash.
    CatalogWanted(String),
    /// A job whose reports the turn does not need.
    Errand(Work),
    /// The next job. It may be aborted at any time.
    Run(Work),
    /// The next job, which writes. Once started it must be left to finish.
    Write(Box<Write>, Work),
    End(Ending),
}

/// A piece of the assistant's message.
#[derive(Debug)]
pub(crate) enum Output {
    Text(String),
    Reasoning(String),
    /// Closes the reasoning so far.
    ReasoningSeal(Seal),
    /// Closes the words so far.
    TextSeal(Seal),
    /// For the browser to run.
    Call(ShownCall),
    /// It waits for the person's approval.
    Ask {
        call: ShownCall,
        caution: Option<Caution>,
        signature: Option<String>,
    },
    /// The person has said no to this call, which an earlier stream asked about.
    Denied(String),
    /// They have said yes, and this came of it.
    Approved(String, Box<Outcome>),
    /// The server has run it.
    Served(ShownCall, Box<Outcome>),
    /// The proposal as this call left it.
    Revised {
        call: String,
        revision: RevisedProposal,
    },
    /// They go out with the finish.
    Notes(Vec<ReplyNote>),
    StepEnd,
    Finish(FinishReason),
}

/// A call as the page sees it. A stored format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct ShownCall {
    pub id: String,
    pub name: String,
    pub input: Value,
    pub seal: Option<Seal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "CallPolicy::is_empty")]
    pub policy: CallPolicy,
}

/// A server call that changes something. A stored format.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Write {
    pub call: ShownCall,
    /// Names the revision of the proposal that was on screen.
    pub base: Option<String>,
    /// The page shows the call already, in the message that asked about it.
    #[serde(default)]
    pub was_approved: bool,
}

/// How a stream ended. A stored format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    /// The browser has calls to answer, and the turn goes on.
    Paused,
    Answered,
    Failed(Reason),
}

impl Ending {
    /// Its name in the log.
    pub(crate) fn outcome(&self) -> &'static str {
        match self {
            Self::Paused => "paused",
            Self::Answered => "answered",
            Self::Failed(_) => "failed",
        }
    }

    pub(crate) fn reason(&self) -> Option<&Reason> {
        match self {
            Self::Failed(reason) => Some(reason),
            Self::Paused | Self::Answered => None,
        }
    }
}
