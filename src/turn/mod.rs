//! One turn: from the person's message, through model steps and tool calls, to an answer.
//!
//! A turn runs one job at a time and knows nothing of sockets or storage. While the browser
//! holds its calls it is just a [`Past`] and a [`Progress`], both of which can be stored.

mod agreement;
mod approvals;
mod calls;
mod driver;
mod event;
mod failure;
mod following;
mod imitation;
mod inspection;
mod ledger;
mod opening;
mod progress;
mod recovery;
mod repeats;
mod response;
mod spans;
mod step;
mod tally;
mod urging;
mod writing;

pub(crate) use driver::Driver;
pub(crate) use event::{Ending, Event, Output, ShownCall, Write};
pub(crate) use progress::{Answered, Past, Progress};
pub(crate) use tally::{CallEntry, Labels, Tally};

use crate::account::{Query, Verdict};
use crate::agent::Agent;
use crate::auth::User;
use crate::ids::Ids;
use crate::job::{Report, Work};
use crate::limits;
use crate::mend::LooseCalls;
use crate::model::{Fault, Finish, Message, Request};
use crate::prompt::{self, AppPrompt, Prompt, Urge};
use crate::provider::Spent;
use crate::tools::{Scope, Toolbox};
use crate::wire::names::CONTROLS;
use crate::wire::{Code, FinishReason, Inspection, Reason};
use opening::Opening;
use response::Response;
use serde_json::value::RawValue;
use std::rc::Rc;

/// The cause in the log of a turn that a user's limit refused.
pub(crate) const OVER_LIMIT: &str = "limit";

/// What the turn needs next.
enum Next {
    Run(Work),
    Write(Box<Write>, Work),
    End(Ending),
}

enum Phase {
    /// No step is under way; the next report starts one.
    Between,
    Opening(Opening),
    Thinking(Box<Response>),
    Serving {
        calls: calls::Calls,
        writes: bool,
        spent: Spent,
    },
    /// The hub is being asked whether the write at the front may start.
    Claiming(calls::Calls),
    /// It is being told of calls that will wait for approval.
    Signing(calls::Calls),
    /// It is being asked whether these decisions count.
    Redeeming(Vec<approvals::Returned>),
}

/// How far a stream has come with its tools, which it settles before its first step.
#[derive(PartialEq, PartialOrd)]
enum Stage {
    Unfetched,
    Fetched,
    Listed,
    Offered,
}

struct Turn {
    agent: Rc<Agent>,
    user: User,
    /// Its name, where a chat stores something of the turn.
    thread: Option<String>,
    /// As of the last news.
    now: u64,
    /// Tokens that had been spent, and counted, before this stream.
    billed: u64,
    ids: Ids,
    past: Past,
    progress: Progress,
    /// The browser's tools.
    lent: Option<Box<RawValue>>,
    stage: Stage,
    /// Nothing is stored between streams, so a call that needs approval is signed.
    signs: bool,
    returned: Vec<approvals::Returned>,
    toolbox: Toolbox,
    outputs: Vec<Output>,
    warnings: Vec<String>,
    inspections: Vec<Inspection>,
    errands: Vec<Work>,
    phase: Phase,
    /// The request has been counted against the user's limits already.
    is_admitted: bool,
    /// The request asks for words and no call.
    is_answer_only: bool,
    /// The next request follows one that failed with a server error, however often it was tried.
    after_server_error: bool,
    /// What the next request is to end in, because of the reply before it.
    urge: Option<Urge>,
}

impl Turn {
    fn new(
        agent: Rc<Agent>,
        user: User,
        (ids, now): (Ids, u64),
        past: Past,
        mut progress: Progress,
        tools: Option<&RawValue>,
    ) -> Self {
        Self {
            agent,
            user,
            thread: None,
            now,
            billed: progress.tally.usage.total(),
            ids,
            past,
            lent: progress.lent.take().map(|kept| kept.0).or_else(|| tools.map(RawValue::to_owned)),
            progress,
            stage: Stage::Unfetched,
            signs: false,
            returned: Vec::new(),
            toolbox: Toolbox::default(),
            outputs: Vec::new(),
            warnings: Vec::new(),
            inspections: Vec::new(),
            errands: Vec::new(),
            phase: Phase::Between,
            is_admitted: false,
            is_answer_only: false,
            after_server_error: false,
            urge: None,
        }
    }

    fn close(mut self) -> (Progress, Option<Work>) {
        let (usage, journal) = match &self.phase {
            Phase::Thinking(response) => (response.usage(), response.journal.clone()),
            Phase::Serving { spent, .. } => (spent.get(), spent.1.clone()),
            _ => Default::default(),
        };
        self.progress.tally.usage.add(usage);
        self.note_requests(&journal);
        let went_wrong = |step: &Rc<Message>| step.calls().any(|call| prompt::went_wrong(&call.result));
        self.progress.tally.has_failed_call = self.progress.steps.last().is_some_and(went_wrong);
        let spent = self.progress.tally.usage.total().saturating_sub(self.billed);
        let counted = spent > 0 && self.agent.settings.tokens_per_day.is_some();
        let bill = counted.then(|| self.query(Query::Spend(spent)));
        (self.progress, bill)
    }

    /// What is still to do before the stream's first step, if anything.
    fn prepare(&mut self) -> Option<Next> {
        if self.stage < Stage::Listed {
            let scene = &self.scene();
            let is_unfetched = std::mem::replace(&mut self.stage, Stage::Fetched) == Stage::Unfetched;
            if is_unfetched && self.agent.sources.mcp.servers_on(scene.route()).next().is_some() {
                self.phase = Phase::Between;
                return Some(Next::Run(Work::ListTools(scene.route().map(str::to_owned))));
            }
            let page = self.progress.page.as_ref();
            let (payloads, found) = page.map_or((&[][..], &[][..]), |page| (&page.payloads, &page.found));
            let (catalog, lent) = (self.past.catalog.as_ref(), self.lent.as_deref());
            self.toolbox = self.agent.sources.toolbox(&Scope { scene, catalog, found, payloads, lent });
            self.stage = Stage::Listed;
        }
        if !self.returned.is_empty() {
            return Some(self.redeem());
        }
        if !self.progress.approvals.is_empty() {
            return Some(self.act_on_decisions());
        }
        if let Some(next) = self.follow_navigation() {
            return Some(next);
        }
        if std::mem::replace(&mut self.stage, Stage::Offered) == Stage::Listed {
            self.tell_what_was_not_set();
            self.progress.offer(self.toolbox.names(), &self.past);
        }
        None
    }

    /// Starts the next model step.
    fn think(&mut self) -> Next {
        self.trace_results();
        if let Some(next) = self.prepare() {
            return next;
        }
        self.progress.tally.steps += 1;
        let mut notes = self.prompt().notes();
        self.barred_headings().for_each(|line| notes.add_heading(line));
        let (mut request, tokens) = self.request();
        self.urge = None;
        request.once = std::mem::take(&mut self.after_server_error);
        let (has_tools, is_app) = (!self.toolbox.is_empty(), self.progress.page.is_some());
        let mut response = Response::new(tokens, self.is_last_step(), has_tools, is_app, notes);
        let mut controls = self.toolbox.names();
        controls.retain(|name| is_app && CONTROLS.contains(&name.as_str()));
        let loose = LooseCalls::of(self.toolbox.signatures(self.progress.is_page_lent()), controls);
        response.expect_call(self.call_expected(None).is_some(), loose);
        response.journal = request.journal.clone();
        response.inspection = self.inspect_request(&request);
        self.phase = Phase::Thinking(Box::new(response));
        Next::Run(Work::Model(request))
    }

    fn is_last_step(&self) -> bool {
        self.is_answer_only
            || self.progress.tally.steps >= self.agent.settings.max_steps
            || self.progress.strikes >= limits::STRIKES
            || self.progress.empty_replies >= limits::EMPTY_REPLIES
    }

    fn past_messages(&self) -> Vec<Rc<Message>> {
        let mut past = Request { messages: self.past.messages.clone(), ..Request::default() };
        if let Some(budget) = self.progress.past_tokens {
            prompt::fit(&mut past, budget);
        }
        past.messages
    }

    fn prompt(&self) -> Prompt<'_> {
        let (Progress { tally, page, screen, offered, turns_unchanged, .. }, settings) =
            (&self.progress, &self.agent.settings);
        let may_call = !self.is_last_step();
        let urge = match may_call {
            false => (tally.steps > 1).then_some(Urge::AnswerNow),
            true if self.urge.is_some() => self.urge.clone(),
            true => (self.progress.empty_replies > 0 && !self.toolbox.is_empty()).then_some(Urge::TryAgain),
        };
        let built = self.agent.host.system.as_ref().map(|instructions| instructions(&self.scene()));
        Prompt {
            operator: settings
                .system_prompt
                .clone()
                .into_iter()
                .chain(built)
                .filter(|text| !text.trim().is_empty())
                .collect(),
            system: &self.past.system,
            clock: &self.past.clock,
            app: page.as_ref().map(|_| AppPrompt {
                catalog: self.past.catalog.as_deref(),
                is_trusted: settings.takes_client_system,
                offered,
                screen: screen.as_ref(),
                hint: self.past.hint.as_deref(),
                turns_unchanged: *turns_unchanged,
            }),
            past: self.past_messages(),
            steps: repeats::with_warnings(&self.progress.steps),
            typed: &self.past.typed,
            tools: self.toolbox.specs(),
            lacks_tools: self.toolbox.is_overfull,
            may_call,
            urge,
        }
    }

    /// This step's request, and its size in tokens.
    fn request(&self) -> (Request, usize) {
        let budget = self.progress.context_tokens.unwrap_or(self.agent.settings.context_tokens);
        let (mut request, tokens) = self.prompt().request(budget);
        request.cache_key.clone_from(&self.past.cache_key);
        if self.progress.calls_as_words && request.has_unlisted_calls() {
            request = request.with_calls_as_words();
        }
        request.drop_hidden();
        (request, tokens)
    }

    /// Takes a report from the running job. `None` means that the job goes on.
    fn report(&mut self, now: u64, report: Report) -> Option<Next> {
        self.now = now;
        let next = match (report, std::mem::replace(&mut self.phase, Phase::Between)) {
            (Report::Events(events), Phase::Thinking(mut response)) => {
                let within_limit = response.absorb(events, &|name| self.toolbox.resolve(name).is_some());
                response.judge_opening(|opening| self.call_expected(Some(opening)).is_some());
                self.outputs.append(&mut response.outputs);
                if !self.outputs.is_empty() {
                    self.progress.tally.first_output.get_or_insert(now);
                }
                if response.has_begun_rows() {
                    self.conclude(*response, Ok(Finish::Stop))
                } else if within_limit {
                    self.phase = Phase::Thinking(response);
                    return None;
                } else {
                    self.conclude(*response, Err(Fault::CutOff))
                }
            }
            (Report::Responded(ending), Phase::Thinking(response)) => self.conclude(*response, ending),
            (Report::Verdict(verdict), Phase::Claiming(calls)) => self.claimed(calls, verdict),
            (Report::Served(all), Phase::Serving { calls, spent, writes }) => {
                if writes {
                    self.release(&calls, &all);
                }
                self.served(calls, all, &spent)
            }
            (Report::Verdict(Verdict::Granted), Phase::Signing(calls)) => self.pause(calls),
            (_, Phase::Signing(_) | Phase::Claiming(_)) => self.fail("account", Fault::Unavailable.into()),
            (Report::Verdict(verdict), Phase::Redeeming(returned)) => self.redeemed(returned, verdict),
            (Report::Verdict(verdict), Phase::Opening(from)) => self.go_on(from, Some(verdict)),
            (_, Phase::Opening(from)) => self.go_on(from, None),
            _ => self.think(),
        };
        if let Next::End(Ending::Failed(_)) = next {
            self.outputs.push(Output::StepEnd);
        }
        Some(next)
    }

    fn conclude(&mut self, mut response: Response, ending: Result<Finish, Fault>) -> Next {
        response.end_words(&|name| self.toolbox.resolve(name).is_some());
        let had_markers = response.end_claims(|claim| self.call_for(claim));
        let urge = response
            .end(ending == Ok(Finish::Stop), self.after_rows(), |reply| self.call_expected(Some(reply)));
        if let Some(call) = urge.as_ref().and_then(|_| self.plain_navigation()) {
            response.replace_words(call);
        }
        self.outputs.append(&mut response.outputs);
        let mends = [response.had_think_tags(), had_markers, response.had_echo(), urge.is_some()];
        self.progress.tally.mends += mends.into_iter().map(u32::from).sum::<u32>();
        if ending.err().is_none_or(Fault::is_billed) || response.has_output() || response.is_counted() {
            self.progress.tally.usage.add(response.usage());
        }
        self.note_requests(&response.journal);
        self.inspect_response(&mut response, ending.err());
        match ending {
            Ok(Finish::Refused) => {
                self.fail("refused", Reason::new(Code::Declined, "The assistant declined to answer that."))
            }
            Ok(finish) if response.has_calls() && !response.last => self.dispatch(response.pieces, finish),
            Ok(_) if urge.is_some() => {
                self.progress.was_urged = true;
                self.retry(urge.map(Urge::Call))
            }
            Ok(finish) if response.has_words() => {
                let reason = if finish == Finish::Length { FinishReason::Length } else { FinishReason::Stop };
                self.answer(&response.words(), reason)
            }
            Ok(_) if response.had_echo() => {
                self.progress.echoes += 1;
                if self.progress.echoes == 1 && !response.last {
                    return self.retry(Some(Urge::OwnWords));
                }
                let Some(words) = self.what_was_done() else {
                    return self.fail("no answer", Fault::MalformedCall.into());
                };
                self.outputs.push(Output::Text(words));
                self.outputs.push(Output::Finish(FinishReason::Stop));
                Next::End(Ending::Answered)
            }
            Ok(_) | Err(Fault::MalformedCall) if response.last => {
                self.fail("no answer", Fault::MalformedCall.into())
            }
            Ok(_) | Err(Fault::MalformedCall) => {
                self.progress.empty_replies += 1;
                self.progress.tally.mends += 1;
                self.retry(None)
            }
            Err(fault) if !response.has_output() && self.recover(fault, response.prompt_tokens) => {
                self.think()
            }
            Err(fault) => self.fail(&format!("{fault:?}"), fault.into()),
        }
    }

    fn retry(&mut self, urge: Option<Urge>) -> Next {
        self.urge = urge;
        self.outputs.push(Output::StepEnd);
        self.think()
    }

    fn answer(&mut self, words: &str, reason: FinishReason) -> Next {
        self.trace_words("assistant", |_| words.to_owned());
        self.outputs.extend([Output::Notes(self.notes_on(words)), Output::Finish(reason)]);
        Next::End(Ending::Answered)
    }
}
