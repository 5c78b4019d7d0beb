//! A reminder after a question. A small model that has just read its tools looks for one that has the
//! answer, and forgets the page. After any other message, that reminder keeps it from calling at all.

use super::screen::Screen;
use crate::limits;
use crate::model::Answer;
use crate::text::{clip, is_question};
use crate::wire::View;
use crate::wire::names::{QUERY, REVISE, SEARCH};

/// Only its words tell a polite request from a question, so the model is left to do that.
const REQUEST: &str = "If this asks you to show, order or change something, call a tool.";
const WITH_TOOL: [(&str, &str); 2] = [
    (QUERY, " If it asks for a count, a sum, or the most or least, call query."),
    (SEARCH, " If it asks how or where to do something, or how the app works, call search."),
];
const FACT: &str = "If it asks for a fact that the page shows, answer with no call.";
/// A figure that is stated beside a proposal is seldom a remark, though it may be worded as one.
const REVISION: &str =
    "If this asks for a change to the proposal, reply with just the call to revise-proposal.";

/// On one line, and with no tag in it, since it holds the app's data.
pub(crate) fn hint_of(view: &View) -> Option<String> {
    let hint = clip(view.hint.as_deref()?, limits::HINT_CHARS);
    let line = Vec::from_iter(hint.split_whitespace()).join(" ").replace("</", "<\\/");
    (!line.is_empty()).then_some(line)
}

/// `typed` is the person's last message. Rows that a question names come first, since a small model misreads a
/// long table. An app's own hint follows any message, in place of ours.
pub(super) fn reminder_after(
    typed: &str,
    hint: Option<&str>,
    screen: &Screen,
    offered: &[String],
) -> Option<Answer> {
    if !is_question(typed) {
        let may_revise = offered.iter().any(|name| name == REVISE) && typed.contains(char::is_numeric);
        return hint.or(may_revise.then_some(REVISION)).map(|hint| Answer::text(format!("({hint})")));
    }
    let is_offered = |(tool, _): &(&str, &str)| offered.iter().any(|name| name == tool);
    let tools: String = WITH_TOOL.into_iter().filter(is_offered).map(|(_, words)| words).collect();
    let opening = match screen.rows_named_in(typed).join("\n") {
        rows if rows.is_empty() => Answer::default(),
        rows => Answer::text("From the page:\n").quote(&rows).note("\n\n"),
    };
    Some(opening.note(&hint.map_or_else(|| format!("({REQUEST}{tools} {FACT})"), |hint| format!("({hint})"))))
}
