//! Decodes Anthropic Messages streams.

use super::fragments::{Calls, Fragment};
use super::{Codec, Failure, append, failure, text_at};
use crate::model::{Event, Fault, Finish, Seal, Usage};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    r#type: String,
    index: Option<u64>,
    message: Value,
    content_block: Value,
    delta: Delta,
    usage: Value,
    error: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Delta {
    text: String,
    thinking: String,
    signature: String,
    partial_json: String,
    stop_reason: Option<String>,
}

#[derive(Default)]
pub(super) struct AnthropicStream {
    issuer: String,
    calls: Calls,
    /// The open block is a call, whose input is here unless deltas follow.
    call_input: Option<String>,
    signature: String,
    usage: Usage,
    finish: Option<Finish>,
    done: bool,
}

impl AnthropicStream {
    pub(super) fn new(issuer: String) -> Self {
        Self { issuer, ..Self::default() }
    }

    fn seal(&self, data: Value) -> Event {
        Event::Seal(Seal { issuer: self.issuer.clone(), data })
    }

    fn count(&mut self, usage: &Value, out: &mut Vec<Event>) {
        let figure = |key: &str| usage.get(key).and_then(Value::as_u64).unwrap_or(0);
        let input = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"].map(figure);
        self.usage.input = self.usage.input.max(input.into_iter().fold(0, u64::saturating_add));
        self.usage.output = self.usage.output.max(figure("output_tokens"));
        self.usage.cached = self.usage.cached.max(figure("cache_read_input_tokens"));
        let thinking = usage.pointer("/output_tokens_details/thinking_tokens").and_then(Value::as_u64);
        self.usage.reasoning = thinking.unwrap_or(self.usage.reasoning);
        // The output's count is whole only at the end. Until then an estimate is closer.
        out.extend(self.finish.map(|_| Event::Usage(self.usage)));
    }
}

impl Codec for AnthropicStream {
    fn event(&mut self, data: &str, out: &mut Vec<Event>) -> Result<bool, Failure> {
        let Message { r#type, index, message, content_block: block, delta, usage, error } =
            serde_json::from_str(data).map_err(|_| Fault::CutOff)?;
        match (r#type.as_str(), text_at(&block, "type").as_str()) {
            ("ping", _) => return Ok(false),
            ("error", _) => return Err(failure::of_event(&error)),
            ("message_start", _) => self.count(message.get("usage").unwrap_or(&Value::Null), out),
            ("content_block_start", "tool_use") => {
                self.call_input = Some(block.get("input").map(Value::to_string).unwrap_or_default());
                self.calls.add(Fragment { index, name: text_at(&block, "name"), ..Fragment::default() })?;
            }
            ("content_block_start", "redacted_thinking") => out.push(self.seal(block)),
            ("content_block_start", _) => {
                self.signature = text_at(&block, "signature");
                append(out, Event::Reasoning(text_at(&block, "thinking")));
                append(out, Event::Text(text_at(&block, "text")));
            }
            ("content_block_delta", _) => {
                append(out, Event::Reasoning(delta.thinking));
                append(out, Event::Text(delta.text));
                self.signature.push_str(&delta.signature);
                if let Some(input) = self.call_input.as_mut().filter(|_| !delta.partial_json.is_empty()) {
                    input.clear();
                    self.calls.add(Fragment {
                        index,
                        arguments: delta.partial_json,
                        ..Fragment::default()
                    })?;
                }
            }
            ("content_block_stop", _) => {
                if let Some(arguments) = self.call_input.take() {
                    self.calls.add(Fragment { index, arguments, ..Fragment::default() })?;
                    // Thinking may follow a call, and the blocks must go back as they came.
                    out.extend(self.calls.drain());
                } else if !self.signature.is_empty() {
                    let signature = std::mem::take(&mut self.signature);
                    out.push(self.seal(json!({ "type": "thinking", "signature": signature })));
                }
            }
            ("message_delta", _) => {
                self.finish = delta.stop_reason.map(|reason| match reason.as_str() {
                    "max_tokens" | "model_context_window_exceeded" => Finish::Length,
                    "refusal" => Finish::Refused,
                    _ => Finish::Stop,
                });
                self.count(&usage, out);
            }
            ("message_stop", _) => self.done = true,
            _ => {}
        }
        Ok(true)
    }

    fn is_over(&self) -> bool {
        self.done
    }

    fn close(&mut self, out: &mut Vec<Event>) -> Result<Finish, Fault> {
        let finish = self.finish.or(self.done.then_some(Finish::Stop)).ok_or(Fault::CutOff)?;
        out.extend(self.calls.drain());
        Ok(finish)
    }
}
