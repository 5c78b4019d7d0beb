//! Finds the calls that a reply ends in, or sets apart in tags, when they are written as text.
//!
//! From a character that could open one, text is held. It is let go as words as soon as anything
//! turns up that is no part of a call, and reading goes on from there, so no text is read twice over.

use super::envelope::WrittenCall;
use super::markup::{Markup, Offered, Place, Progress};

/// What the text that was held back turned out to be.
pub(crate) enum Held {
    Calls(Vec<WrittenCall>),
    Words(String),
}

#[derive(Debug, Default)]
pub(crate) struct TextCalls {
    held: String,
    markup: Option<Markup>,
    place: Place,
}

impl TextCalls {
    /// Gives the words that can be shown now.
    pub(crate) fn push(&mut self, more: &str, offered: Offered) -> String {
        let mut text = std::mem::take(&mut self.held);
        text.push_str(more);
        let mut start = 0;
        while let Some(rest) = text.get(start..).filter(|rest| !rest.is_empty()) {
            let words = match self.markup.as_mut().map(|markup| markup.step(rest, offered)) {
                Some(Progress::Read) => continue,
                Some(Progress::NeedsMore) => break,
                Some(Progress::NotACall) => self.markup.take().map_or(1, |markup| markup.read.max(1)),
                None => {
                    match rest.find(|c| c == '`' || !self.place.in_code && matches!(c, '{' | '[' | '<')) {
                        Some(0) => {
                            self.markup = Some(Markup::new(self.place));
                            continue;
                        }
                        at => at.unwrap_or(rest.len()),
                    }
                }
            };
            self.let_go(rest.get(..words).unwrap_or_default());
            start += words;
        }
        if start == 0 {
            self.held = text;
            return String::new();
        }
        self.held = text.split_off(text.floor_char_boundary(start));
        text
    }

    fn let_go(&mut self, words: &str) {
        let (earlier, line) =
            words.rsplit_once('\n').map_or((self.place.mid_line, words), |(_, line)| (false, line));
        self.place.mid_line = earlier || !line.trim().is_empty();
        if let Some(last) = words.trim_end().chars().next_back() {
            self.place.mid_sentence = !".!?。".contains(last);
        }
        self.place.in_code ^= words.matches("```").count() % 2 == 1;
    }

    /// The words are over.
    pub(crate) fn finish(&mut self, offered: Offered) -> Held {
        let held = std::mem::take(&mut self.held);
        self.markup
            .take()
            .and_then(|markup| markup.finish(&held, offered))
            .map_or(Held::Words(held), Held::Calls)
    }
}
