//! The `Chat` Durable Object: feeds the engine and carries out its effects.

use crate::platform::{Workerd, now, seed};
use crate::router::visit_of;
use crate::sockets::{Attachment, Sockets};
use crate::sql::Database;
use crate::{config, kept};
use futures::future::{AbortHandle, abortable};
use lendhand::driver::{Chat, Effect, Input, JobId, Runner, Store, Work};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use worker::{Env, Request, Response, Result, State, WebSocket, console_error, console_log};

const MIGRATIONS: [&str; 1] = [kept::TABLE];

/// One thread.
pub struct ChatObject {
    state: Rc<State>,
    env: Env,
    awake: OnceCell<Rc<Awake>>,
}

/// What is rebuilt after each hibernation.
struct Awake {
    state: Rc<State>,
    database: Database,
    sockets: Sockets,
    runner: Runner,
    chat: RefCell<Chat>,
    jobs: RefCell<BTreeMap<JobId, AbortHandle>>,
}

#[allow(missing_docs)]
impl ChatObject {
    pub fn new(state: State, env: Env) -> Self {
        Self { state: Rc::new(state), env, awake: OnceCell::new() }
    }

    fn awake(&self) -> Result<&Rc<Awake>> {
        if let Some(awake) = self.awake.get() {
            return Ok(awake);
        }
        let agent = config::agent(&self.env)?;
        let database = Database::open(self.state.storage().sql(), &MIGRATIONS)?;
        let sockets = Sockets::surviving(&self.state);
        let open = sockets.all().iter().map(Attachment::socket).collect();
        let chat = RefCell::new(Chat::restore(agent.clone(), seed(), open, &database));
        let runner = Runner { agent, platform: Rc::new(Workerd) };
        let awake =
            Awake { state: self.state.clone(), database, sockets, runner, chat, jobs: RefCell::default() };
        Ok(self.awake.get_or_init(|| Rc::new(awake)))
    }

    pub async fn fetch(&self, request: Request) -> Result<Response> {
        let awake = self.awake()?;
        let (attachment, response) = awake.sockets.accept(&self.state, visit_of(&request)?)?;
        awake.handle(Input::Opened(attachment.socket()));
        Ok(response)
    }

    pub fn message(&self, socket: &WebSocket, text: String) -> Result<()> {
        let awake = self.awake()?;
        if let Some(socket) = awake.sockets.id(socket) {
            awake.handle(Input::Frame { socket, text });
        }
        Ok(())
    }

    pub fn closed(&self, socket: &WebSocket, clean: bool) -> Result<()> {
        if let Some(awake) = self.awake.get()
            && let Some(socket) = awake.sockets.id(socket)
        {
            awake.sockets.close(socket, 1000, "");
            awake.handle(Input::Closed { socket, clean });
        }
        Ok(())
    }

    pub fn alarm(&self) -> Result<()> {
        self.awake()?.handle(Input::Wake);
        Ok(())
    }
}

impl Store for Database {
    fn load(&self, key: &str) -> Option<String> {
        logged(self.read(key)).flatten()
    }
}

/// The engine copes with a write that was lost, so a store error ends here.
fn logged<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| console_error!("lendhand: storage failed: {error}")).ok()
}

impl Awake {
    fn handle(self: &Rc<Self>, input: Input) {
        let effects = self.chat.borrow_mut().handle(now(), input, &self.database);
        for effect in effects {
            match effect {
                Effect::Save(key, text) => drop(logged(self.database.save(key, &text))),
                Effect::Remove(key) => drop(logged(self.database.remove(key))),
                Effect::Send(socket, text) => self.sockets.send(socket, &text),
                Effect::Start(job, work) => self.start(job, work),
                Effect::Abort(job) => self.jobs.borrow_mut().remove(&job).iter().for_each(AbortHandle::abort),
                Effect::WakeAt(at) => crate::platform::set_alarm(&self.state, at),
                Effect::Log(line) => console_log!("{line}"),
                Effect::Warn(text) => self.runner.platform.warn(&text),
            }
        }
    }

    fn start(self: &Rc<Self>, job: JobId, work: Work) {
        let this = self.clone();
        let (running, handle) = abortable(async move {
            this.runner.run(work, &|report| this.handle(Input::Job { job, report })).await;
            this.jobs.borrow_mut().remove(&job);
        });
        self.jobs.borrow_mut().insert(job, handle);
        self.state.wait_until(async move { running.await.unwrap_or_default() });
    }
}
