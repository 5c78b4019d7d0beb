//! Sorts a provider's errors by what can be done about them, and says why in the log. Their
//! messages go no further: one may quote the key or the conversation.

use crate::model::Fault;
use crate::platform::HttpResponse;
use serde_json::Value;

const BODY_BYTES: usize = 64 * 1024;
const LABEL_BYTES: usize = 64;

/// An overflow in other words is recovered from too, in a few more requests.
const TOO_LONG: [&str; 9] = [
    "context_length",
    "context length",
    "context window",
    "context size",
    "prompt is too long",
    "input is too long",
    "maximum prompt length",
    "exceeds the maximum number of tokens",
    "reduce the length",
];

/// As OpenAI, Gemini, Anthropic and OpenRouter say it.
const WRONG_REGION: [&str; 4] = [
    "unsupported_country_region_territory",
    "location is not supported",
    "request not allowed",
    "not available in your region",
];

/// Why there is no response, with what the log may say of it.
#[derive(Debug)]
pub(super) struct Failure {
    pub fault: Fault,
    /// What the provider did.
    what: Option<String>,
    /// The error's type, code and parameter, unscreened.
    labels: Vec<(&'static str, String)>,
    hint: &'static str,
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self { fault, what: None, labels: Vec::new(), hint: "" }
    }
}

impl Failure {
    fn new(fault: Fault, what: impl Into<String>, body: &Value, hint: &'static str) -> Self {
        // Gemini wraps its body in an array, and Cloudflare lists its errors.
        let body = body.get(0).unwrap_or(body);
        let error = [body.get("error"), body.pointer("/errors/0")]
            .into_iter()
            .flatten()
            .find(|error| error.is_object());
        let error = error.unwrap_or(body);
        let label = |name: &'static str, keys: &[&str]| match keys
            .iter()
            .find_map(|key| error.get(key).filter(|value| !value.is_null()))?
        {
            Value::String(text) => Some((name, text.clone())),
            other => Some((name, other.to_string())),
        };
        let labels = [
            label("type", &["type", "status", "__type"]),
            label("code", &["code", "internalCode"]),
            label("param", &["param"]),
        ];
        Self { fault, what: Some(what.into()), labels: labels.into_iter().flatten().collect(), hint }
    }

    /// A label is shown only if it is a single word and no secret, since some servers put anything there.
    pub(super) fn log_line(&self, is_secret: &dyn Fn(&str) -> bool) -> Option<String> {
        let is_word = |text: &str| {
            text.len() <= LABEL_BYTES
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.[]/$".contains(&byte))
        };
        let shown = |(name, text): &(&str, String)| {
            format!(" {name}={}", if is_word(text) && !is_secret(text) { text } else { "(withheld)" })
        };
        let labels: String = self.labels.iter().map(shown).collect();
        Some(format!("The model provider {} ({:?}){labels}.{}", self.what.as_ref()?, self.fault, self.hint))
    }
}

pub(super) fn unreachable() -> Failure {
    Failure::new(Fault::Unavailable, "could not be reached", &Value::Null, " Check MODEL_BASE_URL.")
}

pub(super) async fn of_response(response: &mut HttpResponse, now: u64) -> Failure {
    let text = response.text(BODY_BYTES).await.unwrap_or_default();
    let body = text.to_lowercase();
    let wait = named_wait(response, &body, now);
    let fault = match (response.header("x-should-retry"), classify(response.status, &body)) {
        (Some("false"), Fault::Busy(_) | Fault::Unavailable | Fault::ServerError) => Fault::Rejected,
        (Some("true"), _) | (_, Fault::Busy(_)) => Fault::Busy(wait),
        (_, Fault::Unavailable | Fault::ServerError) if wait.is_some() => Fault::Busy(wait),
        (_, fault) => fault,
    };
    let hint = match (response.status, fault) {
        (_, Fault::Region) => {
            " It does not serve the region that this runs in. Set LOCATION_HINT to one that it does."
        }
        (401 | 403, _) => " Check MODEL_API_KEY.",
        (300..400 | 404 | 405, _) => " Check MODEL_BASE_URL and MODEL_NAME.",
        (400 | 422, Fault::Rejected) => {
            " Check MODEL_NAME and MODEL_OPTIONS, and that the model takes tools."
        }
        _ => "",
    };
    Failure::new(
        fault,
        format!("answered {}", response.status),
        &serde_json::from_str(&text).unwrap_or_default(),
        hint,
    )
}

/// An error inside a stream that had started well.
pub(super) fn of_event(error: &Value) -> Failure {
    Failure::new(of_error(error), "answered 200, and then sent an error", error, "")
}

/// A response of 200 that held no event.
pub(super) fn of_no_stream(body: &str) -> Failure {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let is_error = ["/error", "/0/error", "/errors/0", "/code"]
        .iter()
        .any(|path| json.pointer(path).is_some_and(|part| !part.is_null()));
    let (fault, what) = match body.trim_start().chars().next() {
        None | Some(':') => {
            return Failure::new(Fault::CutOff, "answered 200 with an empty stream", &json, "");
        }
        _ if is_error => {
            return Failure::new(of_error(&json), "answered 200 with an error, not a stream", &json, "");
        }
        Some('{' | '[') => (Fault::Unavailable, "JSON"),
        Some('<') => (Fault::Unavailable, "HTML"),
        Some(_) => (Fault::CutOff, "text"),
    };
    let hint = " Check MODEL_PROVIDER and MODEL_BASE_URL, and that the server can stream.";
    Failure::new(fault, format!("answered 200 with {what}, not a stream"), &Value::Null, hint)
}

/// For an error that comes without a status of its own.
fn of_error(body: &Value) -> Fault {
    let body = body.get(0).unwrap_or(body);
    let error = body.get("error").filter(|inner| inner.is_object()).unwrap_or(body);
    let text = error.to_string().to_lowercase();
    let code =
        ["code", "type"].iter().filter_map(|key| error.get(key)?.as_str()).collect::<Vec<_>>().join(" ");
    let has = |text: &str, marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    let status = match ["code", "status_code"]
        .iter()
        .find_map(|key| u16::try_from(error.get(key)?.as_u64()?).ok())
    {
        Some(code @ 400..600) => code,
        _ if has(&text, &["overloaded", "rate_limit", "slow_down"]) => 429,
        _ if has(&code, &["invalid_api_key", "authentication", "permission"]) => 401,
        // The codes of `response.failed` that are about the request: its prompt, an image, or a policy.
        _ if has(&code, &["invalid_", "image", "policy", "mismatch"]) || text.contains("invalid_request") => {
            400
        }
        _ => 500,
    };
    classify(status, &text)
}

fn classify(status: u16, body: &str) -> Fault {
    match status {
        451 => Fault::Region,
        400 | 403 if WRONG_REGION.iter().any(|phrase| body.contains(phrase)) => Fault::Region,
        401..=403 => Fault::Denied,
        _ if ["insufficient_quota", "api key not valid", "credit balance"]
            .iter()
            .any(|phrase| body.contains(phrase)) =>
        {
            Fault::Denied
        }
        // Workers AI's daily quota.
        429 if body.contains("3036") && body.contains("daily") => Fault::Denied,
        // Groq and Gemini fail the request when the model writes a call badly.
        _ if body.contains("tool_use_failed") || body.contains("malformed_function_call") => {
            Fault::MalformedCall
        }
        429 | 529 => Fault::Busy(None),
        413 => Fault::TooLong,
        _ if TOO_LONG.iter().any(|phrase| body.contains(phrase)) => Fault::TooLong,
        500 | 501 => Fault::ServerError,
        408 | 409 | 502.. => Fault::Unavailable,
        _ => Fault::Rejected,
    }
}

fn named_wait(response: &HttpResponse, body: &str, now: u64) -> Option<u64> {
    let number = |text: &str, unit: f64| text.parse::<f64>().ok().map(|count| (count * unit) as u64);
    let date = |text: &str| {
        let at = httpdate::parse_http_date(text).ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
        Some(at.as_secs().saturating_mul(1000).saturating_sub(now))
    };
    // Gemini names its wait in the body, as "retryDelay": "12s".
    let in_body =
        || number(body.split_once("\"retrydelay\"")?.1.split('"').nth(1)?.strip_suffix('s')?, 1000.0);
    (response.header("retry-after-ms").and_then(|text| number(text, 1.0)))
        .or_else(|| {
            response.header("retry-after").and_then(|text| number(text, 1000.0).or_else(|| date(text)))
        })
        .or_else(in_body)
}
