//! The `Chat` Durable Object: feeds the engine and carries out its effects.

use crate::platform::{Workerd, now, seed};
use crate::sockets::Sockets;
use crate::sql::{Database, logged};
use crate::{config, texts};
use futures::future::{AbortHandle, abortable};
use lendhand::driver::{Chat, Command, Effect, Input, JobId, Renewal, Runner, Store, StoreError, Work};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use worker::{Env, Method, Request, Response, Result, State, WebSocket};

const MIGRATIONS: [&[&str]; 1] = [&[texts::TABLE]];

/// One thread.
pub struct ChatObject {
    state: Rc<State>,
    env: Env,
    configure: config::Configure,
    awake: RefCell<Option<Rc<Awake>>>,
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
    pub fn new(state: State, env: Env, configure: config::Configure) -> Self {
        Self { state: Rc::new(state), env, configure, awake: RefCell::default() }
    }

    fn awake(&self) -> Result<Rc<Awake>> {
        self.awake_with(None)
    }

    /// The runtime no longer lists a socket that is `closing`.
    fn awake_with(&self, closing: Option<&WebSocket>) -> Result<Rc<Awake>> {
        if let Some(awake) = self.awake.borrow().clone() {
            return Ok(awake);
        }
        let agent = config::agent(&self.env, self.configure).map_err(|error| error.to_string())?;
        let database = Database::new(self.state.storage(), &MIGRATIONS);
        let (sockets, notes) = Sockets::surviving(&self.state, closing);
        let chat = RefCell::new(Chat::restore(agent.clone(), seed(), sockets.all(), notes));
        let runner = Runner { agent, platform: Rc::new(Workerd(self.env.clone())) };
        let awake =
            Awake { state: self.state.clone(), database, sockets, runner, chat, jobs: RefCell::default() };
        Ok(self.awake.borrow_mut().insert(Rc::new(awake)).clone())
    }

    pub async fn fetch(&self, mut request: Request) -> Result<Response> {
        if request.method() == Method::Post {
            return self.obey(serde_json::from_str(&request.text().await?)?).await;
        }
        let awake = self.awake()?;
        let (socket, response) = awake.sockets.accept(&self.state, &request)?;
        let id = socket.id;
        awake.handle(Input::Opened(socket));
        awake.sockets.ask_to_renew(id);
        Ok(response)
    }

    async fn obey(&self, command: Command) -> Result<Response> {
        match command {
            Command::Messages => Chat::transcript(&self.awake()?.database)
                .map_or_else(|error| Response::error(error.to_string(), 503), Response::ok),
            Command::Erase | Command::EraseUser(_) => {
                self.awake()?.handle(Input::Erase);
                self.awake.take();
                self.state.storage().delete_alarm().await?;
                self.state.storage().delete_all().await?;
                Response::empty()
            }
        }
    }

    pub async fn message(&self, socket: &WebSocket, text: String) -> Result<()> {
        let awake = self.awake()?;
        let Some(socket) = awake.sockets.id(socket) else { return Ok(()) };
        let Some(renewal) = Renewal::read(&text) else {
            awake.handle(Input::Frame { socket, text });
            return Ok(());
        };
        if let Some(renewed) = awake.sockets.renew(socket, renewal, &awake.runner).await {
            awake.chat.borrow_mut().renew(renewed);
        }
        Ok(())
    }

    pub fn closed(&self, socket: &WebSocket, clean: bool) -> Result<()> {
        let awake = self.awake_with(Some(socket))?;
        if let Some(socket) = awake.sockets.id(socket) {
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
    fn load(&self, key: &str) -> Result<Option<String>, StoreError> {
        logged(self.text(key))
    }

    fn save(&self, key: &str, text: Option<&str>) -> Result<(), StoreError> {
        logged(self.set_text(key, text.unwrap_or_default()))
    }
}

impl Awake {
    fn handle(self: &Rc<Self>, input: Input) {
        let effects = self.chat.borrow_mut().handle(now(), input, &self.database);
        for effect in effects {
            match effect {
                Effect::Send(socket, text) => self.sockets.send(socket, &text),
                Effect::Broadcast(all, text) => {
                    all.into_iter().for_each(|socket| self.sockets.send(socket, &text))
                }
                Effect::Note(socket, note) => self.sockets.note(socket, note),
                Effect::Expire(socket) => self.sockets.expire(socket),
                Effect::Start(job, work) => self.start(job, work),
                Effect::Abort(job) => self.jobs.borrow_mut().remove(&job).iter().for_each(AbortHandle::abort),
                Effect::WakeAt(at) => crate::platform::set_alarm(&self.state, at),
                Effect::Log(line) => self.runner.platform.log(&line),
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
