//! Encodes Anthropic Messages requests.

use super::{Endpoint, Entry, opened, structured};
use crate::model::{Block, Call, Content, File, Message, Request};
use crate::platform::HttpRequest;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

/// The API has no default. Thinking counts toward it.
const MAX_TOKENS: u32 = 16_000;

#[derive(Serialize)]
struct Body<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    system: Vec<Value>,
    messages: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

#[derive(Serialize)]
struct Tool<'a> {
    name: &'a str,
    description: &'a str,
    input_schema: &'a RawValue,
}

pub(super) fn encode(endpoint: &Endpoint, request: &Request) -> HttpRequest {
    let issuer = endpoint.issuer();
    let mut thought = false;
    let mut messages = Vec::with_capacity(request.messages.len());
    for (at, message) in request.messages.iter().enumerate() {
        let is_last = at + 1 == request.messages.len();
        let from_person = |mut content: Vec<Value>| {
            content.last_mut().filter(|_| is_last).into_iter().for_each(cache_to_here);
            Entry::Rich(json!({ "role": "user", "content": content }))
        };
        match (&**message, message.sole_text().filter(|_| !is_last)) {
            (Message::User(_), Some(content)) => messages.push(Entry::Plain { role: "user", content }),
            (Message::Assistant(_), Some(content)) => {
                messages.push(Entry::Plain { role: "assistant", content })
            }
            (Message::User(content), None) => messages.push(from_person(content.iter().map(piece).collect())),
            (Message::Assistant(blocks), None) => {
                let content = blocks.iter().filter_map(|block| match block {
                    Block::Text(said) => Some(text(said)),
                    Block::TextSeal(_) => None,
                    Block::Reasoning(words, seal) => {
                        let mut sealed = opened(seal.as_ref(), &issuer)?.as_object()?.clone();
                        if sealed.contains_key("signature") {
                            sealed.insert("thinking".to_owned(), words.as_str().into());
                        }
                        thought = true;
                        Some(sealed.into())
                    }
                    Block::Call(call) => Some(json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments })),
                });
                messages
                    .push(Entry::Rich(json!({ "role": "assistant", "content": content.collect::<Value>() })));
                let results: Vec<Value> = message.calls().map(result).collect();
                messages.extend((!results.is_empty()).then(|| from_person(results)));
            }
        }
    }
    // The last section changes with the page, so the sections before it are cached on their own too.
    let mut system: Vec<Value> = request.system.iter().map(|section| text(section)).collect();
    system.iter_mut().rev().take(2).for_each(cache_to_here);
    let tools = request.tools.iter().map(|tool| Tool {
        name: &tool.name,
        description: &tool.description,
        input_schema: &tool.parameters,
    });
    let mut fields = endpoint.fields([("max_tokens", MAX_TOKENS.into())]);
    structured::ask(endpoint, request, &mut fields);
    let mut headers = vec![("anthropic-version", "2023-06-01")];
    // Thinking is tied to the tools that came before it, and ours change with the page.
    if thought
        && let Value::Object(thinking) = fields.entry("thinking").or_insert(json!({}))
        && thinking.get("type").is_none_or(|kind| kind == "adaptive")
    {
        thinking.entry("block_binding").or_insert(json!({ "prefix_mismatch_behavior": "drop_block" }));
        headers.push(("anthropic-beta", "thinking-binding-controls-2026-08-01"));
    }
    endpoint.post("/messages", &headers, &Body { system, messages, tools: tools.collect(), fields })
}

fn cache_to_here(block: &mut Value) {
    block
        .as_object_mut()
        .map(|block| block.insert("cache_control".to_owned(), json!({ "type": "ephemeral" })));
}

fn text(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

fn piece(content: &Content) -> Value {
    match content {
        Content::Text(said) => text(said),
        Content::File(attached) => file(attached),
    }
}

fn file(file: &File) -> Value {
    let source = match file.base64() {
        Some(data) => json!({ "type": "base64", "media_type": file.media_type, "data": data }),
        None => json!({ "type": "url", "url": file.url }),
    };
    json!({ "type": if file.is_image() { "image" } else { "document" }, "source": source })
}

fn result(call: &Call) -> Value {
    let content: Value =
        [text(&call.result.text)].into_iter().chain(call.result.files.iter().map(file)).collect();
    json!({ "type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": call.result.failed })
}
