//! With `HISTORY=server`, the thread's messages as the AI SDK's own JSON. A stored format.
//!
//! It may be 16 MB, and a parsed value takes many times the memory of its text. So messages stay
//! text, borrowed from wherever they came, and only the one that changes is copied.

use super::assembly;
use crate::integers::quoted;
use crate::json::to_long_json;
use crate::limits;
use crate::text::{cut, to_json};
use crate::wire::{self, Chunk, Removals, ToolOutput, ToolResult};
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};
use std::borrow::Cow;
use std::collections::BTreeMap;

pub(super) const EMPTY: &str = "[]";

struct Entry<'a> {
    id: Option<String>,
    json: Cow<'a, str>,
}

pub(super) struct Transcript<'a>(Vec<Entry<'a>>);

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Outline<'a> {
    id: Option<&'a RawValue>,
    parts: Option<&'a RawValue>,
}

impl<'a> Outline<'a> {
    fn of(message: &'a str) -> Self {
        serde_json::from_str(message).unwrap_or_default()
    }
}

/// What has become of a call that needed approval.
pub(super) enum Settlement<'a> {
    Decided {
        call: &'a str,
        approved: bool,
    },
    Ran {
        call: &'a str,
        output: &'a Value,
    },
    /// None that is still open will run, except one that is running.
    Expired {
        running: Option<&'a str>,
    },
}

const EXPIRED: &str = "This expired before it was done, and nothing was changed.";

type Fields<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn messages(transcript: &str) -> Vec<&RawValue> {
    serde_json::from_str(transcript).unwrap_or_default()
}

/// `whole`, with some slices of it replaced. They must be in order.
fn spliced(whole: &str, edits: &[(&str, String)]) -> String {
    let (mut pieces, mut from) = (Vec::new(), 0);
    for (slice, replacement) in edits {
        let at = slice.as_ptr().addr().saturating_sub(whole.as_ptr().addr());
        pieces.extend([whole.get(from..at).unwrap_or_default(), replacement]);
        from = at + slice.len();
    }
    pieces.extend(whole.get(from..));
    pieces.concat()
}

/// A call's part, as JSON text, with a new state and the fields that go with it.
fn settled<'a>(
    mut fields: Fields<'a>,
    state: &str,
    added: impl IntoIterator<Item = (&'a str, &'a RawValue)>,
) -> String {
    fields.retain(|known, _| !matches!(known.as_str(), "output" | "errorText"));
    fields.extend(added.into_iter().map(|(key, json)| (key.to_owned(), json)));
    let state = to_raw_value(state).unwrap_or_default();
    let mut fields: Fields = fields;
    fields.insert("state".to_owned(), &state);
    to_long_json(&fields)
}

/// Nothing unless the message has a call that this settles.
pub(super) fn settled_message(message: &RawValue, settlement: &Settlement) -> Option<Box<RawValue>> {
    let mut entry = Entry::new(message.get());
    entry.edit_parts(|part| settlement.applied_to(part));
    let Cow::Owned(json) = entry.json else { return None };
    RawValue::from_string(json).ok()
}

fn is(fields: &Fields, key: &str, text: &str) -> bool {
    wire::string(fields.get(key).copied()).is_some_and(|found| found == text)
}

impl Settlement<'_> {
    fn applied_to(&self, part: Fields) -> Option<String> {
        let is_call = |call: &str| is(&part, "toolCallId", call);
        let is_open = is(&part, "state", "approval-requested") || is(&part, "state", "approval-responded");
        let (state, approved, field) = match *self {
            Self::Decided { call, approved } if is_call(call) => {
                (if approved { "approval-responded" } else { "output-denied" }, Some(approved), None)
            }
            Self::Ran { call, output } if is_call(call) => {
                ("output-available", Some(true), Some(("output", to_raw_value(&quoted(output.clone())))))
            }
            Self::Expired { running } if is_open && !running.is_some_and(is_call) => {
                ("output-error", None, Some(("errorText", to_raw_value(EXPIRED))))
            }
            _ => return None,
        };
        let mut part: Fields = part;
        let approval =
            part.remove("approval").and_then(|json| serde_json::from_str::<Map<_, _>>(json.get()).ok());
        let approval = approval.zip(approved).map(|(mut approval, approved)| {
            approval.insert("approved".to_owned(), approved.into());
            ("approval", to_raw_value(&approval))
        });
        let added: Vec<_> = field.into_iter().chain(approval).collect();
        Some(settled(part, state, added.iter().filter_map(|(key, json)| Some((*key, json.as_deref().ok()?)))))
    }
}

impl<'a> Entry<'a> {
    fn new(json: impl Into<Cow<'a, str>>) -> Self {
        let json = json.into();
        Self { id: wire::string(Outline::of(&json).id), json }
    }

    /// `edit` gives a part's new text, or nothing to leave it.
    fn edit_parts(&mut self, mut edit: impl FnMut(Fields) -> Option<String>) {
        let parts = Outline::of(&self.json).parts.map(|parts| messages(parts.get())).unwrap_or_default();
        let edited = parts
            .into_iter()
            .filter_map(|part| Some((part.get(), edit(serde_json::from_str(part.get()).ok()?)?)));
        let edits: Vec<(&str, String)> = edited.collect();
        if !edits.is_empty() {
            self.json = spliced(&self.json, &edits).into();
        }
    }

    /// A call is kept as unanswered until its result comes, since a hook runs any open call that it loads.
    fn close_calls(&mut self) {
        if self.json.contains("input-available") {
            let unanswered = to_raw_value(&serde_json::json!({ "unanswered": true })).unwrap_or_default();
            self.edit_parts(|part| {
                is(&part, "state", "input-available")
                    .then(|| settled(part, "output-available", [("output", &*unanswered)]))
            });
        }
    }
}

impl<'a> Transcript<'a> {
    pub(super) fn read(text: &'a str) -> Self {
        Self(messages(text).into_iter().map(|message| Entry::new(message.get())).collect())
    }

    /// Copies what it still borrows from the stored text, so that this can be dropped before the new text is built.
    pub(super) fn detach<'b>(self, request: &[&'b RawValue]) -> Transcript<'b> {
        let sent: BTreeMap<_, _> =
            request.iter().map(|message| (message.get().as_ptr(), message.get())).collect();
        let detached = |Entry { id, json }| match sent.get(&json.as_ptr()) {
            Some(message) => Entry { id, json: Cow::Borrowed(*message) },
            None => Entry { id, json: json.into_owned().into() },
        };
        Transcript(self.0.into_iter().map(detached).collect())
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|entry| entry.json.len() + 1).sum::<usize>() + 1
    }

    pub(super) fn to_json(&self) -> String {
        let mut json = String::with_capacity(self.bytes() + 1);
        json.push('[');
        for (at, entry) in self.0.iter().enumerate() {
            json.extend([if at == 0 { "" } else { "," }, &entry.json]);
        }
        json + "]"
    }

    /// Adds and replaces by id, so a tab that is behind loses nothing. A message with no id is known by its place.
    fn merge(&mut self, messages: &[&'a RawValue]) -> Option<usize> {
        let mut places: BTreeMap<_, _> =
            self.0.iter().enumerate().filter_map(|(at, entry)| Some((entry.id.clone()?, at))).collect();
        let mut last = None;
        for (index, message) in
            messages.iter().enumerate().filter(|(_, message)| wire::UiMessage::read(message).is_some())
        {
            let mut entry = Entry::new(message.get());
            entry.close_calls();
            let at = match &entry.id {
                Some(id) => *places.entry(id.clone()).or_insert(self.0.len()),
                None => index.min(self.0.len()),
            };
            match self.0.get_mut(at) {
                Some(known) => *known = entry,
                None => self.0.push(entry),
            }
            last = Some(at);
        }
        last
    }

    /// A request that ends in a known message regenerates or edits, so what followed that message goes.
    /// Gives the ids of the messages that went.
    pub(super) fn take_request(&mut self, messages: &[&'a RawValue], removals: &Removals) -> Vec<String> {
        let is_named = |entry: &mut Entry| entry.id.as_ref().is_some_and(|id| removals.ids.contains(id));
        let mut gone: Vec<Entry> = self.0.extract_if(.., is_named).collect();
        if let Some(last) = self.merge(messages).filter(|_| !removals.is_whole) {
            gone.extend(self.0.drain(last + 1..));
        }
        gone.into_iter().filter_map(|entry| entry.id).collect()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|entry| entry.id.as_deref())
    }

    pub(super) fn take_result(&mut self, result: &ToolResult) {
        let Some(entry) = self.0.iter_mut().rfind(|entry| entry.json.contains(&result.call)) else { return };
        entry.edit_parts(|part| {
            is(&part, "toolCallId", &result.call).then(|| match &result.output {
                ToolOutput::Value(json) => {
                    settled(part, "output-available", [("output", json.unwrap_or(RawValue::NULL))])
                }
                ToolOutput::Error(text) => {
                    let text = to_raw_value(&cut(text, limits::RESULT_CHARS)).unwrap_or_default();
                    settled(part, "output-error", [("errorText", &*text)])
                }
            })
        });
    }

    pub(super) fn settle(&mut self, settlement: &Settlement) {
        let mark = match settlement {
            Settlement::Decided { call, .. } | Settlement::Ran { call, .. } => call,
            Settlement::Expired { .. } => "\"approval-re",
        };
        for entry in self.0.iter_mut().filter(|entry| entry.json.contains(mark)) {
            entry.edit_parts(|part| settlement.applied_to(part));
        }
    }

    /// Adds the message that a stream's chunks make up, or adds to the one that they continue.
    pub(super) fn take_reply(&mut self, chunks: &[Chunk]) {
        let Some(Chunk::Start { message_id }) = chunks.first() else { return };
        let Some(continued) = self.0.last_mut().filter(|entry| entry.id.as_ref() == Some(message_id)) else {
            return self.0.extend(assembly::message(chunks).map(Entry::new));
        };
        let Some(earlier) = Outline::of(&continued.json).parts.map(RawValue::get) else { return };
        let added =
            assembly::parts(chunks).iter().map(|part| to_json(part).into()).collect::<Vec<Cow<str>>>();
        let all: Vec<Cow<str>> =
            messages(earlier).into_iter().map(|part| part.get().into()).chain(added).collect();
        continued.json = spliced(&continued.json, &[(earlier, format!("[{}]", all.join(",")))]).into();
    }

    /// Adds a whole message, unless it is there already.
    pub(super) fn take_message(&mut self, chunks: &[Chunk]) {
        let new = assembly::message(chunks).map(Entry::new);
        self.0.extend(new.filter(|new| self.0.iter().all(|known| known.id != new.id)));
    }

    /// Cuts large results, oldest first, to what a model is shown of them in later turns. Returns whether any was cut.
    pub(super) fn cut_results(&mut self) -> bool {
        let before = self.bytes();
        let mut excess = before.saturating_sub(limits::TRANSCRIPT_RESULT_BYTES);
        for entry in self.0.iter_mut().filter(|entry| entry.json.len() > limits::LARGE_RESULT_BYTES) {
            if excess == 0 {
                break;
            }
            entry.edit_parts(|part| {
                let output = part.get("output")?.get();
                if excess == 0 || output.len() <= limits::LARGE_RESULT_BYTES {
                    return None;
                }
                let short = to_raw_value(&cut(output, limits::OLD_RESULT_CHARS))
                    .ok()
                    .filter(|short| short.get().len() < output.len())?;
                excess = excess.saturating_sub(output.len() - short.get().len());
                Some(settled(part, "output-available", [("output", &*short)]))
            });
        }
        self.bytes() < before
    }
}
