//! Idle timeout, retries and fallback around any model.
//!
//! A request is tried again only while the person has seen none of its output.

use crate::limits;
use crate::model::{Event, Fault, Finish, Model, Request};
use crate::platform::Platform;
use futures::future::{Either, select};
use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::Rc;

const RETRIES: u32 = 2;
const FIRST_WAIT_MS: u64 = 400;
/// A provider that asks for more than this is not waited for.
const LONGEST_WAIT_MS: u64 = 20_000;

pub(crate) struct Patient {
    /// In order of preference.
    pub models: Vec<Rc<dyn Model>>,
    pub platform: Rc<dyn Platform>,
    pub idle_ms: u64,
}

impl Patient {
    pub(crate) async fn respond(
        &self,
        request: &Request,
        emit: &dyn Fn(Vec<Event>),
    ) -> Result<Finish, Fault> {
        let shown = Cell::new(false);
        let mut last = Fault::Unavailable;
        for model in &self.models {
            for retry in 0..=RETRIES {
                let started = self.platform.now();
                last = match self.attempt(&**model, request, emit, &shown).await {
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
            Fault::Denied | Fault::Rejected | Fault::TooLong | Fault::MalformedCall => None,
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
            if shown.get() && !held.borrow().is_empty() {
                emit(held.take());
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
