//! Seeded interleavings of frames, model faults, disconnects and memory loss.

use crate::hosting::counting;
use crate::rig::*;
use lendhand::driver::{Effect, Report, SocketId, Verdict, Work};
use lendhand::model::{Event, Fault, Finish};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const SEEDS: u64 = 10_000;
const EXPIRY_MS: u64 = 3_600_000;

struct Simulation {
    rig: Rig,
    random: fastrand::Rng,
    /// Every socket there has been, with its tab.
    tabs: BTreeMap<SocketId, String>,
    requests: Vec<(SocketId, String)>,
    /// How many of the rig's frames have been looked at.
    seen: usize,
    offers: Vec<(SocketId, Value)>,
    calls: Vec<(SocketId, Value)>,
    ends: BTreeSet<(SocketId, String)>,
    parts: Vec<Value>,
}

impl Simulation {
    fn connect(&mut self, tab: String) {
        self.tabs.insert(self.rig.connect(&tab), tab);
    }

    fn request(&mut self, socket: SocketId) {
        let mut messages = vec![user("First")];
        for _ in 0..self.random.usize(..4) {
            let parts = self.random.choose_multiple(self.parts.iter().cloned(), 3);
            messages.push(if self.random.u8(..3) == 0 { user("More") } else { assistant(parts.into()) });
        }
        messages.extend((self.random.u8(..5) > 0).then(|| user("Last")));
        let app = self
            .random
            .bool()
            .then(|| json!({ "v": 1, "catalog": { "hash": "0" }, "view": { "route": "/" } }));
        let id =
            self.rig.request(socket, json!({ "messages": messages, "clientTools": paint(), "app": app }));
        self.requests.push((socket, id));
    }

    fn progress(&mut self) {
        let Some((job, (_, work))) = self.random.choice(self.rig.jobs.iter().collect::<Vec<_>>()) else {
            return;
        };
        let job = *job;
        match (work, self.random.u8(..12)) {
            (Work::Serve(_), _) => self.rig.serve(),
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
            (Work::Model(_), 2..5) => self.rig.emit(vec![Event::Reasoning("Hm".to_owned()), say("Well")]),
            (Work::Model(_), _) => {
                let half =
                    Event::Call { name: "paint".to_owned(), arguments: "{\"col".to_owned(), seal: None };
                let bad = [call("paint", json!({ "colour": "green" })), call("", json!([])), half];
                let all = [red(), red(), red(), say("So"), say(" "), call("add", json!({ "amount": 1 }))]
                    .into_iter()
                    .chain(bad);
                let count = self.random.usize(..4);
                self.rig.respond(self.random.choose_multiple(all, count));
            }
            _ => self.rig.finish(job, Report::Elapsed),
        }
    }

    fn answer(&mut self, any: SocketId) {
        let recent = self.calls.iter().rev().take(3).cloned().collect::<Vec<_>>();
        let Some((holder, id)) = self.random.choice(recent) else { return };
        let socket = if self.random.u8(..4) == 0 { any } else { holder };
        let state = (self.random.u8(..5) == 0).then_some("output-error");
        let result = json!({ "toolCallId": id, "output": 1, "state": state, "autoContinue": state.is_none(), "clientTools": paint() });
        self.rig.frame(socket, "tool_result", result);
    }

    fn step(&mut self) {
        let open: Vec<SocketId> = self.rig.sockets.iter().map(|socket| socket.id).collect();
        let Some(socket) = self.random.choice(open) else { return self.connect("a".to_owned()) };
        match self.random.u8(..100) {
            0..8 => self.request(socket),
            8..45 => self.progress(),
            45..62 => self.answer(socket),
            62..70 => self.rig.resume(socket),
            70..73 => self.rig.frame(socket, "stream_resume_request", json!({})),
            73..80 => self
                .offers
                .pop()
                .into_iter()
                .for_each(|(to, id)| self.rig.frame(to, "stream_resume_ack", json!({ "id": id }))),
            80..83 => {
                let id = self
                    .requests
                    .last()
                    .map(|(_, id)| json!(id))
                    .into_iter()
                    .chain(self.calls.last().map(|(_, id)| id.clone()));
                let id = self.random.choice(id.collect::<Vec<_>>());
                self.rig.frame(socket, "chat_request_cancel", json!({ "id": id }));
            }
            83 => self.rig.frame(socket, "chat_clear", json!({})),
            84..87 => self.rig.disconnect(socket),
            87..91 => {
                let tab = self.random.choice(["a", "b", "c"]).unwrap();
                self.connect(tab.to_owned());
            }
            91..96 => self.rig.forget(),
            _ => self.rig.advance(self.random.choice([300, 4_000, 70_000, EXPIRY_MS]).unwrap()),
        }
    }

    fn check_frames(&mut self) -> Result<(), String> {
        for (socket, frame) in &self.rig.sent[self.seen..] {
            let stream = (*socket, frame["id"].as_str().unwrap_or_default().to_owned());
            if frame["type"] == "cf_agent_stream_resuming" {
                self.offers.push((*socket, frame["id"].clone()));
            } else if frame["type"] == "cf_agent_use_chat_response" && self.ends.contains(&stream) {
                return Err(format!("a stream went on after its end: {frame}"));
            } else if frame["done"] == true {
                self.ends.insert(stream);
            }
            let chunk: Value =
                serde_json::from_str(frame["body"].as_str().unwrap_or_default()).unwrap_or_default();
            if chunk["type"] != "tool-input-available" || chunk["toolName"] == "add" {
                continue;
            }
            if chunk["toolName"] != "paint" || chunk["input"] != json!({ "colour": "red" }) {
                return Err(format!("an invalid call was sent: {chunk}"));
            }
            if self.calls.iter().any(|(_, id)| *id == chunk["toolCallId"]) {
                return Err(format!("a call was delivered twice, now to tab {}", self.tabs[socket]));
            }
            self.calls.push((*socket, chunk["toolCallId"].clone()));
            let state = self.random.choice([
                "input-available",
                "input-streaming",
                "output-available",
                "output-error",
            ]);
            self.parts.push(json!({ "type": "tool-paint", "toolCallId": chunk["toolCallId"], "state": state, "input": chunk["input"] }));
        }
        self.seen = self.rig.sent.len();
        Ok(())
    }

    /// A tab that has resumed a request on another socket hears its end there.
    fn check_rest(&self) -> Result<(), String> {
        for (socket, id) in
            self.requests.iter().filter(|(socket, _)| self.rig.sockets.iter().any(|open| open.id == *socket))
        {
            let moved = |(to, frame): &(SocketId, Value)| to != socket && frame["id"] == *id;
            if !self.ends.contains(&(*socket, id.clone())) && !self.rig.sent.iter().any(moved) {
                return Err(format!("{id} never ended"));
            }
        }
        match self.rig.store.0.keys().find(|key| *key != "transcript") {
            Some(key) => Err(format!("{key} was left in the store")),
            None => Ok(()),
        }
    }
}

/// Gives the number of calls delivered. The rig itself checks that each model request is well formed.
fn simulate(seed: u64, sabotage: fn(Effect) -> Vec<Effect>) -> Result<usize, String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut pick = |one, other| if random.u8(..4) == 0 { one } else { other };
    let settings = [
        ("MAX_STEPS", pick("2", "5")),
        ("TURNS_PER_MINUTE", pick("9", "off")),
        ("HISTORY", pick("server", "browser")),
    ];
    let mut rig = Rig::of(agent(&settings, counting(&Rc::default())).unwrap());
    rig.sabotage = sabotage;
    let parts = vec![
        json!({ "type": "text", "text": "Hi" }),
        json!({ "type": "step-start" }),
        json!({ "type": "reasoning" }),
        json!(7),
    ];
    let mut simulation = Simulation {
        rig,
        random,
        tabs: BTreeMap::new(),
        requests: Vec::new(),
        seen: 0,
        offers: Vec::new(),
        calls: Vec::new(),
        ends: BTreeSet::new(),
        parts,
    };
    for _ in 0..60 {
        simulation.step();
        simulation.check_frames()?;
    }
    while !simulation.rig.jobs.is_empty() {
        simulation.progress();
    }
    simulation.rig.advance(2 * EXPIRY_MS);
    simulation.check_frames()?;
    simulation.check_rest().map(|()| simulation.calls.len())
}

#[test]
fn every_interleaving_keeps_the_promises() {
    let seeds = std::env::var("LENDHAND_SEEDS").map_or(SEEDS, |count| count.parse().unwrap());
    let calls: usize = (0..seeds)
        .map(|seed| {
            simulate(seed, |effect| vec![effect]).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"))
        })
        .sum();
    assert!(calls as u64 > seeds / 2, "only {calls} calls were delivered");
}

#[test]
fn planted_bugs_are_caught() {
    let caught = |bug, fault: &str| {
        assert!((0..300).any(|seed| simulate(seed, bug).is_err_and(|found| found.contains(fault))), "{fault}")
    };
    caught(
        |effect| if matches!(effect, Effect::Remove("past")) { vec![] } else { vec![effect] },
        "left in the store",
    );
    caught(
        |effect| if matches!(effect, Effect::Save("turn", _)) { vec![] } else { vec![effect] },
        "never ended",
    );
    caught(
        |effect| {
            if let Effect::Send(to, text) = effect {
                vec![Effect::Send(to, text.replace("red", "green"))]
            } else {
                vec![effect]
            }
        },
        "invalid call",
    );
    let repeat = |effect| match effect {
        Effect::Send(to, text) if text.contains("tool-input") => {
            vec![Effect::Send(to, text.clone()), Effect::Send(to, text)]
        }
        other => vec![other],
    };
    caught(repeat, "delivered twice");
}
