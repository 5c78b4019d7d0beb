//! Keeps account of a turn's calls: how each ended, for the log, and each change in full, for the audit.

use super::event::ShownCall;
use super::progress::{Answered, Auditing, Progress};
use super::tally::CallEntry;
use crate::host::{Audit, CallOutcome, Change, Side};
use crate::job::Work;
use crate::json::{Small, small_value};
use crate::limits;
use crate::text::clip;
use crate::wire::names::{CONTROLS, READS};
use crate::wire::{self, Body, Handled, Metadata, Part, ToolOutput, ToolResult};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The keys by which a result says that the call did not go through.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Flags {
    unanswered: Small,
    declined: Small,
    refused: Small,
    error: Small,
}

pub(super) fn outcome_of(output: &ToolOutput) -> CallOutcome {
    let json = match output {
        ToolOutput::Error(_) => return CallOutcome::Failed,
        ToolOutput::Value(json) => json.map(RawValue::get).filter(|json| json.starts_with('{')),
    };
    let flags: Flags = json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    let said = [
        (flags.unanswered, CallOutcome::Unanswered),
        (flags.declined, CallOutcome::Declined),
        (flags.refused, CallOutcome::Refused),
        (flags.error, CallOutcome::Failed),
    ];
    let found = said.into_iter().find(|(flag, _)| !flag.0.is_null() && flag.0 != false);
    found.map_or(CallOutcome::Done, |(_, outcome)| outcome)
}

/// Without the page that it brought.
fn result_of(output: &ToolOutput) -> Value {
    let json = match output {
        ToolOutput::Error(reason) => return json!({ "error": clip(reason, limits::OLD_RESULT_CHARS) }),
        ToolOutput::Value(None) => return Value::Null,
        ToolOutput::Value(Some(json)) => json,
    };
    let fields = serde_json::from_str::<BTreeMap<String, &RawValue>>(json.get()).ok();
    let bare =
        fields.and_then(|mut fields| fields.remove("app").and(serde_json::value::to_raw_value(&fields).ok()));
    small_value(bare.as_deref().unwrap_or(json)).unwrap_or_default()
}

pub(super) fn page_call(id: &str, tool: &str) -> CallEntry {
    let is_change = !CONTROLS.contains(&tool) && !READS.contains(&tool);
    let tool = Some(clip(tool, limits::NAME_BYTES).into_owned());
    CallEntry { id: id.to_owned(), tool, is_change, ..CallEntry::default() }
}

pub(super) fn server_call(call: &ShownCall, was_asked: bool, is_change: bool) -> CallEntry {
    CallEntry { side: Side::Server, was_asked, is_change, ..page_call(&call.id, &call.name) }
}

impl Progress {
    /// Takes a result from the browser, and enters it.
    pub(crate) fn answer(&mut self, result: &ToolResult) -> Answered {
        let answered = self.take_result(result);
        if answered != Answered::Ignored {
            self.account_for(&result.call, outcome_of(&result.output), &result.output, result.handled);
        }
        answered
    }

    /// Closes the entry of a call of the last step.
    pub(super) fn account_for(
        &mut self,
        id: &str,
        mut outcome: CallOutcome,
        output: &ToolOutput,
        handled: Handled,
    ) {
        let input = self.audit.as_ref().and_then(|_| self.calls().rfind(|call| call.id == id));
        let input = input.map(|call| call.arguments.clone()).unwrap_or_default();
        let Some(entry) =
            self.tally.calls.iter_mut().rfind(|entry| entry.id == id && entry.outcome.is_none())
        else {
            return;
        };
        entry.was_asked |= handled.is_confirmed || outcome == CallOutcome::Declined;
        if entry.was_asked && outcome == CallOutcome::Done {
            outcome = CallOutcome::Confirmed;
        }
        entry.outcome = Some(outcome);
        let may_have_run = !matches!(outcome, CallOutcome::Declined | CallOutcome::Refused);
        if self.audit.is_some() && entry.is_change && may_have_run && !handled.is_harmless {
            self.changes.push(Change {
                call: id.to_owned(),
                tool: entry.tool.clone().unwrap_or_default(),
                side: entry.side,
                outcome,
                turn: self.tally.labels.turn().map(str::to_owned),
                thread: self.tally.labels.thread().map(str::to_owned),
                input,
                result: result_of(output),
                ..Change::default()
            });
        }
    }

    /// Takes the page's results from a request that continues a turn.
    pub(super) fn account_for_request(&mut self, body: &Body) {
        let Some(message) = body.continued().filter(|_| !body.is_answer_only()) else { return };
        let parts: Vec<Part> = message.parts().collect();
        let step = parts
            .rsplit(|part| part.r#type == "step-start")
            .find(|step| step.iter().any(|it| it.tool().is_some()));
        for part in
            step.into_iter().flatten().filter(|part| part.state.starts_with("output-")).take(limits::CALLS)
        {
            let Some((id, tool)) = wire::string(part.tool_call_id).zip(part.tool()) else { continue };
            // The server's own calls were entered by the request that ran them.
            let was_started = parts
                .iter()
                .any(|it| it.r#type == "data-started" && wire::string(it.id).as_ref() == Some(&id));
            if was_started || part.approval.is_some() || Metadata::is_read(part.call_provider_metadata) {
                continue;
            }
            let id = wire::turn_id(&id);
            let output = part.error_text.clone().map_or(ToolOutput::Value(part.output), ToolOutput::Error);
            self.tally.calls.push(page_call(&id, tool));
            self.account_for(&id, outcome_of(&output), &output, Handled::read(part.handled));
        }
    }

    /// The turn ends while the page holds calls, which it may yet finish.
    pub(crate) fn give_up_calls(&mut self) {
        let held: Vec<String> = self.pending().iter().filter(|id| self.awaits_result(id)).cloned().collect();
        for id in held {
            self.account_for(&id, CallOutcome::Unanswered, &ToolOutput::Value(None), Handled::default());
        }
    }

    /// The last step's results will come again in a request, which enters them.
    pub(crate) fn hand_over_calls(&mut self) {
        let ids: Vec<&str> =
            self.steps.last().into_iter().flat_map(|step| step.calls()).map(|call| &*call.id).collect();
        let comes_again =
            |entry: &CallEntry| entry.side == Side::Page && entry.outcome != Some(CallOutcome::Rejected);
        self.tally.calls.retain(|entry| !(ids.contains(&&*entry.id) && comes_again(entry)));
        self.changes.clear();
    }

    /// The jobs that deliver the changes made since this was last called.
    pub(crate) fn audits(&mut self, now: u64) -> Vec<Work> {
        let Some(Auditing { user, message }) = &self.audit else { return Vec::new() };
        let audit = |change| Audit {
            user: user.clone(),
            message: message.clone(),
            change: Change { at: now, ..change },
        };
        self.changes.drain(..).map(audit).map(Box::new).map(Work::Audit).collect()
    }
}
