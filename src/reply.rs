//! Encodes a turn's output as one assistant message, in a well-formed run of chunks.
//!
//! Nothing is written before the first output, so a turn that fails at once leaves no empty
//! message behind.

use crate::integers::quoted;
use crate::turn::{Output, ShownCall};
use crate::wire::{Chunk, Descriptor, Inspection, Metadata, ReplyMetadata, ReplyNote, RevisedProposal};
use serde_json::json;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Unstarted,
    BetweenSteps,
    InStep,
    InText,
    InReasoning,
}

#[derive(Debug, Default)]
pub(crate) struct Reply {
    message_id: String,
    place: Place,
    parts: u32,
    notes: Vec<ReplyNote>,
    fresh: Vec<Chunk>,
}

impl Reply {
    pub(crate) fn new(message_id: String) -> Self {
        Self { message_id, ..Self::default() }
    }

    pub(crate) fn message_id(&self) -> &str {
        &self.message_id
    }

    /// The chunks written since the last call.
    pub(crate) fn take(&mut self) -> Vec<Chunk> {
        std::mem::take(&mut self.fresh)
    }

    /// Names the message to the browser, if no output has done so.
    pub(crate) fn start(&mut self) {
        if self.place == Place::Unstarted {
            self.fresh.push(Chunk::Start { message_id: self.message_id.clone() });
            self.place = Place::BetweenSteps;
        }
    }

    pub(crate) fn write(&mut self, output: Output) {
        match output {
            Output::Text(delta) => {
                let id = self.enter(Place::InText);
                self.fresh.push(Chunk::TextDelta { id, delta });
            }
            Output::Reasoning(delta) => {
                let id = self.enter(Place::InReasoning);
                self.fresh.push(Chunk::ReasoningDelta { id, delta });
            }
            Output::TextSeal(seal) => {
                let id = self.enter(Place::InText);
                self.fresh.push(Chunk::TextEnd { id, provider_metadata: Metadata::of(seal) });
                self.place = Place::InStep;
            }
            Output::ReasoningSeal(seal) => {
                let id = self.enter(Place::InReasoning);
                self.fresh.push(Chunk::ReasoningEnd { id, provider_metadata: Metadata::of(seal) });
                self.place = Place::InStep;
            }
            Output::Call(call) => self.call(call),
            Output::Ask { call, caution, signature } => {
                let (tool_call_id, approval_descriptor) =
                    (call.id.clone(), Descriptor { title: call.title.clone(), caution });
                let approval_id = format!("{tool_call_id}-approval");
                self.call(call);
                self.fresh.push(Chunk::ToolApprovalRequest {
                    approval_id,
                    tool_call_id,
                    approval_descriptor,
                    signature,
                });
            }
            Output::Denied(tool_call_id) => {
                self.start();
                self.fresh.push(Chunk::ToolOutputDenied { tool_call_id });
            }
            Output::Approved(tool_call_id, outcome) => {
                self.start();
                self.fresh.push(Chunk::ToolOutputAvailable { tool_call_id, output: quoted(outcome.output) });
                // A message that ends in the announcement of a write reads as one that was cut off.
                self.end_step();
                self.enter(Place::InStep);
            }
            Output::Served(call, outcome) => {
                let (id, revision) = (call.id.clone(), outcome.revision());
                self.call(call);
                self.fresh.push(Chunk::ToolOutputAvailable {
                    tool_call_id: id.clone(),
                    output: quoted(outcome.output),
                });
                self.fresh.extend(
                    outcome.payload.map(|data| Chunk::DataPayload { id: id.clone(), data: quoted(data) }),
                );
                self.fresh.extend(revision.map(|revision| revised(id, &revision)));
            }
            Output::Revised { call, revision } => {
                self.start();
                self.fresh.push(revised(call, &revision));
            }
            Output::StepEnd => self.end_step(),
            Output::Notes(notes) => self.notes = notes,
            Output::Finish(finish_reason) => {
                self.end_step();
                let notes = std::mem::take(&mut self.notes);
                let message_metadata = (!notes.is_empty()).then_some(ReplyMetadata { notes });
                self.fresh.push(Chunk::Finish { finish_reason, message_metadata });
            }
        }
    }

    /// Leaves a trace of a write in the message, for a stream that may break off before its outcome.
    pub(crate) fn announce(&mut self, ShownCall { id, name, input, .. }: ShownCall) {
        self.enter(Place::InStep);
        self.fresh.push(Chunk::DataStarted { id, data: json!({ "toolName": name, "input": quoted(input) }) });
    }

    /// It is no part of the message, and does not start one.
    pub(crate) fn inspect(&mut self, data: Box<Inspection>) {
        self.fresh.push(Chunk::DataInspect { data, transient: true });
    }

    fn call(&mut self, ShownCall { id, name, input, seal, title, policy }: ShownCall) {
        self.enter(Place::InStep);
        let provider_metadata = Metadata::of_call(seal, policy);
        self.fresh.push(Chunk::ToolInputAvailable {
            tool_call_id: id,
            tool_name: name,
            input: quoted(input),
            provider_metadata,
            title,
        });
    }

    fn end_step(&mut self) {
        if !matches!(self.place, Place::Unstarted | Place::BetweenSteps) {
            self.enter(Place::InStep);
            self.fresh.push(Chunk::FinishStep);
            self.place = Place::BetweenSteps;
        }
    }

    /// Opens and closes what it takes to be at `place`, and returns the current part's id.
    fn enter(&mut self, place: Place) -> String {
        if self.place != place {
            self.start();
            let id = self.parts.to_string();
            match self.place {
                Place::Unstarted | Place::BetweenSteps => self.fresh.push(Chunk::StartStep),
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

fn revised(id: String, revision: &RevisedProposal) -> Chunk {
    Chunk::DataProposal { id, data: quoted(json!(revision)), transient: true }
}
