//! Decodes OpenAI Responses streams. Item ids are never relied on: some proxies change them on every event.

use super::{Codec, Failure, append, failure, text_at};
use crate::model::{Event, Fault, Finish, Seal, Usage};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    r#type: String,
    delta: Value,
    summary_index: u64,
    item: Value,
    response: Value,
}

#[derive(Default)]
pub(super) struct ResponsesStream {
    issuer: String,
    /// The open call's arguments, for a server that leaves them out of the finished item.
    arguments: String,
    finish: Option<Finish>,
}

impl ResponsesStream {
    pub(super) fn new(issuer: String) -> Self {
        Self { issuer, ..Self::default() }
    }

    fn item(&mut self, item: &Value) -> Option<Event> {
        let streamed = std::mem::take(&mut self.arguments);
        match item.get("type")?.as_str()? {
            "function_call" => {
                let is_whole = |given: &String| !matches!(given.as_str(), "" | "{}");
                let arguments = Some(text_at(item, "arguments")).filter(is_whole).unwrap_or(streamed);
                Some(Event::Call { name: text_at(item, "name"), arguments, seal: None })
            }
            // Without its phase, the model takes a remark made on the way for a final answer.
            "message" => {
                let data = json!({ "phase": item.get("phase")?.as_str()? });
                Some(Event::TextSeal(Seal { issuer: self.issuer.clone(), data }))
            }
            // With nothing stored, reasoning can go back only in its encrypted form.
            "reasoning" if item.get("encrypted_content")?.is_string() => {
                let kept = ["type", "id", "summary", "encrypted_content"].into_iter();
                let data = kept.filter_map(|key| Some((key, item.get(key)?.clone()))).collect();
                Some(Event::Seal(Seal { issuer: self.issuer.clone(), data }))
            }
            _ => None,
        }
    }
}

impl Codec for ResponsesStream {
    fn event(&mut self, data: &str, out: &mut Vec<Event>) -> Result<bool, Failure> {
        let Message { r#type, delta, summary_index, item, response } =
            serde_json::from_str(data).map_err(|_| Fault::CutOff)?;
        let more = || delta.as_str().unwrap_or_default().to_owned();
        match r#type.strip_prefix("response.").unwrap_or(&r#type) {
            "output_text.delta" | "refusal.delta" => append(out, Event::Text(more())),
            "reasoning_summary_text.delta" | "reasoning_text.delta" => append(out, Event::Reasoning(more())),
            "reasoning_summary_part.added" if summary_index > 0 => {
                append(out, Event::Reasoning("\n\n".to_owned()))
            }
            "function_call_arguments.delta" if self.arguments.len() <= crate::limits::RESPONSE_BYTES => {
                self.arguments.push_str(&more())
            }
            "output_item.done" => out.extend(self.item(&item)),
            "completed" | "incomplete" => {
                self.finish =
                    Some(match response.pointer("/incomplete_details/reason").and_then(Value::as_str) {
                        Some("content_filter") => Finish::Refused,
                        Some(_) => Finish::Length,
                        None => Finish::Stop,
                    });
                let figure = |key: &str| response.get("usage")?.get(key)?.as_u64();
                let part = |pointer: &str| response.pointer(pointer).and_then(Value::as_u64).unwrap_or(0);
                let cached = part("/usage/input_tokens_details/cached_tokens");
                let reasoning = part("/usage/output_tokens_details/reasoning_tokens");
                let totals = figure("input_tokens").zip(figure("output_tokens"));
                out.extend(
                    totals.map(|(input, output)| Event::Usage(Usage { input, output, cached, reasoning })),
                );
            }
            "failed" => return Err(failure::of_event(response.get("error").unwrap_or(&Value::Null))),
            "error" => return Err(failure::of_event(&serde_json::from_str(data).unwrap_or_default())),
            "keepalive" | "ping" => return Ok(false),
            _ => {}
        }
        Ok(true)
    }

    fn is_over(&self) -> bool {
        self.finish.is_some()
    }

    fn close(&mut self, _: &mut Vec<Event>) -> Result<Finish, Fault> {
        self.finish.ok_or(Fault::CutOff)
    }
}
