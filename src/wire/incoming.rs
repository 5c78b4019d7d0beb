//! Frames and request bodies from the browser.

use super::Handled;
use super::{Code, Reason, Role, UiMessage};
use crate::limits;
use crate::platform::StoreError;
use crate::settings::SettingError;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::{BTreeMap, BTreeSet};

/// The value as a string, if it is one.
pub(crate) fn string(value: Option<&RawValue>) -> Option<String> {
    crate::json::unescape(value?.get())
}

/// Why a request starts no turn. For the person.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum RequestError {
    #[error("This conversation is over the limit of {} MB, so remove a large attachment or start a new thread.", limits::FRAME_BYTES >> 20)]
    TooLarge,
    #[error("The request could not be read: it has no body.")]
    NoBody,
    #[error("The request could not be read: {}.", cause(.0))]
    Unreadable(#[from] serde_json::Error),
    #[error("The request holds no message from the person.")]
    NoMessage,
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error("The conversation could not be read, so please try again.")]
    Store(#[from] StoreError),
}

impl From<RequestError> for Reason {
    fn from(error: RequestError) -> Self {
        let code = match error {
            RequestError::TooLarge => Code::TooLarge,
            RequestError::Setting(_) | RequestError::Store(_) => Code::Unavailable,
            RequestError::NoBody | RequestError::Unreadable(_) | RequestError::NoMessage => Code::BadRequest,
        };
        Self::new(code, error.to_string())
    }
}

/// For the developer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FrameError {
    #[error("A frame could not be read: {}.", cause(.0))]
    Unreadable(#[from] serde_json::Error),
    #[error("A frame needs \"{0}\" to be a string of at most {most} bytes.", most = limits::NAME_BYTES)]
    Name(&'static str),
    #[error("A catalog frame needs \"routes\".")]
    NoRoutes,
    #[error("An approval frame needs \"approved\" to be true or false.")]
    NoDecision,
}

/// For the developer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ToolListError {
    #[error("A tool was left out: {}.", cause(.0))]
    Tool(#[from] serde_json::Error),
    #[error("All tools were left out: they are neither an array nor a map.")]
    Shape,
}

#[derive(Debug, Clone)]
pub(crate) enum ToolOutput<'a> {
    Value(Option<&'a RawValue>),
    Error(String),
}

#[derive(Debug)]
pub(crate) enum ClientFrame<'a> {
    Request {
        id: String,
        body: Result<String, RequestError>,
    },
    Cancel {
        id: String,
    },
    Result(ToolResult<'a>),
    Decision(Decision<'a>),
    Probe {
        id: Option<String>,
    },
    Ack {
        id: String,
    },
    /// The browser has read this stream to its end.
    Received {
        id: String,
    },
    /// The browser asks to be told if the turn no longer waits for this call.
    Awaited {
        id: String,
    },
    Catalog {
        hash: String,
        routes: &'a RawValue,
    },
    /// The hook's `setMessages`, or the client package's edits with the ids that it has taken out.
    Messages {
        messages: &'a RawValue,
        removed: BTreeSet<String>,
    },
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
    pub output: ToolOutput<'a>,
    pub handled: Handled,
    pub auto_continue: bool,
    pub tools: Option<&'a RawValue>,
}

/// The person's answer to a call that waits for approval.
#[derive(Debug)]
pub(crate) struct Decision<'a> {
    pub call: String,
    pub approved: bool,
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
    approved: Option<&'a RawValue>,
    handled: Option<&'a RawValue>,
    client_tools: Option<&'a RawValue>,
    messages: Option<&'a RawValue>,
    removed: Option<&'a RawValue>,
    hash: Option<&'a RawValue>,
    routes: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Init<'a> {
    #[serde(borrow)]
    body: Option<&'a RawValue>,
}

impl<'a> ClientFrame<'a> {
    /// `text` has been through `mend_json`.
    pub(crate) fn parse(text: &'a str) -> Result<Self, FrameError> {
        let fields: Fields = serde_json::from_str(text)?;
        let oversized = text.len() > limits::FRAME_BYTES;
        let name = |value, field| {
            string(value).filter(|id| id.len() <= limits::NAME_BYTES).ok_or(FrameError::Name(field))
        };
        Ok(match name(fields.r#type, "type")?.as_str() {
            "cf_agent_use_chat_request" => Self::Request {
                id: name(fields.id, "id")?,
                body: if oversized {
                    Err(RequestError::TooLarge)
                } else {
                    string(fields.init.and_then(|init| init.body)).ok_or(RequestError::NoBody)
                },
            },
            "cf_agent_chat_request_cancel" => Self::Cancel { id: name(fields.id, "id")? },
            "cf_agent_tool_result" => Self::Result(ToolResult {
                call: name(fields.tool_call_id, "toolCallId")?,
                output: if oversized {
                    ToolOutput::Error(format!(
                        "The tool ran, but its result is over the limit of {} MB.",
                        limits::FRAME_BYTES >> 20
                    ))
                } else if string(fields.state).as_deref() == Some("output-error") {
                    ToolOutput::Error(
                        string(fields.error_text).unwrap_or_else(|| "The tool failed.".to_owned()),
                    )
                } else {
                    ToolOutput::Value(fields.output)
                },
                handled: Handled::read(fields.handled),
                auto_continue: fields.auto_continue.unwrap_or(true),
                tools: fields.client_tools,
            }),
            "cf_agent_tool_approval" => Self::Decision(Decision {
                call: name(fields.tool_call_id, "toolCallId")?,
                approved: fields
                    .approved
                    .and_then(|json| json.get().parse().ok())
                    .ok_or(FrameError::NoDecision)?,
                tools: fields.client_tools,
            }),
            "cf_agent_stream_resume_request" => Self::Probe { id: name(fields.probe_id, "probeId").ok() },
            "cf_agent_stream_resume_ack" => Self::Ack { id: name(fields.id, "id")? },
            "lendhand_received" => Self::Received { id: name(fields.id, "id")? },
            "lendhand_awaited" => Self::Awaited { id: name(fields.id, "id")? },
            "lendhand_catalog" => Self::Catalog {
                hash: name(fields.hash, "hash")?,
                routes: fields.routes.ok_or(FrameError::NoRoutes)?,
            },
            "cf_agent_chat_messages" => {
                fields.messages.filter(|_| !oversized).map_or(Self::Ignored, |messages| Self::Messages {
                    messages,
                    removed: ids(fields.removed).unwrap_or_default(),
                })
            }
            "rpc" => Self::Call { id: name(fields.id, "id")? },
            "cf_agent_chat_clear" => Self::Clear,
            _ => Self::Ignored,
        })
    }
}

fn ids(json: Option<&RawValue>) -> Option<BTreeSet<String>> {
    serde_json::from_str(json?.get()).ok()
}

/// serde quotes the offending value, which may be megabytes of someone's text.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    crate::text::clip(&error.to_string(), 160).into_owned()
}

/// The body of a chat request, over the socket or HTTP.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(crate) struct Body<'a> {
    pub messages: Vec<&'a RawValue>,
    pub system: Option<String>,
    pub app: Option<&'a RawValue>,
    pub clock: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    trigger: Option<&'a RawValue>,
    removed: Option<&'a RawValue>,
    answer_only: Option<&'a RawValue>,
    client_tools: Option<&'a RawValue>,
    tools: Option<&'a RawValue>,
}

impl<'a> Body<'a> {
    /// `text` has been through `mend_json`.
    pub(crate) fn parse(text: &'a str) -> Result<Self, RequestError> {
        Ok(serde_json::from_str(text)?)
    }

    pub(crate) fn with_messages(self, messages: Vec<&'a RawValue>) -> Self {
        Self { messages, ..self }
    }

    /// The assistant's message that the request ends in, when it brings results and no new message.
    pub(crate) fn continued(&self) -> Option<UiMessage<'a>> {
        let mut messages = self.messages.iter().rev().filter_map(|message| UiMessage::read(message));
        messages.find(|message| message.role != Role::System).filter(|last| last.role == Role::Assistant)
    }

    /// The chat's id, which the AI SDK sends over HTTP.
    pub(crate) fn thread(&self) -> Option<String> {
        string(self.id.filter(|id| id.get().len() <= 6 * limits::NAME_BYTES))
    }

    /// The id of the person's last message.
    pub(crate) fn asked_id(&self) -> Option<String> {
        let mut messages = self.messages.iter().rev().filter_map(|message| UiMessage::read(message));
        string(messages.find(|message| message.role == Role::User)?.id)
    }

    /// The id that the reply must have, if any.
    pub(crate) fn reply_id(&self) -> Option<String> {
        string(self.continued()?.id)
    }

    pub(crate) fn removals(&self) -> Removals {
        let ids = ids(self.removed);
        let is_whole = ids.is_some() && string(self.trigger).as_deref() == Some("submit-message");
        Removals { ids: ids.unwrap_or_default(), is_whole }
    }

    /// Whether the reply may hold nothing but words.
    pub(crate) fn is_answer_only(&self) -> bool {
        self.answer_only.is_some_and(|json| json.get() == "true")
    }

    pub(crate) fn tools(&self) -> Option<&'a RawValue> {
        self.client_tools.or(self.tools)
    }
}

/// Messages that the browser has taken out, for a server that keeps them.
pub(crate) struct Removals {
    pub ids: BTreeSet<String>,
    /// There are no others. Otherwise, whatever follows the request's last message is taken out too.
    pub is_whole: bool,
}

impl Removals {
    pub(crate) fn only(ids: BTreeSet<String>) -> Self {
        Self { ids, is_whole: true }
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
    /// Reads the socket's array or HTTP's map.
    pub(crate) fn list(tools: Option<&RawValue>) -> Vec<Result<Self, ToolListError>> {
        let Some(json) = tools.map(RawValue::get) else { return Vec::new() };
        let read = |tool: &RawValue| serde_json::from_str::<Self>(tool.get()).map_err(ToolListError::from);
        if let Ok(list) = serde_json::from_str::<Vec<&RawValue>>(json) {
            list.into_iter().map(read).collect()
        } else if let Ok(map) = serde_json::from_str::<BTreeMap<String, &RawValue>>(json) {
            map.into_iter().map(|(name, tool)| Ok(Self { name, ..read(tool)? })).collect()
        } else {
            vec![Err(ToolListError::Shape)]
        }
    }
}
