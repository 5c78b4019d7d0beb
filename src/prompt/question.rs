//! A reminder after a question. A small model that has just read its tools looks for one that has the
//! answer, and forgets the page. After any other message, a reminder keeps it from calling at all.

use crate::model::{Content, Message};
use std::rc::Rc;

const REMINDER: &str = "\n\n(A question about the page's data is answered in one sentence, with no call. Prefer \
    names to ids. A request, such as \"Can you…?\", needs a call.)";
/// These are known to be requests. The reminder's last sentence is for all the others.
const REQUESTS: [&str; 4] = ["can you ", "could you ", "would you ", "will you "];

/// `message` is the person's last.
pub(crate) fn remind_if_question(message: &mut Rc<Message>) {
    let is_question = |piece: &Content| matches!(piece, Content::Text(text) if is_question(text.trim()));
    let Message::User(content) = &**message else { return };
    if let Some(at) = content.iter().rposition(is_question)
        && let Message::User(content) = Rc::make_mut(message)
        && let Some(Content::Text(text)) = content.get_mut(at)
    {
        text.push_str(REMINDER);
    }
}

fn is_question(text: &str) -> bool {
    let opens = |words: &&str| text.get(..words.len()).is_some_and(|start| start.eq_ignore_ascii_case(words));
    text.ends_with(['?', '？', '؟']) && !REQUESTS.iter().any(opens)
}
