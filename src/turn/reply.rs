//! Writes one assistant message as a well-formed run of chunks.
//!
//! Nothing is written before the first output, so a turn that fails at once leaves no empty
//! message behind.

use crate::model::Seal;
use crate::tools::Passed;
use crate::wire::{Chunk, FinishReason, Metadata};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Place {
    Unstarted,
    BetweenSteps,
    InStep,
    InText,
    InReasoning,
}

#[derive(Debug)]
pub(crate) struct Reply {
    message_id: String,
    place: Place,
    parts: u32,
    fresh: Vec<Chunk>,
}

impl Reply {
    pub(crate) fn new(message_id: String) -> Self {
        Self { message_id, place: Place::Unstarted, parts: 0, fresh: Vec::new() }
    }

    /// The chunks written since the last call.
    pub(crate) fn take(&mut self) -> Vec<Chunk> {
        std::mem::take(&mut self.fresh)
    }

    pub(crate) fn has_started(&self) -> bool {
        self.place != Place::Unstarted
    }

    pub(crate) fn text(&mut self, text: &str) {
        let id = self.enter(Place::InText);
        self.fresh.push(Chunk::TextDelta { id, delta: text.to_owned() });
    }

    pub(super) fn reasoning(&mut self, text: &str) {
        let id = self.enter(Place::InReasoning);
        self.fresh.push(Chunk::ReasoningDelta { id, delta: text.to_owned() });
    }

    pub(super) fn seal(&mut self, seal: &Seal) {
        let id = self.enter(Place::InReasoning);
        self.fresh.push(Chunk::ReasoningEnd { id, provider_metadata: Metadata::of(Some(seal)) });
        self.place = Place::InStep;
    }

    pub(super) fn seal_text(&mut self, seal: &Seal) {
        let id = self.enter(Place::InText);
        self.fresh.push(Chunk::TextEnd { id, provider_metadata: Metadata::of(Some(seal)) });
        self.place = Place::InStep;
    }

    pub(super) fn call(&mut self, id: String, call: Passed, seal: Option<&Seal>) {
        self.enter(Place::InStep);
        self.fresh.push(Chunk::ToolInputAvailable {
            tool_call_id: id,
            tool_name: call.name,
            input: call.input,
            provider_metadata: Metadata::of(seal),
        });
    }

    /// For a chunk that opens no part of its own.
    pub(super) fn push(&mut self, chunk: Chunk) {
        self.fresh.push(chunk);
    }

    pub(super) fn end_step(&mut self) {
        if !matches!(self.place, Place::Unstarted | Place::BetweenSteps) {
            self.enter(Place::InStep);
            self.fresh.push(Chunk::FinishStep);
            self.place = Place::BetweenSteps;
        }
    }

    pub(crate) fn finish(&mut self, finish_reason: FinishReason) {
        self.end_step();
        self.fresh.push(Chunk::Finish { finish_reason });
    }

    /// Opens and closes what it takes to be at `place`, and returns the current part's id.
    fn enter(&mut self, place: Place) -> String {
        if self.place != place {
            let id = self.parts.to_string();
            match self.place {
                Place::Unstarted => {
                    self.fresh
                        .extend([Chunk::Start { message_id: self.message_id.clone() }, Chunk::StartStep]);
                }
                Place::BetweenSteps => self.fresh.push(Chunk::StartStep),
                Place::InStep => {}
                Place::InText => self.fresh.push(Chunk::TextEnd { id, provider_metadata: None }),
                Place::InReasoning => self.fresh.push(Chunk::ReasoningEnd { id, provider_metadata: None }),
            }
            self.parts += 1;
            self.place = place;
            match place {
                Place::InText => self.fresh.push(Chunk::TextStart { id: self.parts.to_string() }),
                Place::InReasoning => self.fresh.push(Chunk::ReasoningStart { id: self.parts.to_string() }),
                _ => {}
            }
        }
        self.parts.to_string()
    }
}
