//! Encodes Chat Completions requests.

use super::dialect::{self, Dialect};
use super::{Api, Endpoint, Entry, opened};
use crate::model::{Block, Call, Content, File, Message, Request};
use crate::platform::HttpRequest;
use crate::text::{clip, sha256, to_json};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use std::borrow::Cow;

#[derive(Serialize)]
struct Body<'a> {
    messages: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

#[derive(Serialize)]
struct Tool<'a> {
    r#type: &'static str,
    function: Function<'a>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    description: &'a str,
    parameters: Cow<'a, RawValue>,
}

pub(super) fn encode(endpoint: &Endpoint, request: &Request) -> HttpRequest {
    let (issuer, dialect) = (endpoint.issuer(), Dialect::of(endpoint));
    let system = request.system.join("\n\n");
    let mut messages = Vec::with_capacity(request.messages.len() + 1);
    if !system.is_empty() {
        messages.push(Entry::Plain { role: "system", content: &system });
    }
    for message in &request.messages {
        match (&**message, message.sole_text()) {
            (Message::User(_), Some(content)) => messages.push(Entry::Plain { role: "user", content }),
            (Message::Assistant(_), Some(content)) => {
                messages.push(Entry::Plain { role: "assistant", content })
            }
            (Message::User(content), None) => messages.push(Entry::Rich(user(content))),
            (Message::Assistant(blocks), None) => {
                messages.push(Entry::Rich(assistant(blocks, &issuer, &dialect)));
                results(message, &dialect, &mut messages);
            }
        }
    }
    let tools = request.tools.iter().map(|tool| {
        let narrowed = dialect.is_gemini.then(|| dialect::schema_for_gemini(&tool.parameters)).flatten();
        let parameters = narrowed.map_or(Cow::Borrowed(&*tool.parameters), Cow::Owned);
        Tool {
            r#type: "function",
            function: Function { name: &tool.name, description: &tool.description, parameters },
        }
    });
    let body = Body { messages, tools: tools.collect(), fields: endpoint.fields(dialect.defaults) };
    if endpoint.api != Api::WorkersAi {
        return endpoint.post("/chat/completions", &[], &body);
    }
    // Workers AI caches a prefix only for requests that it routes to one place.
    let opening = request.messages.first().and_then(|message| message.sole_text()).unwrap_or_default();
    endpoint.post("", &[("x-session-affinity", &sha256(&clip(opening, 1_000)))], &body)
}

fn user(content: &[Content]) -> Value {
    let parts = content.iter().map(|piece| match piece {
        Content::Text(text) => json!({ "type": "text", "text": text }),
        Content::File(attached) => file(attached),
    });
    json!({ "role": "user", "content": parts.collect::<Value>() })
}

fn file(file: &File) -> Value {
    if file.is_image() {
        json!({ "type": "image_url", "image_url": { "url": file.url } })
    } else if file.base64().is_some() {
        json!({ "type": "file", "file": { "filename": file.filename(), "file_data": file.url } })
    } else {
        json!({ "type": "text", "text": format!("(A PDF that you cannot open was attached: {})", to_json(&file.url)) })
    }
}

fn assistant(blocks: &[Block], issuer: &str, dialect: &Dialect) -> Value {
    let (mut text, mut reasoning, mut calls) = (String::new(), String::new(), Vec::new());
    let mut seals = Vec::new();
    for block in blocks {
        match block {
            Block::Text(more) => text.push_str(more),
            Block::Reasoning(more, seal) => {
                reasoning.push_str(more);
                seals.extend(opened(seal.as_ref(), issuer));
            }
            Block::Call(made) => calls.push(call(made, issuer, dialect.is_gemini && calls.is_empty())),
        }
    }
    let mut entry = Map::new();
    entry.insert("role".to_owned(), "assistant".into());
    entry.insert("content".to_owned(), (dialect.needs_content || !text.is_empty()).then_some(text).into());
    let details: Vec<Value> = seals
        .iter()
        .filter_map(|data| data.get("reasoning_details")?.as_array())
        .flatten()
        .cloned()
        .collect();
    if !details.is_empty() {
        entry.insert("reasoning_details".to_owned(), details.into());
    } else if !seals.is_empty() || dialect.needs_reasoning {
        let reasoning = if seals.is_empty() { String::new() } else { reasoning };
        entry.insert("reasoning_content".to_owned(), reasoning.into());
    }
    if !calls.is_empty() {
        entry.insert("tool_calls".to_owned(), calls.into());
    }
    entry.into()
}

fn call(call: &Call, issuer: &str, must_be_signed: bool) -> Value {
    let mut entry = Map::new();
    entry.insert("id".to_owned(), call.id.as_str().into());
    entry.insert("type".to_owned(), "function".into());
    entry.insert("function".to_owned(), json!({ "name": call.name, "arguments": to_json(&call.arguments) }));
    if let Some(extra) = opened(call.seal.as_ref(), issuer)
        .cloned()
        .or_else(|| must_be_signed.then(dialect::unsigned_for_gemini))
    {
        entry.insert("extra_content".to_owned(), extra);
    }
    entry.into()
}

/// A tool message holds only text, so files follow in a user message.
fn results(step: &Message, dialect: &Dialect, messages: &mut Vec<Entry>) {
    let mut files = Vec::new();
    for call in step.calls() {
        messages.push(Entry::Rich(
            json!({ "role": "tool", "tool_call_id": call.id, "content": call.result.text }),
        ));
        if !call.result.files.is_empty() {
            files.push(
                json!({ "type": "text", "text": format!("Files returned by the tool {}:", call.name) }),
            );
            files.extend(call.result.files.iter().map(file));
        }
    }
    if !files.is_empty() {
        messages.extend(
            dialect.needs_bridge.then_some(Entry::Plain { role: "assistant", content: "Reading the files." }),
        );
        messages.push(Entry::Rich(json!({ "role": "user", "content": files })));
    }
}
