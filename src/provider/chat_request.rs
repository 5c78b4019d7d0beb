//! Encodes Chat Completions requests.

use super::{Entry, opened};
use crate::model::{Block, Call, Content, File, Message, Request};
use crate::platform::HttpRequest;
use crate::settings::Endpoint;
use crate::text::to_json;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

#[derive(Serialize)]
struct Body<'a> {
    messages: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    #[serde(flatten)]
    options: Map<String, Value>,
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
    parameters: &'a RawValue,
}

pub(super) fn encode(endpoint: &Endpoint, request: &Request) -> HttpRequest {
    let issuer = endpoint.issuer();
    let system = request.system.join("\n\n");
    let mut messages = Vec::with_capacity(request.messages.len() + 1);
    if !system.is_empty() {
        messages.push(Entry::Plain { role: "system", content: &system });
    }
    for message in &request.messages {
        match &**message {
            Message::User(content) => messages.push(user(content)),
            Message::Assistant(blocks) => {
                messages.push(assistant(blocks, &issuer));
                results(message, &mut messages);
            }
        }
    }
    let tools = request.tools.iter().map(|tool| Tool {
        r#type: "function",
        function: Function { name: &tool.name, description: &tool.description, parameters: &tool.parameters },
    });
    let mut options = Map::new();
    options.insert("model".to_owned(), endpoint.name.as_str().into());
    options.insert("stream".to_owned(), true.into());
    options.insert("stream_options".to_owned(), json!({ "include_usage": true }));
    endpoint.post("/chat/completions", to_json(&Body { messages, tools: tools.collect(), options }))
}

fn user(content: &[Content]) -> Entry<'_> {
    if let [Content::Text(text)] = content {
        return Entry::Plain { role: "user", content: text };
    }
    let parts = content.iter().map(|piece| match piece {
        Content::Text(text) => json!({ "type": "text", "text": text }),
        Content::File(attached) => file(attached),
    });
    Entry::Rich(json!({ "role": "user", "content": parts.collect::<Value>() }))
}

fn file(file: &File) -> Value {
    if file.is_image() {
        json!({ "type": "image_url", "image_url": { "url": file.url } })
    } else if file.base64().is_some() {
        let name = file.name.as_deref().unwrap_or("document.pdf");
        json!({ "type": "file", "file": { "filename": name, "file_data": file.url } })
    } else {
        json!({ "type": "text", "text": format!("(A PDF that you cannot open was attached: {})", to_json(&file.url)) })
    }
}

fn assistant<'a>(blocks: &'a [Block], issuer: &str) -> Entry<'a> {
    if let [Block::Text(text)] = blocks {
        return Entry::Plain { role: "assistant", content: text };
    }
    let (mut text, mut reasoning, mut calls) = (String::new(), String::new(), Vec::new());
    let mut seals = Vec::new();
    for block in blocks {
        match block {
            Block::Text(more) => text.push_str(more),
            Block::Reasoning(more, seal) => {
                reasoning.push_str(more);
                seals.extend(opened(seal.as_ref(), issuer));
            }
            Block::Call(made) => calls.push(call(made, issuer)),
        }
    }
    let mut entry = Map::new();
    entry.insert("role".to_owned(), "assistant".into());
    entry.insert("content".to_owned(), text.into());
    let details: Vec<Value> = seals
        .iter()
        .filter_map(|data| data.get("reasoning_details")?.as_array())
        .flatten()
        .cloned()
        .collect();
    if !details.is_empty() {
        entry.insert("reasoning_details".to_owned(), details.into());
    } else if !seals.is_empty() {
        entry.insert("reasoning_content".to_owned(), reasoning.into());
    }
    if !calls.is_empty() {
        entry.insert("tool_calls".to_owned(), calls.into());
    }
    Entry::Rich(entry.into())
}

fn call(call: &Call, issuer: &str) -> Value {
    let mut entry = Map::new();
    entry.insert("id".to_owned(), call.id.as_str().into());
    entry.insert("type".to_owned(), "function".into());
    entry.insert("function".to_owned(), json!({ "name": call.name, "arguments": to_json(&call.arguments) }));
    if let Some(extra) = opened(call.seal.as_ref(), issuer) {
        entry.insert("extra_content".to_owned(), extra.clone());
    }
    entry.into()
}

/// A tool message holds only text, so files follow in a user message.
fn results(step: &Message, messages: &mut Vec<Entry>) {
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
        messages.push(Entry::Rich(json!({ "role": "user", "content": files })));
    }
}
