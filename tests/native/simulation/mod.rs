//! Seeded interleavings of frames, server calls, approvals, Stop, model faults, dead lines, store errors and crashes.

mod browser;
mod resending;

use crate::rig::*;
use browser::{Browser, needs_approval};
use lendhand::driver::{Effect, Query, Report, SocketId, Verdict, Work};
use lendhand::model::{Block, Event, Fault, Finish, Message, Request};
use lendhand::{Builder, Context, Tool};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const SEEDS: u64 = 10_000;
const HOUR_MS: u64 = 3_600_000;
const FIRST_AMOUNT: u64 = 1_000;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Add {
    amount: u64,
}

struct Simulation {
    rig: Rig,
    random: fastrand::Rng,
    browser: Browser,
    requests: Vec<(SocketId, String)>,
    /// How many of the rig's frames the browser has been given.
    seen: usize,
    /// Each write has an amount of its own.
    last_amount: u64,
    /// The amounts of the writes that were made, in order.
    made: Rc<RefCell<Vec<u64>>>,
    /// How many of those a Clear has let off being told.
    cleared: usize,
    /// The first decision that the server was sent on each amount. A new message makes it a no.
    decisions: BTreeMap<u64, bool>,
    has_store_errors: bool,
}

impl Simulation {
    fn connect(&mut self, tab: &str) -> SocketId {
        let socket = self.rig.connect(tab);
        self.browser.tabs.insert(socket, tab.to_owned());
        socket
    }

    /// A frame that the hook sends only after reading what came before.
    fn reply(&mut self, socket: SocketId, kind: &str, fields: Value) {
        if !self.browser.dead.contains(&socket) {
            self.browser.receive(socket);
            self.rig.frame(socket, kind, fields);
        }
    }

    fn history(&self) -> Vec<Value> {
        let parts: Vec<_> = self.browser.shown.values().chain(self.browser.asked.values()).collect();
        let mut first = user("First");
        first["id"] = format!("first-{}", self.requests.len()).into();
        vec![json!({ "id": "page", "role": "assistant", "parts": parts }), first]
    }

    fn request(&mut self, socket: SocketId) {
        let states = ["input-available", "input-streaming", "output-available", "output-error"];
        let paints = self.browser.calls.iter().map(|(_, id)| {
            json!({ "type": "tool-paint", "toolCallId": id, "state": self.random.choice(states), "input": { "colour": "red" } })
        });
        let odd = [
            json!({ "type": "text", "text": "Hi" }),
            json!({ "type": "step-start" }),
            json!({ "type": "reasoning" }),
            json!(7),
        ];
        let known: Vec<Value> = paints.chain(odd).collect();
        let mut messages = self.history();
        for _ in 0..self.random.usize(..4) {
            let parts = self.random.choose_multiple(known.iter().cloned(), 3);
            messages.push(if self.random.u8(..3) == 0 { user("More") } else { assistant(parts.into()) });
        }
        messages.extend((self.random.u8(..5) > 0).then(|| user("Last")));
        for (at, message) in messages.iter_mut().enumerate().skip(2) {
            // A known id makes it an edit.
            message["id"] = format!("{at}-{}", self.random.u8(..4)).into();
        }
        let app = self
            .random
            .bool()
            .then(|| json!({ "v": 1, "catalog": { "hash": "0" }, "view": { "route": "/" } }));
        let id =
            self.rig.request(socket, json!({ "messages": messages, "clientTools": paint(), "app": app }));
        self.requests.push((socket, id));
        for amount in FIRST_AMOUNT..=self.last_amount {
            self.decisions.entry(amount).or_insert(false);
        }
    }

    fn add(&mut self) -> Event {
        self.last_amount += 1;
        call("add", json!({ "amount": self.last_amount }))
    }

    fn progress(&mut self) {
        let Some((job, (_, work))) = self.random.choice(self.rig.jobs.iter().collect::<Vec<_>>()) else {
            return;
        };
        let job = *job;
        match (work, self.random.u8(..12)) {
            (Work::Serve(_), 0) => {
                self.rig.run_unheard(job);
                self.rig.forget();
            }
            (Work::Serve(_), 1..6) => {}
            (Work::Serve(_), _) => self.rig.serve_one(),
            (Work::Account(_, Query::Claim(..)), 1..) => self.rig.answer_claim(),
            (Work::Account(..), 0) => {
                self.rig.finish(job, Report::Verdict(Verdict::Denied("Too many.".to_owned())))
            }
            (Work::Account(..), _) => self.rig.finish(job, Report::Verdict(Verdict::Granted)),
            (Work::Model(_), 0) => {
                let faults = [Fault::Denied, Fault::TooLong, Fault::Stalled, Fault::CutOff];
                self.rig.end(Err(self.random.choice(faults).unwrap()));
            }
            (Work::Model(_), 1) => {
                self.rig.end(Ok(self.random.choice([Finish::Stop, Finish::Length, Finish::Refused]).unwrap()))
            }
            (Work::Model(_), 2..4) => self.rig.emit(vec![Event::Reasoning("Hm".to_owned()), say("Well")]),
            (Work::Model(_), _) => {
                let half =
                    Event::Call { name: "paint".to_owned(), arguments: "{\"col".to_owned(), seal: None };
                let bad = [call("paint", json!({ "colour": "green" })), call("", json!([])), half];
                let good =
                    [red(), red(), red(), say("So"), say("So"), say(" "), self.add(), self.add(), self.add()];
                let count = self.random.usize(..4);
                self.rig.respond(self.random.choose_multiple(good.into_iter().chain(bad), count));
            }
            _ => self.rig.finish(job, Report::Elapsed),
        }
    }

    fn answer(&mut self, any: SocketId) {
        let recent = self.browser.calls.iter().rev().take(3).cloned().collect::<Vec<_>>();
        let Some((holder, id)) = self.random.choice(recent).filter(|(to, id)| self.browser.has_call(*to, id))
        else {
            return;
        };
        let socket = if self.random.u8(..4) == 0 { any } else { holder };
        let state = (self.random.u8(..5) == 0).then_some("output-error");
        let result = json!({ "toolCallId": id, "output": 1, "state": state, "autoContinue": state.is_none(), "clientTools": paint() });
        self.reply(socket, "tool_result", result);
    }

    /// From any tab, however late, and any number of times.
    fn decide(&mut self, socket: SocketId) {
        self.browser.receive(socket);
        let recent = self.browser.approvals.clone().into_iter().rev().take(2).collect::<Vec<_>>();
        let Some((amount, id)) = self.random.choice(recent) else { return };
        let approved = self.random.u8(..4) > 0;
        // A socket whose sign-in has run out is not heard.
        if self.rig.sockets.iter().any(|open| open.id == socket && !open.user.has_expired(self.rig.now)) {
            // A store that fails may lose a no, or the message that stood for one.
            *self.decisions.entry(amount).or_insert(approved) |= approved && self.has_store_errors;
        }
        self.reply(socket, "tool_approval", json!({ "toolCallId": id, "approved": approved }));
    }

    fn stop(&mut self) {
        let by_stream = self.requests.last().map(|(socket, id)| (*socket, json!(id)));
        let by_call = self.browser.calls.last().cloned();
        let (is_by_call, named) = if self.random.u8(..4) == 0 { (true, by_call) } else { (false, by_stream) };
        let Some((socket, id)) = named.filter(|(socket, _)| !self.browser.dead.contains(socket)) else {
            return;
        };
        if is_by_call && !self.browser.has_call(socket, &id) {
            return;
        }
        self.browser.stop(socket, &id);
        self.rig.frame(socket, "chat_request_cancel", json!({ "id": id }));
    }

    fn step(&mut self) {
        let open: Vec<SocketId> = self.rig.sockets.iter().map(|socket| socket.id).collect();
        let live = open.iter().filter(|socket| !self.browser.dead.contains(socket)).collect::<Vec<_>>();
        let Some(&socket) = self.random.choice(live) else {
            self.connect("a");
            return;
        };
        match self.random.u8(..130) {
            0..8 => self.request(socket),
            8..50 => self.progress(),
            50..64 => self.answer(socket),
            64..71 => {
                self.browser.receive(socket);
                self.rig.resume(socket);
            }
            71..74 => self.reply(socket, "stream_resume_request", json!({})),
            74..80 => {
                self.browser.receive(socket);
                let offer = self.browser.offers.pop();
                offer
                    .into_iter()
                    .for_each(|(to, id)| self.reply(to, "stream_resume_ack", json!({ "id": id })));
            }
            80..84 => self.stop(),
            84 => {
                self.reply(socket, "chat_clear", json!({}));
                self.cleared = self.made.borrow().len();
            }
            85..88 => {
                let gone = self.random.choice(open).unwrap();
                let clean = !self.browser.dead.contains(&gone) && self.random.bool();
                if clean {
                    self.browser.receive(gone);
                }
                self.browser.kill(gone);
                self.rig.close(gone, clean);
            }
            88..91 => self.browser.kill(socket),
            91..96 => {
                self.rig.user.expires_at = (self.random.u8(..5) == 0).then_some(self.rig.now + 3_000);
                let tab = self.random.choice(["a", "a", "b", "c"]).unwrap();
                self.connect(tab);
            }
            96..100 => self.rig.forget(),
            100..106 => self.browser.receive(socket),
            110..122 => self.decide(socket),
            122..125 if self.has_store_errors => {
                let key =
                    self.random.choice(["", "turn", "past", "writes", "replies", "transcript", "removed"]);
                *if self.random.bool() {
                    &mut self.rig.store.unreadable
                } else {
                    &mut self.rig.store.unwritable
                } = key;
            }
            122.. => (self.rig.store.unreadable, self.rig.store.unwritable) = (None, None),
            _ => self.rig.advance(self.random.choice([300, 4_000, 70_000, HOUR_MS]).unwrap()),
        }
    }

    fn take_frames(&mut self) -> Result<(), String> {
        let fresh = &self.rig.sent[std::mem::replace(&mut self.seen, self.rig.sent.len())..];
        // A store that is behind has the server end a stream again, as one that was interrupted.
        self.browser.allows_late_frames = self.rig.store.has_lost_saves;
        fresh.iter().try_for_each(|(socket, frame)| self.browser.sent(*socket, frame))
    }

    /// A tab that has resumed a request on another socket hears its end there.
    fn check_ends(&self) -> Result<(), String> {
        for (socket, id) in
            self.requests.iter().filter(|(socket, _)| self.rig.sockets.iter().any(|open| open.id == *socket))
        {
            let moved = |(to, frame): &(SocketId, Value)| to != socket && frame["id"] == *id;
            if !self.browser.ends.contains(&(*socket, id.clone())) && !self.rig.sent.iter().any(moved) {
                return Err(format!("{id} never ended"));
            }
        }
        Ok(())
    }

    /// The person comes back in one tab on a good line, and sends a message.
    fn come_back(&mut self) -> Result<(), String> {
        for socket in self.rig.sockets.clone() {
            self.browser.receive(socket.id);
            self.rig.disconnect(socket.id);
        }
        self.rig.user.expires_at = None;
        let socket = self.connect("a");
        self.rig.resume(socket);
        self.take_frames()?;
        self.browser.receive(socket);
        self.rig.request(socket, json!({ "messages": self.history() }));
        self.rig.grant();
        self.rig.respond(vec![say("Welcome back.")]);
        self.take_frames()?;
        self.browser.receive(socket);
        Ok(())
    }

    fn check_writes(&self) -> Result<(), String> {
        let made = self.made.borrow();
        if made.iter().collect::<BTreeSet<_>>().len() < made.len() {
            return Err(format!("a write was made twice: {made:?}"));
        }
        if let Some(amount) =
            made.iter().find(|it| needs_approval(**it) && self.decisions.get(it) != Some(&true))
        {
            return Err(format!("write {amount} was made without approval"));
        }
        for amount in &made[self.cleared..] {
            if !self.browser.shown.contains_key(amount) {
                return Err(format!("the page was never told of write {amount}"));
            }
            if !self.rig.requests.iter().any(|request| tells(request, *amount)) {
                return Err(format!("the model was never told of write {amount}"));
            }
        }
        Ok(())
    }
}

fn tells(request: &Request, amount: u64) -> bool {
    let shows = |block: &Block| match block {
        Block::Call(call) => call.arguments["amount"] == amount,
        Block::Text(marker) => marker.contains(&format!("amount={amount}")),
        _ => false,
    };
    request
        .messages
        .iter()
        .any(|message| matches!(&**message, Message::Assistant(blocks) if blocks.iter().any(shows)))
}

/// Gives the number of calls delivered, of writes made, and of those that were approved. The rig checks that each model request is well formed.
fn simulate(seed: u64, plant_bug: &dyn Fn(&mut Rig)) -> Result<[usize; 3], String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut pick = |one, other| if random.u8(..4) == 0 { one } else { other };
    let settings = [
        ("MAX_STEPS", pick("2", "5")),
        ("TURNS_PER_MINUTE", pick("9", "off")),
        ("HISTORY", pick("server", "browser")),
    ];
    let made = Rc::new(RefCell::new(Vec::new()));
    let ledger = made.clone();
    let add = move |_: Context, Add { amount }| {
        ledger.borrow_mut().push(amount);
        std::future::ready(Ok(amount))
    };
    let add = Tool::new("add", "Adds", add).needs_approval_if(|Add { amount }| needs_approval(amount));
    let mut rig = Rig::of(agent(&settings, Builder::new().tool(add)).unwrap());
    plant_bug(&mut rig);
    let has_store_errors = random.u8(..3) == 0;
    rig.holds_claims = random.bool();
    let (browser, requests) = (Browser::default(), Vec::new());
    let mut simulation = Simulation {
        rig,
        random,
        browser,
        requests,
        seen: 0,
        last_amount: FIRST_AMOUNT,
        made,
        cleared: 0,
        decisions: BTreeMap::new(),
        has_store_errors,
    };
    for _ in 0..60 {
        simulation.step();
        simulation.take_frames()?;
    }
    (simulation.rig.store.unreadable, simulation.rig.store.unwritable) = (None, None);
    while !simulation.rig.jobs.is_empty() {
        simulation.progress();
    }
    simulation.rig.advance(2 * HOUR_MS);
    simulation.take_frames()?;
    simulation.check_ends()?;
    simulation.come_back()?;
    simulation.check_writes()?;
    simulation.rig.advance(31 * 24 * HOUR_MS);
    match simulation.rig.store.keys().iter().find(|key| !["transcript", "removed"].contains(&key.as_str())) {
        Some(key) => Err(format!("{key} was left in the store")),
        None => {
            let made = simulation.made.borrow();
            Ok([
                simulation.browser.calls.len(),
                made.len(),
                made.iter().filter(|it| needs_approval(**it)).count(),
            ])
        }
    }
}

/// `LENDHAND_SEEDS` is a count, or a range such as `500..600`.
fn seeds() -> std::ops::Range<u64> {
    let given = std::env::var("LENDHAND_SEEDS").unwrap_or(SEEDS.to_string());
    let (from, to) = given.split_once("..").unwrap_or(("0", &given));
    from.parse().unwrap()..to.parse().unwrap()
}

#[test]
fn every_interleaving_keeps_the_promises() {
    let (mut calls, mut writes, mut approved) = (0, 0, 0);
    for seed in seeds() {
        let counts = simulate(seed, &|_| {}).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        (calls, writes, approved) = (calls + counts[0], writes + counts[1], approved + counts[2]);
    }
    println!(
        "{:?}: {calls} calls were delivered and {writes} writes made, {approved} after approval",
        seeds()
    );
    assert!(calls.min(writes) > seeds().count() / 4 && approved > seeds().count() / 50);
}

#[test]
fn planted_bugs_are_caught() {
    let caught = |bug: &dyn Fn(&mut Rig), fault: &str| {
        assert!(
            (0..1_000).any(|seed| simulate(seed, bug).is_err_and(|found| found.contains(fault))),
            "{fault}"
        )
    };
    caught(&|rig| rig.store.loses = Some(("past", false)), "left in the store");
    caught(&|rig| rig.store.loses = Some(("turn", true)), "never ended");
    caught(&|rig| rig.store.loses = Some(("writes", true)), "never told");
    let miscolour = |effect| match effect {
        Effect::Send(to, text) => vec![Effect::Send(to, text.replace(r#"\"red"#, r#"\"green"#))],
        other => vec![other],
    };
    caught(&|rig| rig.sabotage = miscolour, "invalid call");
    let repeat = |effect| match effect {
        Effect::Send(to, text) if text.contains("tool-input") => {
            vec![Effect::Send(to, text.clone()), Effect::Send(to, text)]
        }
        other => vec![other],
    };
    caught(&|rig| rig.sabotage = repeat, "delivered twice");
}
