//! A reminder after a question. A small model that has just read its tools looks for one that has the
//! answer, and forgets the page. After any other message, a reminder keeps it from calling at all.

use super::screen::Screen;
use crate::model::Content;
use crate::text::is_question;

const REMINDER: &str = "(A question about the page's data is answered in one sentence, with no call. Prefer \
    names to ids. A request, such as \"Can you…?\", needs a call.)";

/// `content` is the person's last message. Rows that it names come first, since a small model misreads a long table.
pub(super) fn reminder_after(content: &[Content], screen: &Screen) -> Option<String> {
    let question = content.iter().find_map(|piece| match piece {
        Content::Text(text) if is_question(text) => Some(text),
        _ => None,
    })?;
    Some(match screen.rows_named_in(question).join("\n") {
        rows if rows.is_empty() => REMINDER.to_owned(),
        rows => format!("From the page:\n{rows}\n\n{REMINDER}"),
    })
}
