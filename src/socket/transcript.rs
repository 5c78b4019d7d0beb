//! With `HISTORY=server`, the thread's messages as the AI SDK's own JSON. A stored format.

use super::effect::{Effect, Outbox, Store};
use crate::text::to_json;
use crate::wire::{self, Chunk, ToolOutput, ToolResult};
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const KEY: &str = "transcript";
const EMPTY: &str = "[]";

pub(super) struct Transcript(Vec<(Option<String>, Box<RawValue>)>);

#[derive(Deserialize)]
struct Named<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
}

fn id_of(message: &RawValue) -> Option<String> {
    wire::string(serde_json::from_str::<Named>(message.get()).ok()?.id)
}

/// A call is kept as unanswered until its result comes, since a hook runs any open call that it loads.
fn close_call(part: &mut Value) {
    if let Value::Object(part) = part
        && part.get("state").is_some_and(|state| state == "input-available")
    {
        part.insert("state".to_owned(), "output-available".into());
        part.insert("output".to_owned(), json!({ "unanswered": true }));
    }
}

fn edit_parts(message: &mut Box<RawValue>, change: impl FnOnce(&mut Vec<Value>)) {
    let Ok(mut value) = serde_json::from_str::<Value>(message.get()) else { return };
    value.get_mut("parts").and_then(Value::as_array_mut).map(change);
    *message = to_raw_value(&value).unwrap_or_default();
}

impl Transcript {
    pub(super) fn json(store: &dyn Store) -> String {
        store.load(KEY).unwrap_or_else(|| EMPTY.to_owned())
    }

    pub(super) fn erase(out: &mut Outbox) {
        out.push(Effect::Remove(KEY));
    }

    pub(super) fn load(store: &dyn Store) -> Self {
        let messages: Vec<Box<RawValue>> = serde_json::from_str(&Self::json(store)).unwrap_or_default();
        Self(messages.into_iter().map(|message| (id_of(&message), message)).collect())
    }

    pub(super) fn save(&self, out: &mut Outbox) {
        out.push(Effect::Save(KEY, to_json(&self.messages())));
    }

    pub(super) fn messages(&self) -> Vec<&RawValue> {
        self.0.iter().map(|(_, message)| &**message).collect()
    }

    /// Adds and replaces by id, so a tab that is behind loses nothing. A message with no id is known by its place.
    pub(super) fn merge(&mut self, messages: &[&RawValue]) -> Option<usize> {
        let mut places: BTreeMap<_, _> =
            self.0.iter().enumerate().filter_map(|(at, (id, _))| Some((id.clone()?, at))).collect();
        let mut last = None;
        for (index, message) in
            messages.iter().enumerate().filter(|(_, message)| wire::UiMessage::read(message).is_some())
        {
            let (id, mut message) = (id_of(message), (*message).to_owned());
            if message.get().contains("input-available") {
                edit_parts(&mut message, |parts| parts.iter_mut().for_each(close_call));
            }
            let at = match &id {
                Some(id) => *places.entry(id.clone()).or_insert(self.0.len()),
                None => index.min(self.0.len()),
            };
            match self.0.get_mut(at) {
                Some(known) => *known = (id, message),
                None => self.0.push((id, message)),
            }
            last = Some(at);
        }
        last
    }

    /// A request that ends in a known message regenerates or edits, so what followed that message goes.
    pub(super) fn take_request(&mut self, messages: &[&RawValue], removed: &BTreeSet<String>) {
        self.0.retain(|(id, _)| id.as_ref().is_none_or(|id| !removed.contains(id)));
        if let Some(last) = self.merge(messages) {
            self.0.truncate(last + 1);
        }
    }

    pub(super) fn take_result(&mut self, result: &ToolResult) {
        let Some((_, message)) = self.0.iter_mut().rfind(|(_, message)| message.get().contains(&result.call))
        else {
            return;
        };
        let outcome = match &result.output {
            ToolOutput::Value(json) => {
                let output = json.and_then(|json| serde_json::from_str::<Value>(json.get()).ok());
                json!({ "state": "output-available", "output": output.filter(|value| crate::json::depth(value) <= crate::limits::ARGUMENT_DEPTH) })
            }
            ToolOutput::Error(text) => json!({ "state": "output-error", "errorText": text }),
        };
        edit_parts(message, |parts| settle(parts, &result.call, outcome));
    }

    /// Adds the message that a stream's chunks make up.
    pub(super) fn take_reply(&mut self, chunks: &[Chunk]) {
        let Some(Chunk::Start { message_id }) = chunks.first() else { return };
        let parts = parts_of(chunks);
        match self.0.last_mut().filter(|(id, _)| id.as_ref() == Some(message_id)) {
            Some((_, continued)) => edit_parts(continued, |earlier| earlier.extend(parts)),
            None => {
                let message = json!({ "id": message_id, "role": "assistant", "parts": parts });
                self.0.push((Some(message_id.clone()), to_raw_value(&message).unwrap_or_default()));
            }
        }
    }
}

fn overlay(part: Option<&mut Value>, fields: Value) {
    if let (Some(Value::Object(part)), Value::Object(fields)) = (part, fields) {
        part.extend(fields.into_iter().filter(|(key, value)| !value.is_null() || key == "output"));
    }
}

fn settle(parts: &mut [Value], call: &str, outcome: Value) {
    let mut part = parts.iter_mut().find(|part| part.get("toolCallId").is_some_and(|id| id == call));
    part.as_mut().and_then(|part| part.as_object_mut()?.shift_remove("output"));
    overlay(part, outcome);
}

/// The log has joined each part's deltas into one.
fn parts_of(chunks: &[Chunk]) -> Vec<Value> {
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
            Chunk::ToolInputAvailable { tool_call_id, tool_name, input, .. } => {
                let mut part = json!({ "type": format!("tool-{tool_name}"), "toolCallId": tool_call_id, "state": "input-available", "input": input });
                close_call(&mut part);
                parts.push(part);
            }
            Chunk::ToolOutputAvailable { tool_call_id, output } => {
                settle(&mut parts, tool_call_id, json!({ "output": output }))
            }
            Chunk::DataPayload { id, data } => {
                parts.push(json!({ "type": "data-payload", "id": id, "data": data }))
            }
            _ => {}
        }
    }
    parts
}
