//! A step's calls. The server's run in order, with neighbouring reads side by side. Then the browser gets
//! its own, and those that need approval.

use super::ledger::{outcome_of, page_call, server_call};
use super::repeats::Repeats;
use super::response::Piece;
use super::step::{Cleared, Gate};
use super::{CallEntry, Ending, Next, Output, Phase, Progress, ShownCall, Turn};
use crate::host::{CallOutcome, Scene, Side};
use crate::job::Work;
use crate::limits;
use crate::model::{Answer, Finish, Message};
use crate::policy::Ruling;
use crate::prompt;
use crate::provider::Spent;
use crate::tools::{Outcome, ServerTool, Task};
use crate::wire::names::GENERATE;
use crate::wire::{CallPolicy, FinishReason, Handled, Json, ToolOutput};
use std::collections::VecDeque;
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Calls {
    /// Those at the front are running.
    pub server: VecDeque<(ShownCall, Rc<dyn ServerTool>)>,
    /// The server's are ones that the person has approved.
    pub were_approved: bool,
    pub to_approve: Vec<ShownCall>,
    pub browser: Vec<ShownCall>,
}

impl Turn {
    pub(super) fn dispatch(&mut self, pieces: Vec<Piece>, finish: Finish) -> Next {
        let (repeats, message) = (Repeats::among(&self.progress.steps), &self.last_message());
        let (is_app, inspects) = (self.progress.page.is_some(), self.agent.settings.inspects);
        let evidence = [&self.past.evidence, &self.progress.evidence];
        let step = Gate {
            toolbox: &mut self.toolbox,
            ids: &mut self.ids,
            repeats,
            message,
            evidence,
            is_app,
            inspects,
        }
        .pass(pieces, finish);
        if let Some(inspection) = self.inspections.last_mut() {
            inspection.calls = step.inspected;
        }
        self.progress.tally.rejected += u32::try_from(step.rejected.len()).unwrap_or(u32::MAX / 2);
        self.progress.tally.mends += step.mends;
        self.progress.empty_replies = 0;
        self.progress.strikes +=
            if step.looping { limits::STRIKES } else { u32::from(!step.rejected.is_empty()) };
        self.progress.tally.calls.extend(step.rejected.into_iter().take(limits::CALLS).map(|(id, tool)| {
            let is_servers = tool.as_ref().is_some_and(|tool| self.toolbox.server_tool(tool).is_some());
            let side = if is_servers { Side::Server } else { Side::Page };
            CallEntry { id, tool, side, outcome: Some(CallOutcome::Rejected), ..CallEntry::default() }
        }));
        self.progress.steps.push(Rc::new(Message::Assistant(step.blocks)));
        let mut calls = Calls::default();
        for Cleared { mut call, server, is_recovered } in step.passed {
            let Ruling { asks, policy } = self.toolbox.rule(&call.name, &call.input, is_recovered, &evidence);
            let entry = match &server {
                Some(tool) => server_call(&call, asks, tool.writes()),
                None => page_call(&call.id, &call.name),
            };
            let is_audited = self.progress.audit.is_some() && entry.is_change && server.is_none();
            self.progress.tally.calls.push(entry);
            call.policy = CallPolicy { filters: call.policy.filters, is_audited, ..policy };
            match server {
                Some(_) if asks => calls.to_approve.push(call),
                Some(tool) => calls.server.push_back((call, tool)),
                None => calls.browser.push(call),
            }
        }
        self.next_call(calls)
    }

    pub(super) fn next_call(&mut self, calls: Calls) -> Next {
        let Some((_, tool)) = calls.server.front() else {
            if calls.browser.is_empty() && calls.to_approve.is_empty() {
                self.outputs.extend((!calls.were_approved).then_some(Output::StepEnd));
                return self.think();
            }
            return self.hand_over(calls);
        };
        if tool.writes() {
            return self.claim(calls);
        }
        let spent = Spent::default();
        let reads = calls.server.iter().take_while(|(_, tool)| !tool.writes());
        let work = Work::Serve(reads.clone().map(|(call, tool)| self.task(call, tool, &spent)).collect());
        reads.for_each(|(call, _)| self.trace_call(call, true));
        self.phase = Phase::Serving { writes: false, calls, spent };
        Next::Run(work)
    }

    pub(super) fn task(&self, call: &ShownCall, tool: &Rc<dyn ServerTool>, spent: &Spent) -> Task {
        let Progress { screen, steps, .. } = &self.progress;
        let background = match call.name == GENERATE {
            true => prompt::background(&self.past.clock, screen.as_ref(), &self.past.messages, steps),
            false => prompt::background(&self.past.clock, None, &[], &[]),
        };
        Task {
            tool: tool.clone(),
            name: call.name.clone(),
            input: call.input.clone(),
            scene: self.scene(),
            message: self.last_message(),
            background,
            spent: spent.clone(),
        }
    }

    /// They go out last and whole, so a stream that breaks off has delivered none.
    pub(super) fn pause(&mut self, Calls { to_approve, browser, .. }: Calls) -> Next {
        self.progress.await_calls(to_approve.iter().chain(&browser).map(|call| call.id.clone()).collect());
        to_approve.into_iter().for_each(|call| self.ask(call));
        browser.iter().for_each(|call| self.trace_call(call, false));
        self.outputs.extend(browser.into_iter().map(Output::Call));
        self.outputs.push(Output::Finish(FinishReason::ToolCalls));
        Next::End(Ending::Paused)
    }

    /// A call is shown only with its output, since the hook would try to run one without.
    pub(super) fn served(&mut self, mut calls: Calls, outcomes: Vec<Outcome>, spent: &Spent) -> Next {
        self.progress.tally.usage.add(spent.get());
        self.progress.strikes += u32::from(outcomes.iter().any(|outcome| outcome.failed));
        for outcome in outcomes.into_iter().map(Box::new) {
            let Some((call, _)) = calls.server.pop_front() else { break };
            self.record(&call.id, &outcome);
            if calls.were_approved {
                let revised =
                    outcome.revision().map(|revision| Output::Revised { call: call.id.clone(), revision });
                self.outputs.extend([Output::Approved(call.id, outcome)].into_iter().chain(revised));
            } else {
                self.outputs.push(Output::Served(call, outcome));
            }
        }
        self.note_requests(&spent.1);
        self.trace_results();
        self.next_call(calls)
    }

    /// Tells the model.
    pub(super) fn record(&mut self, call: &str, outcome: &Outcome) {
        let output = Json::of(&outcome.output);
        let output = ToolOutput::Value(Some(&output.0));
        self.progress.witness(call, &output);
        let ended = match outcome_of(&output) {
            _ if !outcome.failed => CallOutcome::Done,
            CallOutcome::Done => CallOutcome::Failed,
            // It was the host that declined, and not the person.
            CallOutcome::Declined => CallOutcome::Refused,
            other => other,
        };
        self.progress.account_for(call, ended, &output, Handled::default());
        let answer = match self.progress.page.is_some() {
            true => prompt::app_answer(output, None, &mut None).0,
            false => prompt::answer(output),
        };
        self.progress.record(call, Answer { failed: outcome.failed, ..answer });
        if let (Some(proposal), Some(page)) = (&outcome.proposal, &mut self.progress.page) {
            page.revised(proposal);
        }
    }

    /// Enters the outcome of the running write, in a turn that has been stopped.
    pub(super) fn finish_write(&mut self, outcome: &Outcome) {
        if let Phase::Serving { calls, .. } = &self.phase
            && let Some(id) = calls.server.front().map(|(call, _)| call.id.clone())
        {
            self.record(&id, outcome);
        }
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
        self.past.last_message()
    }
}
