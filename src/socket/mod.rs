//! One thread's sockets and its open turn, as a state machine without I/O.
//!
//! [`Chat::handle`] takes an input and returns effects, to be carried out in order. All memory
//! may be lost between any two inputs; [`Chat::restore`] carries on from the store.

mod checkpoint;
mod effect;
mod keeping;
mod resume;
mod running;
mod stream;
mod transcript;

pub use effect::{Effect, Input, Socket, SocketId, Store};

use crate::agent::Agent;
use crate::app::Catalog;
use crate::ids::Ids;
use crate::job::JobId;
use crate::limits;
use crate::text::mend_json;
use crate::turn::{Progress, Reply, Turn};
use crate::wire::{ClientFrame, Notice, ServerFrame};
use effect::Outbox;
use resume::Probe;
use std::rc::Rc;
use stream::Stream;

/// While a turn runs, the object is woken this often, in case it has lost its memory.
const WATCH_MS: u64 = 30_000;
const INTERRUPTED: &str = "The assistant was interrupted, so check what has changed before you ask again.";

enum State {
    Running {
        job: JobId,
        turn: Box<Turn>,
        reply: Reply,
    },
    /// The browser holds calls.
    Waiting(Box<Progress>),
    /// Only the end remains to be delivered.
    Over,
}

struct Open {
    /// The tab that the turn streams to.
    owner: String,
    /// Tabs seen beside the owner. None of them is the owner reloaded.
    bystanders: Vec<String>,
    /// When the state last changed.
    since: u64,
    state: State,
    stream: Stream,
    probe: Option<Probe>,
}

/// The chat agent of one thread.
pub struct Chat {
    agent: Rc<Agent>,
    ids: Ids,
    now: u64,
    sockets: Vec<Socket>,
    open: Option<Open>,
    /// The last turn, while its end may have gone into a dead connection. Never stored.
    unconfirmed: Option<Open>,
    /// The last turn's, which saves asking the hub for it.
    catalog: Option<Rc<Catalog>>,
    /// What the transcript has yet to take in, where one is kept.
    unrecorded: Vec<keeping::Ended>,
    stored: checkpoint::Stored,
    wake_at: Option<u64>,
    out: Outbox,
}

impl Chat {
    /// Builds a thread's agent from its store and the sockets that are still open.
    /// `seed` must be random: ids are drawn from it.
    pub fn restore(agent: Rc<Agent>, seed: u64, sockets: Vec<Socket>, store: &dyn Store) -> Self {
        let mut chat = Self {
            agent,
            ids: Ids::new(seed),
            now: 0,
            sockets,
            open: None,
            unconfirmed: None,
            catalog: None,
            unrecorded: Vec::new(),
            stored: checkpoint::Stored::default(),
            wake_at: None,
            out: Outbox::default(),
        };
        chat.load(store);
        chat
    }

    /// `now` is in milliseconds since the Unix epoch. The store must reflect all earlier effects.
    pub fn handle(&mut self, now: u64, input: Input, store: &dyn Store) -> Vec<Effect> {
        self.now = now;
        self.expire(&input);
        self.deliver();
        match input {
            Input::Opened(socket) => self.opened(socket, store),
            Input::Closed { socket, clean } => self.closed(socket, clean),
            Input::Frame { socket, text } => self.frame(socket, text, store),
            Input::Job { job, report } => self.report(job, report),
            Input::Wake => self.wake(),
            Input::Erase => self.clear(None),
        }
        self.record_replies(store, true);
        self.deliver();
        self.save();
        self.schedule();
        self.out.take()
    }

    fn frame(&mut self, socket: SocketId, text: String, store: &dyn Store) {
        let Some(from) = self.sockets.iter().find(|known| known.id == socket).cloned() else { return };
        let mended = mend_json(&text);
        match ClientFrame::parse(&mended) {
            Ok(ClientFrame::Request { id, body }) => {
                // The frame may be megabytes, and the body is a copy of it.
                drop(mended);
                drop(text);
                self.request(from, id, body, store);
            }
            Ok(ClientFrame::Result(result)) => self.result(from, &result, store),
            Ok(ClientFrame::Cancel { id }) => self.cancel(&id),
            Ok(ClientFrame::Probe { id }) => self.probe(socket, from.tab, id),
            Ok(ClientFrame::Ack { id }) => self.ack(socket, &id),
            Ok(ClientFrame::Catalog { hash, routes }) => self.catalog(&hash, routes.get()),
            Ok(ClientFrame::Messages(messages)) => self.record_messages(messages, store),
            Ok(ClientFrame::Clear) => self.clear(Some(socket)),
            Ok(ClientFrame::Call { id }) => {
                let error = "A chat has no methods. The thread list's are on the ThreadHub agent.";
                self.out.send(
                    socket,
                    &serde_json::json!({ "type": "rpc", "id": id, "success": false, "error": error }),
                );
            }
            Ok(ClientFrame::Ignored) => {}
            Err(error) => self.out.send(socket, &Notice::Warning { message: error.to_string() }),
        }
    }

    /// A pending call's id also stops its turn, since the hook has no stream to name by then.
    fn cancel(&mut self, id: &str) {
        let named = |open: &Open| {
            open.stream.id == id || matches!(&open.state, State::Waiting(progress) if progress.awaits(id))
        };
        if self.open.as_ref().is_some_and(named) {
            self.drop_turn("stopped");
        }
    }

    fn clear(&mut self, from: Option<SocketId>) {
        self.drop_turn("cleared");
        self.forget_transcript();
        for socket in self.sockets.iter().filter(|socket| Some(socket.id) != from) {
            self.out.send(socket.id, &ServerFrame::Clear);
        }
    }

    /// Ends the open turn where it stands.
    fn drop_turn(&mut self, outcome: &str) {
        self.unconfirmed = None;
        if let Some(Open { state: State::Running { .. }, .. }) = self.open {
            self.note_stream_end();
        }
        let Some(open) = self.open.take() else { return };
        open.stream.abandon(&mut self.out);
        if let Some(probe) = open.probe {
            self.out.nothing_to_resume(probe.socket, probe.id.as_deref());
        }
        let progress = match open.state {
            State::Running { job, turn, .. } => {
                if !turn.may_be_writing() {
                    self.out.push(Effect::Abort(job));
                }
                Some(self.settle(*turn))
            }
            State::Waiting(progress) => Some(*progress),
            State::Over => None,
        };
        if let Some(progress) = progress {
            self.out.push(Effect::Log(progress.tally.log_line(outcome, self.now)));
        }
        self.stored.forget_past(&mut self.out);
        self.stored.changed = true;
    }

    /// Sends the stream's end if a tab is there to take it.
    fn deliver(&mut self) {
        let Some(open) = &mut self.open else { return };
        if open.stream.deliver_end(&mut self.ids, &mut self.out) {
            self.stored.changed = true;
            if let State::Over = open.state {
                self.unconfirmed = self.open.take();
            }
        }
    }

    fn wake(&mut self) {
        self.wake_at = None;
        self.unconfirmed = None;
        if self.deadline().is_some_and(|deadline| deadline <= self.now) {
            self.drop_turn("abandoned");
        }
    }

    fn deadline(&self) -> Option<u64> {
        self.open.as_ref().map(|open| match open.state {
            State::Running { .. } => self.now + WATCH_MS,
            State::Waiting(_) | State::Over => open.since + limits::TURN_EXPIRY_MS,
        })
    }

    /// An alarm is only ever moved earlier, since each move is a billed write.
    fn schedule(&mut self) {
        let expiries = self.sockets.iter().filter_map(|socket| socket.user.expires_at);
        if let Some(at) =
            expiries.chain(self.deadline()).min().filter(|at| self.wake_at.is_none_or(|set| *at < set))
        {
            self.wake_at = Some(at);
            self.out.push(Effect::WakeAt(at));
        }
    }
}
