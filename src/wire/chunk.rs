//! The chunks of the AI SDK's UI message stream that we emit.

use super::{CallPolicy, Caution, Code, Inspection};
use crate::model::Seal;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(crate) enum Chunk {
    Start {
        message_id: String,
    },
    StartStep,
    TextStart {
        id: String,
    },
    TextDelta {
        id: String,
        delta: String,
    },
    TextEnd {
        id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional, as = "Option<super::Json>"))]
        provider_metadata: Option<Metadata>,
    },
    ReasoningStart {
        id: String,
    },
    ReasoningDelta {
        id: String,
        delta: String,
    },
    ReasoningEnd {
        id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional, as = "Option<super::Json>"))]
        provider_metadata: Option<Metadata>,
    },
    ToolInputAvailable {
        tool_call_id: String,
        tool_name: String,
        #[cfg_attr(test, ts(as = "super::Json"))]
        input: Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional, as = "Option<super::Json>"))]
        provider_metadata: Option<Metadata>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        title: Option<String>,
    },
    ToolApprovalRequest {
        approval_id: String,
        tool_call_id: String,
        approval_descriptor: Descriptor,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        signature: Option<String>,
    },
    ToolOutputDenied {
        tool_call_id: String,
    },
    ToolOutputAvailable {
        tool_call_id: String,
        #[cfg_attr(test, ts(as = "super::Json"))]
        output: Value,
    },
    DataPayload {
        id: String,
        #[cfg_attr(test, ts(as = "super::Json"))]
        data: Value,
    },
    DataProposal {
        id: String,
        #[cfg_attr(test, ts(as = "super::Json"))]
        data: Value,
        transient: bool,
    },
    DataStarted {
        id: String,
        #[cfg_attr(test, ts(as = "super::Json"))]
        data: Value,
    },
    DataInspect {
        data: Box<Inspection>,
        transient: bool,
    },
    Error {
        error_text: String,
        code: Code,
    },
    FinishStep,
    Finish {
        finish_reason: FinishReason,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        message_metadata: Option<ReplyMetadata>,
    },
}

/// The `metadata` of a reply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ReplyMetadata {
    pub notes: Vec<ReplyNote>,
}

/// A fact from code, to be shown under a reply that may say otherwise. More may be added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ReplyNote {
    /// No call took effect.
    Unchanged,
    /// A page was opened, and no other call took effect.
    OnlyOpened,
    /// The last call that took effect filled a form in, which saves nothing.
    Unsent,
    /// The reply has a figure that the model was not given.
    Figures,
}

/// What an approval's card shows beside the call's input.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Descriptor {
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub caution: Option<Caution>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FinishReason {
    Stop,
    Length,
    ToolCalls,
    Error,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Metadata {
    /// A provider's seal, which the browser carries for continuations that arrive as a new request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lendhand: Option<Seal>,
    #[serde(default, skip_serializing_if = "CallPolicy::is_empty")]
    pub policy: CallPolicy,
}

impl Metadata {
    pub(crate) fn of(seal: Seal) -> Option<Self> {
        Self::of_call(Some(seal), CallPolicy::default())
    }

    pub(crate) fn of_call(seal: Option<Seal>, policy: CallPolicy) -> Option<Self> {
        (seal.is_some() || !policy.is_empty()).then_some(Self { lendhand: seal, policy })
    }

    fn read(metadata: Option<&RawValue>) -> Option<Self> {
        let json = metadata.map(RawValue::get).filter(|json| json.len() <= crate::limits::RESPONSE_BYTES)?;
        serde_json::from_str(json).ok()
    }

    pub(crate) fn seal(metadata: Option<&RawValue>) -> Option<Seal> {
        Self::read(metadata)?.lendhand.filter(|seal| is_storable(&seal.data))
    }

    pub(crate) fn is_read(metadata: Option<&RawValue>) -> bool {
        Self::read(metadata).is_some_and(|metadata| metadata.policy.is_read)
    }

    pub(crate) fn filters(metadata: Option<&RawValue>) -> Option<Value> {
        Self::read(metadata)?.policy.filters.map(|filters| *filters).filter(is_storable)
    }
}

/// Checkpoints nest a value deeper, and must still be readable.
fn is_storable(value: &Value) -> bool {
    crate::json::depth(value) <= crate::limits::ARGUMENT_DEPTH
}
