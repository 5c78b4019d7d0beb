//! Separates reasoning that a reply opens with, in tags, from the answer after it.

use crate::model::Event;

const TAGS: [(&str, &str); 6] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
];

#[derive(Debug, Default, Clone, Copy)]
enum Place {
    #[default]
    Start,
    /// With the closing tag, and whether any reasoning has been passed on.
    Inside(&'static str, bool),
    Answer,
}

#[derive(Debug, Default)]
pub(crate) struct ThinkTags {
    place: Place,
    /// White space before the first word.
    blank: String,
    /// What may be the start of a tag.
    held: String,
    /// Whether the reply had such tags.
    pub found: bool,
}

impl ThinkTags {
    /// The answer in a whole reply.
    pub(crate) fn strip(reply: String) -> String {
        let mut tags = Self::default();
        let events = tags.push(reply).into_iter().chain(tags.finish());
        events.filter_map(|event| if let Event::Text(text) = event { Some(text) } else { None }).collect()
    }

    /// Gives text and reasoning events.
    pub(crate) fn push(&mut self, more: String) -> Vec<Event> {
        if let Place::Answer = self.place {
            return vec![Event::Text(more)];
        }
        let all = std::mem::take(&mut self.held) + &more;
        let (mut rest, mut out) = (all.as_str(), Vec::new());
        while let Some(after) = self.advance(rest, &mut out) {
            rest = after;
        }
        out
    }

    /// What was held back, now that no more is coming.
    pub(crate) fn finish(&mut self) -> Option<Event> {
        let held = Some(std::mem::take(&mut self.held)).filter(|held| !held.is_empty())?;
        Some(match self.place {
            Place::Inside(..) => Event::Reasoning(held),
            Place::Start | Place::Answer => self.answer(&held),
        })
    }

    fn answer(&mut self, text: &str) -> Event {
        self.place = Place::Answer;
        let blank = std::mem::take(&mut self.blank);
        Event::Text(if self.found { text.to_owned() } else { blank + text })
    }

    /// Passes one tag, and gives what follows it.
    fn advance<'a>(&mut self, text: &'a str, out: &mut Vec<Event>) -> Option<&'a str> {
        if let Place::Inside(closing, begun) = self.place {
            let text = if begun { text } else { text.trim_start() };
            let whole = text.split_once(closing);
            let partial =
                (1..closing.len()).rev().find_map(|length| text.strip_suffix(closing.get(..length)?));
            let thought = whole.map(|(thought, _)| thought).or(partial).unwrap_or(text);
            out.extend((!thought.is_empty()).then(|| Event::Reasoning(thought.to_owned())));
            self.place = if whole.is_some() {
                Place::Start
            } else {
                Place::Inside(closing, begun || !thought.is_empty())
            };
            if whole.is_none() {
                self.held = text.strip_prefix(thought).unwrap_or_default().to_owned();
            }
            return whole.map(|(_, after)| after);
        }
        let words = text.trim_start();
        self.blank.push_str(text.strip_suffix(words).unwrap_or_default());
        // Some chat templates write the opening tag themselves.
        for (tag, place) in TAGS
            .iter()
            .flat_map(|&(open, close)| [(open, Place::Inside(close, false)), (close, Place::Start)])
        {
            if let Some(after) = words.strip_prefix(tag) {
                (self.place, self.found) = (place, true);
                return Some(after);
            }
            if tag.starts_with(words) {
                words.clone_into(&mut self.held);
                return None;
            }
        }
        out.push(self.answer(words));
        None
    }
}
