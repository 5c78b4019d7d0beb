//! Encodes OpenAI Responses requests. The provider is asked to store nothing.

use super::{Endpoint, Entry, opened};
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

pub(super) fn encode(endpoint: &Endpoint, request: &Request) -> HttpRequest {
    let issuer = endpoint.issuer();
    let mut input = Vec::with_capacity(request.messages.len());
    for message in &request.messages {
        match (&**message, message.sole_text()) {
            (Message::User(_), Some(content)) => input.push(Entry::Plain { role: "user", content }),
            (Message::User(content), None) => {
                input.push(Entry::Rich(
                    json!({ "role": "user", "content": content.iter().map(piece).collect::<Value>() }),
                ));
            }
            (Message::Assistant(blocks), _) => {
                input.extend(blocks.iter().filter_map(|block| match block {
                    Block::Text(content) => Some(Entry::Plain { role: "assistant", content }),
                    Block::Reasoning(_, seal) => opened(seal.as_ref(), &issuer).cloned().map(Entry::Rich),
                    Block::Call(Call { id, name, arguments, .. }) => Some(Entry::Rich(
                        json!({ "type": "function_call", "call_id": id, "name": name, "arguments": to_json(arguments) }),
                    )),
                }));
                input.extend(message.calls().map(result).map(Entry::Rich));
            }
        }
    }
    let tools = request.tools.iter().map(|tool| Tool {
        r#type: "function",
        name: &tool.name,
        description: &tool.description,
        parameters: &tool.parameters,
        strict: false,
    });
    // A model that does not reason refuses to be asked for its reasoning.
    let reasons = !["gpt-3", "gpt-4", "-chat"].iter().any(|mark| endpoint.name.contains(mark));
    let include = reasons.then(|| ("include", json!(["reasoning.encrypted_content"])));
    let fields = endpoint.fields([("store", false.into())].into_iter().chain(include));
    endpoint.post(
        "/responses",
        &[],
        &Body { instructions: request.system.join("\n\n"), input, tools: tools.collect(), fields },
    )
}

fn piece(content: &Content) -> Value {
    match content {
        Content::Text(text) => json!({ "type": "input_text", "text": text }),
        Content::File(attached) => file(attached),
    }
}

fn file(file: &File) -> Value {
    if file.is_image() {
        json!({ "type": "input_image", "image_url": file.url })
    } else if file.base64().is_some() {
        json!({ "type": "input_file", "filename": file.filename(), "file_data": file.url })
    } else {
        json!({ "type": "input_file", "file_url": file.url })
    }
}

fn result(Call { id, result, .. }: &Call) -> Value {
    let output = match result.files.as_slice() {
        [] => json!(result.text),
        files => [json!({ "type": "input_text", "text": result.text })]
            .into_iter()
            .chain(files.iter().map(file))
            .collect(),
    };
    json!({ "type": "function_call_output", "call_id": id, "output": output })
}
