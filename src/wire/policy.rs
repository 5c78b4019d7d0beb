//! What the server tells the page of a call, for its card. These types are a stored format.

use serde::{Deserialize, Serialize};
use std::ops::Not;

/// A call's `providerMetadata.policy`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub(crate) struct CallPolicy {
    /// The server runs it, and it changes nothing.
    #[serde(default, skip_serializing_if = "Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub is_read: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caution: Option<Caution>,
    /// What the server will set once this navigation has arrived. Over HTTP it keeps no copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, as = "Option<super::Json>"))]
    pub filters: Option<Box<serde_json::Value>>,
    /// The operator keeps a record of each change, so a report of this call may hold its values.
    #[serde(default, skip_serializing_if = "Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub is_audited: bool,
}

impl CallPolicy {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// The `handled` key of a result, or of a call's part: what only the page knows of how it went.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Handled {
    /// The person said yes on a card.
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub is_confirmed: bool,
    /// It changes nothing that is saved.
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub is_harmless: bool,
}

impl Handled {
    pub(crate) fn read(json: Option<&serde_json::value::RawValue>) -> Self {
        json.and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or_default()
    }
}

/// Why a call must not change anything unasked, even where the host has exempted its tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Caution {
    /// The model wrote the call as text.
    pub is_recovered: bool,
    /// One of the values is or holds a web address, so even a look-up must ask.
    pub reaches_outside: bool,
    pub values: Vec<StrangerValue>,
}

/// A value in a call's input that came from a stranger's text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct StrangerValue {
    pub value: String,
    #[cfg_attr(test, ts(inline))]
    pub source: Source,
    /// The field, file or tool. Empty for a page of an earlier turn, which only the model's words recall.
    pub place: String,
    /// The text around it.
    pub excerpt: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Source {
    Page,
    File,
    Result,
}
