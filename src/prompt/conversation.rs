//! Reads the browser's messages into a conversation that any provider accepts.
//!
//! Whatever came in, the result starts with the person, alternates, and pairs each call with
//! a result under a unique id.

use super::content::{self, answer};
use super::witness::{witness_call, witness_ran};
use super::{Screen, UNANSWERED, app_answer, marker, portable_name, routes_found};
use crate::ids::Ids;
use crate::json::{depth, small_value};
use crate::limits;
use crate::mend::defused;
use crate::model::{Answer, Block, Call, Content, Message};
use crate::policy::{Evidence, Origin};
use crate::schema::WRAPPER;
use crate::text::{clip, cut};
use crate::wire::names::{FILTER, FILTERS, PIN, SORT};
use crate::wire::{self, App, Metadata, Part, Role, Route, ToolOutput, UiMessage, View};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::rc::Rc;

const TYPED_CHARS: usize = 2_000;

#[derive(Debug, Default)]
pub(crate) struct Conversation {
    /// Text of messages in the system role.
    pub system: Vec<String>,
    /// Finished turns, then the person's last message.
    pub past: Vec<Rc<Message>>,
    /// What the assistant has done since, when the request continues a turn.
    pub steps: Vec<Message>,
    /// The page, if those steps have changed it.
    pub screen: Option<Screen>,
    /// How many of the person's messages have come since that of the last finished turn to change the page.
    pub turns_unchanged: usize,
    pub evidence: Evidence,
    /// What the person typed in their last message.
    pub typed: String,
    /// The routes that the steps have found, the newest first.
    pub routes: Vec<Route>,
}

/// `None` when the person has said nothing. An app's finished turns keep markers, and no calls.
pub(crate) fn read(messages: &[&RawValue], app: Option<&App>, has_query: bool) -> Option<Conversation> {
    let mut reader = Reader { markers: app.is_some(), ..Reader::default() };
    let mut replies = Vec::new();
    for message in messages.iter().filter_map(|message| UiMessage::read(message)) {
        match message.role {
            Role::System => reader.read.system.extend(message.parts().map(|part| part.text)),
            Role::Assistant => replies.push(message),
            Role::User => {
                // What the person ran before writing belongs to the turn before.
                let parts: Vec<Part> = message.parts().collect();
                reader.finished_turn(&replies, &parts);
                replies.clear();
                let typed = parts.iter().filter(|part| part.r#type == "text");
                let typed: Vec<_> = typed.map(|part| clip(&part.text, TYPED_CHARS)).collect();
                reader.read.typed = clip(&typed.join("\n"), TYPED_CHARS).into_owned();
                let content = content::of_person(parts, &mut reader.read.evidence, has_query);
                reader.read.past.push(Rc::new(Message::User(content)));
            }
        }
    }
    reader.read.system.retain(|text| !text.is_empty());
    let mut earlier = std::mem::take(&mut reader.read.evidence);
    reader.view = app.and_then(|app| app.began.clone());
    reader.read.screen = reader.view.as_ref().map(Screen::of);
    reader.read.steps = reader.steps(&replies, Age::Open).finish();
    if !reader.has_changed {
        reader.read.screen = None;
    }
    // The page is the one that the turn began on, unless its steps have changed it.
    let view = app.and_then(|app| app.view.as_ref());
    let began = app.and_then(|app| app.began.as_ref()).or(view.filter(|_| !reader.has_changed));
    began.inspect(|view| earlier.add_page(view));
    earlier.append(std::mem::take(&mut reader.read.evidence));
    view.inspect(|view| earlier.add_page(view));
    reader.read.evidence = earlier;
    if reader.read.steps.last().is_some_and(|step| step.calls().next().is_none()) {
        // Providers refuse to continue from the assistant's own words.
        reader.finished_turn(&replies, &[]);
        reader.read.past.push(person(marker::GO_ON));
        reader.read.steps.clear();
        reader.read.screen = None;
    }
    (!reader.read.past.is_empty()).then_some(reader.read)
}

fn person(text: &str) -> Rc<Message> {
    Rc::new(Message::User(vec![Content::Text(text.to_owned())]))
}

/// A write that was announced or approved, and has no outcome, reads as one call that had started.
fn parts_of<'a>(reply: &UiMessage<'a>) -> Vec<Part<'a>> {
    let parts: Vec<Part> = reply.parts().collect();
    let is_notice = |part: &Part| part.r#type == "data-started";
    let id = |json: Option<&'a RawValue>| json.map(RawValue::get);
    let announced: BTreeSet<&str> =
        parts.iter().filter(|it| is_notice(it)).filter_map(|it| id(it.id)).collect();
    let called: BTreeSet<&str> = parts.iter().filter_map(|it| id(it.tool_call_id)).collect();
    let started = |call: Part<'a>| {
        let output = serde_json::from_str(r#"{"started":true,"unanswered":true}"#).ok();
        Part { state: "output-available".into(), output, ..call }
    };
    let last = parts.len().saturating_sub(1);
    let read = |(at, part): (usize, Part<'a>)| {
        if is_notice(&part) && id(part.id).map_or(at == last, |id| !called.contains(id)) {
            let call = serde_json::from_str(part.data?.get()).ok()?;
            return Some(started(Part { r#type: "dynamic-tool".into(), tool_call_id: part.id, ..call }));
        }
        let has_begun = id(part.tool_call_id).is_some_and(|id| announced.contains(id))
            || part.approval().is_some_and(|it| it.approved == Some(true));
        Some(if has_begun && !part.has_outcome() { started(part) } else { part })
    };
    parts.into_iter().enumerate().filter_map(read).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Age {
    Open,
    Finished,
}

#[derive(Default)]
struct Reader {
    markers: bool,
    read: Conversation,
    call_ids: BTreeSet<String>,
    /// The page that the open turn has come to, where that is known.
    view: Option<View>,
    has_changed: bool,
}

impl Reader {
    fn finished_turn(&mut self, replies: &[UiMessage], next: &[Part]) {
        let mut steps = self.steps(replies, Age::Finished);
        self.read.turns_unchanged += usize::from(!self.read.past.is_empty());
        if !self.read.past.is_empty() && steps.awaits_words() {
            steps.say(marker::NO_RESPONSE.to_owned());
        }
        next.iter().for_each(|part| self.ran(part, &mut steps));
        if self.read.past.is_empty() && !steps.is_empty() {
            self.read.past.push(person(marker::START));
            if steps.awaits_words() {
                steps.say(marker::NO_RESPONSE.to_owned());
            }
        }
        let steps = steps.finish();
        self.read.past.extend(steps.into_iter().map(Rc::new));
    }

    fn ran(&mut self, part: &Part, steps: &mut Steps) {
        if let Some(ran) = part.ran() {
            witness_ran(&mut self.read.evidence, &ran);
            steps.say(marker::of_ran(&ran));
        }
    }

    fn witness(&mut self, part: &Part) {
        if let Some(tool) = part.tool() {
            let output = part.error_text.clone().map_or(ToolOutput::Value(part.output), ToolOutput::Error);
            witness_call(&mut self.read.evidence, tool, part.input.map_or("", RawValue::get), &output);
        } else if self.markers && part.r#type == "text" {
            self.read.evidence.add(Origin::Reply, "", &part.text);
        }
    }

    fn steps(&mut self, replies: &[UiMessage], age: Age) -> Steps {
        let mut steps = Steps::default();
        let mut stopped = false;
        for reply in replies {
            steps.end_after_calls();
            for part in parts_of(reply) {
                stopped = part.state.ends_with("streaming");
                self.witness(&part);
                match (part.r#type.as_ref(), part.tool()) {
                    ("step-start", _) => steps.end_after_calls(),
                    ("text", _) if !part.text.trim().is_empty() => {
                        steps.say(if self.markers { defused(&part.text) } else { part.text });
                        steps.blocks.extend(Metadata::seal(part.provider_metadata).map(Block::TextSeal));
                    }
                    ("data-ran", _) => self.ran(&part, &mut steps),
                    (_, Some(tool)) if self.markers && age == Age::Finished && !stopped => {
                        let (marker, changed_the_page) = marker::of_call(tool, &part);
                        if changed_the_page {
                            self.read.turns_unchanged = 0;
                        }
                        steps.say(marker)
                    }
                    ("reasoning", _) if age == Age::Open => {
                        steps.end_after_calls();
                        steps
                            .blocks
                            .push(Block::Reasoning(part.text, Metadata::seal(part.provider_metadata)));
                    }
                    (_, Some(tool)) if !stopped => {
                        steps.blocks.push(Block::Call(self.call(tool, &part, age)))
                    }
                    _ => {}
                }
            }
        }
        if stopped && age == Age::Finished {
            steps.say(marker::STOPPED.to_owned());
        }
        steps
    }

    fn call(&mut self, tool: &str, part: &Part, age: Age) -> Call {
        let mut id = wire::string(part.tool_call_id).filter(|id| Ids::could_be_ours(id)).unwrap_or_default();
        let mut spare = self.call_ids.len();
        while id.is_empty() || !self.call_ids.insert(id.clone()) {
            id = format!("h{spare:08}");
            spare += 1;
        }
        let mut result = match part.state.as_ref() {
            "output-available" if self.markers => {
                let (answer, change) =
                    app_answer(ToolOutput::Value(part.output), self.view.as_ref(), &mut self.read.screen);
                self.read.routes.splice(..0, routes_found(&ToolOutput::Value(part.output)));
                self.has_changed |= change.is_some();
                self.view = change.map(|change| change.view).or(self.view.take());
                answer
            }
            "output-available" => answer(ToolOutput::Value(part.output)),
            "output-error" => answer(ToolOutput::Error(part.error_text.clone().unwrap_or_default())),
            _ if part.is_denied() => super::denial(part.approval().and_then(|it| it.reason).as_deref()),
            _ => Answer::failure(UNANSWERED),
        };
        if age == Age::Finished {
            result.text = cut(&result.text, limits::OLD_RESULT_CHARS).into_owned();
            if !std::mem::take(&mut result.files).is_empty() {
                result.text.push_str("\n(Its files are no longer shown.)");
            }
        }
        let seal = Metadata::seal(part.call_provider_metadata).filter(|_| age == Age::Open);
        let mut arguments = arguments(part.input);
        if self.markers && [FILTER, SORT].contains(&tool) {
            arguments.as_object_mut().map(|fields| fields.shift_remove(PIN));
        }
        if let Some((filters, fields)) =
            Metadata::filters(part.call_provider_metadata).zip(arguments.as_object_mut())
        {
            fields.insert(FILTERS.to_owned(), filters);
        }
        Call { id, name: portable_name(tool), arguments, seal, result }
    }
}

fn arguments(input: Option<&RawValue>) -> Value {
    let parsed = input.and_then(small_value);
    match parsed.filter(|value| depth(value) <= limits::ARGUMENT_DEPTH) {
        Some(object @ Value::Object(_)) => object,
        Some(other) => json!({ WRAPPER: other }),
        None => json!({}),
    }
}

/// Groups parts into steps: words, then calls. Words that follow words join them.
#[derive(Default)]
struct Steps {
    ended: Vec<Message>,
    blocks: Vec<Block>,
}

impl Steps {
    fn is_empty(&self) -> bool {
        self.ended.is_empty() && self.blocks.is_empty()
    }

    fn awaits_words(&self) -> bool {
        !matches!(self.blocks.last(), Some(Block::Text(_) | Block::TextSeal(_)))
    }

    fn end_after_calls(&mut self) {
        if let Some(Block::Call(_)) = self.blocks.last() {
            self.ended.push(Message::Assistant(std::mem::take(&mut self.blocks)));
        }
    }

    fn say(&mut self, text: String) {
        if text.trim().is_empty() {
            return;
        }
        self.end_after_calls();
        match self.blocks.last_mut() {
            Some(Block::Text(said)) => said.extend(["\n", &text]),
            _ => self.blocks.push(Block::Text(text)),
        }
    }

    fn finish(mut self) -> Vec<Message> {
        if self.blocks.iter().any(|block| !matches!(block, Block::Reasoning(..))) {
            self.ended.push(Message::Assistant(self.blocks));
        }
        self.ended
    }
}
