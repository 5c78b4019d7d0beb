//! Bracketed lines that stand in the history for what was done, or left undone, without words.
//!
//! Whatever an app or a person supplied is stripped of brackets and line breaks on its way in,
//! so it cannot end a marker or start another.

use super::screen::excerpt;
use crate::app::path_param;
use crate::json::{Small, small_value};
use crate::limits;
use crate::mend::BEFORE;
use crate::text::{clip, to_json};
use crate::wire::names::{FILTER, GENERATE, NAVIGATE, REVISE, SORT, UNDO};
use crate::wire::{Json, Part, Ran, RanItem};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

pub(super) const START: &str = "[The conversation starts here.]";
pub(super) const GO_ON: &str = "[Continue.]";
pub(super) const NO_RESPONSE: &str = "[no response]";
pub(super) const STOPPED: &str = "[The user stopped this response before it finished.]";

const ITEMS: usize = 10;
const TOLD_CHARS: usize = 200;
const LABEL_CHARS: usize = 80;
/// Filters and params are the view's state, which "undo that" needs whole.
const STATE_CHARS: usize = 400;

/// The keys by which a result says how it went.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outcome {
    error: Small,
    refused: Small,
    declined: Small,
    unanswered: Small,
    started: Small,
    /// What a control was set to before.
    was: Small,
    made: Small,
    label: Small,
    value: Small,
    revised: Small,
    /// What an action returned.
    result: Small,
    /// What a tool answered in sentences.
    told: Small,
    items: Small,
    total: Small,
    done: Small,
    note: Small,
    app: Option<IgnoredAny>,
}

/// Also gives whether the call changed the page. The client package stores such a result without its screen.
pub(super) fn of_call(tool: &str, part: &Part) -> (String, bool) {
    let output = part.output.map(RawValue::get).filter(|json| json.starts_with('{'));
    let outcome: Outcome = output.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    let is_news = outcome.note.0.is_string() && outcome.done.0.is_null() && outcome.made.0.is_null();
    let changed_the_page = is_news || outcome.app.is_some();
    (marker(tool, part, outcome), changed_the_page)
}

fn marker(tool: &str, part: &Part, outcome: Outcome) -> String {
    let input = part.input.and_then(small_value).filter(Value::is_object).unwrap_or_default();
    let text = |key: &str| input.get(key).and_then(Value::as_str).map(label);
    let (verb, noun, detail) = match (tool, text("to"), text("mode"), text("field")) {
        (NAVIGATE, Some(_), ..) => ("navigated", "navigation", destination(&input)),
        (FILTER, _, Some(mode), _) => {
            let filters = pairs(input.get("filters"), STATE_CHARS);
            (
                "applied filter",
                "filter",
                format!("mode={mode}:{}", if filters.is_empty() { " none" } else { &filters }),
            )
        }
        (SORT, _, _, Some(field)) => {
            ("sorted", "sort", format!("by {field} {}", text("direction").unwrap_or_default()))
        }
        _ => ("ran", "", format!("{}{}", label(tool), pairs(Some(&input), LABEL_CHARS))),
    };
    let attempt = format!("{noun} {detail}");
    let attempt = attempt.trim_start();
    let reason = match part.state.as_ref() {
        "output-error" => json!(part.error_text.as_deref().unwrap_or_default()),
        "output-available" if outcome.unanswered.0 != true => outcome.error.0,
        _ if part.is_denied() => Value::Null,
        _ if outcome.started.0 == true => {
            return format!("[started {attempt}: it was interrupted, and may well have happened]");
        }
        _ => return format!("[unanswered {attempt}: it is not known to have happened]"),
    };
    if outcome.declined.0 == true || part.is_denied() {
        format!("[declined {attempt}: nothing changed]")
    } else if !reason.is_null() && reason != false {
        let how = if outcome.refused.0 == true || !noun.is_empty() { "refused" } else { "failed" };
        format!("[{how} {attempt}: {}]", shown(&reason, STATE_CHARS))
    } else if let (GENERATE, Some(kind)) = (tool, outcome.made.0.as_str()) {
        let named = if outcome.label.0.is_string() {
            format!(" {}", shown(&outcome.label.0, LABEL_CHARS))
        } else {
            String::new()
        };
        let value = (!outcome.value.0.is_null())
            .then(|| format!(": {}", shown(&outcome.value.0, limits::MADE_BYTES)));
        format!("[made {}{named}{}]", label(kind), value.unwrap_or_default())
    } else if tool == REVISE && outcome.revised.0.is_string() {
        format!("[revised the proposal: {}]", shown(&outcome.revised.0, STATE_CHARS))
    } else if outcome.told.0.is_string() {
        format!("[{verb} {detail}: {}]", shown(&outcome.told.0, TOLD_CHARS))
    } else {
        // A host's own tool has no `result` around what it returns.
        let returned = if outcome.result.0.is_null() {
            &json!({ "was": outcome.was.0, "items": outcome.items.0, "total": outcome.total.0 })
        } else {
            &outcome.result.0
        };
        format!("[{verb} {detail}{}{}]", looked_up(returned).unwrap_or_default(), before(returned.get("was")))
    }
}

fn before(was: Option<&Value>) -> String {
    let was = was.filter(|was| !was.is_null());
    was.map(|was| format!("{BEFORE} {}", shown(was, STATE_CHARS))).unwrap_or_default()
}

fn looked_up(returned: &Value) -> Option<String> {
    let all = returned.get("items")?.as_array()?;
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let item = |item: &Value| {
        let fact = |key: &str| item.get(key).filter(|value| !value.is_null()).map(text);
        Some(RanItem { label: item.get("label")?.as_str()?.to_owned(), kind: fact("kind"), id: fact("id") })
    };
    let items: Vec<RanItem> = all.iter().take(ITEMS).map_while(item).collect();
    let total = returned.get("total").and_then(Value::as_u64).and_then(|total| total.try_into().ok());
    (all.is_empty() || !items.is_empty()).then(|| found(&items, total.unwrap_or(all.len())))
}

fn destination(input: &Value) -> String {
    let fill = |segment: &str| match path_param(segment).and_then(|name| input.get("params")?.get(name)) {
        Some(value) => label(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)),
        None => label(segment),
    };
    let to = input.get("to").and_then(Value::as_str).unwrap_or_default();
    let path = to.split('/').take(2 * ITEMS).map(fill).collect::<Vec<_>>().join("/");
    match input.get("search").filter(|search| **search != json!({})) {
        Some(search) => format!("to {path} search={}", shown(search, STATE_CHARS)),
        None => format!("to {path}"),
    }
}

pub(super) fn of_ran(ran: &Ran) -> String {
    let call =
        format!("{}{}", label(&ran.name), pairs(ran.input.as_ref().map(Json::value).as_ref(), LABEL_CHARS));
    let found = ran.items.as_ref().map(|items| found(items, ran.total.unwrap_or(0))).unwrap_or_default();
    let told =
        ran.told.as_deref().map(|told| format!(": {}", shown(&told.into(), TOLD_CHARS))).unwrap_or_default();
    let (verb, remark) = match (ran.by_assistant == Some(true), ran.is_uncertain == Some(true)) {
        (true, true) => (
            "started",
            ": you began this before the person edited their message. It may have happened, and if so it still stands",
        ),
        (true, false) => {
            ("ran", ": you did this before the person edited their message, and it still stands")
        }
        (false, true) => ("started", ": it may well have happened"),
        (false, false) if ran.name == UNDO => ("ran", ": the person took that change back"),
        (false, false) => ("ran", ""),
    };
    format!("[{verb} {call}{found}{told}{remark}{}]", before(ran.was.as_ref().map(Json::value).as_ref()))
}

/// What a search found stays in the history, so that "the second one" has a meaning.
fn found(items: &[RanItem], total: usize) -> String {
    let item = |item: &RanItem| match [&item.kind, &item.id]
        .into_iter()
        .flatten()
        .map(|text| label(text))
        .collect::<Vec<_>>()
    {
        facts if facts.is_empty() => label(&item.label),
        facts => format!("{} ({})", label(&item.label), facts.join(", ")),
    };
    let total = total.max(items.len());
    let mut listed: Vec<String> = items.iter().take(ITEMS).map(item).collect();
    listed.extend((total > listed.len()).then(|| "…".to_owned()));
    let (plural, colon) = (if total == 1 { "" } else { "s" }, if total == 0 { "" } else { ": " });
    format!(": {total} result{plural}{colon}{}", listed.join("; "))
}

fn plain(text: &str) -> String {
    let safe = |c: char| match c {
        '[' => '(',
        ']' => ')',
        c if c.is_control() || c.is_whitespace() => ' ',
        c => c,
    };
    text.chars().map(safe).collect()
}

fn label(text: &str) -> String {
    plain(&clip(text, LABEL_CHARS)).replace(';', ",")
}

fn pairs(fields: Option<&Value>, chars: usize) -> String {
    let fields = fields.and_then(Value::as_object).into_iter().flatten();
    fields.take(ITEMS).map(|(key, value)| format!(" {}={}", label(key), shown(value, chars))).collect()
}

fn shown(value: &Value, chars: usize) -> String {
    fn cleaned(value: &Value) -> Value {
        match value {
            Value::String(text) => plain(text).into(),
            Value::Array(items) => items.iter().map(cleaned).collect(),
            Value::Object(fields) => fields.iter().map(|(key, value)| (plain(key), cleaned(value))).collect(),
            other => other.clone(),
        }
    }
    match value {
        Value::String(text) => to_json(&plain(&clip(text, chars))),
        _ => excerpt(&cleaned(value), chars),
    }
}
