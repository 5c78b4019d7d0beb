//! The slow work that a turn asks its driver to run, and what comes back from it.

use crate::account::{self, Query, Verdict};
use crate::agent::Agent;
use crate::limits;
use crate::mend::ThinkTags;
use crate::model::{Event, Fault, Finish, Model, Request, Usage};
use crate::platform::Platform;
use crate::provider::{Patient, Provider};
use crate::tool::{Served, Task};
use std::cell::RefCell;
use std::rc::Rc;

/// Tells a job's reports from those of any job before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobId(pub(crate) u64);

/// One job.
#[derive(Debug)]
#[non_exhaustive]
pub enum Work {
    /// Ask the model. Reports events, then that it has responded.
    Model(Request),
    /// Let this many milliseconds pass.
    Wait(u64),
    /// Put a query to the named account.
    Account(String, Query),
    /// Run a server tool.
    Serve(Box<Task>),
}

/// News from a job. All but `Events` end it.
#[derive(Debug)]
#[non_exhaustive]
pub enum Report {
    /// More of a model's response.
    Events(Vec<Event>),
    /// The model's response is over.
    Responded(Result<Finish, Fault>),
    /// The wait is over.
    Elapsed,
    /// The account has answered.
    Verdict(Verdict),
    /// The server tool has ended.
    Served(Box<Served>),
}

/// Runs jobs.
#[derive(Clone)]
pub struct Runner {
    /// Whose jobs they are.
    pub agent: Rc<Agent>,
    /// What they run on.
    pub platform: Rc<dyn Platform>,
}

impl Runner {
    /// Runs `work` to its end. Dropping the future aborts it.
    pub async fn run(&self, work: Work, report: &dyn Fn(Report)) {
        report(match work {
            Work::Model(request) => Report::Responded(
                self.model().respond(&request, &|events| report(Report::Events(events))).await,
            ),
            Work::Account(name, query) => Report::Verdict(account::ask(&*self.platform, &name, &query).await),
            Work::Serve(task) => Report::Served(Box::new(task.run(self).await)),
            Work::Wait(ms) => {
                self.platform.sleep(ms).await;
                Report::Elapsed
            }
        });
    }

    /// A whole response's words, less any reasoning, and what they cost.
    pub(crate) async fn complete(&self, request: &Request) -> (Result<(String, Finish), Fault>, Usage) {
        let gathered = RefCell::new((String::new(), None));
        let gather = |events: Vec<Event>| {
            let (text, usage) = &mut *gathered.borrow_mut();
            for event in events {
                match event {
                    Event::Text(more) if text.len() < limits::RESPONSE_BYTES => text.push_str(&more),
                    Event::Usage(counted) => *usage = Some(counted),
                    _ => {}
                }
            }
        };
        let ending = self.model().respond(request, &gather).await;
        let (text, usage) = gathered.into_inner();
        let estimate = || Usage::estimate(crate::history::tokens(request), text.len());
        let usage = usage.or_else(|| ending.is_ok().then(estimate)).unwrap_or_default();
        (ending.map(|finish| (ThinkTags::strip(text), finish)), usage)
    }

    fn model(&self) -> Patient {
        let keep_alive_ms = self.agent.settings.idle_ms * limits::KEEP_ALIVE_TIMEOUTS;
        let provider = |endpoint| {
            Rc::new(Provider { endpoint, platform: self.platform.clone(), keep_alive_ms }) as Rc<dyn Model>
        };
        let models = self
            .agent
            .host
            .model
            .iter()
            .cloned()
            .chain(self.agent.endpoints.iter().cloned().map(provider))
            .collect();
        Patient { models, platform: self.platform.clone(), idle_ms: self.agent.settings.idle_ms }
    }
}
