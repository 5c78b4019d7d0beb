//! The one way to drive a turn, on either transport: reports go in, and events come out.

use super::{Event, Labels, Next, Output, Past, Progress, Turn};
use crate::agent::Agent;
use crate::app::Catalog;
use crate::auth::User;
use crate::ids::Ids;
use crate::job::{Report, Work};
use crate::tools::Outcome;
use crate::wire::{Body, Reason, RequestError};
use serde_json::Value;
use serde_json::value::RawValue;
use std::rc::Rc;

/// assistant-ui fails a pending call just before it sends a new message. Waiting this long
/// after an error result lets that message arrive before a model request is spent.
const SETTLE_MS: u64 = 250;

/// Drives one stream of a turn.
pub(crate) struct Driver(Box<Turn>);

impl Driver {
    /// Reads a request. Nothing happens until [`Self::start`]. `thread` is the name of the chat that has it, if any.
    pub(crate) fn open(
        agent: Rc<Agent>,
        user: User,
        ids: Ids,
        now: u64,
        body: &Body,
        (thread, labels): (Option<&str>, Labels),
    ) -> Result<Self, RequestError> {
        Turn::open(agent, user, ids, now, (body, thread, labels)).map(|turn| Self(Box::new(turn)))
    }

    /// For a transport that stores nothing between streams. `body` is the one that the turn was opened with.
    pub(crate) fn leave_approvals_to_the_browser(&mut self, body: &Body) {
        self.0.read_approvals(body);
    }

    /// Whether the request has yet to be let in.
    pub(crate) fn is_opening(&self) -> bool {
        matches!(self.0.phase, super::Phase::Opening(_))
    }

    /// If the page shows the revision named `base`, takes `proposal` in its place and returns true.
    pub(crate) fn catch_up(&mut self, base: &str, proposal: &Value) -> bool {
        let page =
            self.0.progress.page.as_mut().filter(|page| page.proposal_version().as_deref() == Some(base));
        page.map(|page| page.revised(proposal)).is_some()
    }

    /// `known` is a catalog at hand. With `is_admitted`, the request has been counted against the user's limits.
    pub(crate) fn start(&mut self, known: Option<Rc<Catalog>>, is_admitted: bool) -> Vec<Event> {
        let next = self.0.start(known, is_admitted);
        self.events(Some(next))
    }

    /// Goes on from the last result of a step. With `is_unexpected`, that was an error and the browser expects nothing.
    pub(crate) fn resume(
        agent: Rc<Agent>,
        user: User,
        (ids, now): (Ids, u64),
        (past, progress): (Past, Progress),
        tools: Option<&RawValue>,
        is_unexpected: bool,
    ) -> (Self, Vec<Event>) {
        let mut driver = Self(Box::new(Turn::new(agent, user, (ids, now), past, progress, tools)));
        let next = if is_unexpected { Next::Run(Work::Wait(SETTLE_MS)) } else { driver.0.think() };
        let events = driver.events(Some(next));
        (driver, events)
    }

    /// Takes a report from the running job.
    pub(crate) fn report(&mut self, now: u64, report: Report) -> Vec<Event> {
        let next = self.0.report(now, report);
        self.events(next)
    }

    /// Ends the turn, for a reason of the transport's. A write that it has asked for must not have started.
    pub(crate) fn fail(&mut self, cause: &str, why: Reason) -> Vec<Event> {
        self.0.withdraw_write();
        self.0.outputs.push(Output::StepEnd);
        let next = self.0.fail(cause, why);
        self.events(Some(next))
    }

    /// Takes routes from the browser, if they are the ones that the turn is waiting for.
    pub(crate) fn take_catalog(&mut self, hash: &str, routes: &str) -> Vec<Event> {
        let next = (self.0.missing_catalog() == Some(hash)).then(|| self.0.take_catalog(hash, routes));
        self.events(next)
    }

    pub(crate) fn past(&self) -> &Past {
        &self.0.past
    }

    /// Whether the turn failed because the user is past a limit.
    pub(crate) fn is_over_limit(&self) -> bool {
        self.0.progress.tally.cause.as_deref() == Some(super::OVER_LIMIT)
    }

    /// Whether the running job must be left to finish if the turn is stopped.
    pub(crate) fn is_writing(&self) -> bool {
        self.0.is_writing()
    }

    /// Takes the outcome of the write that a stopped turn was left to finish, and gives the jobs that audit it.
    pub(crate) fn finish_write(&mut self, now: u64, outcome: &Outcome) -> Vec<Work> {
        self.0.finish_write(outcome);
        self.0.progress.audits(now)
    }

    /// Also gives the job that counts this stream's tokens, where they are counted.
    pub(crate) fn close(self) -> (Progress, Option<Work>) {
        self.0.close()
    }

    fn events(&mut self, next: Option<Next>) -> Vec<Event> {
        let turn = &mut *self.0;
        let inspections = turn.inspections.drain(..).map(Box::new).map(Event::Inspection);
        let mut events: Vec<Event> = inspections.chain(turn.outputs.drain(..).map(Event::Output)).collect();
        events.extend(turn.warnings.drain(..).chain(turn.toolbox.warnings.drain(..)).map(Event::Warning));
        events.extend(turn.errands.drain(..).map(Event::Errand));
        events.extend(turn.progress.audits(turn.now).into_iter().map(Event::Errand));
        let Some(next) = next else { return events };
        events.extend(turn.missing_catalog().map(|hash| Event::CatalogWanted(hash.to_owned())));
        events.push(match next {
            Next::Run(work) => Event::Run(work),
            Next::Write(write, work) => Event::Write(write, work),
            Next::End(ending) => Event::End(ending),
        });
        events
    }
}
