//! Where the servers that speak Chat Completions differ. Unless `MODEL_DIALECT` names one, they are
//! known by their address and model name, which also show through a gateway.

use super::endpoint::Vendor;
use super::entry::Mark;
use super::{Api, Endpoint};
use crate::schema::edit;
use serde_json::value::RawValue;
use serde_json::{Value, json};

/// The key of a call's seal that holds the provider's own id for it.
pub(super) const CALL_ID: &str = "call_id";

pub(super) struct Dialect {
    /// Workers AI: `content` may not be null.
    pub needs_content: bool,
    /// Mistral's models: no user message straight after a tool's.
    pub needs_bridge: bool,
    /// DeepSeek: `reasoning_content` on every message with calls.
    pub needs_reasoning: bool,
    /// DeepSeek from V4: `reasoning_content` on every assistant message.
    pub always_needs_reasoning: bool,
    /// Bedrock: no past calls unless tools are listed.
    pub needs_tools: bool,
    /// Mistral's API: a PDF is a `document_url`.
    pub is_mistral: bool,
    /// Kimi's models read call ids, and stop calling when those are not in their own form.
    pub is_kimi: bool,
    /// DeepSeek's API: JSON on request, but no schema for it.
    pub is_deepseek: bool,
    /// Gemini: PDFs as images, a signature on each step's first call, and a narrower JSON Schema.
    pub is_gemini: bool,
    /// OpenAI's own API: `prompt_cache_key`.
    pub is_openai: bool,
    /// Anthropic's models on OpenRouter, and OpenAI's from GPT-5.6: a cache is read only up to a breakpoint.
    pub mark: Option<Mark>,
    /// It is known to obey `tool_choice: "none"`. Some servers pass over it.
    pub takes_no_choice: bool,
    pub defaults: Vec<(&'static str, Value)>,
}

impl Dialect {
    pub(super) fn cache_key(&self, request: &crate::model::Request) -> Option<(&'static str, Value)> {
        Some(("prompt_cache_key", request.cache_key.as_deref().filter(|_| self.is_openai)?.into()))
    }

    pub(super) fn of(endpoint: &Endpoint) -> Self {
        let (url, name) = (endpoint.base_url.to_lowercase(), endpoint.name.to_lowercase());
        let is = |vendor: Vendor, guess: bool| endpoint.vendor.map_or(guess, |named| named == vendor);
        let is_router = is(Vendor::OpenRouter, url.contains("openrouter"));
        let served_by = |vendor: Vendor, mark: &str| {
            is(vendor, !is_router && (url.contains(mark) || name.starts_with(&format!("{mark}/"))))
        };
        let (is_mistral, is_moonshot) =
            (served_by(Vendor::Mistral, "mistral"), served_by(Vendor::Kimi, "moonshot"));
        // A router passes a model's own needs on.
        let model_is = |mark: &str| (is_router || endpoint.vendor.is_none()) && name.contains(mark);
        let needs_content = endpoint.api == Api::WorkersAi;
        let defaults = [
            // Mistral and Groq report usage unasked.
            (
                !needs_content && !is_mistral && !served_by(Vendor::Groq, "groq"),
                "stream_options",
                json!({ "include_usage": true }),
            ),
            // The default on Workers AI is too short for an answer.
            (needs_content, "max_tokens", json!(4096)),
        ];
        let is_deepseek = served_by(Vendor::DeepSeek, "deepseek");
        let model = name.rsplit('/').next().unwrap_or_default();
        let is_before_v4 = [
            "deepseek-r1",
            "deepseek-v2",
            "deepseek-v3",
            "deepseek-chat",
            "deepseek-reasoner",
            "deepseek-coder",
        ]
        .iter()
        .any(|old| model.starts_with(old));
        let needs_reasoning = is_deepseek
            || is(
                Vendor::DeepSeek,
                !is_router && (name.starts_with("deepseek-") || model.starts_with("deepseek-v4")),
            );
        let is_openai = is(
            Vendor::OpenAi,
            url.contains("openai.com")
                || url.contains("openai.azure")
                || !is_router && name.starts_with("gpt-") && !name.contains("oss"),
        );
        // The option settles it for a model whose name does not show its version.
        let has_openai_breakpoints = endpoint.options.get("prompt_cache_options").map_or_else(
            || (is_openai || name.starts_with("openai/")) && is_from_gpt_5_6(model),
            Value::is_object,
        );
        Self {
            is_openai,
            mark: (is_router && name.starts_with("anthropic/"))
                .then_some(Mark::Anthropic)
                .or(has_openai_breakpoints.then_some(Mark::OpenAi)),
            takes_no_choice: is_openai || is_router || is_deepseek || is_mistral || is_moonshot,
            needs_content,
            needs_bridge: is_mistral || model_is("stral") || model_is("xtral"),
            needs_reasoning,
            always_needs_reasoning: needs_reasoning && !is_before_v4,
            needs_tools: is(
                Vendor::Bedrock,
                url.contains("bedrock")
                    || ["bedrock", "anthropic.", "amazon."].iter().any(|mark| name.contains(mark)),
            ),
            is_mistral,
            is_kimi: is_moonshot || model_is("kimi"),
            is_deepseek,
            is_gemini: is(Vendor::Gemini, !is_router && name.contains("gemini")),
            defaults: defaults
                .into_iter()
                .filter(|(applies, ..)| *applies)
                .map(|(_, key, value)| (key, value))
                .collect(),
        }
    }
}

fn is_from_gpt_5_6(model: &str) -> bool {
    let version = model.strip_prefix("gpt-").and_then(|rest| rest.split('-').next()).unwrap_or_default();
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    // Azure spells 3.5 as 35.
    major.parse::<u32>().ok().zip(minor.parse::<u32>().ok()).is_some_and(|it| it >= (5, 6) && it.0 != 35)
}

/// Google's documented stand-in, for a call that Gemini did not make.
pub(super) fn unsigned_for_gemini() -> Value {
    json!({ "google": { "thought_signature": "skip_thought_signature_validator" } })
}

pub(super) fn schema_for_gemini(schema: &RawValue) -> Option<Box<RawValue>> {
    let mut schema: Value = serde_json::from_str(schema.get()).ok()?;
    narrow_for_gemini(&mut schema);
    serde_json::value::to_raw_value(&schema).ok()
}

pub(super) fn narrow_for_gemini(schema: &mut Value) {
    edit(schema, &|keywords| {
        if let Some(only) = keywords.shift_remove("const").filter(Value::is_string) {
            keywords.insert("enum".to_owned(), json!([only]));
        }
        for keyword in ["$schema", "$id", "propertyNames", "exclusiveMinimum", "exclusiveMaximum"] {
            keywords.shift_remove(keyword);
        }
    });
}
