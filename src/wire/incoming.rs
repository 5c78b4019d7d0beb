//! Frames and request bodies from the browser.

use crate::limits;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// The value as a string, if it is one.
pub(crate) fn string(value: Option<&RawValue>) -> Option<String> {
    serde_json::from_str(value?.get()).ok()
}

#[derive(Debug)]
pub(crate) enum ClientFrame<'a> {
    /// `body` is an error for the person when the request cannot be read.
    Request {
        id: String,
        body: Result<String, String>,
    },
    Cancel {
        id: String,
    },
    Result(ToolResult<'a>),
    Probe {
        id: Option<String>,
    },
    Ack {
        id: String,
    },
    Catalog {
        hash: String,
        routes: &'a RawValue,
    },
    /// The hook's `setMessages`.
    Messages(&'a RawValue),
    /// `agent.call`, which a chat has no methods for.
    Call {
        id: String,
    },
    Clear,
    Ignored,
}

#[derive(Debug)]
pub(crate) struct ToolResult<'a> {
    pub call: String,
    pub output: Result<Option<&'a RawValue>, String>,
    pub auto_continue: bool,
    pub tools: Option<&'a RawValue>,
}

/// Every field stays raw until the type is known, so an unknown frame cannot fail to parse
/// and an oversized one is never copied.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Fields<'a> {
    r#type: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    init: Option<Init<'a>>,
    probe_id: Option<&'a RawValue>,
    tool_call_id: Option<&'a RawValue>,
    output: Option<&'a RawValue>,
    state: Option<&'a RawValue>,
    error_text: Option<&'a RawValue>,
    auto_continue: Option<bool>,
    client_tools: Option<&'a RawValue>,
    messages: Option<&'a RawValue>,
    hash: Option<&'a RawValue>,
    routes: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Init<'a> {
    #[serde(borrow)]
    body: Option<&'a RawValue>,
}

impl<'a> ClientFrame<'a> {
    /// `text` has been through `mend_json`. The error is for the developer.
    pub(crate) fn parse(text: &'a str) -> Result<Self, String> {
        let fields: Fields = serde_json::from_str(text)
            .map_err(|error| format!("A frame could not be read: {}.", cause(&error)))?;
        let oversized = text.len() > limits::FRAME_BYTES;
        let name = |value, field: &str| {
            string(value).filter(|id| id.len() <= limits::NAME_BYTES).ok_or_else(|| {
                format!("A frame needs \"{field}\" to be a string of at most {} bytes.", limits::NAME_BYTES)
            })
        };
        Ok(match name(fields.r#type, "type")?.as_str() {
            "cf_agent_use_chat_request" => Self::Request {
                id: name(fields.id, "id")?,
                body: if oversized {
                    Err(too_large())
                } else {
                    string(fields.init.and_then(|init| init.body))
                        .ok_or_else(|| "The request could not be read: it has no body.".to_owned())
                },
            },
            "cf_agent_chat_request_cancel" => Self::Cancel { id: name(fields.id, "id")? },
            "cf_agent_tool_result" => Self::Result(ToolResult {
                call: name(fields.tool_call_id, "toolCallId")?,
                output: if oversized {
                    Err(format!(
                        "The tool ran, but its result is over the limit of {} MB.",
                        limits::FRAME_BYTES >> 20
                    ))
                } else if string(fields.state).as_deref() == Some("output-error") {
                    Err(string(fields.error_text).unwrap_or_else(|| "The tool failed.".to_owned()))
                } else {
                    Ok(fields.output)
                },
                auto_continue: fields.auto_continue.unwrap_or(true),
                tools: fields.client_tools,
            }),
            "cf_agent_stream_resume_request" => Self::Probe { id: name(fields.probe_id, "probeId").ok() },
            "cf_agent_stream_resume_ack" => Self::Ack { id: name(fields.id, "id")? },
            "lendhand_catalog" => Self::Catalog {
                hash: name(fields.hash, "hash")?,
                routes: fields.routes.ok_or("A catalog frame needs \"routes\".")?,
            },
            "cf_agent_chat_messages" => {
                fields.messages.filter(|_| !oversized).map_or(Self::Ignored, Self::Messages)
            }
            "rpc" => Self::Call { id: name(fields.id, "id")? },
            "cf_agent_chat_clear" => Self::Clear,
            _ => Self::Ignored,
        })
    }
}

/// serde quotes the offending value, which may be megabytes of someone's text.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    crate::text::clip(&error.to_string(), 160).into_owned()
}

/// What the person is told of a request over the size limit.
pub fn too_large() -> String {
    format!(
        "This conversation is over the limit of {} MB, so remove a large attachment or start a new thread.",
        limits::FRAME_BYTES >> 20
    )
}

/// The body of a chat request, over the socket or HTTP.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(crate) struct Body<'a> {
    pub messages: Vec<&'a RawValue>,
    pub system: Option<String>,
    pub app: Option<&'a RawValue>,
    removed: Option<&'a RawValue>,
    client_tools: Option<&'a RawValue>,
    tools: Option<&'a RawValue>,
}

impl<'a> Body<'a> {
    /// `text` has been through `mend_json`. The error is for the person.
    pub(crate) fn parse(text: &'a str) -> Result<Self, String> {
        serde_json::from_str(text)
            .map_err(|error| format!("The request could not be read: {}.", cause(&error)))
    }

    pub(crate) fn with_messages(self, messages: Option<Vec<&'a RawValue>>) -> Self {
        Self { messages: messages.unwrap_or(self.messages), ..self }
    }

    /// Ids of messages that the browser has taken out, for a server that keeps them.
    pub(crate) fn removed(&self) -> std::collections::BTreeSet<String> {
        self.removed.and_then(|ids| serde_json::from_str(ids.get()).ok()).unwrap_or_default()
    }

    pub(crate) fn tools(&self) -> Option<&'a RawValue> {
        self.client_tools.or(self.tools)
    }
}

/// A tool as the page describes it.
#[derive(Debug, Deserialize)]
pub(crate) struct LentTool {
    #[serde(default)]
    pub name: String,
    pub description: Option<String>,
    #[serde(alias = "inputSchema")]
    pub parameters: Option<Box<RawValue>>,
}

impl LentTool {
    /// Reads the socket's array or HTTP's map. Each error is a note for the developer.
    pub(crate) fn list(tools: Option<&RawValue>) -> Vec<Result<Self, String>> {
        let Some(json) = tools.map(RawValue::get) else { return Vec::new() };
        let read = |tool: &RawValue| {
            serde_json::from_str::<Self>(tool.get())
                .map_err(|error| format!("A tool was left out: {}.", cause(&error)))
        };
        if let Ok(list) = serde_json::from_str::<Vec<&RawValue>>(json) {
            list.into_iter().map(read).collect()
        } else if let Ok(map) = serde_json::from_str::<BTreeMap<String, &RawValue>>(json) {
            map.into_iter().map(|(name, tool)| Ok(Self { name, ..read(tool)? })).collect()
        } else {
            vec![Err("All tools were left out: they are neither an array nor a map.".to_owned())]
        }
    }
}
