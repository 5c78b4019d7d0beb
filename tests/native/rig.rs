//! Stands in for the Durable Object: a manual clock, a store, and memory that can be dropped.

use lendhand::driver::*;
use lendhand::model::{self, Block, Content, Event, Fault, Finish, Message};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Texts {
    all: RefCell<BTreeMap<String, String>>,
    pub writes: Cell<usize>,
    /// Plants a bug: saves (true) or removals (false) of this key are lost.
    pub loses: Option<(&'static str, bool)>,
    /// The reads, and the writes, of keys that start so fail.
    pub unreadable: Option<&'static str>,
    pub unwritable: Option<&'static str>,
    /// Keys whose last save failed.
    behind: RefCell<std::collections::BTreeSet<String>>,
    /// Memory was lost while there were any.
    pub has_lost_saves: bool,
}

impl Texts {
    pub fn get(&self, key: &str) -> Option<String> {
        self.all.borrow().get(key).cloned()
    }

    pub fn keys(&self) -> Vec<String> {
        self.all.borrow().keys().cloned().collect()
    }
}

impl Store for Texts {
    fn load(&self, key: &str) -> Result<Option<String>, StoreError> {
        if self.unreadable.is_some_and(|start| key.starts_with(start)) {
            Err(StoreError)
        } else {
            Ok(self.get(key))
        }
    }

    fn save(&self, key: &str, text: Option<&str>) -> Result<(), StoreError> {
        if self.unwritable.is_some_and(|start| key.starts_with(start)) {
            self.behind.borrow_mut().insert(key.to_owned());
            return Err(StoreError);
        }
        self.behind.borrow_mut().remove(key);
        self.writes.set(self.writes.get() + usize::from(text.is_some()));
        match text {
            _ if self.loses == Some((key, text.is_some())) => None,
            Some(text) => self.all.borrow_mut().insert(key.to_owned(), text.to_owned()),
            None => self.all.borrow_mut().remove(key),
        };
        Ok(())
    }
}

pub fn agent(variables: &[(&str, &str)], host: lendhand::Builder) -> Result<Agent, SettingError> {
    let working = [
        ("AUTH", "none"),
        ("MODEL_PROVIDER", "openai-chat"),
        ("MODEL_BASE_URL", "http://model.test/v1"),
        ("MODEL_NAME", "scripted"),
    ];
    let all: BTreeMap<_, _> = working.iter().chain(variables).copied().collect();
    Agent::new(&|name| all.get(name).map(|value| (*value).to_owned()), host, Rc::default())
}

pub struct Rig {
    agent: Rc<Agent>,
    chat: Option<Chat>,
    counter: u64,
    pub user: lendhand::User,
    pub world: Rc<crate::world::World>,
    pub now: u64,
    pub store: Texts,
    pub sockets: Vec<Socket>,
    pub notes: BTreeMap<SocketId, String>,
    /// With the time each was started.
    pub jobs: BTreeMap<JobId, (u64, Work)>,
    pub alarm: Option<u64>,
    pub sent: Vec<(SocketId, Value)>,
    pub requests: Vec<model::Request>,
    pub logs: Vec<Value>,
    pub call_logs: Vec<Value>,
    /// Otherwise the hub answers at once whether a write may start.
    pub holds_claims: bool,
    /// Changes effects on their way out, to plant a bug.
    pub sabotage: fn(Effect) -> Vec<Effect>,
}

impl Rig {
    pub fn new(variables: &[(&str, &str)]) -> Self {
        Self::of(agent(variables, lendhand::Builder::new()).unwrap())
    }

    pub fn of(agent: Agent) -> Self {
        Self {
            agent: Rc::new(agent),
            chat: None,
            counter: 0,
            world: Rc::default(),
            user: Default::default(),
            now: 1_800_000_000_000,
            store: Texts::default(),
            sockets: Vec::new(),
            notes: BTreeMap::new(),
            jobs: BTreeMap::new(),
            alarm: None,
            sent: Vec::new(),
            requests: Vec::new(),
            logs: Vec::new(),
            call_logs: Vec::new(),
            holds_claims: false,
            sabotage: |effect| vec![effect],
        }
    }

    fn count(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }

    pub fn input(&mut self, input: Input) {
        let seed = self.count();
        let restore = || {
            Chat::restore(
                self.agent.clone(),
                seed,
                self.sockets.clone(),
                self.notes.clone().into_iter().collect(),
            )
        };
        let mut chat = self.chat.take().unwrap_or_else(restore);
        let effects = chat.handle(self.now, input, &self.store);
        self.chat = Some(chat);
        for effect in effects.into_iter().flat_map(self.sabotage) {
            match effect {
                Effect::Send(socket, text) => self.sent.push((socket, serde_json::from_str(&text).unwrap())),
                Effect::Broadcast(all, text) => self
                    .sent
                    .extend(all.into_iter().map(|socket| (socket, serde_json::from_str(&text).unwrap()))),
                Effect::Note(socket, Some(note)) => drop(self.notes.insert(socket, note)),
                Effect::Note(socket, None) => drop(self.notes.remove(&socket)),
                Effect::Start(job, work) => {
                    if let Work::Model(request) = &work {
                        assert_well_formed(request);
                        self.requests.push(request.clone());
                    }
                    self.jobs.insert(job, (self.now, work));
                }
                Effect::Expire(socket) => self.sockets.retain(|open| open.id != socket),
                Effect::Abort(job) => drop(self.jobs.remove(&job)),
                Effect::WakeAt(at) => self.alarm = Some(at),
                Effect::Log(line) if line.starts_with(r#"{"event":"call""#) => {
                    self.call_logs.push(serde_json::from_str(&line).unwrap())
                }
                Effect::Log(line) => self.logs.push(serde_json::from_str(&line).unwrap()),
                Effect::Warn(_) => {}
            }
        }
        if !self.holds_claims {
            self.answer_claim();
        }
    }

    pub fn answer_claim(&mut self) {
        self.run(|work| matches!(work, Work::Account(_, Query::Claim(..) | Query::Release(_))));
    }

    /// Hibernation, or a crash: memory and jobs go, and sockets stay.
    pub fn forget(&mut self) {
        self.store.has_lost_saves |= !self.store.behind.take().is_empty();
        self.chat = None;
        self.jobs.clear();
    }

    pub fn advance(&mut self, ms: u64) {
        let end = self.now + ms;
        loop {
            let waits = self.jobs.iter().filter_map(|(job, (since, work))| match work {
                Work::Wait(ms) => Some((since + ms, Some(*job))),
                _ => None,
            });
            let Some((at, job)) =
                waits.chain(self.alarm.map(|at| (at, None))).min().filter(|(at, _)| *at <= end)
            else {
                break;
            };
            self.now = self.now.max(at);
            match job {
                Some(job) => self.finish(job, Report::Elapsed),
                None => {
                    self.alarm = None;
                    self.input(Input::Wake);
                }
            }
        }
        self.now = end;
    }

    pub fn finish(&mut self, job: JobId, report: Report) {
        self.jobs.remove(&job);
        self.input(Input::Job { job, report });
    }

    pub fn connect(&mut self, tab: &str) -> SocketId {
        let socket = Socket {
            id: SocketId(self.count()),
            tab: tab.to_owned(),
            thread: "thread".to_owned(),
            user: self.user.clone(),
        };
        self.input(Input::Opened(socket.clone()));
        self.sockets.push(socket.clone());
        socket.id
    }

    pub fn disconnect(&mut self, socket: SocketId) {
        self.close(socket, false);
    }

    pub fn close(&mut self, socket: SocketId, clean: bool) {
        self.input(Input::Closed { socket, clean });
        self.sockets.retain(|open| open.id != socket);
        self.notes.remove(&socket);
    }

    /// `kind` is a frame's type without its `cf_agent_` prefix.
    pub fn frame(&mut self, socket: SocketId, kind: &str, mut fields: Value) {
        fields["type"] =
            if kind.starts_with("lendhand") { kind.into() } else { format!("cf_agent_{kind}").into() };
        self.input(Input::Frame { socket, text: fields.to_string() });
    }

    pub fn request(&mut self, socket: SocketId, body: Value) -> String {
        let id = format!("request-{}", self.count());
        self.frame(socket, "use_chat_request", json!({ "id": id, "init": { "body": body.to_string() } }));
        id
    }

    pub fn ask(&mut self, socket: SocketId, tools: Value) -> String {
        self.request(socket, json!({ "messages": [user("Hello")], "clientTools": tools }))
    }

    /// Sends a result, then probes and acknowledges as the hook does.
    pub fn answer(&mut self, socket: SocketId, call: &Value, output: Value, tools: Value) {
        let result = json!({ "toolCallId": call["toolCallId"], "output": output, "clientTools": tools });
        self.frame(socket, "tool_result", result);
        self.resume(socket);
    }

    pub fn resume(&mut self, socket: SocketId) {
        let before = self.sent.len();
        self.frame(socket, "stream_resume_request", json!({ "probeId": "probe" }));
        let offer = self.sent[before..].iter().find(|(_, frame)| frame["type"] == "cf_agent_stream_resuming");
        if let Some(id) = offer.map(|(_, frame)| frame["id"].clone()) {
            self.frame(socket, "stream_resume_ack", json!({ "id": id }));
        }
    }

    /// Runs server tools until none is left.
    pub fn serve(&mut self) {
        while self.run(|work| matches!(work, Work::Serve(_))) {}
    }

    pub fn audit(&mut self) {
        while self.run(|work| matches!(work, Work::Audit(_))) {}
    }

    pub fn runner(&self) -> Runner {
        Runner { agent: self.agent.clone(), platform: self.world.clone() }
    }

    pub fn serve_one(&mut self) {
        self.run(|work| matches!(work, Work::Serve(_)));
    }

    /// Has the account agree to whatever it has been asked.
    pub fn grant(&mut self) {
        while let Some(job) = self.job(|work| matches!(work, Work::Account(..))) {
            self.finish(job, Report::Verdict(Verdict::Granted));
        }
    }

    /// Sends model requests through the real providers to the world's script, until none is left.
    pub fn consult(&mut self) {
        while self.run(|work| matches!(work, Work::Model(_))) {}
    }

    /// Runs a job whose report never arrives.
    pub fn run_unheard(&mut self, job: JobId) {
        let (_, work) = self.jobs.remove(&job).unwrap();
        self.world.run(self.runner().run(work, &drop));
    }

    /// Runs a job as far as its first wait, and drops it.
    pub fn begin(&mut self, job: JobId) {
        let (_, work) = self.jobs.remove(&job).unwrap();
        let runner = self.runner();
        assert!(futures::FutureExt::now_or_never(runner.run(work, &drop)).is_none());
    }

    /// Runs one such job, if there is any.
    fn run(&mut self, wanted: fn(&Work) -> bool) -> bool {
        let Some((job, (_, work))) = self.jobs.extract_if(.., |_, (_, work)| wanted(work)).next() else {
            return false;
        };
        let runner = self.runner();
        let reports = RefCell::new(Vec::new());
        self.world.run(runner.run(work, &|report| reports.borrow_mut().push(report)));
        reports.take().into_iter().for_each(|report| self.input(Input::Job { job, report }));
        true
    }

    /// Posts to `/api/chat`, and gives the chunks of the answer. The browser hangs up once it has been sent `until`.
    pub fn post(&self, body: &Value, until: Option<&str>) -> Vec<Value> {
        let runner = self.runner();
        let (sent, seed) =
            (RefCell::new(String::new()), self.world.requests.borrow().len() as u64 + 1_000_000);
        let gone =
            futures::future::poll_fn(|_| match until.is_some_and(|mark| sent.borrow().contains(mark)) {
                true => std::task::Poll::Ready(()),
                false => std::task::Poll::Pending,
            });
        self.world.run(async {
            let turn = HttpTurn::admit(runner, self.user.clone(), seed, body.to_string()).await.unwrap();
            turn.stream(|text| sent.borrow_mut().push_str(&text), gone).await
        });
        sent.take()
            .lines()
            .filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
            .collect()
    }

    pub fn job(&self, wanted: fn(&Work) -> bool) -> Option<JobId> {
        self.jobs.iter().find(|(_, (_, work))| wanted(work)).map(|(job, _)| *job)
    }

    pub fn model_job(&self) -> Option<JobId> {
        self.job(|work| matches!(work, Work::Model(_)))
    }

    pub fn emit(&mut self, events: Vec<Event>) {
        self.input(Input::Job { job: self.model_job().unwrap(), report: Report::Events(events) });
    }

    pub fn respond(&mut self, events: Vec<Event>) {
        self.emit(events);
        self.end(Ok(Finish::Stop));
    }

    pub fn end(&mut self, ending: Result<Finish, Fault>) {
        self.finish(self.model_job().unwrap(), Report::Responded(ending));
    }

    pub fn frames(&self, socket: SocketId, kind: &str) -> Vec<Value> {
        let wanted = |frame: &Value| frame["type"].as_str().unwrap().ends_with(kind);
        self.sent
            .iter()
            .filter(|(to, frame)| *to == socket && wanted(frame))
            .map(|(_, frame)| frame.clone())
            .collect()
    }

    pub fn ends(&self, socket: SocketId) -> Vec<Value> {
        self.frames(socket, "chat_response").into_iter().filter(|frame| frame["done"] == true).collect()
    }

    pub fn chunks(&self, socket: SocketId, kind: &str) -> Vec<Value> {
        let frames = self.frames(socket, "chat_response");
        let chunks =
            frames.iter().filter_map(|frame| serde_json::from_str::<Value>(frame["body"].as_str()?).ok());
        chunks.filter(|chunk| chunk["type"] == kind).collect()
    }

    pub fn calls(&self, socket: SocketId) -> Vec<Value> {
        self.chunks(socket, "tool-input-available")
    }

    pub fn text(&self, socket: SocketId) -> String {
        self.chunks(socket, "text-delta").iter().map(|chunk| chunk["delta"].as_str().unwrap()).collect()
    }

    pub fn tool_names(&self) -> Vec<&str> {
        self.requests.last().unwrap().tools.iter().map(|tool| tool.name.as_str()).collect()
    }

    /// The newest model request, a line per message, block and result.
    pub fn prompt(&self) -> Vec<String> {
        let lines = |message: &Rc<Message>| -> Vec<String> {
            match &**message {
                Message::User(content) => (content.iter())
                    .map(|piece| match piece {
                        Content::Text(text) => format!("user: {text}"),
                        _ => "user: (file)".to_owned(),
                    })
                    .collect(),
                Message::Assistant(blocks) => (blocks.iter())
                    .map(|block| match block {
                        Block::Text(text) => format!("assistant: {text}"),
                        Block::Call(call) => {
                            format!("call: {} {} -> {}", call.name, call.arguments, call.result.text)
                        }
                        _ => "assistant: (reasoning)".to_owned(),
                    })
                    .collect(),
            }
        };
        self.requests.last().unwrap().messages.iter().flat_map(lines).collect()
    }

    pub fn last_line(&self) -> String {
        self.prompt().pop().unwrap()
    }
}

/// The rules that every provider shares.
pub fn assert_well_formed(request: &model::Request) {
    let mut ids = std::collections::BTreeSet::new();
    let portable = |name: &str| {
        (1..=64).contains(&name.len())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
    };
    assert!(request.tools.iter().all(|tool| portable(&tool.name)));
    let mut person_next = true;
    for message in &request.messages {
        match &**message {
            Message::User(content) => {
                assert!(person_next && !content.is_empty(), "out of turn: {request:?}");
                person_next = false;
            }
            Message::Assistant(blocks) => {
                assert!(!person_next && !blocks.is_empty(), "out of turn: {request:?}");
                person_next = true;
                for block in blocks {
                    match block {
                        Block::Call(call) => {
                            assert!(ids.insert(&call.id) && portable(&call.name), "{call:?}");
                            assert!(call.arguments.is_object() && !call.result.text.is_empty(), "{call:?}");
                            person_next = false;
                        }
                        Block::Text(text) => assert!(!text.trim().is_empty()),
                        _ => {}
                    }
                }
            }
        }
    }
    assert!(!person_next, "the request leaves the model nothing to answer: {request:?}");
}

pub fn user(text: &str) -> Value {
    json!({ "role": "user", "parts": [{ "type": "text", "text": text }] })
}

pub fn assistant(parts: Value) -> Value {
    json!({ "role": "assistant", "parts": parts })
}

pub fn say(text: &str) -> Event {
    Event::Text(text.to_owned())
}

pub fn call(name: &str, arguments: Value) -> Event {
    Event::Call { name: name.to_owned(), arguments: arguments.to_string(), seal: None }
}

/// One tool, `paint`, which takes a `colour` of red or blue.
pub fn paint() -> Value {
    let colour = json!({ "enum": ["red", "blue"] });
    json!([{ "name": "paint", "parameters": { "type": "object", "properties": { "colour": colour }, "required": ["colour"] } }])
}

pub fn red() -> Event {
    call("paint", json!({ "colour": "red" }))
}

/// A request from an app with these routes, on this view.
pub fn in_app(said: &str, routes: Value, view: Value, tools: Value) -> (Rig, SocketId) {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    let app = json!({ "v": 1, "catalog": { "hash": "", "routes": routes }, "view": view });
    rig.request(tab, json!({ "messages": [user(said)], "app": app, "clientTools": tools }));
    (rig, tab)
}

pub fn library() -> Value {
    let shelf = json!({ "type": "object", "properties": { "shelf": { "enum": ["new", "old"] } } });
    json!([
        { "path": "/books", "title": "Books" },
        { "path": "/books/$id", "title": "Book" },
        { "path": "/maps", "title": "Maps", "search": shelf },
        { "path": "/loans", "title": "Loans" },
    ])
}

pub fn book_list() -> Value {
    let schema = json!({ "type": "object", "properties": { "genre": { "enum": ["epic", "noir"] } } });
    let rows = json!([
        { "id": 1, "number": 5012, "title": "Kim", "cents": 3_521_050, "author": "Kipling", "authorId": 8, "shelf": "A" },
        { "id": 2, "number": 5013, "title": "Emma", "cents": 900, "author": "Austen", "authorId": 9, "shelf": "A" },
    ]);
    json!({
        "route": "/books",
        "filters": { "schema": schema, "values": {} },
        "sort": { "fields": ["year"] },
        "queries": [{ "name": "[\"books\"]", "data": rows }],
    })
}

pub fn arrival(view: Value) -> Value {
    json!({ "note": "The page is Books.", "app": { "view": view } })
}

pub fn in_pieces(text: &str, size: usize) -> Vec<Event> {
    text.chars().collect::<Vec<_>>().chunks(size).map(|piece| say(&String::from_iter(piece))).collect()
}
