//! A step's calls: the server's run one after another, and then the browser gets its own.

use super::draft::Draft;
use super::repeats::Repeats;
use super::step::{Cleared, Gate};
use super::{Ending, Next, Output, Phase, Progress, Turn, Write};
use crate::app::Page;
use crate::host::Scene;
use crate::job::Work;
use crate::limits;
use crate::model::{Answer, Finish, Message};
use crate::prompt;
use crate::provider::Spent;
use crate::tools::{Outcome, Task};
use crate::wire::names::GENERATE;
use crate::wire::{FinishReason, Json, ToolOutput};
use std::collections::VecDeque;
use std::rc::Rc;

pub(super) struct Calls {
    /// The first is the one that is running.
    server: VecDeque<Cleared>,
    browser: Vec<Cleared>,
}

impl Turn {
    pub(super) fn dispatch(&mut self, draft: Draft, finish: Finish) -> Next {
        let (repeats, message) = (Repeats::among(&self.progress.steps), &self.last_message());
        let inspects = self.agent.settings.inspects;
        let step = Gate { toolbox: &mut self.toolbox, ids: &mut self.ids, repeats, message, inspects }
            .pass(draft.pieces, finish);
        if let Some(inspection) = self.inspections.last_mut() {
            inspection.calls = step.inspected;
        }
        self.progress.tally.rejected += step.rejected;
        self.progress.tally.mends += step.mends;
        self.progress.empty_replies = 0;
        self.progress.strikes += if step.looping { limits::STRIKES } else { u32::from(step.rejected > 0) };
        self.progress.steps.push(Rc::new(Message::Assistant(step.blocks)));
        let (server, browser): (Vec<_>, _) = step.passed.into_iter().partition(|call| call.server.is_some());
        self.next_call(Calls { server: server.into(), browser })
    }

    fn next_call(&mut self, calls: Calls) -> Next {
        if let Some(Cleared { call, server: Some(tool) }) = calls.server.front() {
            let (call, tool, spent) = (call.clone(), tool.clone(), Spent::default());
            let (name, input, writes) = (call.name.clone(), call.input.clone(), tool.writes());
            self.phase = Phase::Serving { writes, calls, spent: spent.clone() };
            let Progress { screen, steps, .. } = &self.progress;
            let background = match name == GENERATE {
                true => prompt::background(&self.past.clock, screen.as_ref(), &self.past.messages, steps),
                false => prompt::background(&self.past.clock, None, &[], &[]),
            };
            let task = Task {
                tool,
                name,
                input,
                scene: self.scene(),
                message: self.last_message(),
                background,
                spent,
            };
            let work = Work::Serve(Box::new(task));
            if !writes {
                return Next::Run(work);
            }
            let base = self.progress.page.as_ref().and_then(Page::proposal_version);
            return Next::Write(Box::new(Write { call, base }), work);
        }
        if calls.browser.is_empty() {
            self.outputs.push(Output::StepEnd);
            return self.think();
        }
        // They go out last and whole, so a stream that breaks off has delivered none.
        self.progress.await_calls(calls.browser.iter().map(|cleared| cleared.call.id.clone()).collect());
        self.outputs.extend(calls.browser.into_iter().map(|cleared| Output::Call(cleared.call)));
        self.outputs.push(Output::Finish(FinishReason::ToolCalls));
        Next::End(Ending::Paused)
    }

    /// A call is shown only with its output, since the hook would try to run one without.
    pub(super) fn served(&mut self, mut calls: Calls, outcome: Box<Outcome>) -> Next {
        self.progress.strikes += u32::from(outcome.failed);
        if let Some(Cleared { call, .. }) = calls.server.pop_front() {
            let output = Json::of(&outcome.output);
            let output = ToolOutput::Value(Some(&output.0));
            let is_app = self.progress.page.is_some();
            let answer =
                if is_app { prompt::app_answer(output, None, &mut None).0 } else { prompt::answer(output) };
            self.progress.record(&call.id, Answer { failed: outcome.failed, ..answer });
            if let (Some(proposal), Some(page)) = (&outcome.proposal, &mut self.progress.page) {
                page.revised(proposal);
            }
            self.outputs.push(Output::Served(call, outcome));
        }
        self.next_call(calls)
    }

    pub(super) fn is_writing(&self) -> bool {
        matches!(self.phase, Phase::Serving { writes: true, .. })
    }

    pub(super) fn scene(&self) -> Scene {
        Scene {
            user: self.user.clone(),
            view: self.progress.page.as_ref().and_then(|page| page.view.clone()),
        }
    }

    pub(super) fn last_message(&self) -> String {
        let last = self.past.messages.last().filter(|message| matches!(***message, Message::User(_)));
        let texts: Vec<&str> = last.into_iter().flat_map(|message| message.texts()).collect();
        crate::text::cut(&texts.join("\n"), limits::RESULT_CHARS).into_owned()
    }
}
