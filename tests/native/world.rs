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
    pub hub: Rc<Shelf>,
    pub logs: RefCell<Vec<Value>>,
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

    /// Scripts one that makes these calls, whose arguments are text.
    pub fn calls(&self, calls: &[(&str, &str)]) {
        let call = |(index, (name, arguments)): (usize, &(&str, &str))| json!({ "index": index, "id": index.to_string(), "function": { "name": name, "arguments": arguments } });
        let delta = json!({ "tool_calls": calls.iter().enumerate().map(call).collect::<Value>() });
        self.answers(
            200,
            format!(
                "data: {}\n\n",
                json!({ "choices": [{ "delta": delta, "finish_reason": "tool_calls" }] })
            ),
        );
    }

    pub fn body(&self, index: usize) -> Value {
        serde_json::from_str(self.requests.borrow()[index].body.as_ref().unwrap()).unwrap()
    }
}

/// A hub's storage, with no threads in its list.
#[derive(Default)]
pub struct Shelf {
    texts: RefCell<std::collections::BTreeMap<String, String>>,
    pub is_broken: Cell<bool>,
}

impl ThreadStore for Shelf {
    fn below(&self, _: u64, _: usize) -> Result<Vec<(u64, Thread)>, StoreError> {
        Ok(Vec::new())
    }

    fn below_with(&self, _: Status, rank: u64, count: usize) -> Result<Vec<(u64, Thread)>, StoreError> {
        self.below(rank, count)
    }

    fn get(&self, _: &str) -> Result<Option<Thread>, StoreError> {
        Ok(None)
    }

    fn put_first(&self, _: &Thread) -> Result<(), StoreError> {
        Err(StoreError)
    }

    fn update(&self, _: &Thread) -> Result<(), StoreError> {
        Err(StoreError)
    }

    fn delete(&self, _: &str) -> Result<(), StoreError> {
        Ok(())
    }

    fn read(&self, key: &str) -> Result<Option<String>, StoreError> {
        Ok(self.texts.borrow().get(key).cloned())
    }

    fn keys(&self, _: &str, _: usize) -> Result<Vec<String>, StoreError> {
        Err(StoreError)
    }

    fn write(&self, key: &str, text: &str) -> Result<(), StoreError> {
        (!self.is_broken.get())
            .then(|| drop(self.texts.borrow_mut().insert(key.to_owned(), text.to_owned())))
            .ok_or(StoreError)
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

    fn call(&self, _: Class, _: &str, json: String) -> LocalBoxFuture<'static, Result<String, Unreachable>> {
        let platform = Rc::new(World { clock: self.clock.clone(), ..World::default() });
        let runner = Runner { agent: Rc::new(crate::rig::agent(&[], Default::default()).unwrap()), platform };
        Box::pin(std::future::ready(Ok(Hub { runner: &runner, store: &*self.hub }.query(&json))))
    }

    fn log(&self, line: &str) {
        self.logs.borrow_mut().push(serde_json::from_str(line).unwrap());
    }

    fn warn(&self, text: &str) {
        self.warnings.borrow_mut().push(text.to_owned());
    }
}
