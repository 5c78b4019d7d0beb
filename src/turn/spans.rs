//! Adds to a turn's trace as it goes.

use super::{Progress, ShownCall, Turn};
use crate::journal::Journal;
use crate::prompt::UNANSWERED;
use crate::trace::Span;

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

    pub(super) fn trace_call(&mut self, call: &ShownCall, is_servers: bool) {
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
        let (has_content, Progress { steps, tally, .. }) = (self.traces_content(), &mut self.progress);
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
