//! The call that a marker in the model's reply stands for.

use super::Turn;
use super::response::{Form, Unchecked};
use crate::mend::{Claim, last_claim};
use crate::model::Message;
use crate::wire::names::{GENERATE, REVISE};
use serde_json::{Value, json};

impl Turn {
    /// Nothing for a marker that only recounts this turn.
    pub(super) fn call_for(&self, claim: Claim) -> Option<Unchecked> {
        let last = self.past_words().rev().find_map(last_claim);
        let tool = claim.tool.as_ref().or(last.as_ref().and_then(|last| last.tool.as_ref()))?;
        let name = self.toolbox.resolve(tool)?.to_owned();
        let mut made = self.progress.calls();
        if made.any(|call| (call.name == name || claim.tool.is_none()) && !call.result.failed) {
            return None;
        }
        let message = self.last_message();
        let undone = last.filter(|last| last.tool.as_ref() == Some(&name) && claim.undoes(last, &message));
        let arguments =
            undone.and_then(|last| last.reversal()).or_else(|| self.arguments_of(claim, &name, &message));
        let form = if arguments.is_some() { Form::Marked } else { Form::Claimed };
        Some(Unchecked {
            name,
            arguments: arguments.map(|json| json.to_string()).unwrap_or_default(),
            seal: None,
            form,
        })
    }

    fn arguments_of(
        &self,
        Claim { marker, arguments, .. }: Claim,
        tool: &str,
        message: &str,
    ) -> Option<Value> {
        match tool {
            // A copy of an old marker says nothing of what is wanted now.
            _ if self.past_words().any(|words| words.contains(&marker)) => None,
            // A revision takes nothing but the person's own words, and a draft only its kind besides.
            REVISE => Some(json!({ "request": message })),
            GENERATE => Some(json!({ "kind": drafted_kind(&marker)?, "request": message })),
            _ => arguments,
        }
    }

    /// The assistant's side of earlier turns, markers included.
    pub(super) fn past_words(&self) -> impl DoubleEndedIterator<Item = &str> {
        let replies = self.past.messages.iter().filter(|message| matches!(***message, Message::Assistant(_)));
        replies.flat_map(|message| message.texts())
    }
}

/// For a marker that shows a draft, as in `[updated memo "Monday": {…}]`.
fn drafted_kind(marker: &str) -> Option<&str> {
    marker.split_once(": {")?.0.split(' ').nth(1)
}
