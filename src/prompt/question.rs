//! A reminder after a question. A small model that has just read its tools looks for one that has the
//! answer, and forgets the page. After any other message, a reminder keeps it from calling at all.

use super::screen::Screen;
use crate::model::Answer;
use crate::text::is_question;
use crate::wire::names::{QUERY, SEARCH};

/// Only its words tell a polite request from a question, so the model is left to do that.
const REQUEST: &str = "If this asks you to show, order or change something, call a tool.";
const WITH_TOOL: [(&str, &str); 2] = [
    (QUERY, " If it asks for a count, a sum, or the most or least, call query."),
    (SEARCH, " If it asks how or where to do something, or how the app works, call search."),
];
const FACT: &str = "If it asks for a fact that the page shows, answer with no call.";

/// `typed` is the person's last message. Rows that it names come first, since a small model misreads a long table.
pub(super) fn reminder_after(typed: &str, screen: &Screen, offered: &[String]) -> Option<Answer> {
    if !is_question(typed) {
        return None;
    }
    let is_offered = |(tool, _): &(&str, &str)| offered.iter().any(|name| name == tool);
    let tools: String = WITH_TOOL.into_iter().filter(is_offered).map(|(_, words)| words).collect();
    let opening = match screen.rows_named_in(typed).join("\n") {
        rows if rows.is_empty() => Answer::default(),
        rows => Answer::text("From the page:\n").quote(&rows).note("\n\n"),
    };
    Some(opening.note(&format!("({REQUEST}{tools} {FACT})")))
}
