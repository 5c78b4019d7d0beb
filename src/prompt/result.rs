//! What came of an app's tool, told in sentences. A small model reads JSON back to the person.

use super::content::{STARTED, answer};
use super::screen::{Screen, excerpt};
use crate::limits;
use crate::model::{Answer, Call};
use crate::text::{clip, cut, json_line, one_line};
use crate::wire::names::NAVIGATE;
use crate::wire::{self, PageChange, Route, ToolOutput, View};
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};
use std::collections::BTreeMap;

pub(crate) const UNANSWERED: &str = "This call was never answered. Do not assume that it took effect.";
const REJECTED: &str = "The call was rejected and did not run.";
const DECLINED: &str = "The person declined, so nothing was changed.";

const REASON_CHARS: usize = 1_000;
/// Part of a request could mean something else, so a longer one is not restated.
const RESTATED_BYTES: usize = 500;
const DONE: &str = "Done.";
const NAMING: &str = "The page is ";
const ONLY_TOOLS: &str = "That only brought up new tools.";
/// Without it, a small model describes the call, or says that it cannot make it.
pub(crate) const JUST_CALL: &str = "Reply with just the tool call.";
const SAME_PAGE: &str = "\nThe page has not changed.";
const ONWARD: &str = "\nIf more is needed, make the next call. Otherwise tell the person, in one sentence.";
const NEW_PAGE: &str = "\nThe page has changed, and <page> shows it as it is now.";

pub(super) type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// If the tool changed the page, `screen` is brought up to date. A result in a form of the host's own is
/// passed on as it is. `before` is the page that the call was made on, where that is known.
pub(crate) fn app_answer(
    output: ToolOutput,
    before: Option<&View>,
    screen: &mut Option<Screen>,
) -> (Answer, Option<PageChange>) {
    let ToolOutput::Value(Some(json)) = output else { return (answer(output), None) };
    let Ok(mut fields) = serde_json::from_str::<Fields>(json.get()) else { return (answer(output), None) };
    let published = fields.get("app").filter(|json| json.get().len() <= limits::APP_BYTES);
    let Some(change) = published.and_then(|json| serde_json::from_str::<PageChange>(json.get()).ok()) else {
        return (unchanged(&fields).unwrap_or_else(|| answer(output)), None);
    };
    fields.remove("app");
    // A small model reads back the page's name and purpose, which are no news if it has not moved.
    let names_the_page =
        wire::string(fields.get("note").copied()).is_some_and(|note| note.starts_with(NAMING));
    let has_moved = before.is_none_or(|before| before.place() != change.view.place());
    if names_the_page && !has_moved {
        fields.remove("note");
    }
    let mut told = done(&fields)
        .or_else(|| failed(&fields))
        .unwrap_or_else(|| answer(ToolOutput::Value(to_raw_value(&fields).ok().as_deref())));
    let news = Screen::change(screen, &change.view, has_moved);
    told.text.push_str(NEW_PAGE);
    // They also keep a call that pages on from looking like a repeat.
    if !has_moved && !news.is_empty() {
        told = told.note(" New on it:\n").quote(&news.join("\n"));
    }
    (told, Some(change))
}

/// For a step whose calls all took effect. Ends its last result with what to do next. A small model reads back a page that ends its prompt,
/// tries out a tool that does, and takes one call's "Done" for the whole of `request`, the person's last message.
/// `hint` is the page's own word on the next step.
pub(crate) fn point_onward(
    Call { name, result, .. }: &mut Call,
    new_tools: &[&str],
    is_first_of_several: bool,
    hint: Option<&str>,
    request: impl Fn() -> String,
) {
    let (told, names) = (std::mem::take(result), new_tools.join(", "));
    let request = (is_first_of_several || hint.is_some() || !names.is_empty())
        .then(request)
        .filter(|request| (1..=RESTATED_BYTES).contains(&request.len()));
    let request = request.map(|request| Vec::from_iter(request.split_whitespace()).join(" "));
    let restated = |told: Answer| match &request {
        Some(request) => told.note("\n\nThe request is still: ").quote(request),
        None => told,
    };
    *result = if let Some(hint) = hint {
        restated(told).note(&format!("\n\n({hint})"))
    } else if names.is_empty() {
        let goes_on = is_first_of_several || told.text.contains(NEW_PAGE);
        restated(told.note(if goes_on { ONWARD } else { "" }))
    } else if told.text.strip_suffix(SAME_PAGE) == Some(DONE) {
        let told = Answer::text(format!("{ONLY_TOOLS} Call {} now, if ", new_tools.join(" or ")));
        match &request {
            Some(request) => told.note("this needs it: ").quote(request),
            None => told.note("the request needs it."),
        }
        .note(&format!("\n\n({JUST_CALL})"))
    } else {
        let told = told
            .note(&format!("\nNew tools: {names}."))
            .note(if name == NAVIGATE { " So far a page was opened, and nothing else was done." } else { "" })
            .note(" If the request needs one, call it with no other words.");
        restated(told)
    };
}

/// The routes that a result has found beyond the catalog.
pub(crate) fn routes_found(output: &ToolOutput) -> Vec<Route> {
    #[derive(Deserialize)]
    struct Found {
        routes: Vec<Route>,
        #[serde(rename = "told")]
        _told: serde::de::IgnoredAny,
    }
    let ToolOutput::Value(Some(json)) = output else { return Vec::new() };
    let json = Some(json.get()).filter(|json| json.len() <= limits::CATALOG_BYTES);
    json.and_then(|json| serde_json::from_str(json).ok()).map(|found: Found| found.routes).unwrap_or_default()
}

fn unchanged(fields: &Fields) -> Option<Answer> {
    let is_true = |key: &str| fields.get(key).is_some_and(|json| json.get() == "true");
    let text = |key: &str| wire::string(fields.get(key).copied());
    match fields.keys().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["declined"] if is_true("declined") => Some(Answer::text(DECLINED)),
        ["unanswered"] | ["error", "unanswered"] if is_true("unanswered") => {
            Some(Answer::failure(UNANSWERED))
        }
        ["error"] | ["error", "note" | "refused"] | ["error", "note", "refused"] => failed(fields),
        ["label", "made", "note", "value"] | ["made", "note", "value"] => {
            let value = excerpt(&crate::json::small_value(fields.get("value")?)?, limits::MADE_BYTES);
            let draft = Answer::text("The draft holds ").quote(&value).note(&format!("\n{DONE} "));
            Some(draft.quote(&cut(&text("note")?, REASON_CHARS)).note(" Tell them so, in one sentence."))
        }
        ["revised"] => {
            let summary = text("revised")?;
            let told = Answer::text(format!("{DONE} ")).quote(&cut(&summary, limits::RESULT_CHARS));
            Some(told.note("\nThis is all that was changed."))
        }
        _ if is_true("done") && (fields.contains_key("note") || fields.contains_key("told")) => done(fields),
        _ if is_true("done") => done(fields).map(|told| told.note(SAME_PAGE)),
        _ => None,
    }
}

fn failed(fields: &Fields) -> Option<Answer> {
    let is_ours = fields.keys().all(|key| ["error", "refused", "note"].contains(&key.as_str()));
    let text = |key: &str| wire::string(fields.get(key).copied());
    let told = answer(ToolOutput::Error(text("error").filter(|_| is_ours)?));
    let note =
        text("note").filter(|note| !note.is_empty()).map(|note| format!("\n{}", cut(&note, REASON_CHARS)));
    Some(told.note(&note.unwrap_or_default()))
}

/// `was` is left for the marker, since only a later message can ask to undo this.
fn done(fields: &Fields) -> Option<Answer> {
    let sentences = wire::string(fields.get("told").copied());
    let is_ours = |key: &String| {
        ["done", "was", "note", "result"].contains(&key.as_str())
            || sentences.is_some() && ["told", "routes"].contains(&key.as_str())
    };
    if !fields.keys().all(is_ours) {
        return None;
    }
    let mut told = match sentences.as_deref().map(str::trim).filter(|text| !text.is_empty()) {
        Some(sentences) => Answer::default().quote(&cut(sentences, limits::RESULT_CHARS)),
        None => Answer::text(DONE),
    };
    if let Some(json) = fields.get("result").filter(|json| json.get() != "null") {
        let Answer { text, files, failed, .. } = answer(ToolOutput::Value(Some(json)));
        told = Answer { files, failed, ..told }.note(" It returned: ").quote(&one_line(&text));
    }
    let Some(note) = fields.get("note").map(|json| answer(ToolOutput::Value(Some(json))).text) else {
        return Some(told);
    };
    // With `done`, it is the client package's word to the model. Otherwise it describes the page.
    let told = told.note(if sentences.is_some() { "\n" } else { " " });
    Some(if fields.contains_key("done") { told.note(&note) } else { told.quote(&note) })
}

/// The person has not approved a server's call.
pub(crate) fn denial(reason: Option<&str>) -> Answer {
    let reason = reason.map(str::trim).filter(|reason| !reason.is_empty());
    let told = Answer::failure(DECLINED);
    match reason {
        Some(reason) => told.note(" Their reason: ").quote(&json_line(&clip(reason, REASON_CHARS).into())),
        None => told,
    }
}

/// The gate has not let a call through.
pub(crate) fn rejection(reason: &str) -> Answer {
    Answer::failure(&format!("{REJECTED} {reason}"))
}

/// Whether the call is known to have done nothing. One that failed may have done a part.
pub(crate) fn did_nothing(answer: &Answer) -> bool {
    let opening = answer.notes().next().unwrap_or_default().trim_start_matches("Error: ");
    [DECLINED, REJECTED, ONLY_TOOLS].iter().any(|words| opening.starts_with(words))
}

/// Whether the call had started, and its outcome was lost.
pub(crate) fn is_in_doubt(answer: &Answer) -> bool {
    answer.failed && answer.text.contains(STARTED)
}

/// Whether the call did not go through, for another reason than that the person declined it.
pub(crate) fn went_wrong(answer: &Answer) -> bool {
    let is_declined = answer.text.trim_start_matches("Error: ").starts_with(DECLINED)
        || answer.text == r#"{"declined":true}"#;
    !took_effect(answer) && !is_declined
}

/// False for a call that failed, was declined or was never answered, in an app's words or a plain host's.
pub(crate) fn took_effect(answer: &Answer) -> bool {
    // News of the page may follow the result.
    let fields: Fields =
        Deserialize::deserialize(&mut serde_json::Deserializer::from_str(&answer.text)).unwrap_or_default();
    let says = |key: &str| fields.get(key).is_some_and(|json| !matches!(json.get(), "null" | "false"));
    !answer.failed
        && !answer.text.starts_with(DECLINED)
        && !["error", "declined", "refused", "unanswered"].into_iter().any(says)
}
