//! Asks the models in turn, with an idle timeout and retries, and counts what that costs.
//!
//! A request is tried again only while the person has seen none of its output.

use crate::journal::{Attempt, Journal};
use crate::limits;
use crate::mend::ThinkTags;
use crate::model::{Event, Fault, Finish, Model, Request, Usage};
use crate::platform::Platform;
use crate::tokens::tokens;
use futures::future::{Either, select};
use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::Rc;

const RETRIES: u32 = 2;
const FIRST_WAIT_MS: u64 = 400;
/// A provider that asks for more than this is not waited for.
const LONGEST_WAIT_MS: u64 = 20_000;

/// A running total that is right at every moment, so that requests which are aborted are in it too.
#[derive(Debug, Clone, Default)]
pub(crate) struct Spent(Rc<Cell<Usage>>, pub Journal);

impl Spent {
    pub(crate) fn get(&self) -> Usage {
        self.0.get()
    }

    /// Changes one request's `share` of the total.
    fn amend(&self, share: &Cell<Usage>, usage: Usage) {
        let mut total = self.get().combined(share.replace(usage), u64::saturating_sub);
        total.add(usage);
        self.0.set(total);
    }
}

#[derive(Clone)]
pub(crate) struct ModelClient {
    /// In order of preference.
    pub models: Vec<Rc<dyn Model>>,
    pub platform: Rc<dyn Platform>,
    pub idle_ms: u64,
}

impl ModelClient {
    /// A whole response's words, less any reasoning.
    pub(crate) async fn complete(&self, request: &Request, spent: &Spent) -> Result<(String, Finish), Fault> {
        let mut request = request.clone();
        request.drop_hidden();
        let request = &request;
        let (text, bytes, counted) = (RefCell::new(String::new()), Cell::new(0), Cell::new(None));
        let (share, prompt_tokens) = (Cell::default(), tokens(request));
        let count =
            || spent.amend(&share, counted.get().unwrap_or(Usage::estimate(prompt_tokens, bytes.get())));
        let gather = |events: Vec<Event>| {
            for event in events {
                if let Event::Text(more) | Event::Reasoning(more) = &event {
                    bytes.set(bytes.get() + more.len());
                }
                match event {
                    Event::Text(more) if text.borrow().len() < limits::RESPONSE_BYTES => {
                        text.borrow_mut().push_str(&more)
                    }
                    Event::Usage(usage) => counted.set(Some(usage)),
                    _ => {}
                }
            }
            count();
        };
        count();
        let ending = self.respond(request, &gather).await;
        spent.1.add(request.journal.take());
        if ending.is_err_and(|fault| !fault.is_billed()) && bytes.get() == 0 {
            spent.amend(&share, counted.get().unwrap_or_default());
        }
        ending.map(|finish| (ThinkTags::strip(text.take()), finish))
    }

    /// Each `Usage` event includes what earlier attempts were said to cost.
    pub(crate) async fn respond(
        &self,
        request: &Request,
        emit: &dyn Fn(Vec<Event>),
    ) -> Result<Finish, Fault> {
        let (earlier, total) = (Cell::new(Usage::default()), Cell::new(Usage::default()));
        let emit = &|mut events: Vec<Event>| {
            for event in &mut events {
                if let Event::Usage(usage) = event {
                    request.journal.amend_last(|it| it.tokens = Some((usage.input, usage.output)));
                    usage.add(earlier.get());
                    total.set(*usage);
                }
            }
            emit(events);
        };
        let shown = Cell::new(false);
        let mut last = Fault::Unavailable;
        for model in &self.models {
            for retry in 0..=RETRIES {
                earlier.set(total.get());
                let started = self.platform.now();
                request.journal.add([Attempt { started, ..Attempt::default() }]);
                let ending = self.attempt(&**model, request, emit, &shown).await;
                let fault = ending.err().map(|fault| format!("{fault:?}"));
                request.journal.amend_last(|it| (it.ended, it.fault) = (Some(self.platform.now()), fault));
                last = match ending {
                    Err(fault) if !shown.get() => fault,
                    ending => return ending,
                };
                let waited_long =
                    self.platform.now().saturating_sub(started) >= self.idle_ms * limits::KEEP_ALIVE_TIMEOUTS;
                let is_hopeless = waited_long || request.once && last == Fault::ServerError;
                match self.wait_after(last, retry) {
                    Some(ms) if retry < RETRIES && !is_hopeless => self.platform.sleep(ms).await,
                    _ => break,
                }
            }
        }
        Err(last)
    }

    fn wait_after(&self, fault: Fault, retry: u32) -> Option<u64> {
        match fault {
            Fault::Busy(Some(named)) => (named <= LONGEST_WAIT_MS).then_some(named),
            Fault::Busy(None) | Fault::Unavailable | Fault::ServerError | Fault::CutOff => {
                let base = FIRST_WAIT_MS << retry;
                // The clock's low digits spread out the retries of turns that failed together.
                Some(base + self.platform.now().wrapping_mul(7919) % (base / 2))
            }
            Fault::Stalled => (retry == 0 && self.models.len() == 1).then_some(0),
            Fault::Denied | Fault::Region | Fault::Rejected | Fault::TooLong | Fault::MalformedCall => None,
        }
    }

    async fn attempt(
        &self,
        model: &dyn Model,
        request: &Request,
        emit: &dyn Fn(Vec<Event>),
        shown: &Cell<bool>,
    ) -> Result<Finish, Fault> {
        let heard = Cell::new(self.platform.now());
        let held = RefCell::new(Vec::new());
        let relay = |events: Vec<Event>| {
            heard.set(self.platform.now());
            shown.set(shown.get() || events.iter().any(Event::is_visible));
            held.borrow_mut().extend(events);
            let is_due = |event: &mut Event| shown.get() || matches!(event, Event::Usage(_));
            let due: Vec<Event> = held.borrow_mut().extract_if(.., is_due).collect();
            if !due.is_empty() {
                emit(due);
            }
        };
        // One timer serves a whole response: it is set again only when it fires early.
        let silence = async {
            let mut wait = self.idle_ms;
            while wait > 0 {
                let before = heard.get();
                self.platform.sleep(wait).await;
                let left = heard.get().saturating_add(self.idle_ms).saturating_sub(self.platform.now());
                wait = if heard.get() == before { 0 } else { left };
            }
        };
        let finish = match select(model.respond(request, &relay), pin!(silence)).await {
            Either::Left((ending, _)) => ending?,
            Either::Right(_) => return Err(Fault::Stalled),
        };
        if !held.borrow().is_empty() {
            emit(held.take());
        }
        Ok(finish)
    }
}
