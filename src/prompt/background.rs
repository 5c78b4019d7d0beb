//! What a model that drafts something is told besides the request: the date, the page and the last few turns.

use super::clock::Clock;
use super::screen::Screen;
use crate::model::Message;
use crate::text::{cut, json_line};
use std::rc::Rc;

const MESSAGES: usize = 6;
const MESSAGE_CHARS: usize = 2_000;
const SCREEN_BYTES: usize = 20_000;

/// `past` ends in the person's last message, and `steps` follow it.
pub(crate) fn background(
    clock: &Clock,
    screen: Option<&Screen>,
    past: &[Rc<Message>],
    steps: &[Rc<Message>],
) -> String {
    let line = |who: &str, text: &str| format!("\n{who}: {}", json_line(&cut(text, MESSAGE_CHARS).into()));
    let said = |message: &Rc<Message>| -> String {
        let who = if matches!(**message, Message::User(_)) { "person" } else { "assistant" };
        message.texts().map(|text| line(who, text)).collect()
    };
    let earlier = past.iter().rev().skip(1).take(MESSAGES).rev().map(said);
    let calls = steps.iter().flat_map(|step| step.calls()).filter(|call| !call.result.failed);
    let found = calls.map(|call| line(&format!("result of {}", call.name), &call.result.text));
    let recent: String = earlier.chain(found).collect();
    let sections = [clock.date.clone()].into_iter().chain(clock.time.clone());
    sections
        .chain(screen.into_iter().flat_map(|screen| screen.pieces(SCREEN_BYTES)))
        .chain((!recent.is_empty()).then(|| format!("The conversation so far:{recent}")))
        .collect::<Vec<_>>()
        .join("\n\n")
}
