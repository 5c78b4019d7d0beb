//! The texts that a call's values may have come from. These types are a stored format.
//!
//! They are kept as they came, and read only when there is a call to judge.

use crate::limits;
use crate::wire::names::OVERVIEW;
use crate::wire::{Json, Source, View};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Origin {
    Person,
    /// What the model put into a call, or drafted. A field that shows it later is only an echo.
    Call,
    /// What the model said of a page that is no longer at hand.
    Reply,
    Outside(Source),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub origin: Origin,
    /// The name of the query, file or tool.
    pub place: String,
    pub text: String,
}

/// Oldest first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Evidence {
    entries: VecDeque<Entry>,
    bytes: usize,
}

impl Entry {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.place.len() + self.text.len()
    }
}

impl Evidence {
    /// No more of a text is kept than a model is shown.
    pub(crate) fn add(&mut self, origin: Origin, place: &str, text: &str) {
        self.keep(origin, place, crate::text::head(text, limits::RESULT_CHARS).unwrap_or(text));
    }

    /// With `is_queried`, any part of the file may reach a call, though the model is not shown it.
    pub(crate) fn add_file(&mut self, name: &str, text: &str, is_queried: bool) {
        let origin = Origin::Outside(Source::File);
        match text.get(..text.floor_char_boundary(limits::EVIDENCE_BYTES / 2)).filter(|_| is_queried) {
            Some(text) => self.keep(origin, name, text),
            None => self.add(origin, name, text),
        }
    }

    /// The data of pages and results, each after the name of its query or tool.
    pub(crate) fn data(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        let is_data = |it: &&Entry| matches!(it.origin, Origin::Outside(Source::Page | Source::Result));
        self.entries.iter().filter(is_data).map(|it| (it.place.as_str(), it.text.as_str()))
    }

    pub(crate) fn add_page(&mut self, view: &View) {
        let state = [
            ("params", view.params.as_ref()),
            ("search", view.search.as_ref()),
            ("filters", view.filters.as_ref().and_then(|filters| filters.values.as_ref())),
        ];
        let meta = view.meta.iter().flatten().map(|(key, json)| (key.as_str(), Some(json)));
        let queries = view.queries.iter().flatten().filter(|query| query.name != OVERVIEW);
        let queries = queries.map(|query| (query.name.as_str(), query.data.as_ref()));
        let origin = Origin::Outside(Source::Page);
        for (place, text) in state.into_iter().chain(meta).chain(queries) {
            let is_new = |text: &&str| {
                !self
                    .entries
                    .iter()
                    .rev()
                    .take(limits::CALLS)
                    .any(|it| it.origin == origin && it.text == *text)
            };
            if let Some(text) = text.map(Json::text).filter(is_new) {
                self.keep(origin, place, text);
            }
        }
    }

    pub(crate) fn append(&mut self, later: Self) {
        later.entries.into_iter().for_each(|entry| self.push(entry));
    }

    fn keep(&mut self, origin: Origin, place: &str, text: &str) {
        let place = crate::text::clip(place, limits::NAME_BYTES).into_owned();
        self.push(Entry { origin, place, text: text.to_owned() });
    }

    fn push(&mut self, entry: Entry) {
        self.bytes += entry.bytes();
        while self.bytes > limits::EVIDENCE_BYTES
            && let Some(oldest) = self.entries.pop_front()
        {
            self.bytes = self.bytes.saturating_sub(oldest.bytes());
        }
        self.entries.push_back(entry);
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter()
    }
}
