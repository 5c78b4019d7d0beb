//! Decodes Chat Completions streams, with the variations of the servers that imitate them.

use super::dialect::CALL_ID;
use super::fragments::{Calls, Fragment};
use super::{Codec, Failure, append, failure, text_at};
use crate::limits;
use crate::model::{Event, Fault, Finish, Seal, Usage};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Option<Tokens>,
    error: Option<Value>,
    x_groq: Option<Groq>,
    /// Workers AI's own shape, which may repeat what `choices` holds. A token of digits comes as a number.
    response: Option<Value>,
    tool_calls: Option<Vec<Value>>,
}

#[derive(Deserialize)]
struct Groq {
    usage: Option<Tokens>,
}

#[derive(Default, Deserialize)]
struct Choice {
    delta: Option<Delta>,
    finish_reason: Option<String>,
    /// OpenRouter's copy of the provider's own.
    native_finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Delta {
    content: Option<Value>,
    refusal: Option<String>,
    reasoning_content: Option<String>,
    reasoning: Option<String>,
    reasoning_details: Option<Vec<Value>>,
    tool_calls: Option<Vec<Value>>,
}

#[derive(Deserialize)]
struct Tokens {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    total_tokens: Option<u64>,
    #[serde(default)]
    prompt_tokens_details: Value,
    #[serde(default)]
    completion_tokens_details: Value,
    /// DeepSeek's name for cached tokens.
    prompt_cache_hit_tokens: Option<u64>,
}

#[derive(Default)]
pub(super) struct ChatStream {
    issuer: String,
    calls: Calls,
    /// Whether the model reads its own call ids, and so must get them back.
    keeps_ids: bool,
    /// The field that reasoning came in, which is the only one that the server takes it back in.
    reasoning_field: Option<&'static str>,
    details: Vec<Value>,
    finish: Option<Finish>,
    done: bool,
}

impl ChatStream {
    pub(super) fn new(issuer: String, keeps_ids: bool) -> Self {
        Self { issuer, keeps_ids, ..Self::default() }
    }

    fn seal(&self, data: Value) -> Seal {
        Seal { issuer: self.issuer.clone(), data }
    }

    fn close_reasoning(&mut self, out: &mut Vec<Event>) {
        let (details, field) = (std::mem::take(&mut self.details), self.reasoning_field.take());
        if !details.is_empty() {
            out.push(Event::Seal(self.seal(json!({ "reasoning_details": details }))));
        } else if let Some(field) = field {
            out.push(Event::Seal(self.seal(json!({ field: true }))));
        }
    }

    fn delta(&mut self, delta: Delta, out: &mut Vec<Event>) -> Result<(), Fault> {
        // Servers that fill both fields put the same text in each.
        let fields = [("reasoning_content", delta.reasoning_content), ("reasoning", delta.reasoning)];
        if let Some((field, text)) =
            fields.into_iter().find_map(|(field, text)| Some((field, text.filter(|text| !text.is_empty())?)))
        {
            self.reasoning_field = Some(field);
            append(out, Event::Reasoning(text));
        }
        for detail in delta.reasoning_details.into_iter().flatten() {
            merge_detail(&mut self.details, detail);
        }
        if delta.content.as_ref().and_then(Value::as_str).is_some_and(|text| !text.is_empty()) {
            self.close_reasoning(out);
        }
        match delta.content {
            Some(Value::String(text)) => append(out, Event::Text(text)),
            Some(parsed @ (Value::Number(_) | Value::Bool(_) | Value::Object(_))) => {
                append(out, Event::Text(parsed.to_string()))
            }
            Some(Value::Array(parts)) => parts.iter().for_each(|part| content_part(part, out)),
            _ => {}
        }
        append(out, Event::Text(delta.refusal.unwrap_or_default()));
        delta.tool_calls.iter().flatten().try_for_each(|call| self.call(call))
    }

    fn call(&mut self, call: &Value) -> Result<(), Fault> {
        let function = call.get("function").unwrap_or(call);
        let id = text_at(call, "id");
        let is_read = !id.is_empty() && self.keeps_ids || id.starts_with("functions.");
        let own_id = (is_read && id.len() <= limits::NAME_BYTES).then(|| json!({ CALL_ID: id }));
        self.calls.add(Fragment {
            index: call.get("index").and_then(Value::as_u64),
            id,
            name: text_at(function, "name"),
            arguments: match function.get("arguments") {
                Some(Value::String(text)) => text.clone(),
                Some(Value::Null) | None => String::new(),
                Some(parsed) => parsed.to_string(),
            },
            seal: call
                .get("extra_content")
                .filter(|extra| extra.is_object())
                .cloned()
                .or(own_id)
                .map(|data| self.seal(data)),
        })
    }
}

impl Codec for ChatStream {
    fn event(&mut self, data: &str, out: &mut Vec<Event>) -> Result<bool, Failure> {
        if data == "[DONE]" {
            self.done = true;
            return Ok(true);
        }
        let chunk: Chunk = serde_json::from_str(data).map_err(|_| Fault::CutOff)?;
        if let Some(error) = chunk.error {
            return Err(failure::of_event(&error));
        }
        let choice = chunk.choices.into_iter().flatten().next();
        let active = choice.is_some() || chunk.response.is_some() || chunk.tool_calls.is_some();
        let Choice { delta, finish_reason, native_finish_reason } = choice.unwrap_or_default();
        let finish_reason =
            native_finish_reason.filter(|reason| reason == "MALFORMED_FUNCTION_CALL").or(finish_reason);
        let mut delta = delta.unwrap_or_default();
        delta.content = delta.content.filter(|content| content != "").or(chunk.response);
        delta.tool_calls = delta.tool_calls.filter(|calls| !calls.is_empty()).or(chunk.tool_calls);
        self.delta(delta, out)?;
        if let Some(tokens) = chunk.usage.or(chunk.x_groq.and_then(|groq| groq.usage)) {
            let input = tokens.prompt_tokens.unwrap_or(0);
            // Some servers count reasoning in the total alone.
            let rest = tokens.total_tokens.unwrap_or(0).saturating_sub(input);
            let figure = |details: &Value, key: &str| details.get(key)?.as_u64();
            let cached =
                figure(&tokens.prompt_tokens_details, "cached_tokens").or(tokens.prompt_cache_hit_tokens);
            let usage = Usage {
                input,
                output: tokens.completion_tokens.unwrap_or(0).max(rest),
                cached: cached.unwrap_or(0),
                reasoning: figure(&tokens.completion_tokens_details, "reasoning_tokens").unwrap_or(0),
            };
            out.extend((usage.total() > 0).then_some(Event::Usage(usage)));
        }
        self.finish = match finish_reason.map(|reason| reason.to_lowercase()).as_deref() {
            None | Some("") => self.finish,
            Some("length" | "model_length" | "max_tokens") => Some(Finish::Length),
            // Gemini's is "function_call_filter: MALFORMED_FUNCTION_CALL".
            Some(reason) if reason.contains("malformed_function_call") => {
                return Err(Fault::MalformedCall.into());
            }
            Some(reason) if reason.starts_with("content_filter") => Some(Finish::Refused),
            Some("error" | "insufficient_system_resource") => return Err(Fault::Unavailable.into()),
            Some(_) => Some(Finish::Stop),
        };
        Ok(active || !out.is_empty())
    }

    fn is_over(&self) -> bool {
        self.done
    }

    fn close(&mut self, out: &mut Vec<Event>) -> Result<Finish, Fault> {
        let finish = self.finish.or(self.done.then_some(Finish::Stop)).ok_or(Fault::CutOff)?;
        self.close_reasoning(out);
        out.extend(self.calls.drain());
        Ok(finish)
    }
}

/// Mistral sends content as typed parts.
fn content_part(part: &Value, out: &mut Vec<Event>) {
    for thought in part.get("thinking").and_then(Value::as_array).into_iter().flatten() {
        append(out, Event::Reasoning(text_at(thought, "text")));
    }
    append(out, Event::Text(text_at(part, "text")));
}

/// OpenRouter streams one reasoning block as many details, and wants the block back whole.
fn merge_detail(details: &mut Vec<Value>, detail: Value) {
    let continues = |last: &&mut Value| {
        let kind = text_at(last, "type");
        matches!(kind.as_str(), "reasoning.text" | "reasoning.summary")
            && ["type", "index"].iter().all(|key| last.get(key) == detail.get(key))
    };
    let (Some(Value::Object(last)), Some(fields)) =
        (details.last_mut().filter(continues), detail.as_object())
    else {
        return details.push(detail);
    };
    for (key, value) in fields {
        match (last.get_mut(key), value) {
            (Some(Value::String(text)), Value::String(more)) if key == "text" || key == "summary" => {
                text.push_str(more)
            }
            _ if value.is_null() || value == "" => {}
            _ => drop(last.insert(key.clone(), value.clone())),
        }
    }
}
