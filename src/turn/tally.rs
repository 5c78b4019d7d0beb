//! What is told of a turn when it ends: a line in the log for it and for each call, and a trace if the operator wants one.

use crate::agent::Agent;
use crate::auth::User;
use crate::host::{CallOutcome, Side};
use crate::job::Work;
use crate::model::Usage;
use crate::text::to_json;
use crate::trace::Span;
use crate::wire::{Body, turn_id};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// Which turn it is. The user and the thread are hashed. A stored format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Labels {
    turn: Option<String>,
    user: Option<String>,
    thread: Option<String>,
}

impl Labels {
    pub(crate) fn of(user: &User, thread: Option<&str>, body: &Body) -> Self {
        let turn = body.asked_id().as_deref().map(turn_id);
        Self { turn, user: user.hash(), thread: thread.map(|thread| user.thread_hash(thread)) }
    }

    pub(crate) fn of_user(user: &User) -> Self {
        Self { user: user.hash(), ..Self::default() }
    }

    pub(super) fn turn(&self) -> Option<&str> {
        self.turn.as_deref()
    }

    pub(super) fn thread(&self) -> Option<&str> {
        self.thread.as_deref()
    }
}

/// One call, with none of its values. A stored format.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CallEntry {
    pub id: String,
    /// Absent for a name that the model made up, which may be any text.
    pub tool: Option<String>,
    pub side: Side,
    pub was_asked: bool,
    /// As far as the server knows.
    pub is_change: bool,
    pub outcome: Option<CallOutcome>,
}

impl CallEntry {
    pub(crate) fn log_line(&self, labels: &Labels) -> String {
        json!({
            "event": "call",
            "turn": labels.turn,
            "call": self.id,
            "tool": self.tool,
            "side": self.side,
            "asked": self.was_asked,
            "outcome": self.outcome.unwrap_or_default(),
            "user": labels.user,
            "thread": labels.thread,
        })
        .to_string()
    }
}

/// Only the spans may hold text of the conversation, and only if the operator has asked. A stored format.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tally {
    pub labels: Labels,
    pub started: u64,
    pub first_output: Option<u64>,
    pub steps: u32,
    pub rejected: u32,
    pub mends: u32,
    pub usage: Usage,
    pub cause: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<CallEntry>,
    /// A call of the last step that made any did not go through.
    #[serde(skip)]
    pub has_failed_call: bool,
    /// Of the last model request.
    pub model: Option<String>,
    pub request_id: Option<String>,
    /// Empty unless there is a collector. The first is the turn's own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Span>,
}

impl Tally {
    /// For a turn that never reached the model, or whose counts are lost.
    pub(crate) fn bare(labels: Labels, started: u64, cause: Option<&str>) -> Self {
        Self { labels, started, cause: cause.map(str::to_owned), ..Self::default() }
    }

    fn outcome<'a>(&self, ending: &'a str) -> &'a str {
        if ending == "answered" && self.has_failed_call { "call-failed" } else { ending }
    }

    /// The turn's, and then its calls'. A call that the browser is still to answer is left to the request that does.
    pub(crate) fn log_lines(&self, ending: &str, now: u64) -> impl Iterator<Item = String> {
        let goes_on = ["paused", "handed-over"].contains(&ending);
        let calls = self.calls.iter().filter(move |call| call.outcome.is_some() || !goes_on);
        [self.log_line(self.outcome(ending), now)]
            .into_iter()
            .chain(calls.map(|call| call.log_line(&self.labels)))
    }

    fn log_line(&self, outcome: &str, now: u64) -> String {
        json!({
            "event": "turn",
            "turn": self.labels.turn,
            "outcome": outcome,
            "cause": self.cause,
            "user": self.labels.user,
            "thread": self.labels.thread,
            "model": self.model,
            "requestId": self.request_id,
            "steps": self.steps,
            "rejectedCalls": self.rejected,
            "mends": self.mends,
            "inputTokens": self.usage.input,
            "cachedTokens": self.usage.cached,
            "outputTokens": self.usage.output,
            "reasoningTokens": self.usage.reasoning,
            "firstOutputMs": self.first_output.map(|at| at.saturating_sub(self.started)),
            "totalMs": now.saturating_sub(self.started),
        })
        .to_string()
    }

    /// The job that exports its trace.
    pub(crate) fn export(&self, agent: &Agent, outcome: &str, now: u64) -> Option<Work> {
        let (exporter, Labels { turn, user, thread }) = (agent.exporter.as_ref()?, self.labels.clone());
        let mut spans =
            if self.spans.is_empty() { vec![Span::of_turn(self.started)] } else { self.spans.clone() };
        let name = to_json(&(&self.labels, turn.is_none().then_some(self.started)));
        let root = spans.first_mut()?;
        root.error = self.cause.clone().or((outcome == "interrupted").then(|| outcome.to_owned()));
        root.set("gen_ai.conversation.id", thread);
        root.set("user.hash", user);
        root.set("lendhand.turn", turn);
        root.set("lendhand.outcome", self.outcome(outcome));
        root.set("gen_ai.request.model", self.model.clone());
        root.set("gen_ai.usage.input_tokens", self.usage.input);
        root.set("gen_ai.usage.output_tokens", self.usage.output);
        Some(Work::Export(exporter.request(&name, &spans, now)))
    }
}
