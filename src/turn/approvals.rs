//! Server calls that wait for the person: asking, and acting on what was decided.
//!
//! Over the socket the call is stored with its turn. Over HTTP the browser holds it, along with a
//! signature that the user's hub honours once.

use super::calls::Calls;
use super::ledger::server_call;
use super::progress::Approval;
use super::{Next, Output, Phase, ShownCall, Turn};
use crate::account::{Query, Verdict};
use crate::host::CallOutcome;
use crate::integers;
use crate::json::depth;
use crate::limits;
use crate::model::Fault;
use crate::prompt;
use crate::text::{sha256, to_json};
use crate::tools::Outcome;
use crate::wire::{self, Body, Handled, Json, Part, PartApproval, Role, ToolOutput, UiMessage};
use serde_json::{Value, json};

const GONE: &str = "This tool is no longer available, so it did not run.";
const NOT_OPEN: &str = "This approval has expired, was used before, or is not for this call, so nothing ran this \
    time. If it was approved before, it may have been done then.";

/// A decision that has come back in a request's messages.
pub(super) struct Returned {
    call: ShownCall,
    approval: PartApproval,
}

impl Returned {
    fn read(part: Part) -> Option<Self> {
        let approval =
            part.approval().filter(|it| part.state == "approval-responded" && it.approved.is_some())?;
        let input = part.input.map(|json| json.get()).filter(|json| json.len() <= 2 * limits::ARGUMENT_BYTES);
        let input = input
            .and_then(|json| serde_json::from_str(json).ok())
            .filter(|it| depth(it) <= limits::ARGUMENT_DEPTH);
        let (id, name) = (wire::string(part.tool_call_id)?, part.tool()?.to_owned());
        let mut input = input.unwrap_or_default();
        let kinds = approval.signature.as_deref().and_then(|it| it.split_once('.'));
        kinds.inspect(|(_, kinds)| integers::restore(&mut input, kinds));
        Some(Self { call: ShownCall { id, name, input, ..ShownCall::default() }, approval })
    }
}

/// The same for a value that has been through JavaScript, which sorts keys and writes numbers in its own way.
fn canonical(value: &Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().map(|number| number + 0.0).into(),
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => {
            let mut fields: serde_json::Map<_, _> =
                fields.iter().map(|(key, it)| (key.clone(), canonical(it))).collect();
            fields.sort_keys();
            fields.into()
        }
        other => other.clone(),
    }
}

fn digest_in(signature: &str) -> String {
    signature.chars().take_while(|c| *c != '.').take(limits::NAME_BYTES).collect()
}

impl Turn {
    /// The browser holds large numbers as strings, so after its digest a signature says which those are.
    fn signature(&self, ShownCall { id, name, input, .. }: &ShownCall) -> String {
        let mut shown = input.clone();
        let kinds = Some(integers::quote(&mut shown)).filter(|it| !it.is_empty()).map(|it| format!(".{it}"));
        let kinds = kinds.unwrap_or_default();
        sha256(&(to_json(&(&self.user.id, id, name, canonical(&shown))) + &kinds)) + &kinds
    }

    /// As the hub keeps it.
    fn digest(&self, call: &ShownCall) -> String {
        digest_in(&self.signature(call))
    }

    /// Gives the browser its calls, once the hub knows of any that are to be signed.
    pub(super) fn hand_over(&mut self, calls: Calls) -> Next {
        if !self.signs || calls.to_approve.is_empty() {
            return self.pause(calls);
        }
        let signatures = calls.to_approve.iter().map(|call| self.digest(call)).collect();
        self.phase = Phase::Signing(calls);
        Next::Run(self.query(Query::OpenApprovals(signatures)))
    }

    pub(super) fn ask(&mut self, mut call: ShownCall) {
        let (caution, signature) = (call.policy.caution.take(), self.signs.then(|| self.signature(&call)));
        self.outputs.push(Output::Ask { call: call.clone(), caution, signature });
        self.progress.approvals.push(Approval { call, approved: None });
        self.progress.lent = self.lent.clone().map(Json);
    }

    /// For a request over HTTP: takes the decisions that it brings, or closes the approvals that its message passes over.
    pub(super) fn read_approvals(&mut self, body: &Body) {
        self.signs = true;
        if let Some(continued) = body.continued() {
            return self.returned.extend(continued.parts().filter_map(Returned::read).take(limits::CALLS));
        }
        let earlier = body.messages.iter().rev().filter_map(|message| UiMessage::read(message)).skip(1);
        let replies = earlier.take_while(|message| message.role != Role::User);
        let signed = replies.flat_map(|reply| {
            reply.parts().filter_map(|part| part.approval()?.signature).collect::<Vec<_>>()
        });
        let signatures: Vec<String> = signed.map(|it| digest_in(&it)).take(limits::OPEN_APPROVALS).collect();
        self.errands.extend(
            (!signatures.is_empty()).then(|| self.query(Query::CloseApprovals(signatures, Vec::new()))),
        );
    }

    /// A denial closes its approval too, so that the first decision wins.
    pub(super) fn redeem(&mut self) -> Next {
        let returned = std::mem::take(&mut self.returned);
        let signatures = returned.iter().filter_map(|Returned { call, approval }| {
            Some(self.signature(call))
                .filter(|own| approval.approved == Some(false) || approval.signature.as_ref() == Some(own))
        });
        let calls = returned.iter().map(|it| it.call.id.clone()).collect();
        let work = self.query(Query::CloseApprovals(signatures.map(|it| digest_in(&it)).collect(), calls));
        self.phase = Phase::Redeeming(returned);
        Next::Run(work)
    }

    pub(super) fn redeemed(&mut self, returned: Vec<Returned>, verdict: Verdict) -> Next {
        let Verdict::Closed(mut open, started) = verdict else {
            return self.fail("account", Fault::Unavailable.into());
        };
        for Returned { call, approval } in returned {
            let signature = self.digest(&call);
            let writes = self.toolbox.server_tool(&call.name).is_some_and(|tool| tool.writes());
            self.progress.tally.calls.push(server_call(&call, true, writes));
            let was_open =
                open.iter().position(|one| *one == signature).map(|at| open.swap_remove(at)).is_some();
            match approval.approved {
                Some(true) if was_open => {
                    self.progress.approvals.push(Approval { call, approved: Some(true) })
                }
                Some(true) if started.contains(&call.id) => self.settle(call.id, Outcome::unknown()),
                Some(true) => self.refuse(call.id, NOT_OPEN),
                _ => self.deny(call.id, approval.reason.as_deref()),
            }
        }
        self.think()
    }

    /// Runs what was approved, with the input that was shown.
    pub(super) fn act_on_decisions(&mut self) -> Next {
        let mut calls = Calls { were_approved: true, ..Calls::default() };
        for Approval { call, approved } in std::mem::take(&mut self.progress.approvals) {
            match (approved, self.toolbox.server_tool(&call.name)) {
                (Some(true), Some(tool)) => calls.server.push_back((call, tool)),
                (Some(true), None) => self.refuse(call.id, GONE),
                _ => self.deny(call.id, None),
            }
        }
        self.next_call(calls)
    }

    fn deny(&mut self, call: String, reason: Option<&str>) {
        self.progress.record(&call, prompt::denial(reason));
        self.progress.account_for(&call, CallOutcome::Declined, &ToolOutput::Value(None), Handled::default());
        self.outputs.push(Output::Denied(call));
    }

    fn refuse(&mut self, call: String, why: &str) {
        self.settle(call, Outcome::failure(json!({ "error": why, "refused": true })));
    }

    fn settle(&mut self, call: String, outcome: Outcome) {
        self.record(&call, &outcome);
        self.outputs.push(Output::Approved(call, Box::new(outcome)));
    }
}
