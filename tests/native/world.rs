//! Test equipment for jobs: a clock that jumps to the next timer, and a network that plays a script.

use futures::FutureExt;
use futures::future::{LocalBoxFuture, pending, poll_fn};
use lendhand::driver::*;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::task::Poll;

/// A status, headers and a body.
type Scripted = (u16, Vec<(String, String)>, String);
/// Gives the status and body with which a request's body is refused.
type Refusal = Box<dyn Fn(&str) -> Option<(u16, String)>>;

/// In a scripted body, a second's silence.
pub const PAUSE: char = '\u{1}';

#[derive(Default)]
pub struct World {
    pub clock: Rc<Cell<u64>>,
    /// The earliest time that the last poll found something waiting for.
    due: Rc<Cell<Option<u64>>>,
    /// A status of 0 never answers.
    pub script: RefCell<VecDeque<Scripted>>,
    /// Is asked before the script.
    pub refusal: RefCell<Option<Refusal>>,
    pub requests: RefCell<Vec<HttpRequest>>,
    pub warnings: RefCell<Vec<String>>,
}

impl World {
    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            self.due.set(None);
            match work.as_mut().now_or_never() {
                Some(result) => return result,
                None => self.clock.set(self.due.get().unwrap_or_else(|| panic!("the job waits for nothing"))),
            }
        }
    }

    pub fn answers(&self, status: u16, body: impl ToString) {
        self.script.borrow_mut().push_back((status, Vec::new(), body.to_string()));
    }

    /// Scripts a Chat Completions response.
    pub fn says(&self, text: impl ToString) {
        let chunk =
            json!({ "choices": [{ "delta": { "content": text.to_string() }, "finish_reason": "stop" }] });
        self.answers(200, format!("data: {chunk}\n\n"));
    }

    pub fn body(&self, index: usize) -> Value {
        serde_json::from_str(self.requests.borrow()[index].body.as_ref().unwrap()).unwrap()
    }
}

/// Its pieces, each with the time at which it comes.
struct Body(VecDeque<(LocalBoxFuture<'static, ()>, Vec<u8>)>);

impl HttpBody for Body {
    fn next(&mut self, _: bool) -> LocalBoxFuture<'_, Result<Option<Vec<u8>>, Unreachable>> {
        Box::pin(async {
            let Some((due, bytes)) = self.0.pop_front() else { return Ok(None) };
            due.await;
            Ok(Some(bytes))
        })
    }
}

impl Platform for World {
    fn now(&self) -> u64 {
        self.clock.get()
    }

    fn sleep(&self, ms: u64) -> LocalBoxFuture<'static, ()> {
        let (clock, due, at) = (self.clock.clone(), self.due.clone(), self.clock.get() + ms);
        Box::pin(poll_fn(move |_| {
            if clock.get() >= at {
                return Poll::Ready(());
            }
            due.set(Some(due.get().map_or(at, |other| other.min(at))));
            Poll::Pending
        }))
    }

    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'static, Result<HttpResponse, Unreachable>> {
        let refusal = self.refusal.borrow().as_ref().and_then(|refuses| refuses(request.body.as_ref()?));
        self.requests.borrow_mut().push(request);
        let next = refusal
            .map(|(status, body)| (status, Vec::new(), body))
            .or_else(|| self.script.borrow_mut().pop_front());
        match next.unwrap_or_else(|| panic!("the script has run out")) {
            (0, ..) => Box::pin(pending()),
            (status, headers, body) => {
                let pieces = (0..)
                    .zip(body.split(PAUSE))
                    .map(|(second, piece)| (self.sleep(second * 1_000), piece.into()));
                let body = Box::new(Body(pieces.collect()));
                Box::pin(async move { Ok(HttpResponse { status, headers, body }) })
            }
        }
    }

    fn notify(&self, request: HttpRequest) {
        self.requests.borrow_mut().push(request);
    }

    fn call(&self, _: Class, _: &str, _: String) -> LocalBoxFuture<'static, Result<String, Unreachable>> {
        Box::pin(async { Err(Unreachable) })
    }

    fn log(&self, _: &str) {}

    fn warn(&self, text: &str) {
        self.warnings.borrow_mut().push(text.to_owned());
    }
}
