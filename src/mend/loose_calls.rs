//! Finds calls to a few tools wherever they stand among a reply's words, even as bare arguments.
//!
//! That would take a quotation for a call, so it is only for tools that save nothing or always ask. Words that follow such
//! a call were written without its result, and are dropped.

use super::envelope::{self, WrittenCall};
use super::markup::JsonScan;
use serde::de::IgnoredAny;
use std::collections::{BTreeMap, BTreeSet};

/// Bytes of a fence or a tool's name that may stand before the object.
const LEAD_BYTES: usize = 40;
/// With fewer keys, an object may be anything.
const LEAST_KEYS: usize = 2;

/// Each tool's name, with the names of its properties.
pub(crate) type Signatures = BTreeMap<String, BTreeSet<String>>;

#[derive(Debug, Default)]
pub(crate) struct LooseCalls {
    tools: Signatures,
    /// Tools that can be taken back. A call to one counts only if it names it, and starts a line.
    controls: Vec<String>,
    /// Something stands on this line before what is held.
    is_in_line: bool,
    /// What may lead up to an object.
    lead: String,
    object: Option<(String, JsonScan)>,
    in_word: bool,
    calls: Vec<WrittenCall>,
    has_found: bool,
    /// The tools that some bare arguments all fit.
    pub unclear: Vec<String>,
}

impl LooseCalls {
    pub(crate) fn of(tools: Signatures, controls: Vec<String>) -> Self {
        Self { tools, controls, ..Self::default() }
    }

    /// Gives the words that can be shown now. With `is_over`, no more will follow.
    pub(crate) fn push(&mut self, more: String, is_over: bool) -> String {
        if self.tools.is_empty() && self.controls.is_empty() {
            return more;
        }
        let mut shown = String::new();
        more.chars().for_each(|c| self.read(c, &mut shown));
        if is_over {
            self.let_go(&mut shown);
        }
        shown
    }

    pub(crate) fn take_calls(&mut self) -> Vec<WrittenCall> {
        std::mem::take(&mut self.calls)
    }

    fn read(&mut self, c: char, shown: &mut String) {
        let in_word = std::mem::replace(&mut self.in_word, c.is_alphanumeric());
        if c == '{' {
            self.object.get_or_insert_default();
        }
        let Some((json, scan)) = &mut self.object else {
            let starts_late = self.lead.is_empty() && in_word && self.in_word;
            self.lead.push(c);
            if starts_late || !self.may_lead() {
                self.let_go(shown);
            }
            return;
        };
        json.push(c);
        let is_code = !c.is_whitespace()
            && c != '"'
            && json.len() > 1
            && json.len() < LEAD_BYTES
            && !json.contains('"');
        if scan.ends_at(c.try_into().unwrap_or(b' ')) {
            let json = json.clone();
            self.take(json);
            self.let_go(shown);
        } else if is_code {
            self.let_go(shown);
        }
    }

    /// The lead without its fence and punctuation, in lower case.
    fn name(&self) -> String {
        let lead = self.lead.trim_start_matches('`');
        lead.strip_prefix("json")
            .unwrap_or(lead)
            .trim_matches([' ', '\n', '`', ':', '('])
            .to_ascii_lowercase()
    }

    fn may_lead(&self) -> bool {
        let (name, is_fenced) = (self.name(), self.lead.starts_with('`'));
        let is_open = self.lead.to_ascii_lowercase().ends_with(&name);
        let is_named = !name.is_empty()
            && self.tools.keys().any(|tool| tool.starts_with(&name) && (*tool == name || is_open));
        self.lead.len() < LEAD_BYTES && (is_named || is_fenced && "json".starts_with(&name))
    }

    fn take(&mut self, json: String) {
        let counts = |WrittenCall { name, .. }: &WrittenCall| {
            self.tools.contains_key(name) || !self.is_in_line && self.controls.contains(name)
        };
        let named = envelope::calls(&json).filter(|calls| calls.iter().all(counts));
        if let Some(calls) = named {
            return self.calls.extend(calls);
        }
        let keys: BTreeMap<String, IgnoredAny> = serde_json::from_str(&json).unwrap_or_default();
        let fits =
            |own: &BTreeSet<String>| keys.len() >= LEAST_KEYS && keys.keys().all(|key| own.contains(key));
        let mut fitting: Vec<String> = match self.tools.get_key_value(&self.name()) {
            Some((name, _)) => vec![name.clone()],
            None => self.tools.iter().filter(|(_, own)| fits(own)).map(|(name, _)| name.clone()).collect(),
        };
        match fitting.len() {
            0 => {}
            1 => self.calls.extend(fitting.pop().map(|name| WrittenCall { name, arguments: json })),
            _ => self.unclear = fitting,
        }
    }

    fn let_go(&mut self, shown: &mut String) {
        let (lead, object) = (std::mem::take(&mut self.lead), self.object.take());
        self.is_in_line = object.is_some() || !lead.ends_with('\n');
        self.has_found |= !self.calls.is_empty() || !self.unclear.is_empty();
        if !self.has_found {
            shown.extend([lead].into_iter().chain(object.map(|(json, _)| json)));
        }
    }
}
