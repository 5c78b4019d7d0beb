//! One model response: collected as it streams, then put through the gate.

use super::Reply;
use crate::history::UNANSWERED;
use crate::ids::Ids;
use crate::limits;
use crate::model::{Answer, Block, Call, Event, Seal, Usage};
use crate::schema::depth;
use crate::tool::{Passed, Toolbox, parse_arguments, portable_name};
use serde_json::json;

#[derive(Debug)]
enum Piece {
    Block(Block),
    Unchecked { name: String, arguments: String, seal: Option<Seal> },
}

#[derive(Debug)]
pub(super) struct Draft {
    pub prompt_tokens: usize,
    /// The step was made without tools.
    pub last: bool,
    pieces: Vec<Piece>,
    bytes: usize,
    usage: Option<Usage>,
}

#[derive(Debug)]
pub(super) struct Cleared {
    pub id: String,
    pub passed: Passed,
    pub seal: Option<Seal>,
}

#[derive(Debug, Default)]
pub(super) struct Step {
    pub blocks: Vec<Block>,
    pub passed: Vec<Cleared>,
    pub rejected: u32,
}

impl Draft {
    pub(super) fn new(prompt_tokens: usize, last: bool) -> Self {
        Self { prompt_tokens, last, pieces: Vec::new(), bytes: 0, usage: None }
    }

    /// Returns false once the response is over its size limit.
    pub(super) fn absorb(&mut self, events: Vec<Event>, reply: &mut Reply) -> bool {
        // A checkpoint nests a seal deeper, and must still be readable.
        let storable = |seal: &Seal| depth(&seal.data) <= limits::ARGUMENT_DEPTH;
        for event in events {
            self.bytes += match &event {
                Event::Text(text) | Event::Reasoning(text) | Event::Call { arguments: text, .. } => {
                    text.len()
                }
                Event::Seal(_) | Event::Usage(_) => 0,
            };
            if self.bytes > limits::RESPONSE_BYTES {
                return false;
            }
            match &event {
                Event::Text(text) => reply.text(text),
                Event::Reasoning(text) => reply.reasoning(text),
                Event::Seal(seal) => reply.seal(seal),
                Event::Call { .. } | Event::Usage(_) => {}
            }
            match (event, self.pieces.last_mut()) {
                (Event::Text(more), Some(Piece::Block(Block::Text(text))))
                | (Event::Reasoning(more), Some(Piece::Block(Block::Reasoning(text, None)))) => {
                    text.push_str(&more)
                }
                (Event::Text(text), _) => self.pieces.push(Piece::Block(Block::Text(text))),
                (Event::Reasoning(text), _) => self.pieces.push(Piece::Block(Block::Reasoning(text, None))),
                (Event::Seal(seal), _) if !storable(&seal) => {}
                (Event::Seal(seal), Some(Piece::Block(Block::Reasoning(_, open @ None)))) => {
                    *open = Some(seal)
                }
                (Event::Seal(seal), _) => {
                    self.pieces.push(Piece::Block(Block::Reasoning(String::new(), Some(seal))))
                }
                (Event::Call { name, arguments, seal }, _) => {
                    self.pieces.push(Piece::Unchecked { name, arguments, seal: seal.filter(storable) });
                }
                (Event::Usage(usage), _) => self.usage = Some(usage),
            }
        }
        true
    }

    /// As the provider counted it, or else an estimate.
    pub(super) fn usage(&self) -> Usage {
        self.usage.unwrap_or(Usage::estimate(self.prompt_tokens, self.bytes))
    }

    pub(super) fn has_output(&self) -> bool {
        !self.pieces.is_empty()
    }

    pub(super) fn has_words(&self) -> bool {
        self.pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Block(Block::Text(text)) if !text.trim().is_empty()))
    }

    pub(super) fn has_calls(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::Unchecked { .. }))
    }

    /// A rejected call gets its answer here and is never shown to the browser.
    pub(super) fn gate(self, toolbox: &mut Toolbox, ids: &mut Ids) -> Step {
        let mut step = Step::default();
        // Gemini signs only a step's first call, and the signature must outlive its rejection.
        let mut orphaned_seal = None;
        for piece in self.pieces {
            let (name, arguments, seal) = match piece {
                Piece::Block(Block::Text(text)) if text.trim().is_empty() => continue,
                Piece::Block(block) => {
                    step.blocks.push(block);
                    continue;
                }
                Piece::Unchecked { name, arguments, seal } => (name, parse_arguments(&arguments), seal),
            };
            let verdict = match &arguments {
                _ if step.passed.len() + step.rejected as usize >= limits::CALLS => {
                    Err(format!("One step may make at most {} calls.", limits::CALLS))
                }
                Ok(arguments) => toolbox.gate(&name, arguments),
                Err(reason) => Err(reason.clone()),
            };
            let id = ids.next();
            let result = match verdict {
                Ok(passed) => {
                    step.passed.push(Cleared {
                        id: id.clone(),
                        passed,
                        seal: seal.clone().or(orphaned_seal.take()),
                    });
                    Answer::failure(UNANSWERED)
                }
                Err(reason) => {
                    step.rejected += 1;
                    orphaned_seal = orphaned_seal.or(seal.clone());
                    Answer::failure(&format!("The call was rejected and did not run. {reason}"))
                }
            };
            let arguments = arguments.unwrap_or_else(|_| json!({}));
            step.blocks.push(Block::Call(Call { id, name: portable_name(&name), arguments, seal, result }));
        }
        step
    }
}
