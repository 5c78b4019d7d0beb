//! The slow work that a turn asks its driver to run, and what comes back from it.

use crate::account::{self, Query, Verdict};
use crate::agent::Agent;
use crate::host::Audit;
use crate::limits;
use crate::model::{Event, Fault, Finish, Model, Request};
use crate::platform::{HttpRequest, Platform};
use crate::provider::{Endpoint, ModelClient, Provider};
use crate::tools::{Outcome, Task};
use std::rc::Rc;

/// Tells a job's reports from those of any job before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobId(pub(crate) u64);

/// One job.
#[non_exhaustive]
pub enum Work {
    /// Ask the model. Reports events, then that it has responded.
    Model(Request),
    /// Let this many milliseconds pass.
    Wait(u64),
    /// Put a query to the named account.
    Account(String, Query),
    /// Run server tools side by side. One that writes is alone.
    Serve(Vec<Task>),
    /// Bring the MCP servers' lists up to date, for this route.
    ListTools(Option<String>),
    /// Send a trace to the collector.
    Export(HttpRequest),
    /// Give the host the record of a change.
    Audit(Box<Audit>),
}

/// News from a job. All but `Events` end it.
#[derive(Debug)]
#[non_exhaustive]
pub enum Report {
    /// More of a model's response.
    Events(Vec<Event>),
    /// The model's response is over.
    Responded(Result<Finish, Fault>),
    /// A job that has no result is over.
    Elapsed,
    /// The account has answered.
    Verdict(Verdict),
    /// The server tools have ended.
    Served(Vec<Outcome>),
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
                self.client().respond(&request, &|events| report(Report::Events(events))).await,
            ),
            Work::Account(name, query) => Report::Verdict(account::ask(&*self.platform, &name, &query).await),
            Work::Serve(tasks) => {
                Report::Served(Task::run_all(tasks, &self.client(), &self.agent.host).await)
            }
            Work::ListTools(route) => {
                self.agent.sources.mcp.refresh(route.as_deref(), &*self.platform).await;
                Report::Elapsed
            }
            Work::Export(request) => {
                crate::trace::export(request, &*self.platform).await;
                Report::Elapsed
            }
            Work::Audit(audit) => {
                audit.deliver(self.client(), &self.agent.host).await;
                Report::Elapsed
            }
            Work::Wait(ms) => {
                self.platform.sleep(ms).await;
                Report::Elapsed
            }
        });
    }

    fn provider(&self, endpoint: Endpoint) -> Rc<dyn Model> {
        let keep_alive_ms = self.agent.settings.idle_ms * limits::KEEP_ALIVE_TIMEOUTS;
        Rc::new(Provider { endpoint, platform: self.platform.clone(), keep_alive_ms })
    }

    pub(crate) fn title_client(&self) -> ModelClient {
        match self.agent.titler.clone() {
            Some(endpoint) => ModelClient { models: vec![self.provider(endpoint)], ..self.client() },
            None => self.client(),
        }
    }

    pub(crate) fn client(&self) -> ModelClient {
        let provider = |endpoint| self.provider(endpoint);
        let models = self
            .agent
            .host
            .model
            .iter()
            .cloned()
            .chain(self.agent.endpoints.iter().cloned().map(provider))
            .collect();
        ModelClient { models, platform: self.platform.clone(), idle_ms: self.agent.settings.idle_ms }
    }
}
