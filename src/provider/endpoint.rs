//! Where a model is, as the `MODEL_*` variables say.

use crate::json::to_long_json;
use crate::platform::{HttpRequest, Via, is_header};
use crate::settings::{Reader, SettingError};
use crate::text::sha256;
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Api {
    OpenAiChat,
    OpenAiResponses,
    Anthropic,
    WorkersAi,
}

const APIS: [(&str, Api); 4] = [
    ("openai-chat", Api::OpenAiChat),
    ("openai-responses", Api::OpenAiResponses),
    ("anthropic", Api::Anthropic),
    ("workers-ai", Api::WorkersAi),
];
/// Whose server it is, as `MODEL_DIALECT` says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Vendor {
    Plain,
    OpenAi,
    OpenRouter,
    Gemini,
    Mistral,
    DeepSeek,
    Kimi,
    Groq,
    Bedrock,
}

const VENDORS: [(&str, Vendor); 9] = [
    ("plain", Vendor::Plain),
    ("openai", Vendor::OpenAi),
    ("openrouter", Vendor::OpenRouter),
    ("gemini", Vendor::Gemini),
    ("mistral", Vendor::Mistral),
    ("deepseek", Vendor::DeepSeek),
    ("kimi", Vendor::Kimi),
    ("groq", Vendor::Groq),
    ("bedrock", Vendor::Bedrock),
];
/// Fields of a request that options may not replace.
const OURS: [&str; 7] = ["model", "messages", "input", "system", "instructions", "tools", "stream"];

/// Where providers put their id for a request.
pub(super) const REQUEST_IDS: [&str; 3] = ["x-request-id", "request-id", "cf-ai-req-id"];

#[derive(Clone)]
pub(crate) struct Endpoint {
    pub(super) api: Api,
    pub(super) base_url: String,
    pub(super) name: String,
    pub(super) vendor: Option<Vendor>,
    key: Option<String>,
    gateway: Option<String>,
    headers: Vec<(String, String)>,
    pub(super) options: Map<String, Value>,
}

impl Endpoint {
    /// The model, unless the host has its own, and then the fallback if there is one.
    pub(crate) fn read_all(reader: &Reader, has_own: bool) -> Result<Vec<Self>, SettingError> {
        let main = (!has_own).then(|| Self::read(reader, "MODEL")).transpose()?;
        let fallback = Self::read_other(reader, "MODEL_FALLBACK", main.as_ref())?;
        Ok(main.into_iter().chain(fallback).collect())
    }

    /// Another model, if one is set under `prefix`. With only a name, it is at the same address as `main`.
    pub(crate) fn read_other(
        reader: &Reader,
        prefix: &str,
        main: Option<&Self>,
    ) -> Result<Option<Self>, SettingError> {
        let set = |suffix: &str| reader.text(&format!("{prefix}_{suffix}"));
        let elsewhere =
            ["PROVIDER", "BASE_URL", "API_KEY", "HEADERS"].into_iter().any(|suffix| set(suffix).is_some());
        Ok(match (main, set("NAME")) {
            (_, None) if !elsewhere => None,
            // A key is lent only to another model at the same address.
            (Some(main), Some(name)) if !elsewhere => {
                let vendor = vendor(reader, prefix)?.or(main.vendor);
                Some(Self { name, vendor, options: options(reader, prefix)?, ..main.clone() })
            }
            _ => Some(Self::read(reader, prefix)?),
        })
    }

    fn read(reader: &Reader, prefix: &str) -> Result<Self, SettingError> {
        let api = reader.choice(&format!("{prefix}_PROVIDER"), &APIS)?;
        let api = api.ok_or_else(|| SettingError::NotChosen {
            name: format!("{prefix}_PROVIDER"),
            choices: APIS.map(|(word, _)| word).join(", "),
        })?;
        let base_url = match (api, reader.url(&format!("{prefix}_BASE_URL"))?) {
            (Api::WorkersAi, _) if reader.text("AI").is_none() => {
                return Err(SettingError::needs(
                    &format!("{prefix}_PROVIDER=workers-ai"),
                    "a Workers AI binding named AI",
                ));
            }
            (Api::WorkersAi, _) => String::new(),
            (_, Some(mut url)) => {
                let path = url.path().trim_end_matches('/');
                let ends = ["/chat/completions", "/responses", "/messages"];
                let path = ends.iter().find_map(|end| path.strip_suffix(end)).unwrap_or(path).to_owned();
                url.set_path(&path);
                url.into()
            }
            (Api::Anthropic, None) => "https://api.anthropic.com/v1".to_owned(),
            (Api::OpenAiResponses, None) => "https://api.openai.com/v1".to_owned(),
            // Many providers share this API, so a default would send someone's key to the wrong one.
            (Api::OpenAiChat, None) => return Err(SettingError::Unset(format!("{prefix}_BASE_URL"))),
        };
        let name = reader
            .text(&format!("{prefix}_NAME"))
            .ok_or_else(|| SettingError::Unset(format!("{prefix}_NAME")))?;
        let (key, headers) = (reader.key(&format!("{prefix}_API_KEY"))?, headers(reader, prefix)?);
        let gateway = reader.key(&format!("{prefix}_GATEWAY"))?;
        if gateway.is_some() && api != Api::WorkersAi {
            return Err(SettingError::needs(
                &format!("{prefix}_GATEWAY"),
                "the provider workers-ai. For any other, put the gateway's address in its base URL",
            ));
        }
        let vendor = vendor(reader, prefix)?;
        Ok(Self { api, base_url, name, vendor, key, gateway, headers, options: options(reader, prefix)? })
    }

    /// As OpenTelemetry names a provider, which is by its API.
    pub(super) fn provider(&self) -> &'static str {
        match self.api {
            Api::OpenAiChat | Api::OpenAiResponses => "openai",
            Api::Anthropic => "anthropic",
            Api::WorkersAi => "cloudflare.workers_ai",
        }
    }

    /// Marks this endpoint's seals. Seals pass through the browser, so this is a digest.
    pub(super) fn issuer(&self) -> String {
        let mut digest = sha256(&format!("{:?} {} {}", self.api, self.base_url, self.name));
        digest.truncate(12);
        digest
    }

    /// Whether `word` holds, or is much of, the key or a header's value.
    pub(super) fn is_secret(&self, word: &str) -> bool {
        let values = self.key.iter().chain(self.headers.iter().map(|(_, value)| value));
        let mut secrets =
            values.flat_map(|value| value.split_whitespace()).filter(|secret| secret.len() >= 4);
        secrets.any(|secret| word.contains(secret) || word.len() >= 8 && secret.contains(word))
    }

    /// The fields that every request has, then `defaults`, with the host's options over them.
    pub(super) fn fields(
        &self,
        defaults: impl IntoIterator<Item = (&'static str, Value)>,
    ) -> Map<String, Value> {
        let model = (self.api != Api::WorkersAi).then(|| ("model", self.name.as_str().into()));
        let ours = model.into_iter().chain([("stream", true.into())]).chain(defaults);
        let mut fields: Map<_, _> = ours.map(|(key, value)| (key.to_owned(), value)).collect();
        fields.extend(self.options.clone());
        fields.retain(|_, value| !value.is_null());
        fields
    }

    pub(super) fn post(&self, path: &str, extra: &[(&str, &str)], body: &impl Serialize) -> HttpRequest {
        let (base, query) = self
            .base_url
            .split_once('?')
            .map_or((self.base_url.as_str(), String::new()), |(base, query)| (base, format!("?{query}")));
        let (url, via) = match self.api {
            Api::WorkersAi => (self.name.clone(), Via::Ai(self.gateway.clone())),
            _ => (format!("{}{path}{query}", base.trim_end_matches('/')), Via::Internet),
        };
        let key = self.key.iter().filter(|_| via == Via::Internet).map(|key| match self.api {
            Api::Anthropic => ("x-api-key".to_owned(), key.clone()),
            _ => ("authorization".to_owned(), format!("Bearer {key}")),
        });
        let extra = extra.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned()));
        HttpRequest {
            reads_headers: &REQUEST_IDS,
            url,
            via: via.clone(),
            headers: key.chain(extra).chain(self.headers.clone()).collect(),
            body: Some(to_long_json(body)),
        }
    }
}

fn vendor(reader: &Reader, prefix: &str) -> Result<Option<Vendor>, SettingError> {
    reader.choice(&format!("{prefix}_DIALECT"), &VENDORS)
}

fn options(reader: &Reader, prefix: &str) -> Result<Map<String, Value>, SettingError> {
    let options = reader.object(&format!("{prefix}_OPTIONS"))?;
    match OURS.iter().find(|key| options.contains_key(**key)) {
        Some(key) => Err(SettingError::Reserved { name: format!("{prefix}_OPTIONS"), key }),
        None => Ok(options),
    }
}

fn headers(reader: &Reader, prefix: &str) -> Result<Vec<(String, String)>, SettingError> {
    let header = |(name, value): (String, Value)| {
        let (name, value) = (name.trim().to_lowercase(), value.as_str()?.trim().to_owned());
        is_header(&name, &value).then_some((name, value))
    };
    let headers: Option<_> = reader.object(&format!("{prefix}_HEADERS"))?.into_iter().map(header).collect();
    headers.ok_or_else(|| {
        SettingError::invalid(&format!("{prefix}_HEADERS"), "map header names to single lines of ASCII")
    })
}
