//! Some models answer with one JSON value, though a stream was asked for. It is retold as that stream.

use super::Api;
use crate::text::mend_json;
use serde_json::{Value, json};

/// The events' data, and the API that they are in. Workers AI answers in the shape of its model's own.
pub(super) fn as_stream(body: &str) -> Option<(Api, Vec<String>)> {
    let mut whole: Value = serde_json::from_str(&mend_json(body)).ok()?;
    let has = |pointer: &str| whole.pointer(pointer).is_some_and(|part| !part.is_null());
    if has("/error") {
        return None;
    }
    if has("/choices/0/message") || has("/response") || has("/tool_calls/0") {
        number_calls(&mut whole);
        if let Some(Value::Object(choice)) = whole.pointer_mut("/choices/0") {
            choice.shift_remove("message").map(|message| choice.insert("delta".to_owned(), message));
        }
        return Some((Api::OpenAiChat, vec![whole.to_string(), "[DONE]".to_owned()]));
    }
    let (api, events) = match (whole.get("output"), whole.get("content")) {
        (Some(Value::Array(items)), _) => (Api::OpenAiResponses, responses(items, &whole)),
        (_, Some(Value::Array(blocks))) => (Api::Anthropic, anthropic(blocks, &whole)),
        _ => return None,
    };
    Some((api, events.iter().map(Value::to_string).collect()))
}

/// In a stream, calls with no index may be fragments of one.
fn number_calls(whole: &mut Value) {
    for pointer in ["/choices/0/message/tool_calls", "/tool_calls"] {
        let calls = whole.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten();
        for (index, call) in calls.filter_map(Value::as_object_mut).enumerate() {
            call.insert("index".to_owned(), index.into());
        }
    }
}

fn responses(items: &[Value], whole: &Value) -> Vec<Value> {
    let mut events = Vec::new();
    for item in items {
        let is_reasoning = item.get("type").is_some_and(|kind| kind == "reasoning");
        let kind = if is_reasoning { "reasoning_text.delta" } else { "output_text.delta" };
        let parts = ["summary", "content"].into_iter().filter_map(|key| item.get(key)?.as_array()).flatten();
        let texts = parts.filter_map(|part| part.get("text").or(part.get("refusal")));
        events.extend(texts.map(|text| json!({ "type": kind, "delta": text })));
        events.push(json!({ "type": "output_item.done", "item": item }));
    }
    events.push(json!({ "type": "completed", "response": whole }));
    events
}

fn anthropic(blocks: &[Value], whole: &Value) -> Vec<Value> {
    let block = |(index, block): (usize, &Value)| {
        [
            json!({ "type": "content_block_start", "index": index, "content_block": block }),
            json!({ "type": "content_block_stop", "index": index }),
        ]
    };
    let delta = json!({ "stop_reason": whole.get("stop_reason") });
    let end = [
        json!({ "type": "message_delta", "delta": delta, "usage": whole.get("usage") }),
        json!({ "type": "message_stop" }),
    ];
    blocks.iter().enumerate().flat_map(block).chain(end).collect()
}
