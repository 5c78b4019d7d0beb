//! A step's calls: the server's run one after another, and then the browser gets its own.

use super::draft::{Draft, Form, Unchecked};
use super::repeats::Repeats;
use super::step::{Cleared, Gate};
use super::{Ending, Next, Output, Phase, Turn, Write};
use crate::app::Page;
use crate::host::Scene;
use crate::job::Work;
use crate::limits;
use crate::mend::Claim;
use crate::model::{Answer, Block, Content, Finish, Message};
use crate::prompt;
use crate::provider::Spent;
use crate::tools::{Outcome, Task};
use crate::wire::names::{FILTER, NAVIGATE, REVISE, SORT};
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
        let repeats = Repeats::among(&self.progress.steps);
        let step =
            Gate { toolbox: &mut self.toolbox, ids: &mut self.ids, repeats }.pass(draft.pieces, finish);
        self.progress.tally.rejected += step.rejected;
        self.progress.tally.mends += step.mends;
        self.progress.empty_replies = 0;
        self.progress.strikes += if step.looping { limits::STRIKES } else { u32::from(step.rejected > 0) };
        self.progress.steps.push(Rc::new(Message::Assistant(step.blocks)));
        let (server, browser): (Vec<_>, _) = step.passed.into_iter().partition(|call| call.server.is_some());
        self.next_call(Calls { server: server.into(), browser })
    }

    /// The call that a marker in the model's reply stands for, unless it only recounts this turn.
    pub(super) fn call_for(&self, Claim { marker, tool, arguments }: Claim) -> Option<Unchecked> {
        let tools = tool.as_deref().map_or(vec![REVISE, FILTER, SORT, NAVIGATE], |tool| vec![tool]);
        let name = tools.into_iter().find_map(|tool| self.toolbox.resolve(tool))?.to_owned();
        let mut made = self.progress.steps.iter().flat_map(|step| step.calls());
        if made.any(|call| (call.name == name || tool.is_none()) && !call.result.failed) {
            return None;
        }
        // A copy of an old marker says nothing of what is wanted now.
        let has_it = |block: &Block| matches!(block, Block::Text(text) if text.contains(&marker));
        let is_copy = (self.past.messages.iter())
            .any(|message| matches!(&**message, Message::Assistant(blocks) if blocks.iter().any(has_it)));
        let arguments = arguments.filter(|_| !is_copy);
        let form = if arguments.is_some() { Form::Proper } else { Form::Claimed };
        Some(Unchecked {
            name,
            arguments: arguments.map(|json| json.to_string()).unwrap_or_default(),
            seal: None,
            form,
        })
    }

    fn next_call(&mut self, calls: Calls) -> Next {
        if let Some(Cleared { call, server: Some(tool) }) = calls.server.front() {
            let (call, tool, spent) = (call.clone(), tool.clone(), Spent::default());
            let (name, input, writes) = (call.name.clone(), call.input.clone(), tool.writes());
            self.phase = Phase::Serving { writes, calls, spent: spent.clone() };
            let task = Task { tool, name, input, scene: self.scene(), message: self.last_message(), spent };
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
            let answer = if is_app { prompt::app_answer(output, None).0 } else { prompt::answer(output) };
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

    fn last_message(&self) -> String {
        let Some(Message::User(content)) = self.past.messages.last().map(Rc::as_ref) else {
            return String::new();
        };
        let texts = content
            .iter()
            .filter_map(|piece| if let Content::Text(text) = piece { Some(text.as_str()) } else { None });
        crate::text::cut(&texts.collect::<Vec<_>>().join("\n"), limits::RESULT_CHARS).into_owned()
    }
}
