//! One turn: from the person's message, through model steps and tool calls, to an answer.
//!
//! A turn runs one job at a time and knows nothing of sockets or storage. While the browser
//! holds its calls it is just a [`Past`] and a [`Progress`], both of which can be stored.

mod progress;
mod reply;
mod step;

pub(crate) use progress::{Answered, Past, Progress};
pub(crate) use reply::Reply;

use crate::account::{Purpose, Query, Verdict};
use crate::agent::Agent;
use crate::auth::User;
use crate::history::{self, Conversation};
use crate::ids::Ids;
use crate::job::{Report, Work};
use crate::limits;
use crate::model::{Fault, Finish, Message, Request};
use crate::text::mend_json;
use crate::tool::Toolbox;
use crate::wire::{Body, FinishReason, LentTool};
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
    Thinking(Draft),
}

pub(crate) struct Turn {
    agent: Rc<Agent>,
    user: User,
    /// Tokens that had been spent, and counted, before this stream.
    billed: u64,
    ids: Ids,
    past: Past,
    progress: Progress,
    toolbox: Toolbox,
    phase: Phase,
}

impl Turn {
    /// Reads a request body. Also returns the reply to write into. The error is for the person.
    pub(crate) fn open(
        agent: Rc<Agent>,
        user: User,
        mut ids: Ids,
        now: u64,
        body: &str,
    ) -> Result<(Self, Reply), String> {
        agent.readiness()?;
        let body = mend_json(body);
        let body = Body::parse(&body)?;
        let Conversation { system, past, steps, continues } =
            history::read(&body.messages).ok_or("The request holds no message from the person.")?;
        let tools = body.tools();
        let system = body.system.into_iter().filter(|text| !text.trim().is_empty()).chain(system).collect();
        let mut opening = Request { system, messages: past, ..Request::default() };
        history::fit(&mut opening, agent.settings.context_tokens);
        let past = Past { system: opening.system, messages: opening.messages };
        let reply = Reply::new(continues.unwrap_or_else(|| ids.next()));
        Ok((Self::resume(agent, user, ids, past, Progress::new(now, steps), tools), reply))
    }

    pub(crate) fn resume(
        agent: Rc<Agent>,
        user: User,
        ids: Ids,
        past: Past,
        progress: Progress,
        tools: Option<&RawValue>,
    ) -> Self {
        let toolbox = Toolbox::new(LentTool::list(tools));
        Self {
            agent,
            user,
            billed: progress.tally.usage.total(),
            ids,
            past,
            progress,
            toolbox,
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
        (self.progress, counted.then(|| Work::Account(self.user.account(), Query::Spend(spent))))
    }

    /// The first job of a new request.
    pub(crate) fn start(&mut self) -> Next {
        if !self.agent.settings.has_limits() {
            return self.think();
        }
        let purpose = if self.progress.steps.is_empty() { Purpose::Turn } else { Purpose::Continuation };
        Next::Run(Work::Account(self.user.account(), Query::Admit(purpose)))
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.toolbox.warnings)
    }

    /// Starts the next model step.
    pub(crate) fn think(&mut self) -> Next {
        self.progress.tally.steps += 1;
        let last = self.progress.tally.steps >= self.agent.settings.max_steps
            || self.progress.strikes >= limits::STRIKES
            || self.progress.fell_silent;
        let steps = self.progress.steps.iter().cloned();
        let mut request = Request {
            system: self.past.system.clone(),
            messages: self.past.messages.iter().cloned().chain(steps).collect(),
            tools: if last { Rc::default() } else { self.toolbox.specs() },
        };
        if last && self.progress.tally.steps > 1 {
            request.system.push(ANSWER_NOW.to_owned());
        }
        history::fit(
            &mut request,
            self.progress.context_tokens.unwrap_or(self.agent.settings.context_tokens),
        );
        self.phase = Phase::Thinking(Draft::new(history::tokens(&request), last));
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
            (Report::Verdict(Verdict::Denied(sentence)), _) => self.fail("limit", &sentence),
            (Report::Verdict(Verdict::Unavailable), _) => self.fail("account", Fault::Unavailable.sentence()),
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
            Err(Fault::TooLong) if self.progress.shrink(draft.prompt_tokens) => return self.think(),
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

    fn dispatch(&mut self, draft: Draft, reply: &mut Reply) -> Next {
        let step = draft.gate(&mut self.toolbox, &mut self.ids);
        self.progress.tally.rejected += step.rejected;
        self.progress.strikes += u32::from(step.rejected > 0);
        self.progress.steps.push(Rc::new(Message::Assistant(step.blocks)));
        if step.passed.is_empty() {
            reply.end_step();
            return self.think();
        }
        // Calls go out last and whole, so a stream that breaks off has delivered none.
        self.progress.await_calls(step.passed.iter().map(|call| call.id.clone()).collect());
        step.passed.into_iter().for_each(|call| reply.call(call.id, call.passed, call.seal.as_ref()));
        reply.finish(FinishReason::ToolCalls);
        Next::End(Ending::Paused)
    }

    fn fail(&mut self, cause: &str, sentence: &str) -> Next {
        self.progress.tally.cause = Some(cause.to_owned());
        Next::End(Ending::Failed(sentence.to_owned()))
    }
}
