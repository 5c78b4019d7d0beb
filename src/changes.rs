//! `POST /api/changes`: what the page reports outside any turn, which is an undo or the records of a change.

use crate::auth::{Refusal, User};
use crate::host::{Audit, CallOutcome, Change};
use crate::job::Runner;
use crate::limits;
use crate::text::{clip, mend_json};
use crate::turn::{CallEntry, Labels};
use crate::wire::{ChangeKind, ChangeReport, Json, turn_id};

/// Logs an undo, and gives the host whatever it audits.
pub async fn report_change(runner: &Runner, user: User, body: &[u8]) -> Result<(), Refusal> {
    let shape = r#"A report is JSON of the form {"kind":"undo","call":"<id>","tool":"<name>"}, or "change"."#;
    let ChangeReport { kind, call, tool, input, records, offset } =
        serde_json::from_str(&mend_json(&String::from_utf8_lossy(body)))
            .map_err(|_| Refusal::new(400, shape))?;
    let (call, tool) = (turn_id(&call), clip(&tool, limits::NAME_BYTES).into_owned());
    let outcome = if kind == ChangeKind::Undo { CallOutcome::Undone } else { CallOutcome::Confirmed };
    if kind == ChangeKind::Undo && offset.unwrap_or(0) == 0 {
        let entry = CallEntry {
            id: call.clone(),
            tool: Some(tool.clone()),
            outcome: Some(outcome),
            ..CallEntry::default()
        };
        runner.platform.log(&entry.log_line(&Labels::of_user(&user)));
    }
    // The page sends values only for a call that the server marked as audited.
    let Some(input) = input.as_ref().map(Json::value) else { return Ok(()) };
    let (at, records) = (runner.platform.now(), records.iter().flatten().map(Json::value).collect());
    let change = Change { call, tool, outcome, at, input, records, offset, ..Change::default() };
    let is_kept =
        Audit { user, message: String::new(), change }.deliver(runner.client(), &runner.agent.host).await;
    is_kept.then_some(()).ok_or_else(|| Refusal::new(503, "The record could not be kept."))
}
