//! What `INSPECT=on` tells the asking tab of a step.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One request to the model, and what came of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Inspection {
    pub step: u32,
    pub request: InspectedRequest,
    pub input_tokens: u64,
    pub cached_tokens: u64,
    pub output_tokens: u64,
    pub calls: Vec<InspectedCall>,
    /// Why there was no whole response.
    pub fault: Option<String>,
}

/// In no provider's terms, and with files named and left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct InspectedRequest {
    pub system: Vec<String>,
    pub messages: Vec<String>,
    #[cfg_attr(test, ts(as = "Vec<super::Json>"))]
    pub tools: Vec<Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct InspectedCall {
    /// The name and the arguments as the model wrote them.
    pub sent: String,
    pub name: String,
    #[cfg_attr(test, ts(as = "super::Json"))]
    pub input: Value,
    pub is_mended: bool,
    pub rejection: Option<String>,
}
