//! One model response, collected and shown as it streams.

use super::Output;
use super::urging::OPENING_CHARS;
use crate::journal::Journal;
use crate::json::depth;
use crate::limits;
use crate::mend::{
    Claim, Claims, Echoes, Held, LooseCalls, Notes, Offered, TextCalls, ThinkTags, WrittenCall,
};
use crate::model::{Block, Event, Seal, Usage};
use crate::text::head;
use crate::wire::Inspection;

const WITHHELD_BYTES: usize = 1_500;

#[derive(Debug)]
pub(super) enum Piece {
    Block(Block),
    Call(Unchecked),
}

#[derive(Debug)]
pub(super) struct Unchecked {
    pub name: String,
    pub arguments: String,
    pub seal: Option<Seal>,
    pub form: Form,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Form {
    Proper,
    Written,
    /// A marker said that it had been made, and has one reading as a call.
    Marked,
    /// A marker said that it had been made, and does not give its arguments.
    Claimed,
}

#[derive(Debug, Default)]
pub(super) struct Response {
    pub prompt_tokens: usize,
    /// The step was made without tools.
    pub last: bool,
    pub pieces: Vec<Piece>,
    /// What has yet to be shown.
    pub outputs: Vec<Output>,
    think_tags: ThinkTags,
    /// Absent when the turn has no tools, and so no text is a call.
    text_calls: Option<TextCalls>,
    /// Absent when the model has been told of no markers.
    claims: Option<Claims>,
    loose_calls: LooseCalls,
    echoes: Echoes,
    /// The step should make a call. Until it is known whether it has, its words are not shown.
    expects_call: bool,
    is_judged: bool,
    withheld: Vec<Output>,
    bytes: usize,
    usage: Option<Usage>,
    pub inspection: Option<Inspection>,
    pub journal: Journal,
}

/// A checkpoint nests a seal deeper, and must still be readable.
fn is_storable(seal: &Seal) -> bool {
    depth(&seal.data) <= limits::ARGUMENT_DEPTH
}

impl Response {
    pub(super) fn new(
        prompt_tokens: usize,
        last: bool,
        has_tools: bool,
        has_markers: bool,
        notes: Notes,
    ) -> Self {
        let (text_calls, claims) = (has_tools.then(TextCalls::default), has_markers.then(Claims::default));
        Self { prompt_tokens, last, text_calls, claims, echoes: Echoes::of(notes), ..Self::default() }
    }

    pub(super) fn expect_call(&mut self, is_expected: bool, loose: LooseCalls) {
        (self.expects_call, self.loose_calls) = (is_expected, loose);
    }

    /// Lets the words stream once their opening is whole, unless `is_doubted` says otherwise of it.
    pub(super) fn judge_opening(&mut self, is_doubted: impl Fn(&str) -> bool) {
        if self.expects_call && !self.is_judged && head(&self.words(), OPENING_CHARS).is_some() {
            (self.is_judged, self.expects_call) = (true, is_doubted(&self.words()));
            self.outputs.extend(self.withheld.extract_if(.., |_| !self.expects_call));
        }
    }

    /// The response is over. With `is_whole`, gives any urge for its words if it has no call. They are then never shown.
    pub(super) fn end(
        &mut self,
        is_whole: bool,
        after_rows: String,
        urge_for: impl Fn(&str) -> Option<String>,
    ) -> Option<String> {
        self.flush();
        let is_withheld = std::mem::take(&mut self.expects_call);
        let unclear = Some(self.loose_calls.unclear.join(" or ")).filter(|names| !names.is_empty());
        let unclear = unclear
            .map(|names| format!("(You wrote arguments as text, and nothing ran. Call {names} with them.)"));
        let urge = unclear.or_else(|| (is_withheld && self.has_words()).then(|| urge_for(&self.words()))?);
        let urge = urge.or_else(|| self.has_begun_rows().then_some(after_rows));
        let urge = urge.filter(|_| is_whole && !self.last && !self.has_calls());
        // Words before a call that was written as text often say that it is done.
        let is_written = |piece: &Piece| matches!(piece, Piece::Call(call) if call.form == Form::Written);
        let are_shown = urge.is_none() && !self.pieces.iter().any(is_written);
        self.outputs.extend(self.withheld.drain(..).filter(|_| are_shown));
        urge
    }

    /// For words that were never shown.
    pub(super) fn replace_words(&mut self, call: Piece) {
        self.pieces.retain(|piece| matches!(piece, Piece::Block(Block::Reasoning(..))));
        self.pieces.push(call);
    }

    /// Returns false once the response is over its size limit.
    pub(super) fn absorb(&mut self, events: Vec<Event>, offered: Offered) -> bool {
        for event in events {
            if let Event::Text(text) | Event::Reasoning(text) | Event::Call { arguments: text, .. } = &event {
                self.bytes += text.len();
            }
            if self.bytes > limits::RESPONSE_BYTES {
                return false;
            }
            match event {
                Event::Text(text) => {
                    self.think_tags.push(text).into_iter().for_each(|event| self.add(event, offered))
                }
                Event::Call { .. } | Event::TextSeal(_) => {
                    self.end_words(offered);
                    self.flush();
                    self.add(event, offered);
                }
                event => self.add(event, offered),
            }
        }
        true
    }

    /// Settles the text that was held back: it is words after all, or calls.
    pub(super) fn end_words(&mut self, offered: Offered) {
        if let Some(event) = self.think_tags.finish() {
            self.add(event, offered);
        }
        let (words, calls) = match self.text_calls.as_mut().map(|reader| reader.finish(offered)) {
            Some(Held::Words(words)) => (words, Vec::new()),
            Some(Held::Calls(calls)) => (String::new(), calls),
            None => Default::default(),
        };
        let words = self.loose_calls.push(words, true);
        self.say(words);
        let written =
            |WrittenCall { name, arguments }| Unchecked { name, arguments, seal: None, form: Form::Written };
        let mut calls: Vec<WrittenCall> = self.loose_calls.take_calls().into_iter().chain(calls).collect();
        calls.dedup();
        self.pieces.extend(calls.into_iter().map(written).map(Piece::Call));
    }

    /// Settles a reply that has markers, and returns whether this one does. The first claim that
    /// `judge` makes a call of stands for the rest of the reply. Without one, only the markers are dropped.
    pub(super) fn end_claims(&mut self, judge: impl Fn(Claim) -> Option<Unchecked>) -> bool {
        let Some(reader) = self.claims.take() else { return false };
        let (found, claims, words) = reader.finish();
        if !found || !self.has_calls() {
            match claims.into_iter().find_map(judge).filter(|_| !self.last) {
                Some(call) => self.pieces.push(Piece::Call(call)),
                None => self.say(words),
            }
        }
        found
    }

    fn add(&mut self, event: Event, offered: Offered) {
        match (event, self.pieces.last_mut()) {
            (Event::Text(text), _) => {
                let words = self.text_calls.as_mut().map(|reader| reader.push(&text, offered));
                let words = self.loose_calls.push(words.unwrap_or(text), false);
                self.say(words);
            }
            (Event::Reasoning(more), last) => {
                self.outputs.push(Output::Reasoning(more.clone()));
                match last {
                    Some(Piece::Block(Block::Reasoning(text, None))) => text.push_str(&more),
                    _ => self.pieces.push(Piece::Block(Block::Reasoning(more, None))),
                }
            }
            (Event::Seal(seal), last) => {
                self.outputs.push(Output::ReasoningSeal(seal.clone()));
                match last {
                    _ if !is_storable(&seal) => {}
                    Some(Piece::Block(Block::Reasoning(_, open @ None))) => *open = Some(seal),
                    _ => self.pieces.push(Piece::Block(Block::Reasoning(String::new(), Some(seal)))),
                }
            }
            (Event::TextSeal(seal), Some(Piece::Block(Block::Text(text))))
                if is_storable(&seal) && !text.trim().is_empty() =>
            {
                self.show(Output::TextSeal(seal.clone()));
                self.pieces.push(Piece::Block(Block::TextSeal(seal)));
            }
            (Event::TextSeal(_), _) => {}
            (Event::Call { name, arguments, seal }, _) => {
                let seal = seal.filter(is_storable);
                self.pieces.push(Piece::Call(Unchecked { name, arguments, seal, form: Form::Proper }));
            }
            (Event::Usage(usage), _) => self.usage = Some(usage),
        }
    }

    fn say(&mut self, words: String) {
        let words = match &mut self.claims {
            Some(claims) => claims.push(&words),
            None => words,
        };
        let words = self.echoes.push(&words, false);
        self.keep(words);
    }

    /// Lets go of words that were held as the possible start of a note.
    fn flush(&mut self) {
        let words = self.echoes.push("", true);
        self.keep(words);
    }

    fn show(&mut self, output: Output) {
        self.withheld.push(output);
        // A long reply is an explanation, and no claim to have done something.
        self.expects_call &= self.bytes <= WITHHELD_BYTES;
        if !self.expects_call {
            self.outputs.append(&mut self.withheld);
        }
    }

    fn keep(&mut self, words: String) {
        if words.is_empty() {
            return;
        }
        self.show(Output::Text(words.clone()));
        match self.pieces.last_mut() {
            Some(Piece::Block(Block::Text(text))) => text.push_str(&words),
            _ => self.pieces.push(Piece::Block(Block::Text(words))),
        }
    }

    /// As the provider counted it, or else an estimate.
    pub(super) fn usage(&self) -> Usage {
        self.usage.unwrap_or(Usage::estimate(self.prompt_tokens, self.bytes))
    }

    pub(super) fn is_counted(&self) -> bool {
        self.usage.is_some()
    }

    pub(super) fn had_think_tags(&self) -> bool {
        self.think_tags.found
    }

    pub(super) fn had_echo(&self) -> bool {
        self.echoes.found
    }

    /// The rest of it would not be shown, so it is not waited for.
    pub(super) fn has_begun_rows(&self) -> bool {
        self.echoes.found_table && !self.has_calls()
    }

    pub(super) fn has_output(&self) -> bool {
        self.bytes > 0 || !self.pieces.is_empty()
    }

    pub(super) fn words(&self) -> String {
        let text = |piece: &Piece| {
            if let Piece::Block(Block::Text(text)) = piece { Some(text.clone()) } else { None }
        };
        self.pieces.iter().filter_map(text).collect()
    }

    pub(super) fn has_words(&self) -> bool {
        self.pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Block(Block::Text(text)) if !text.trim().is_empty()))
    }

    pub(super) fn has_calls(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::Call(_)))
    }
}
