//! The call that a marker in the model's reply stands for.

use super::Turn;
use super::draft::{Form, Unchecked};
use crate::mend::{Claim, last_claim};
use crate::model::Message;
use crate::wire::names::REVISE;
use serde_json::json;

impl Turn {
    /// Nothing for a marker that only recounts this turn.
    pub(super) fn call_for(&self, Claim { marker, tool, arguments }: Claim) -> Option<Unchecked> {
        let undone = || self.past_words().rev().find_map(last_claim)?.tool;
        let name = self.toolbox.resolve(&tool.clone().or_else(undone)?)?.to_owned();
        let mut made = self.progress.steps.iter().flat_map(|step| step.calls());
        if made.any(|call| (call.name == name || tool.is_none()) && !call.result.failed) {
            return None;
        }
        // A revision takes nothing but the person's own words.
        let arguments =
            arguments.or_else(|| (name == REVISE).then(|| json!({ "request": self.last_message() })));
        // A copy of an old marker says nothing of what is wanted now.
        let arguments = arguments.filter(|_| !self.past_words().any(|words| words.contains(&marker)));
        let form = if arguments.is_some() { Form::Proper } else { Form::Claimed };
        Some(Unchecked {
            name,
            arguments: arguments.map(|json| json.to_string()).unwrap_or_default(),
            seal: None,
            form,
        })
    }

    /// The assistant's side of earlier turns, markers included.
    fn past_words(&self) -> impl DoubleEndedIterator<Item = &str> {
        let replies = self.past.messages.iter().filter(|message| matches!(***message, Message::Assistant(_)));
        replies.flat_map(|message| message.texts())
    }
}
