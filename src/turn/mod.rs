//! One turn: from the person's message, through model steps and tool calls, to an answer.
//!
//! A turn runs one job at a time and knows nothing of sockets or storage. While the browser
//! holds its calls it is just a [`Past`] and a [`Progress`], both of which can be stored.

mod calls;
mod opening;
mod progress;
mod reply;
mod step;

pub(crate) use progress::{Answered, Past, Progress};
pub(crate) use reply::Reply;

use crate::account::Query;
use crate::agent::Agent;
use crate::app::{Catalog, INSTRUCTIONS};
use crate::auth::User;
use crate::history;
use crate::ids::Ids;
use crate::job::{Report, Work};
use crate::limits;
use crate::model::{Fault, Finish, Request};
use crate::tool::Toolbox;
use crate::wire::{FinishReason, LentTool};
use opening::Opening;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::rc::Rc;
use step::Draft;

const ANSWER_NOW: &str = "No tools are available for this reply. Answer the person now, in words: say what was \
    done and what was not.";

/// How a stream ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    /// The browser has calls to answer, and the turn goes on.
    Paused,
    Answered,
    /// One plain sentence for the person.
    Failed(String),
}

impl Ending {
    /// Its name in the log.
    pub(crate) fn outcome(&self) -> &'static str {
        match self {
            Self::Paused => "paused",
            Self::Answered => "answered",
            Self::Failed(_) => "failed",
        }
    }

    pub(crate) fn sentence(&self) -> Option<&str> {
        match self {
            Self::Failed(sentence) => Some(sentence),
            Self::Paused | Self::Answered => None,
        }
    }
}

/// What the turn needs next.
#[derive(Debug)]
pub(crate) enum Next {
    Run(Work),
    End(Ending),
}

#[derive(Debug)]
enum Phase {
    /// No step is under way; the next report starts one.
    Between,
    Opening(Opening),
    Thinking(Draft),
    Serving {
        calls: calls::Calls,
        may_write: bool,
    },
}

pub(crate) struct Turn {
    agent: Rc<Agent>,
    user: User,
    /// Tokens that had been spent, and counted, before this stream.
    billed: u64,
    ids: Ids,
    past: Past,
    progress: Progress,
    /// The browser's tools, until the first step puts them in the toolbox.
    lent: Option<Vec<Result<LentTool, String>>>,
    toolbox: Toolbox,
    warnings: Vec<String>,
    errands: Vec<Work>,
    phase: Phase,
}

impl Turn {
    pub(crate) fn resume(
        agent: Rc<Agent>,
        user: User,
        ids: Ids,
        past: Past,
        progress: Progress,
        tools: Option<&RawValue>,
    ) -> Self {
        Self {
            agent,
            user,
            billed: progress.tally.usage.total(),
            ids,
            past,
            progress,
            lent: Some(LentTool::list(tools)),
            toolbox: Toolbox::default(),
            warnings: Vec::new(),
            errands: Vec::new(),
            phase: Phase::Between,
        }
    }

    pub(crate) fn past(&self) -> &Past {
        &self.past
    }

    pub(crate) fn cause(&self) -> Option<&str> {
        self.progress.tally.cause.as_deref()
    }

    /// Also gives the job that counts this stream's tokens, where they are counted.
    pub(crate) fn close(mut self) -> (Progress, Option<Work>) {
        if let Phase::Thinking(draft) = &self.phase {
            self.progress.tally.usage.add(draft.usage());
        }
        let spent = self.progress.tally.usage.total().saturating_sub(self.billed);
        let counted = spent > 0 && self.agent.settings.tokens_per_day.is_some();
        let bill = counted.then(|| self.query(Query::Spend(spent)));
        (self.progress, bill)
    }

    /// Notes for the developer.
    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.drain(..).chain(self.toolbox.warnings.drain(..)).collect()
    }

    /// Jobs whose reports the turn does not need.
    pub(crate) fn take_errands(&mut self) -> Vec<Work> {
        std::mem::take(&mut self.errands)
    }

    /// The most stable sections first.
    fn system(&self) -> Vec<String> {
        let ours = self.progress.page.as_ref().map(|_| INSTRUCTIONS.to_owned());
        let routes = self.past.catalog.as_deref().map(Catalog::section);
        ours.into_iter()
            .chain(routes)
            .chain(self.past.system.iter().chain(&self.past.screen).cloned())
            .collect()
    }

    /// Starts the next model step.
    pub(crate) fn think(&mut self) -> Next {
        if let Some(lent) = self.lent.take() {
            let payloads = self.progress.page.as_ref().map_or(&[][..], |page| &page.payloads);
            self.toolbox =
                Toolbox::of(&self.agent, &self.scene(), self.past.catalog.as_ref(), payloads, lent);
        }
        self.progress.tally.steps += 1;
        let last = self.progress.tally.steps >= self.agent.settings.max_steps
            || self.progress.strikes >= limits::STRIKES
            || self.progress.fell_silent;
        let steps = self.progress.steps.iter().cloned();
        let mut request = Request {
            system: self.system(),
            messages: self.past.messages.iter().cloned().chain(steps).collect(),
            tools: if last { Rc::default() } else { self.toolbox.specs() },
        };
        if last && self.progress.tally.steps > 1 {
            request.system.push(ANSWER_NOW.to_owned());
        }
        let budget = self.progress.context_tokens.unwrap_or(self.agent.settings.context_tokens);
        self.phase = Phase::Thinking(Draft::new(history::fit(&mut request, budget), last));
        Next::Run(Work::Model(request))
    }

    /// Takes a report from the running job. `None` means that the job goes on.
    pub(crate) fn report(&mut self, now: u64, report: Report, reply: &mut Reply) -> Option<Next> {
        let next = match (report, std::mem::replace(&mut self.phase, Phase::Between)) {
            (Report::Events(events), Phase::Thinking(mut draft)) => {
                let within_limit = draft.absorb(events, reply);
                if reply.has_started() {
                    self.progress.tally.first_output.get_or_insert(now);
                }
                if within_limit {
                    self.phase = Phase::Thinking(draft);
                    return None;
                }
                self.conclude(draft, Err(Fault::CutOff), reply)
            }
            (Report::Responded(ending), Phase::Thinking(draft)) => self.conclude(draft, ending, reply),
            (Report::Served(served), Phase::Serving { calls, .. }) => self.served(calls, *served, reply),
            (Report::Verdict(verdict), Phase::Opening(from)) => self.go_on(from, Some(verdict)),
            (_, Phase::Opening(from)) => self.go_on(from, None),
            _ => self.think(),
        };
        if let Next::End(Ending::Failed(_)) = next {
            reply.end_step();
        }
        Some(next)
    }

    fn conclude(&mut self, draft: Draft, ending: Result<Finish, Fault>, reply: &mut Reply) -> Next {
        if ending.is_ok() || draft.has_output() {
            self.progress.tally.usage.add(draft.usage());
        }
        let finish = match ending {
            Ok(Finish::Refused) => return self.fail("refused", "The assistant declined to answer that."),
            Ok(finish) => finish,
            // The estimate was too low for this model, so send half and see.
            Err(Fault::TooLong) if !draft.has_output() && self.progress.shrink(draft.prompt_tokens) => {
                return self.think();
            }
            // A file that this model will not take would otherwise fail every later message too.
            Err(Fault::Rejected | Fault::TooLong) if !draft.has_output() && self.withhold_files() => {
                return self.think();
            }
            Err(fault) => return self.fail(&format!("{fault:?}"), fault.sentence()),
        };
        let (spoke, last) = (draft.has_words(), draft.last);
        if draft.has_calls() && !last {
            return self.dispatch(draft, reply);
        }
        if spoke {
            reply.finish(if finish == Finish::Length { FinishReason::Length } else { FinishReason::Stop });
            return Next::End(Ending::Answered);
        }
        if last {
            return self
                .fail("no answer", "The assistant could not come up with an answer, so please try again.");
        }
        self.progress.fell_silent = true;
        reply.end_step();
        self.think()
    }

    /// Takes back the step if there were any.
    fn withhold_files(&mut self) -> bool {
        let found = history::withhold_files(&mut self.past.messages)
            | history::withhold_files(&mut self.progress.steps);
        self.progress.tally.steps = self.progress.tally.steps.saturating_sub(found.into());
        found
    }

    fn fail(&mut self, cause: &str, sentence: &str) -> Next {
        self.progress.tally.cause = Some(cause.to_owned());
        Next::End(Ending::Failed(sentence.to_owned()))
    }
}
