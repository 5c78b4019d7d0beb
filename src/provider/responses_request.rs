//! Encodes OpenAI Responses requests. The provider is asked to store nothing.

use super::entry::{Mark, is_marked};
use super::{Dialect, Endpoint, Entry, Lean, opened, structured, with};
use crate::model::{Block, Call, Content, File, Message, Request};
use crate::platform::HttpRequest;
use crate::text::to_json;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

#[derive(Serialize)]
struct Body<'a> {
    #[serde(skip_serializing_if = "String::is_empty")]
    instructions: String,
    input: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

#[derive(Serialize)]
struct Tool<'a> {
    r#type: &'static str,
    name: &'a str,
    description: &'a str,
    parameters: &'a RawValue,
    /// On by default in this API, where it takes only a subset of JSON Schema.
    strict: bool,
}

pub(super) fn encode(endpoint: &Endpoint, dialect: &Dialect, request: &Request) -> HttpRequest {
    let issuer = endpoint.issuer();
    let mut input = Vec::with_capacity(request.messages.len() + 1);
    let mut instructions = request.system.join("\n\n");
    // The request's end needs none: OpenAI sets that one itself.
    let mark = dialect.mark.filter(|mark| *mark == Mark::OpenAi);
    // `instructions` cannot hold a breakpoint.
    if let Some(mark) = mark.filter(|_| !instructions.is_empty()) {
        let mut block = json!({ "type": "input_text", "text": std::mem::take(&mut instructions) });
        mark.put(&mut block);
        input.push(Entry::Rich(json!({ "type": "message", "role": "developer", "content": [block] })));
    }
    for (at, message) in request.messages.iter().enumerate() {
        let mark = mark.filter(|_| is_marked(request, at));
        match (&**message, message.sole_text().filter(|_| mark.is_none())) {
            (Message::User(_), Some(content)) => {
                input.push(Entry::Typed { r#type: "message", role: "user", content })
            }
            (Message::User(content), None) => {
                let mut content: Vec<Lean> = content.iter().map(piece).collect();
                mark.into_iter().for_each(|mark| mark.put_in(&mut content, request, at));
                input.push(Entry::Lean(with(
                    json!({ "type": "message", "role": "user" }),
                    "content",
                    Lean::List(content),
                )));
            }
            (Message::Assistant(blocks), _) => {
                let item = |(at, block)| item(block, blocks.get(at + 1), &issuer);
                input.extend(blocks.iter().enumerate().filter_map(item));
                input.extend(message.calls().map(result).map(Entry::Lean));
            }
        }
    }
    let tools = request.tools.iter().chain(&*request.withheld).map(|tool| Tool {
        r#type: "function",
        name: &tool.name,
        description: &tool.description,
        parameters: &tool.parameters,
        strict: false,
    });
    // A model that does not reason refuses to be asked for its reasoning.
    let reasons = !["gpt-3", "gpt-4", "-chat"].iter().any(|mark| endpoint.name.contains(mark));
    let include = reasons.then(|| ("include", json!(["reasoning.encrypted_content"])));
    let key = dialect.cache_key(request);
    let mut fields = endpoint.fields([("store", false.into())].into_iter().chain(include).chain(key));
    fields.extend((!request.withheld.is_empty()).then(|| ("tool_choice".to_owned(), "none".into())));
    structured::ask(endpoint, request, &mut fields);
    endpoint.post("/responses", &[], &Body { instructions, input, tools: tools.collect(), fields })
}

fn item<'a>(block: &'a Block, next: Option<&Block>, issuer: &str) -> Option<Entry<'a>> {
    let seal = if let Some(Block::TextSeal(seal)) = next { opened(Some(seal), issuer) } else { None };
    Some(match (block, seal.and_then(|data| data.get("phase"))) {
        (Block::Text(content), None) => Entry::Typed { r#type: "message", role: "assistant", content },
        (Block::Text(content), Some(phase)) => {
            Entry::Rich(json!({ "type": "message", "role": "assistant", "content": content, "phase": phase }))
        }
        (Block::TextSeal(_), _) => return None,
        (Block::Reasoning(_, seal), _) => Entry::Rich(opened(seal.as_ref(), issuer)?.clone()),
        (Block::Call(Call { id, name, arguments, .. }), _) => Entry::Rich(
            json!({ "type": "function_call", "call_id": id, "name": name, "arguments": to_json(arguments) }),
        ),
    })
}

fn input_text(text: &str) -> Lean<'_> {
    with(json!({ "type": "input_text" }), "text", Lean::Text(text))
}

fn piece(content: &Content) -> Lean<'_> {
    match content {
        Content::Text(text) => input_text(text),
        Content::File(attached) => file(attached),
    }
}

fn file(file: &File) -> Lean<'_> {
    let (fields, key) = if file.is_image() {
        (json!({ "type": "input_image" }), "image_url")
    } else if file.base64().is_some() {
        (json!({ "type": "input_file", "filename": file.filename() }), "file_data")
    } else {
        (json!({ "type": "input_file" }), "file_url")
    };
    with(fields, key, Lean::Text(&file.url))
}

fn result(Call { id, result, .. }: &Call) -> Lean<'_> {
    let output = match result.files.as_slice() {
        [] => Lean::Text(&result.text),
        files => Lean::List([input_text(&result.text)].into_iter().chain(files.iter().map(file)).collect()),
    };
    with(json!({ "type": "function_call_output", "call_id": id }), "output", output)
}
