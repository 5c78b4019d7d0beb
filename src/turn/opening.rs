//! From a request's body to the first model step: the history, the catalog, then the limits.

use super::progress::Auditing;
use super::{Labels, Next, OVER_LIMIT, Past, Phase, Progress, Turn};
use crate::account::{Purpose, Query, Verdict};
use crate::agent::Agent;
use crate::app::{self, Catalog, Page};
use crate::auth::User;
use crate::ids::Ids;
use crate::job::Work;
use crate::model::{Fault, Request};
use crate::prompt::{self, Clock, Conversation, Screen};
use crate::text::{clip, sha256, to_json};
use crate::wire::names::QUERY;
use crate::wire::{Body, CatalogRef, Code, LentTool, Reason, RequestError};
use std::rc::Rc;

/// How long the browser has to send its catalog, before the turn goes on without one.
const CATALOG_WAIT_MS: u64 = 3_000;

#[derive(Debug)]
pub(super) enum Opening {
    /// The request has been read, and names this catalog.
    Read(Option<CatalogRef>),
    /// The catalog with this hash may be in the user's hub.
    LookingUp(String),
    /// It was not, and the browser is being asked.
    Asking(String),
    Admitting,
}

impl Turn {
    pub(super) fn open(
        agent: Rc<Agent>,
        user: User,
        ids: Ids,
        now: u64,
        (body, thread, labels): (&Body, Option<&str>, Labels),
    ) -> Result<Self, RequestError> {
        agent.readiness()?;
        let (app, warning) = body.app.map(app::read).transpose().map_or_else(
            |why| (None, Some(format!("The request's \"app\" was ignored: {why}."))),
            |app| (app, None),
        );
        let has_query =
            app.is_some() && LentTool::list(body.tools()).iter().flatten().any(|tool| tool.name == QUERY);
        let Conversation { system, past, steps, screen, turns_unchanged, evidence, typed, routes } =
            prompt::read(&body.messages, app.as_ref(), has_query).ok_or(RequestError::NoMessage)?;
        let (clock, no_clock) = match body.clock.map(|json| Clock::of_person(json.get())).transpose() {
            Ok(clock) => (clock, None),
            Err(error) => (None, Some(error.to_string())),
        };
        let clock = clock.unwrap_or_else(|| Clock::of_server(now));
        let opening = past.first().and_then(|message| message.sole_text()).unwrap_or_default();
        let cache_key = Some(sha256(&to_json(&[&user.id, &*clip(opening, 1_000)])));
        let system = body.system.iter().filter(|text| !text.trim().is_empty()).cloned().chain(system);
        let system = system.filter(|_| agent.settings.takes_client_system).collect();
        let mut fitted = Request { system, messages: past, ..Request::default() };
        prompt::fit(&mut fitted, agent.settings.context_tokens);
        let mut past = Past {
            system: fitted.system,
            messages: fitted.messages,
            catalog: None,
            clock,
            cache_key,
            message_key: None,
            evidence,
            typed,
            hint: app
                .as_ref()
                .and_then(|app| app.began.as_ref().or(app.view.as_ref()))
                .and_then(prompt::hint_of),
        };
        let key =
            |id| sha256(&to_json(&(labels.thread(), id, past.last_message()))).chars().take(32).collect();
        past.message_key = body.asked_id().map(key);
        let mut turn = Self::new(agent, user, (ids, now), past, Progress::new(now, steps), body.tools());
        (turn.progress.tally.labels, turn.thread) = (labels, thread.map(str::to_owned));
        turn.is_answer_only = body.is_answer_only();
        let auditing = |_| Auditing { user: turn.user.clone(), message: turn.past.typed.clone() };
        turn.progress.audit = turn.agent.host.auditor.as_ref().map(auditing);
        turn.progress.account_for_request(body);
        turn.trace_opening();
        turn.warnings.extend(warning.into_iter().chain(no_clock));
        if let Some(mut app) = app {
            turn.progress.turns_unchanged = if screen.is_some() { 0 } else { turns_unchanged };
            turn.progress.screen = screen.or_else(|| app.view.as_ref().map(Screen::of));
            // No tool depends on the queries.
            app.view.iter_mut().for_each(|view| view.queries = None);
            turn.progress.page.insert(Page::new(app.view, app.payloads.unwrap_or_default())).find(routes);
            turn.phase = Phase::Opening(Opening::Read(app.catalog));
        }
        Ok(turn)
    }

    pub(super) fn start(&mut self, known: Option<Rc<Catalog>>, is_admitted: bool) -> Next {
        self.is_admitted = is_admitted;
        let Phase::Opening(Opening::Read(Some(CatalogRef { hash, routes }))) =
            std::mem::replace(&mut self.phase, Phase::Between)
        else {
            return self.admit();
        };
        let hash = clip(&hash.to_lowercase(), crate::limits::NAME_BYTES).into_owned();
        self.past.catalog = known.filter(|known| known.hash == hash);
        match routes {
            _ if self.past.catalog.is_some() => self.admit(),
            Some(routes) => self.take_catalog(&hash, routes.text()),
            None => self.wait(Opening::LookingUp(hash.clone()), self.query(Query::Catalog(hash))),
        }
    }

    /// The hash of the catalog that the browser should be asked for.
    pub(super) fn missing_catalog(&self) -> Option<&str> {
        match &self.phase {
            Phase::Opening(Opening::Asking(hash)) => Some(hash),
            _ => None,
        }
    }

    /// Takes routes from the browser, and has them cached.
    pub(super) fn take_catalog(&mut self, hash: &str, routes: &str) -> Next {
        match Catalog::parse(routes) {
            Ok(catalog) => {
                if catalog.hash == hash {
                    self.errands.push(self.query(Query::KeepCatalog(routes.to_owned())));
                } else {
                    self.warnings.push(
                        "The catalog was not cached: its hash is not the SHA-256 of its routes.".to_owned(),
                    );
                }
                self.past.catalog = Some(Rc::new(catalog));
            }
            Err(error) => self.warnings.push(error.to_string()),
        }
        self.admit()
    }

    /// Goes on from a job that has ended. A wait has no verdict.
    pub(super) fn go_on(&mut self, from: Opening, verdict: Option<Verdict>) -> Next {
        match (from, verdict) {
            (Opening::LookingUp(_), Some(Verdict::Catalog(routes))) => {
                self.past.catalog = Catalog::parse(&routes).ok().map(Rc::new);
                self.admit()
            }
            (Opening::LookingUp(hash), _) => self.wait(Opening::Asking(hash), Work::Wait(CATALOG_WAIT_MS)),
            (Opening::Asking(_), _) => {
                self.warnings.push(
                    "The catalog was asked for and did not come, so there is no navigate tool.".to_owned(),
                );
                self.admit()
            }
            (Opening::Read(_), _) => self.admit(),
            (Opening::Admitting, Some(Verdict::Granted)) => self.think(),
            (Opening::Admitting, Some(Verdict::Denied(sentence))) => {
                self.fail(OVER_LIMIT, Reason::new(Code::Limit, sentence))
            }
            (Opening::Admitting, _) => self.fail("account", Fault::Unavailable.into()),
        }
    }

    fn admit(&mut self) -> Next {
        let thread = self.thread.clone().filter(|_| !self.user.id.is_empty() && !self.is_admitted);
        if self.is_admitted || !self.agent.settings.has_limits() {
            self.errands.extend(thread.map(|thread| self.query(Query::Visit(thread, None))));
            return self.think();
        }
        let purpose = if self.progress.steps.is_empty() { Purpose::Turn } else { Purpose::Continuation };
        let query = thread.map_or(Query::Admit(purpose), |thread| Query::Visit(thread, Some(purpose)));
        self.wait(Opening::Admitting, self.query(query))
    }

    fn wait(&mut self, phase: Opening, work: Work) -> Next {
        self.phase = Phase::Opening(phase);
        Next::Run(work)
    }

    pub(super) fn query(&self, query: Query) -> Work {
        Work::Account(self.user.account(), query)
    }
}
