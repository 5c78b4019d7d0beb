//! Holds a reply to what ran. Code cannot read a claim in every language, so a reply that may claim more than ran
//! gets a note, which is true whatever the reply says.

use super::Turn;
use crate::app::path_param;
use crate::model::{Call, Content, Message, Request};
use crate::policy::each_field;
use crate::prompt::{Screen, did_nothing};
use crate::terms::{has_new_figure, names, stems, words};
use crate::text::{head, is_question};
use crate::wire::names::{CONTROLS, FILL, GENERATE, NAVIGATE, QUERY, READS};
use crate::wire::{Json, ReplyNote, Route, View};

/// In the result of a fill, unless each of its fields saves itself.
const UNSAVED: &str = r#""saved":false"#;
/// Of a reply. A longer one to a question is an explanation.
const CLAIM_CHARS: usize = 300;
/// A request to open a page has a word or so beside the page's name, such as its verb.
const SPARE_WORDS: usize = 1;

/// The values that the page's filters offer and that are not set.
pub(super) fn filter_values(view: &View) -> Vec<String> {
    let Some(filters) = &view.filters else { return Vec::new() };
    let (mut values, set) = (Vec::new(), words(filters.values.as_ref().map_or("", Json::text)));
    each_field(filters.schema.text(), |key, value| {
        values.extend((key == "enum" && !names(&set, value)).then(|| value.to_owned()))
    });
    values
}

pub(super) fn sort_fields(view: &View) -> impl Iterator<Item = &String> {
    view.sort.iter().flat_map(|sort| {
        let current = words(sort.current.as_ref().map_or("", Json::text));
        sort.fields.iter().filter(move |field| !names(&current, field))
    })
}

impl Turn {
    pub(super) fn routes(&self) -> impl Iterator<Item = &Route> {
        self.past.catalog.iter().flat_map(|catalog| &catalog.routes)
    }

    pub(super) fn notes_on(&self, reply: &str) -> Vec<ReplyNote> {
        let Some((view, screen)) = self.progress.view().zip(self.progress.screen.as_ref()) else {
            return Vec::new();
        };
        let figures = self.has_made_up_figure(reply).then_some(ReplyNote::Figures);
        self.note_on_calls(reply, view, screen).into_iter().chain(figures).collect()
    }

    pub(super) fn is_read(&self, name: &str) -> bool {
        READS.contains(&name)
            || name != GENERATE && self.toolbox.server_tool(name).is_some_and(|tool| !tool.writes())
    }

    fn note_on_calls(&self, reply: &str, view: &View, screen: &Screen) -> Option<ReplyNote> {
        let typed = self.past.typed.as_str();
        let is_control = |call: &Call| CONTROLS.contains(&call.name.as_str());
        let is_void = |call: &&Call| did_nothing(&call.result) || is_control(call) && call.result.failed;
        let (void, done): (Vec<&Call>, Vec<&Call>) =
            self.progress.calls().filter(|call| !self.is_read(&call.name)).partition(is_void);
        if done.last().is_some_and(|call| call.name == FILL && call.result.text.contains(UNSAVED)) {
            return Some(ReplyNote::Unsent);
        }
        if done.iter().any(|call| {
            call.name != NAVIGATE
                || call.arguments.get("search").is_some_and(|it| *it != serde_json::json!({}))
        }) {
            return None;
        }
        let note = if done.is_empty() { ReplyNote::Unchanged } else { ReplyNote::OnlyOpened };
        if void.iter().any(|call| done.is_empty() || call.name != NAVIGATE) {
            return Some(note);
        }
        let has_read = self.progress.calls().any(|call| self.is_read(&call.name));
        let is_help =
            self.progress.calls().any(|call| READS.contains(&call.name.as_str()) && call.name != QUERY);
        let is_answer = || has_read || head(reply, CLAIM_CHARS).is_some() || tells_of(screen, typed, reply);
        let is_list = !has_read && reply.lines().filter(|line| line.starts_with('|')).count() > 2;
        if is_help || is_question(typed) && !is_list && is_answer() {
            return None;
        }
        let may_claim = match note {
            ReplyNote::OnlyOpened => self.asks_for_more_than(view, screen),
            _ => is_list || self.is_about_the_request(head(reply, 4 * CLAIM_CHARS).unwrap_or(reply), view),
        };
        may_claim.then_some(note)
    }

    /// Whether the person asked for more than to open this page.
    fn asks_for_more_than(&self, view: &View, screen: &Screen) -> bool {
        let title = self.routes().find(|route| route.path == view.route).map_or("", |route| &route.title);
        // The page of one record is asked for by its name.
        let record =
            if view.route.split('/').any(|it| path_param(it).is_some()) { screen.text() } else { "" };
        let page = stems(&format!("{} {title} {record}", view.route));
        stems(&self.past.typed).difference(&page).count() > SPARE_WORDS
    }

    /// Whether the reply takes up the person's words or the app's, as a claim does and a courtesy does not.
    fn is_about_the_request(&self, reply: &str, view: &View) -> bool {
        let (typed, said) = (&self.past.typed, stems(reply));
        if let [only] = words(typed).as_slice() {
            return !said.is_disjoint(&stems(only)) && !words(reply).contains(only);
        }
        let own =
            filter_values(view).into_iter().chain(sort_fields(view).cloned()).chain(self.toolbox.names());
        let topics = stems(&format!("{typed} {} {}", view.route, Vec::from_iter(own).join(" ")));
        !said.is_disjoint(&topics) || words(reply).len() == 1 && !is_question(typed)
    }

    fn has_made_up_figure(&self, reply: &str) -> bool {
        if !reply.contains(|c: char| c.is_ascii_digit()) {
            return false;
        }
        let Request { system, messages, .. } = self.request().0;
        let results = || messages.iter().flat_map(|message| message.calls()).map(|call| &call.result);
        let has_file = |message: &Message| matches!(message, Message::User(all) if all.iter().any(|it| matches!(it, Content::File(_))));
        // Code cannot read what the model saw in a picture.
        if messages.iter().any(|message| has_file(message))
            || results().any(|result| !result.files.is_empty())
        {
            return false;
        }
        let texts = messages.iter().flat_map(|message| message.texts());
        let texts =
            texts.chain(system.iter().chain(results().map(|result| &result.text)).map(String::as_str));
        has_new_figure(reply, texts)
    }
}

/// Whether the reply has a figure or a value of the page that the question did not.
fn tells_of(screen: &Screen, question: &str, reply: &str) -> bool {
    let (asked, said) = (words(question), words(reply));
    let mut values = screen.values();
    said.iter().any(|word| word.starts_with(|c: char| c.is_ascii_digit()) && !asked.contains(word))
        || values.any(|value| names(&said, value) && !names(&asked, value))
}
