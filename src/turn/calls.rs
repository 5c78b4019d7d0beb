//! A step's calls: the server's run one after another, and then the browser gets its own.

use super::draft::{Draft, Form, Unchecked};
use super::repeats::Repeats;
use super::step::{Cleared, Gate};
use super::{Ending, Next, Phase, Reply, Turn};
use crate::host::Scene;
use crate::job::Work;
use crate::limits;
use crate::mend::Claim;
use crate::model::{Answer, Block, Content, Finish, Message};
use crate::prompt;
use crate::provider::Spent;
use crate::tools::{Outcome, Task};
use crate::wire::{Chunk, FinishReason, Json, RevisedProposal, ToolOutput};
use std::collections::VecDeque;
use std::rc::Rc;

pub(super) struct Calls {
    /// The first is the one that is running.
    server: VecDeque<Cleared>,
    browser: Vec<Cleared>,
}

impl Turn {
    pub(super) fn dispatch(&mut self, draft: Draft, finish: Finish, reply: &mut Reply) -> Next {
        let repeats = Repeats::among(&self.progress.steps);
        let step =
            Gate { toolbox: &mut self.toolbox, ids: &mut self.ids, repeats }.pass(draft.pieces, finish);
        self.progress.tally.rejected += step.rejected;
        self.progress.tally.mends += step.mends;
        self.progress.empty_replies = 0;
        self.progress.strikes += if step.looping { limits::STRIKES } else { u32::from(step.rejected > 0) };
        self.progress.steps.push(Rc::new(Message::Assistant(step.blocks)));
        let (server, browser): (Vec<_>, _) =
            step.passed.into_iter().partition(|call| call.passed.server.is_some());
        self.next_call(Calls { server: server.into(), browser }, reply)
    }

    /// The call that a marker in the model's reply stands for, unless it only recounts this turn.
    pub(super) fn call_for(&self, Claim { marker, tool, arguments }: Claim) -> Option<Unchecked> {
        let name = self.toolbox.resolve(&tool)?.to_owned();
        let mut made = self.progress.steps.iter().flat_map(|step| step.calls());
        if made.any(|call| call.name == name && !call.result.failed) {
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

    fn next_call(&mut self, calls: Calls, reply: &mut Reply) -> Next {
        if let Some(Cleared { passed, .. }) = calls.server.front()
            && let Some(tool) = passed.server.clone()
        {
            let (name, input) = (passed.name.clone(), passed.input.clone());
            let spent = Spent::default();
            self.phase = Phase::Serving { may_write: tool.writes(), calls, spent: spent.clone() };
            let task = Task { tool, name, input, scene: self.scene(), message: self.last_message(), spent };
            return Next::Run(Work::Serve(Box::new(task)));
        }
        if calls.browser.is_empty() {
            reply.end_step();
            return self.think();
        }
        // They go out last and whole, so a stream that breaks off has delivered none.
        self.progress.await_calls(calls.browser.iter().map(|call| call.id.clone()).collect());
        calls.browser.into_iter().for_each(|call| reply.call(call.id, call.passed, call.seal.as_ref()));
        reply.finish(FinishReason::ToolCalls);
        Next::End(Ending::Paused)
    }

    /// A call is shown only with its output, since the hook would try to run one without.
    pub(super) fn served(&mut self, mut calls: Calls, served: Outcome, reply: &mut Reply) -> Next {
        self.progress.strikes += u32::from(served.failed);
        if let Some(Cleared { id, passed, seal }) = calls.server.pop_front() {
            let output = Json::of(&served.output);
            let output = ToolOutput::Value(Some(&output.0));
            let is_app = self.progress.page.is_some();
            let answer = if is_app { prompt::app_answer(output).0 } else { prompt::answer(output) };
            self.progress.record(&id, Answer { failed: served.failed, ..answer });
            reply.call(id.clone(), passed, seal.as_ref());
            reply.push(Chunk::ToolOutputAvailable { tool_call_id: id.clone(), output: served.output });
            if let Some(payload) = served.payload {
                reply.push(Chunk::DataPayload { id: id.clone(), data: payload });
            }
            if let (Some(proposal), Some(page)) = (served.proposal, &mut self.progress.page) {
                page.revised(&proposal);
                let data = serde_json::json!(RevisedProposal { proposal: Json::of(&proposal) });
                reply.push(Chunk::DataProposal { id, data, transient: true });
            }
        }
        self.next_call(calls, reply)
    }

    /// Whether the running job must be left to finish if the turn is stopped.
    pub(crate) fn may_be_writing(&self) -> bool {
        matches!(self.phase, Phase::Serving { may_write: true, .. })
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
