//! The message that asked for approval. The hook cannot be sent a call's outcome in a later stream, so it is
//! sent this whole message again, with the outcome in it.

use super::effect::{Effect, SocketId};
use super::io::Io;
use super::transcript::{self, Transcript};
use crate::wire::Chunk;
use serde::{Deserialize, Serialize};

/// The JSON text of a list with that one message. A stored format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Asking(String);

impl Asking {
    /// Nothing unless the chunks ask. `continued` is the message that they add to, if any.
    pub(super) fn of(continued: Option<&str>, chunks: &[Chunk]) -> Option<Self> {
        chunks.iter().find(|chunk| matches!(chunk, Chunk::ToolApprovalRequest { .. }))?;
        let mut asking = Self(format!("[{}]", continued.unwrap_or_default()));
        asking.edit(|message| message.take_reply(chunks));
        Some(asking)
    }

    /// Returns whether anything changed.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Transcript)) -> bool {
        let mut message = Transcript::read(&self.0);
        change(&mut message);
        let json = message.to_json();
        std::mem::replace(&mut self.0, json) != self.0
    }

    pub(super) fn mentions(&self, call: &str) -> bool {
        self.0.contains(call)
    }

    pub(super) fn send(&self, to: Vec<SocketId>, io: &mut Io) {
        if let Some(message) = transcript::messages(&self.0).last() {
            io.push(Effect::Broadcast(
                to,
                format!(r#"{{"type":"cf_agent_message_updated","message":{message}}}"#),
            ));
        }
    }
}
