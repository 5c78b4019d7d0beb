//! Encodes Anthropic Messages requests.

use super::entry::Mark;
use super::{Endpoint, Entry, Lean, opened, structured, with};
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
        let from_person = |content| from_person(content, request, at);
        match (&**message, message.sole_text().filter(|_| !request.has_breakpoint(at))) {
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
                let results: Vec<Lean> = message.calls().map(result).collect();
                messages.extend((!results.is_empty()).then(|| from_person(results)));
            }
        }
    }
    let mut system: Vec<Value> = request.system.iter().map(|section| text(section)).collect();
    system.last_mut().into_iter().for_each(|last| Mark::Anthropic.put(last));
    let tools = request.tools.iter().chain(&*request.withheld).map(|tool| Tool {
        name: &tool.name,
        description: &tool.description,
        input_schema: &tool.parameters,
    });
    let mut fields = endpoint.fields([("max_tokens", MAX_TOKENS.into())]);
    if !request.withheld.is_empty() {
        fields.insert("tool_choice".to_owned(), json!({ "type": "none" }));
    }
    structured::ask(endpoint, request, &mut fields);
    let mut headers = vec![("anthropic-version", "2023-06-01")];
    if thought && !endpoint.options.contains_key("thinking") {
        fields.insert("thinking".to_owned(), json!({}));
    }
    // Thinking is tied to the tools that came before it, and ours change with the page.
    if let Some(Value::Object(thinking)) = fields.get_mut("thinking")
        && *thinking.entry("type").or_insert("adaptive".into()) == "adaptive"
        && thought
    {
        thinking.entry("block_binding").or_insert(json!({ "prefix_mismatch_behavior": "drop_block" }));
        headers.push(("anthropic-beta", "thinking-binding-controls-2026-08-01"));
    }
    endpoint.post("/messages", &headers, &Body { system, messages, tools: tools.collect(), fields })
}

fn text(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

fn from_person<'a>(mut content: Vec<Lean<'a>>, request: &Request, at: usize) -> Entry<'a> {
    Mark::Anthropic.put_in(&mut content, request, at);
    Entry::Lean(with(json!({ "role": "user" }), "content", Lean::List(content)))
}

fn piece(content: &Content) -> Lean<'_> {
    match content {
        Content::Text(said) => with(json!({ "type": "text" }), "text", Lean::Text(said)),
        Content::File(attached) => file(attached),
    }
}

fn file(file: &File) -> Lean<'_> {
    let source = match file.base64() {
        Some(data) => {
            with(json!({ "type": "base64", "media_type": file.media_type }), "data", Lean::Text(data))
        }
        None => with(json!({ "type": "url" }), "url", Lean::Text(&file.url)),
    };
    with(json!({ "type": if file.is_image() { "image" } else { "document" } }), "source", source)
}

fn result(Call { id, result, .. }: &Call) -> Lean<'_> {
    let content = [Lean::Value(text(&result.text))].into_iter().chain(result.files.iter().map(file));
    with(
        json!({ "type": "tool_result", "tool_use_id": id, "is_error": result.failed }),
        "content",
        Lean::List(content.collect()),
    )
}
