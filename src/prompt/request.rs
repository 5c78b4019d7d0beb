//! Lays a step's request out, so that it starts with the bytes of the one before it.
//!
//! There is one copy of the screen. It stands before the last turn that changed the
//! page, and is kept up to date there. So it stays in the provider's cache for as long as the page stays
//! the same, and when it changes, only the turns since the last change are read again.

use super::clock::{Clock, LANGUAGE};
use super::examples::examples;
use super::fit::fit;
use super::instructions::{ANSWER_NOW, MARKERS, OWN_WORDS, SEEN, TOO_MANY_TOOLS, TRY_AGAIN, instructions};
use super::question::reminder_after;
use super::routes::{HEADING, routes};
use super::screen::{Screen, TAGS};
use crate::app::Catalog;
use crate::mend::{Notes, has_marker};
use crate::model::{Answer, Block, Content, Message, Request, ToolSpec};
use crate::tokens::BYTES_PER_TOKEN;
use std::rc::Rc;

/// The screen is moved up after this many turns, to keep it near the question. The person may have changed it.
const TURNS_IN_PLACE: usize = 6;

/// What an app adds to a request.
pub(crate) struct AppPrompt<'a> {
    pub catalog: Option<&'a Catalog>,
    /// Whether the browser's words may be in the system text.
    pub is_trusted: bool,
    /// The names of the page's tools.
    pub offered: &'a [String],
    pub screen: Option<&'a Screen>,
    pub hint: Option<&'a str>,
    /// How many of the person's messages have come since that of the last turn to change the page.
    pub turns_unchanged: usize,
}

/// What the step is to do, if not just its next thing.
#[derive(Clone)]
pub(crate) enum Urge {
    AnswerNow,
    TryAgain,
    /// The last reply was nothing but the server's notes.
    OwnWords,
    /// The last reply made no call, though the request seems to want this one.
    Call(String),
}

impl Urge {
    fn words(&self) -> &str {
        match self {
            Self::AnswerNow => ANSWER_NOW,
            Self::TryAgain => TRY_AGAIN,
            Self::OwnWords => OWN_WORDS,
            Self::Call(words) => words,
        }
    }
}

pub(crate) struct Prompt<'a> {
    /// The operator's system text.
    pub operator: Vec<String>,
    /// The browser's.
    pub system: &'a [String],
    pub clock: &'a Clock,
    pub app: Option<AppPrompt<'a>>,
    /// Earlier turns, and then the person's last message.
    pub past: Vec<Rc<Message>>,
    /// What the person typed in that.
    pub typed: &'a str,
    pub steps: Vec<Rc<Message>>,
    pub tools: Rc<[ToolSpec]>,
    /// There were more tools than a step may have.
    pub lacks_tools: bool,
    pub may_call: bool,
    pub urge: Option<Urge>,
}

impl Prompt<'_> {
    /// All that the server says to the model in this request. The dates are left out, being facts that a reply may state.
    pub(crate) fn notes(&self) -> Notes {
        let mut notes = Notes::default();
        let (reminder, results) = (self.reminder(), self.steps.iter().rev().flat_map(|step| step.calls()));
        self.urge.iter().map(Urge::words).chain([LANGUAGE]).for_each(|text| notes.add(text));
        if let Some(app) = &self.app {
            TAGS.into_iter().for_each(|tag| notes.add_tag(tag));
            let (rules, examples) = (instructions(app.offered), examples(app.offered));
            [&rules, &examples, HEADING, SEEN, MARKERS].into_iter().for_each(|text| notes.add(text));
        }
        notes.add(if self.lacks_tools { TOO_MANY_TOOLS } else { "" });
        // What is said of a file stands in brackets, in a piece of its own.
        let pieces = self.past.last().into_iter().flat_map(|message| message.texts());
        let is_ours = |piece: &&str| piece.starts_with('(') && !self.typed.contains(piece);
        let answers = reminder.iter().chain(results.map(|call| &call.result));
        pieces.filter(is_ours).chain(answers.flat_map(Answer::notes)).for_each(|text| notes.add(text));
        notes
    }

    fn reminder(&self) -> Option<Answer> {
        self.app.as_ref().and_then(|app| reminder_after(self.typed, app.hint, app.screen?, app.offered))
    }

    fn has_markers(&self) -> bool {
        let replies = self.past.iter().filter(|message| matches!(***message, Message::Assistant(_)));
        replies.flat_map(|reply| reply.texts()).any(has_marker)
    }

    /// Also gives its size in tokens.
    pub(crate) fn request(self, budget: usize) -> (Request, usize) {
        let (system, reminder) = (self.system(), self.reminder().map(|reminder| reminder.text));
        let markers = self.has_markers().then(|| MARKERS.to_owned());
        let Self { clock, app, past, steps, tools, may_call, urge, .. } = self;
        let (has_steps, no_tools) = (!steps.is_empty(), Rc::default());
        let (tools, withheld) = if may_call { (tools, no_tools) } else { (no_tools, tools) };
        let messages = past.into_iter().chain(steps).collect();
        let mut request = Request { system, messages, tools, withheld, ..Request::default() };
        let mut screen = app.as_ref().and_then(|app| Some(app.screen?.pieces(budget * BYTES_PER_TOKEN / 2)));
        screen.as_mut().unwrap_or(&mut request.system).extend(markers.filter(|_| app.is_some()));
        let untrusted = app.as_ref().filter(|app| !app.is_trusted).and_then(|app| routes(app.catalog?));
        let reserved: usize = screen.iter().flatten().chain(&untrusted).map(String::len).sum();
        let reserved = reserved / BYTES_PER_TOKEN;
        let size = reserved + fit(&mut request, budget.saturating_sub(reserved));

        let Request { messages, breakpoints, .. } = &mut request;
        let is_person = |at: &usize| matches!(messages.get(*at).map(Rc::as_ref), Some(Message::User(_)));
        // The newest first.
        let asked: Vec<usize> = (0..messages.len()).rev().filter(is_person).collect();
        let back = app
            .as_ref()
            .map_or(0, |app| app.turns_unchanged % TURNS_IN_PLACE)
            .min(asked.len().saturating_sub(1));
        // A change copies the message, which may be megabytes.
        let last = asked.first().filter(|_| reminder.is_some() || clock.time.is_some());
        if let Some(content) = last.and_then(|at| content_at(messages, *at)) {
            content.splice(..0, clock.time.clone().map(Content::Text));
            content.extend(reminder.map(Content::Text));
        }
        // The last message will be sent without its time and its reminder, so the next turn builds on the one before.
        let has_tail = !has_steps && (if screen.is_some() { back > 0 } else { clock.time.is_some() });
        let mut settled = asked.get(1).copied().filter(|_| has_tail);
        if let (Some(pieces), Some(&at)) = (screen, asked.get(back)) {
            let shown = Message::User(pieces.into_iter().map(Content::Text).collect());
            messages
                .splice(at..at, [shown, Message::Assistant(vec![Block::Text(SEEN.to_owned())])].map(Rc::new));
            settled = settled.map(|message| message + 2);
            breakpoints.extend(asked.get(back + 1).map(|before| (*before, usize::MAX)));
            breakpoints.push((at, usize::from(at == 0 && untrusted.is_some())));
        }
        breakpoints.extend(settled.map(|message| (message, usize::MAX)));
        if let Some((text, content)) = untrusted.and_then(|text| Some((text, content_at(messages, 0)?))) {
            content.insert(0, Content::Text(text));
        }
        if let (Some(urge), Some(last)) = (urge, messages.last_mut()) {
            append(last, urge.words());
        }
        (request, size)
    }

    /// What changes least comes first.
    fn system(&self) -> Vec<String> {
        let app = self.app.as_ref();
        (self.operator.iter().cloned())
            .chain(app.map(|app| instructions(app.offered)))
            .chain(app.filter(|app| app.is_trusted).and_then(|app| routes(app.catalog?)))
            .chain(self.system.iter().cloned())
            .chain(Some(self.clock.date.clone()).filter(|date| !date.is_empty()))
            .chain(app.map(|app| examples(app.offered)))
            .chain(self.lacks_tools.then(|| TOO_MANY_TOOLS.to_owned()))
            .collect()
    }
}

fn content_at(messages: &mut [Rc<Message>], at: usize) -> Option<&mut Vec<Content>> {
    match Rc::make_mut(messages.get_mut(at)?) {
        Message::User(content) => Some(content),
        Message::Assistant(_) => None,
    }
}

/// Adds to the very end of a request, where it spoils nothing that is cached.
fn append(last: &mut Rc<Message>, text: &str) {
    match Rc::make_mut(last) {
        Message::User(content) => content.push(Content::Text(text.to_owned())),
        step => step.calls_mut().last().into_iter().for_each(|call| call.result.text.extend(["\n\n", text])),
    }
}
