//! What came of an app's tool, told in sentences. A small model reads JSON back to the person.

use super::content::{STARTED, answer};
use super::screen::{Screen, excerpt};
use crate::limits;
use crate::model::{Answer, Call};
use crate::text::{clip, json_line, one_line};
use crate::wire::names::NAVIGATE;
use crate::wire::{self, PageChange, ToolOutput, View};
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};
use std::collections::BTreeMap;

pub(crate) const UNANSWERED: &str = "This call was never answered. Do not assume that it took effect.";
const DECLINED: &str = "The person declined, so nothing was changed.";

const REASON_CHARS: usize = 1_000;
/// Part of a request could mean something else, so a longer one is not restated.
const RESTATED_BYTES: usize = 500;
const DONE: &str = "Done.";
const SAME_PAGE: &str = "\nThe page has not changed.";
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
        wire::string(fields.get("note").copied()).is_some_and(|note| note.starts_with("The page is "));
    let has_moved = before.is_none_or(|before| before.place() != change.view.place());
    if names_the_page && !has_moved {
        fields.remove("note");
    }
    let mut told =
        done(&fields).unwrap_or_else(|| answer(ToolOutput::Value(to_raw_value(&fields).ok().as_deref())));
    let news = Screen::change(screen, &change.view, has_moved);
    told.text.push_str(NEW_PAGE);
    // They also keep a call that pages on from looking like a repeat.
    if !has_moved && !news.is_empty() {
        told.text.extend([" New on it:\n", &news.join("\n")]);
    }
    (told, Some(change))
}

/// For a step whose calls all took effect. Ends its last result with what to do next. A small model reads back a page that ends its prompt,
/// tries out a tool that does, and takes one call's "Done" for the whole of `request`, the person's last message.
pub(crate) fn point_onward(
    Call { name, result, .. }: &mut Call,
    new_tools: &[&str],
    request: impl Fn() -> String,
) {
    let (text, names) = (&mut result.text, new_tools.join(", "));
    let request =
        (!names.is_empty()).then(request).filter(|request| (1..=RESTATED_BYTES).contains(&request.len()));
    let request = request.map(|request| Vec::from_iter(request.split_whitespace()).join(" "));
    if names.is_empty() {
        if text.contains(NEW_PAGE) {
            text.push_str(
                "\nIf more is needed, make the next call. Otherwise tell the person, in one sentence.",
            );
        }
    } else if text.strip_suffix(SAME_PAGE) == Some(DONE) {
        let wanted =
            request.map_or("the request needs it.".to_owned(), |request| format!("this needs it: {request}"));
        *text = format!("That only brought up new tools. Call {} now, if {wanted}", new_tools.join(" or "));
    } else {
        text.push_str(&format!("\nNew tools: {names}."));
        if name == NAVIGATE {
            text.push_str(" So far a page was opened, and nothing else was done.");
        }
        text.push_str(" If the request needs one, call it with no other words.");
        text.extend(request.map(|request| format!("\n\nThe request is still: {request}")));
    }
}

fn unchanged(fields: &Fields) -> Option<Answer> {
    let is_true = |key: &str| fields.get(key).is_some_and(|json| json.get() == "true");
    let text = |key: &str| wire::string(fields.get(key).copied());
    let say = |words: String| answer(ToolOutput::Value(to_raw_value(&words).ok().as_deref()));
    match fields.keys().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["declined"] if is_true("declined") => Some(Answer::text(DECLINED)),
        ["unanswered"] | ["error", "unanswered"] if is_true("unanswered") => {
            Some(Answer::failure(UNANSWERED))
        }
        ["error"] | ["error", "refused"] => Some(answer(ToolOutput::Error(text("error")?))),
        ["label", "made", "note", "value"] | ["made", "note", "value"] => {
            let value = excerpt(&crate::json::small_value(fields.get("value")?)?, limits::MADE_BYTES);
            Some(say(format!(
                "The draft holds {value}\n{DONE} {} Tell them so, in one sentence.",
                text("note")?
            )))
        }
        ["revised"] => Some(say(format!("Done. This is all that was changed: {}", text("revised")?))),
        _ if is_true("done") && fields.contains_key("note") => done(fields),
        _ if is_true("done") => done(fields).map(|mut told| {
            told.text.push_str(SAME_PAGE);
            told
        }),
        _ => None,
    }
}

/// `was` is left for the marker, since only a later message can ask to undo this.
fn done(fields: &Fields) -> Option<Answer> {
    if !fields.keys().all(|key| ["done", "was", "note", "result"].contains(&key.as_str())) {
        return None;
    }
    let result = fields.get("result").filter(|json| json.get() != "null");
    let mut told = result.map_or_else(|| Answer::text(""), |json| answer(ToolOutput::Value(Some(json))));
    let returned = result.map(|_| format!("It returned: {}", one_line(&told.text)));
    let note = fields.get("note").map(|json| answer(ToolOutput::Value(Some(json))).text);
    told.text = [DONE.to_owned()].into_iter().chain(returned).chain(note).collect::<Vec<_>>().join(" ");
    Some(told)
}

/// The person has not approved a server's call.
pub(crate) fn denial(reason: Option<&str>) -> Answer {
    let reason = reason.map(str::trim).filter(|reason| !reason.is_empty());
    let reason =
        reason.map(|reason| format!(" Their reason: {}", json_line(&clip(reason, REASON_CHARS).into())));
    Answer::failure(&format!("{DECLINED}{}", reason.unwrap_or_default()))
}

/// Whether the call had started, and its outcome was lost.
pub(crate) fn is_in_doubt(answer: &Answer) -> bool {
    answer.failed && answer.text.contains(STARTED)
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
