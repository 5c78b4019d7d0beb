//! A turn's spans, by OpenTelemetry's `gen_ai` conventions, and their export as OTLP over HTTP in JSON.

use crate::journal::Attempt;
use crate::platform::{HttpRequest, Platform, Via, within};
use crate::settings::{Reader, SettingError};
use crate::text::{cut, sha256};
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const EXPORT_MS: u64 = 10_000;
const CONTENT_CHARS: usize = 4_000;
const INTERNAL: u8 = 1;
const CLIENT: u8 = 3;
/// Whether each puts content on spans. No events are exported.
const CAPTURES: [(&str, bool); 6] = [
    ("false", false),
    ("true", true),
    ("no-content", false),
    ("span-only", true),
    ("event-only", false),
    ("span-and-event", true),
];

/// Times are in milliseconds since the Unix epoch. A stored format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Span {
    operation: String,
    subject: String,
    started: u64,
    pub ended: Option<u64>,
    pub error: Option<String>,
    /// The id of a tool's call.
    pub call: Option<String>,
    attributes: Vec<(String, Value)>,
}

impl Span {
    fn new(operation: &str, subject: &str, started: u64) -> Self {
        let mut span =
            Self { operation: operation.to_owned(), subject: subject.to_owned(), started, ..Self::default() };
        span.set("gen_ai.operation.name", operation);
        span
    }

    pub(crate) fn of_turn(started: u64) -> Self {
        let mut span = Self::new("invoke_agent", "lendhand", started);
        span.set("gen_ai.agent.name", "lendhand");
        span
    }

    pub(crate) fn of_request(attempt: Attempt) -> Self {
        let Attempt { started, ended, provider, model, request_id, tokens, fault } = attempt;
        let mut span =
            Self { ended, error: fault, ..Self::new("chat", model.as_deref().unwrap_or_default(), started) };
        span.set("gen_ai.provider.name", provider.unwrap_or("custom"));
        span.set("gen_ai.request.model", model);
        span.set("lendhand.request_id", request_id);
        span.set("gen_ai.usage.input_tokens", tokens.map(|(input, _)| input));
        span.set("gen_ai.usage.output_tokens", tokens.map(|(_, output)| output));
        span
    }

    pub(crate) fn of_call(id: &str, tool: &str, is_servers: bool, started: u64) -> Self {
        let mut span = Self { call: Some(id.to_owned()), ..Self::new("execute_tool", tool, started) };
        span.set("gen_ai.tool.name", tool);
        span.set("gen_ai.tool.call.id", id);
        span.set("gen_ai.tool.type", if is_servers { "extension" } else { "function" });
        span
    }

    /// A null is left out.
    pub(crate) fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.attributes.extend(Some((key.to_owned(), value.into())).filter(|(_, value)| !value.is_null()));
    }

    pub(crate) fn set_content(&mut self, key: &str, text: &str) {
        self.set(key, cut(text, CONTENT_CHARS));
    }

    pub(crate) fn set_message(&mut self, role: &str, text: &str) {
        let mut message =
            json!({ "role": role, "parts": [{ "type": "text", "content": cut(text, CONTENT_CHARS) }] });
        let key = if role == "user" { "gen_ai.input.messages" } else { "gen_ai.output.messages" };
        if let Some(fields) = message.as_object_mut().filter(|_| role != "user") {
            fields.insert("finish_reason".to_owned(), "stop".into());
        }
        self.set(key, json!([message]).to_string());
    }
}

fn attribute(key: &str, value: &Value) -> Value {
    let kind = if value.is_number() { "intValue" } else { "stringValue" };
    json!({ "key": key, "value": { kind: value } })
}

pub(crate) struct Exporter {
    url: String,
    headers: Vec<(String, String)>,
    service: String,
    pub has_content: bool,
}

impl Exporter {
    /// The variables are those that OpenTelemetry's own SDKs read. `None` if no endpoint is set.
    pub(crate) fn read(reader: &Reader) -> Result<Option<Self>, SettingError> {
        let base = reader.url("OTEL_EXPORTER_OTLP_ENDPOINT")?.map(|mut url| {
            url.set_path(&format!(
                "{}/v1/traces",
                url.path().trim_end_matches('/').trim_end_matches("/v1/traces")
            ));
            url
        });
        let Some(url) = reader.url("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")?.or(base) else { return Ok(None) };
        let says = |name, word| reader.text(name).is_some_and(|value| value.eq_ignore_ascii_case(word));
        if says("OTEL_SDK_DISABLED", "true") || says("OTEL_TRACES_EXPORTER", "none") {
            return Ok(None);
        }
        let header = |pair: &str| {
            let (name, value) = pair.split_once('=')?;
            let (name, value) =
                (name.trim().to_lowercase(), percent_decode_str(value.trim()).decode_utf8().ok()?);
            crate::platform::is_header(&name, &value).then(|| (name, value.into_owned()))
        };
        let own = Some("OTEL_EXPORTER_OTLP_TRACES_HEADERS").filter(|name| reader.text(name).is_some());
        let setting = own.unwrap_or("OTEL_EXPORTER_OTLP_HEADERS");
        let pairs = reader.text(setting).unwrap_or_default();
        let headers: Option<_> =
            pairs.split(',').filter(|pair| !pair.trim().is_empty()).map(header).collect();
        let content = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT";
        Ok(Some(Self {
            url: url.into(),
            headers: headers.ok_or_else(|| {
                SettingError::invalid(setting, "be a list of name=value, with commas between")
            })?,
            service: reader.text("OTEL_SERVICE_NAME").unwrap_or_else(|| "lendhand".to_owned()),
            has_content: reader.choice(content, &CAPTURES)?.unwrap_or(false),
        }))
    }

    /// The first span is the parent of the others. Exports with the same `name` join one trace.
    pub(crate) fn request(&self, name: &str, spans: &[Span], now: u64) -> HttpRequest {
        let digest = |text: &str, digits: usize| sha256(text).chars().take(digits).collect::<String>();
        let began = spans.first().map(|root| root.started);
        let id = |at: usize| digest(&format!("{name} {began:?} {now} {at}"), 16);
        let encode = |(at, span): (usize, &Span)| {
            let error = span.error.as_ref().map(|error| attribute("error.type", &error.as_str().into()));
            json!({
                "traceId": digest(name, 32),
                "spanId": id(at),
                "parentSpanId": if at == 0 { String::new() } else { id(0) },
                "name": format!("{} {}", span.operation, span.subject).trim_end(),
                "kind": if span.operation == "chat" { CLIENT } else { INTERNAL },
                "startTimeUnixNano": format!("{}000000", span.started),
                "endTimeUnixNano": format!("{}000000", span.ended.unwrap_or(now)),
                "status": { "code": if error.is_some() { 2 } else { 0 } },
                "attributes": span.attributes.iter().map(|(key, value)| attribute(key, value)).chain(error).collect::<Value>(),
            })
        };
        let body = json!({ "resourceSpans": [{
            "resource": { "attributes": [attribute("service.name", &self.service.as_str().into())] },
            "scopeSpans": [{
                "scope": { "name": "lendhand", "version": env!("CARGO_PKG_VERSION") },
                "spans": spans.iter().enumerate().map(encode).collect::<Value>(),
            }],
        }] });
        let (url, headers) = (self.url.clone(), self.headers.clone());
        HttpRequest { url, via: Via::Internet, headers, body: Some(body.to_string()), reads_headers: &[] }
    }
}

/// It is tried once.
pub(crate) async fn export(request: HttpRequest, platform: &dyn Platform) {
    match within(platform, EXPORT_MS, platform.send(request)).await {
        Some(Ok(response)) if (200..300).contains(&response.status) => {}
        Some(Ok(response)) => {
            platform.warn(&format!("A trace was lost: the collector answered {}.", response.status))
        }
        _ => platform.warn("A trace was lost: the collector could not be reached."),
    }
}
