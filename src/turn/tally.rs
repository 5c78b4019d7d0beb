//! What is told of a turn when it ends: a line in the log, and a trace if the operator wants one.

use super::Turn;
use crate::agent::Agent;
use crate::auth::User;
use crate::job::Work;
use crate::journal::Journal;
use crate::model::{Breakdown, Usage};
use crate::prompt::UNANSWERED;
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
    pub breakdown: Breakdown,
    pub cause: Option<String>,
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

    pub(crate) fn log_line(&self, outcome: &str, now: u64) -> String {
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
            "cachedTokens": self.breakdown.cached,
            "outputTokens": self.usage.output,
            "reasoningTokens": self.breakdown.reasoning,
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
        root.set("lendhand.outcome", outcome);
        root.set("gen_ai.request.model", self.model.clone());
        root.set("gen_ai.usage.input_tokens", self.usage.input);
        root.set("gen_ai.usage.output_tokens", self.usage.output);
        Some(Work::Export(exporter.request(&name, &spans, now)))
    }
}

impl Turn {
    fn traces_content(&self) -> bool {
        self.agent.exporter.as_ref().is_some_and(|exporter| exporter.has_content)
    }

    pub(super) fn trace_opening(&mut self) {
        self.progress.tally.spans.extend(self.agent.exporter.as_ref().map(|_| Span::of_turn(self.now)));
        self.trace_words("user", Self::last_message);
    }

    pub(super) fn trace_words(&mut self, role: &str, words: impl FnOnce(&Self) -> String) {
        let words = self.traces_content().then(|| words(self));
        if let Some((words, root)) = words.zip(self.progress.tally.spans.first_mut()) {
            root.set_message(role, &words);
        }
    }

    pub(super) fn note_requests(&mut self, journal: &Journal) {
        let tally = &mut self.progress.tally;
        for attempt in journal.take() {
            (tally.model, tally.request_id) = (attempt.model.clone(), attempt.request_id.clone());
            tally.spans.extend((!tally.spans.is_empty()).then(|| Span::of_request(attempt)));
        }
    }

    pub(super) fn trace_call(&mut self, call: &super::ShownCall, is_servers: bool) {
        if self.progress.tally.spans.is_empty() {
            return;
        }
        let mut span = Span::of_call(&call.id, &call.name, is_servers, self.now);
        if self.traces_content() {
            span.set_content("gen_ai.tool.call.arguments", &call.input.to_string());
        }
        self.progress.tally.spans.push(span);
    }

    /// Ends the span of each call that now has its result.
    pub(super) fn trace_results(&mut self) {
        let (has_content, super::Progress { steps, tally, .. }) = (self.traces_content(), &mut self.progress);
        for span in tally.spans.iter_mut().filter(|span| span.ended.is_none()) {
            let call =
                steps.last().and_then(|step| step.calls().find(|call| Some(&call.id) == span.call.as_ref()));
            let Some(result) = call.map(|call| &call.result).filter(|it| !it.text.ends_with(UNANSWERED))
            else {
                continue;
            };
            (span.ended, span.error) = (Some(self.now), result.failed.then(|| "tool_error".to_owned()));
            if has_content {
                span.set_content("gen_ai.tool.call.result", &result.text);
            }
        }
    }
}
