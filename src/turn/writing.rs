//! Has a message start each write once, however often it is sent: the user's hub is told before one starts.

use super::calls::Calls;
use super::{Next, Phase, Turn, Write};
use crate::account::{Query, Start, Verdict};
use crate::app::Page;
use crate::job::Work;
use crate::limits;
use crate::model::{Call, Fault};
use crate::prompt::{is_in_doubt, portable_name};
use crate::provider::Spent;
use crate::text::{clip, to_json};
use crate::tools::Outcome;
use serde_json::json;

impl Turn {
    /// For the write at the front of `calls`.
    pub(super) fn claim(&mut self, calls: Calls) -> Next {
        let Some((call, _)) = calls.server.front() else { return self.next_call(calls) };
        // One whose outcome was lost may be the very write that the model now tries again.
        let is_known = |made: &&Call| !is_in_doubt(&made.result) || made.name != portable_name(&call.name);
        let known = self.progress.calls().filter(is_known);
        let start = Start {
            message: self.past.message_key.clone().unwrap_or_else(|| call.id.clone()),
            call: call.id.clone(),
            tool: clip(call.title.as_deref().unwrap_or(&call.name), limits::NAME_BYTES / 4).into_owned(),
        };
        let work = self.query(Query::Claim(start, known.map(|made| made.id.clone()).collect()));
        self.phase = Phase::Claiming(calls);
        Next::Run(work)
    }

    pub(super) fn claimed(&mut self, calls: Calls, verdict: Verdict) -> Next {
        match (verdict, calls.server.front().cloned()) {
            (Verdict::Granted, Some((call, tool))) => {
                let (spent, was_approved) = (Spent::default(), calls.were_approved);
                let work = Work::Serve(vec![self.task(&call, &tool, &spent)]);
                let base = self.progress.page.as_ref().and_then(Page::proposal_version);
                self.trace_call(&call, true);
                self.phase = Phase::Serving { writes: true, calls, spent };
                Next::Write(Box::new(Write { call, base, was_approved }), work)
            }
            (Verdict::Started(tool), _) => {
                let why = format!(
                    "This message has already started {}, which may have taken effect, so nothing ran this time. \
                    Only a new message can ask for it again.",
                    to_json(&tool)
                );
                self.served(
                    calls,
                    vec![Outcome::failure(json!({ "error": why, "refused": true }))],
                    &Spent::default(),
                )
            }
            _ => self.fail("account", Fault::Unavailable.into()),
        }
    }

    /// The write that was claimed will not start after all.
    pub(super) fn withdraw_write(&mut self) {
        if let Phase::Serving { writes: true, calls, .. } = &self.phase {
            self.errands
                .extend(calls.server.front().map(|(call, _)| self.query(Query::Release(call.id.clone()))));
        }
    }

    /// Lets the message try again after a write that is known to have changed nothing.
    pub(super) fn release(&mut self, calls: &Calls, outcomes: &[Outcome]) {
        if let (Some((call, _)), [Outcome { is_harmless: true, .. }]) = (calls.server.front(), outcomes) {
            self.errands.push(self.query(Query::Release(call.id.clone())));
        }
    }
}
