//! Encodes Chat Completions requests.

use super::dialect::{self, CALL_ID, Dialect};
use super::entry::{Mark, is_marked};
use super::{Api, Endpoint, Entry, Lean, opened, structured, with};
use crate::model::{Block, Call, Content, File, Message, Request};
use crate::platform::HttpRequest;
use crate::text::{clip, sha256, to_json};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use std::borrow::Cow;
use std::collections::BTreeSet;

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

pub(super) fn encode(endpoint: &Endpoint, dialect: &Dialect, request: &Request) -> HttpRequest {
    if dialect.needs_tools && request.has_unlisted_calls() {
        return encode(endpoint, dialect, &request.with_calls_as_words());
    }
    let issuer = endpoint.issuer();
    let system = request.system.join("\n\n");
    let mut messages = Vec::with_capacity(request.messages.len() + 1);
    if let Some(mark) = dialect.mark.filter(|_| !system.is_empty()) {
        let mut block = json!({ "type": "text", "text": system });
        mark.put(&mut block);
        let role = if mark == Mark::OpenAi { "developer" } else { "system" };
        messages.push(Entry::Rich(json!({ "role": role, "content": [block] })));
    } else if !system.is_empty() {
        messages.push(Entry::Plain { role: "system", content: &system });
    }
    let mut used_ids = BTreeSet::new();
    for (at, message) in request.messages.iter().enumerate() {
        match (&**message, message.sole_text()) {
            // Pieces stay apart with or without a mark, since joining them would change what is cached.
            (Message::User(content), sole)
                if dialect.mark.is_some() && (sole.is_none() || is_marked(request, at)) =>
            {
                let mut parts = parts(content, dialect);
                if let Some(mark) = dialect.mark.filter(|_| is_marked(request, at)) {
                    mark.put_in(&mut parts, request, at);
                }
                messages.push(Entry::Lean(with(json!({ "role": "user" }), "content", Lean::List(parts))));
            }
            (Message::User(_), Some(content)) => messages.push(Entry::Plain { role: "user", content }),
            (Message::Assistant(_), Some(content)) if !dialect.always_needs_reasoning => {
                messages.push(Entry::Plain { role: "assistant", content })
            }
            (Message::User(content), None) => messages.push(Entry::Lean(user(content, dialect))),
            (Message::Assistant(blocks), _) => {
                let calls: Vec<_> = message
                    .calls()
                    .map(|call| (call_id(call, &issuer, dialect, &mut used_ids), call))
                    .collect();
                messages.push(Entry::Rich(assistant(blocks, &calls, &issuer, dialect)));
                results(&calls, dialect, &mut messages);
            }
        }
    }
    let withheld = if dialect.takes_no_choice { &*request.withheld } else { &[] };
    let tools = request.tools.iter().chain(withheld).map(|tool| {
        let narrowed = dialect.is_gemini.then(|| dialect::schema_for_gemini(&tool.parameters)).flatten();
        let parameters = narrowed.map_or(Cow::Borrowed(&*tool.parameters), Cow::Owned);
        Tool {
            r#type: "function",
            function: Function { name: &tool.name, description: &tool.description, parameters },
        }
    });
    let key = dialect.cache_key(request);
    // This field sets a breakpoint at the request's end, unless that has one or none is left.
    let is_end_marked = is_marked(request, request.messages.len().saturating_sub(1));
    let to_end = (dialect.mark == Some(Mark::Anthropic) && request.has_spare_breakpoint() && !is_end_marked)
        .then(|| ("cache_control", json!({ "type": "ephemeral" })));
    let mut fields = endpoint.fields(dialect.defaults.iter().cloned().chain(key).chain(to_end));
    fields.extend((!withheld.is_empty()).then(|| ("tool_choice".to_owned(), "none".into())));
    structured::ask(endpoint, request, &mut fields);
    let body = Body { messages, tools: tools.collect(), fields };
    if endpoint.api != Api::WorkersAi {
        return endpoint.post("/chat/completions", &[], &body);
    }
    // Workers AI caches a prefix only for requests that it routes to one place.
    let opening = request.messages.first().and_then(|message| message.sole_text()).unwrap_or_default();
    let key = request.cache_key.clone().unwrap_or_else(|| sha256(&clip(opening, 1_000)));
    endpoint.post("", &[("x-session-affinity", &key)], &body)
}

/// Text alone is sent as one string, which every server takes.
fn user<'a>(content: &'a [Content], dialect: &Dialect) -> Lean<'a> {
    let text = |piece: &'a Content| if let Content::Text(text) = piece { Some(text.as_str()) } else { None };
    let texts: Option<Vec<&str>> = content.iter().map(text).collect();
    let content = texts.map_or_else(|| Lean::List(parts(content, dialect)), Lean::Paragraphs);
    with(json!({ "role": "user" }), "content", content)
}

fn parts<'a>(content: &'a [Content], dialect: &Dialect) -> Vec<Lean<'a>> {
    let part = |piece: &'a Content| match piece {
        Content::Text(text) => with(json!({ "type": "text" }), "text", Lean::Text(text)),
        Content::File(attached) => file(attached, dialect),
    };
    content.iter().map(part).collect()
}

fn file<'a>(file: &'a File, dialect: &Dialect) -> Lean<'a> {
    let url = Lean::Text(&file.url);
    if file.is_image() || dialect.is_gemini && file.base64().is_some() {
        with(json!({ "type": "image_url" }), "image_url", with(json!({}), "url", url))
    } else if dialect.is_mistral {
        with(json!({ "type": "document_url" }), "document_url", url)
    } else if file.base64().is_some() {
        with(
            json!({ "type": "file" }),
            "file",
            with(json!({ "filename": file.filename() }), "file_data", url),
        )
    } else {
        Lean::Value(
            json!({ "type": "text", "text": format!("(A PDF that you cannot open was attached: {})", to_json(&file.url)) }),
        )
    }
}

/// The provider's own id where it was kept and is still unique, and else one in the form that the model knows.
fn call_id(call: &Call, issuer: &str, dialect: &Dialect, used: &mut BTreeSet<String>) -> String {
    let own = opened(call.seal.as_ref(), issuer).and_then(|data| data.get(CALL_ID)?.as_str());
    if own.is_none() && !dialect.is_kimi {
        return call.id.clone();
    }
    let numbered = (used.len()..).map(|number| format!("functions.{}:{number}", call.name));
    own.map(str::to_owned).into_iter().chain(numbered).find(|id| used.insert(id.clone())).unwrap_or_default()
}

fn assistant(blocks: &[Block], calls: &[(String, &Call)], issuer: &str, dialect: &Dialect) -> Value {
    let (mut text, mut reasoning, mut seals) = (String::new(), String::new(), Vec::new());
    for block in blocks {
        match block {
            Block::Text(more) => text.push_str(more),
            Block::Reasoning(more, seal) => {
                reasoning.push_str(more);
                seals.extend(opened(seal.as_ref(), issuer));
            }
            Block::Call(_) | Block::TextSeal(_) => {}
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
    let came_as = |field: &&str| seals.iter().any(|data| data.get(field).is_some());
    if !details.is_empty() {
        entry.insert("reasoning_details".to_owned(), details.into());
    } else if let Some(field) = ["reasoning_content", "reasoning"].into_iter().find(came_as) {
        entry.insert(field.to_owned(), reasoning.into());
    } else if dialect.always_needs_reasoning || dialect.needs_reasoning && !calls.is_empty() {
        entry.insert("reasoning_content".to_owned(), "".into());
    }
    if !calls.is_empty() {
        let made = calls
            .iter()
            .enumerate()
            .map(|(at, (id, made))| call(id, made, issuer, dialect.is_gemini && at == 0));
        entry.insert("tool_calls".to_owned(), made.collect());
    }
    entry.into()
}

fn call(id: &str, call: &Call, issuer: &str, must_be_signed: bool) -> Value {
    let mut entry = Map::new();
    entry.insert("id".to_owned(), id.into());
    entry.insert("type".to_owned(), "function".into());
    entry.insert("function".to_owned(), json!({ "name": call.name, "arguments": to_json(&call.arguments) }));
    if let Some(extra) = opened(call.seal.as_ref(), issuer)
        .filter(|data| data.get(CALL_ID).is_none())
        .cloned()
        .or_else(|| must_be_signed.then(dialect::unsigned_for_gemini))
    {
        entry.insert("extra_content".to_owned(), extra);
    }
    entry.into()
}

/// A tool message holds only text, so files follow in a user message.
fn results<'a>(calls: &[(String, &'a Call)], dialect: &Dialect, messages: &mut Vec<Entry<'a>>) {
    let mut files = Vec::new();
    for (id, call) in calls {
        messages
            .push(Entry::Rich(json!({ "role": "tool", "tool_call_id": id, "content": call.result.text })));
        if !call.result.files.is_empty() {
            files.push(Lean::Value(
                json!({ "type": "text", "text": format!("Files returned by the tool {}:", call.name) }),
            ));
            files.extend(call.result.files.iter().map(|attached| file(attached, dialect)));
        }
    }
    if !files.is_empty() {
        messages.extend(
            dialect.needs_bridge.then_some(Entry::Plain { role: "assistant", content: "Reading the files." }),
        );
        messages.push(Entry::Lean(with(json!({ "role": "user" }), "content", Lean::List(files))));
    }
}
