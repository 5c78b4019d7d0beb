//! Builds the AI SDK's message from a stream's chunks, as the browser does.

use crate::text::to_json;
use crate::wire::Chunk;
use serde_json::{Value, json};

/// The message as JSON text, unless the chunks never started one.
pub(super) fn message(chunks: &[Chunk]) -> Option<String> {
    let Some(Chunk::Start { message_id }) = chunks.first() else { return None };
    let mut message = json!({ "id": message_id, "role": "assistant", "parts": parts(chunks) });
    if let Some(Chunk::Finish { message_metadata, .. }) = chunks.last() {
        overlay(Some(&mut message), json!({ "metadata": message_metadata }));
    }
    Some(to_json(&message))
}

fn overlay(part: Option<&mut Value>, fields: Value) {
    if let (Some(Value::Object(part)), Value::Object(fields)) = (part, fields) {
        part.extend(fields.into_iter().filter(|(key, value)| !value.is_null() || key == "output"));
    }
}

/// Each part's deltas must have been joined into one. A call with no output is closed as unanswered,
/// since a hook runs any open call that it loads.
pub(super) fn parts(chunks: &[Chunk]) -> Vec<Value> {
    let mut parts = Vec::new();
    for chunk in chunks {
        match chunk {
            Chunk::StartStep => parts.push(json!({ "type": "step-start" })),
            Chunk::TextStart { .. } => {
                parts.push(json!({ "type": "text", "text": "", "state": "streaming" }))
            }
            Chunk::ReasoningStart { .. } => {
                parts.push(json!({ "type": "reasoning", "text": "", "state": "streaming" }))
            }
            Chunk::TextDelta { delta, .. } | Chunk::ReasoningDelta { delta, .. } => {
                overlay(parts.last_mut(), json!({ "text": delta }))
            }
            Chunk::TextEnd { provider_metadata, .. } => {
                overlay(parts.last_mut(), json!({ "state": "done", "providerMetadata": provider_metadata }))
            }
            Chunk::ReasoningEnd { .. } => overlay(parts.last_mut(), json!({ "state": "done" })),
            Chunk::ToolInputAvailable { tool_call_id, tool_name, input, title, provider_metadata } => {
                parts.push(json!({
                    "type": format!("tool-{tool_name}"),
                    "toolCallId": tool_call_id,
                    "state": "output-available",
                    "input": input,
                    "output": { "unanswered": true },
                }));
                let policy = provider_metadata.iter().map(|it| &it.policy).find(|it| !it.is_empty());
                let metadata = policy.map(|policy| json!({ "policy": policy }));
                overlay(parts.last_mut(), json!({ "title": title, "callProviderMetadata": metadata }));
            }
            Chunk::ToolApprovalRequest { approval_id, approval_descriptor, .. } => {
                let approval = json!({ "id": approval_id, "descriptor": approval_descriptor });
                overlay(parts.last_mut(), json!({ "state": "approval-requested", "approval": approval }));
                parts.last_mut().and_then(Value::as_object_mut).map(|part| part.shift_remove("output"));
            }
            // It follows its call at once.
            Chunk::ToolOutputAvailable { output, .. } => {
                overlay(parts.last_mut(), json!({ "output": output }))
            }
            Chunk::DataPayload { id, data } => {
                parts.push(json!({ "type": "data-payload", "id": id, "data": data }))
            }
            _ => {}
        }
    }
    parts
}
