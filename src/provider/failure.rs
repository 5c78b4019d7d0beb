//! Sorts a provider's errors by what can be done about them. Their text goes no further:
//! it may quote the key or the conversation.

use crate::model::Fault;
use crate::platform::{HttpResponse, Platform};
use serde_json::Value;

const BODY_BYTES: usize = 64 * 1024;

const TOO_LONG: [&str; 7] = [
    "context_length",
    "context length",
    "context window",
    "context size",
    "prompt is too long",
    "exceeds the maximum number of tokens",
    "reduce the length",
];

pub(super) async fn of_response(response: &mut HttpResponse, platform: &dyn Platform) -> Fault {
    let body = response.text(BODY_BYTES).await.unwrap_or_default().to_lowercase();
    let wait = named_wait(response, &body, platform.now());
    let fault = match (response.header("x-should-retry"), classify(response.status, &body)) {
        (Some("false"), Fault::Busy(_) | Fault::Unavailable) => Fault::Rejected,
        (Some("true"), _) | (_, Fault::Busy(_)) => Fault::Busy(wait),
        (_, Fault::Unavailable) if wait.is_some() => Fault::Busy(wait),
        (_, fault) => fault,
    };
    let hint = match response.status {
        401 | 403 => " Check MODEL_API_KEY.",
        404 => " Check MODEL_BASE_URL and MODEL_NAME.",
        400 | 422 => " Check MODEL_NAME and MODEL_OPTIONS, and that the model takes tools.",
        _ => "",
    };
    platform.warn(&format!("The model provider answered {} ({fault:?}).{hint}", response.status));
    fault
}

/// An error inside a stream that had started well.
pub(super) fn of_event(error: &Value) -> Fault {
    let text = error.to_string().to_lowercase();
    let status = match error.get("code").and_then(Value::as_u64).and_then(|code| u16::try_from(code).ok()) {
        Some(code @ 400..600) => code,
        _ if text.contains("overloaded") || text.contains("rate_limit") => 429,
        _ if text.contains("invalid_request") => 400,
        _ => 500,
    };
    classify(status, &text)
}

fn classify(status: u16, body: &str) -> Fault {
    match status {
        401..=403 => Fault::Denied,
        _ if ["insufficient_quota", "api key not valid", "credit balance"]
            .iter()
            .any(|phrase| body.contains(phrase)) =>
        {
            Fault::Denied
        }
        // Workers AI's daily quota.
        429 if body.contains("3036") && body.contains("daily") => Fault::Denied,
        // Groq fails the request when its model writes a call badly, and another try may not.
        _ if body.contains("tool_use_failed") => Fault::CutOff,
        429 | 529 => Fault::Busy(None),
        413 => Fault::TooLong,
        _ if TOO_LONG.iter().any(|phrase| body.contains(phrase)) => Fault::TooLong,
        408 | 409 | 500.. => Fault::Unavailable,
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
