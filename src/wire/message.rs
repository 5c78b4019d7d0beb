//! The AI SDK's UI messages, read leniently: what cannot be understood is skipped.

use serde::Deserialize;
use serde_json::value::RawValue;
use std::borrow::Cow;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    System,
    User,
    Assistant,
}

#[derive(Debug, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(crate) struct UiMessage<'a> {
    pub id: Option<&'a RawValue>,
    pub role: Role,
    #[serde(default)]
    parts: Vec<&'a RawValue>,
}

impl<'a> UiMessage<'a> {
    pub(crate) fn read(message: &'a RawValue) -> Option<Self> {
        serde_json::from_str(message.get()).ok()
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = Part<'a>> {
        self.parts.iter().filter_map(|part| serde_json::from_str(part.get()).ok())
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(crate) struct Part<'a> {
    #[serde(borrow)]
    pub r#type: Cow<'a, str>,
    #[serde(borrow)]
    pub state: Cow<'a, str>,
    #[serde(deserialize_with = "crate::json::long_string")]
    pub text: String,
    #[serde(borrow)]
    pub url: Cow<'a, str>,
    pub media_type: String,
    pub filename: Option<String>,
    pub id: Option<&'a RawValue>,
    pub tool_call_id: Option<&'a RawValue>,
    pub tool_name: Option<String>,
    pub input: Option<&'a RawValue>,
    pub output: Option<&'a RawValue>,
    pub error_text: Option<String>,
    pub data: Option<&'a RawValue>,
    pub provider_metadata: Option<&'a RawValue>,
    pub call_provider_metadata: Option<&'a RawValue>,
    pub approval: Option<&'a RawValue>,
    pub handled: Option<&'a RawValue>,
}

/// A call's `approval`, as the browser holds it.
#[derive(Debug, Deserialize)]
pub(crate) struct PartApproval {
    pub approved: Option<bool>,
    pub reason: Option<String>,
    pub signature: Option<String>,
}

/// What a result says of not being one.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Doubt {
    pub unanswered: bool,
    /// It is unanswered, and had begun.
    pub started: bool,
}

impl Doubt {
    pub(crate) fn of(output: &RawValue) -> Self {
        let json = Some(output.get()).filter(|json| json.starts_with('{') && json.contains("\"unanswered\""));
        json.and_then(|json| serde_json::from_str(json).ok())
            .filter(|it: &Self| it.unanswered)
            .unwrap_or_default()
    }
}

impl Part<'_> {
    pub(crate) fn approval(&self) -> Option<PartApproval> {
        serde_json::from_str(self.approval?.get()).ok()
    }

    pub(crate) fn ran(&self) -> Option<super::Ran> {
        let json = self.data.filter(|_| self.r#type == "data-ran")?.get();
        serde_json::from_str(Some(json).filter(|json| json.len() <= crate::limits::APP_BYTES)?).ok()
    }

    /// Whether it is a call with a result, or one that was denied.
    pub(crate) fn has_outcome(&self) -> bool {
        self.is_denied()
            || self.state == "output-available" && !self.output.is_some_and(|it| Doubt::of(it).unanswered)
    }

    pub(crate) fn is_denied(&self) -> bool {
        self.state == "output-denied"
            || self.state == "approval-responded"
                && self.approval().is_some_and(|it| it.approved == Some(false))
    }

    /// The tool's name, if this part is a call.
    pub(crate) fn tool(&self) -> Option<&str> {
        match self.r#type.as_ref() {
            "dynamic-tool" => self.tool_name.as_deref(),
            other => other.strip_prefix("tool-"),
        }
    }
}
