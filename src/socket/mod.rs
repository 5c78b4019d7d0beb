//! One thread's sockets and its open turn, as a state machine whose only I/O is its store.
//!
//! [`Chat::handle`] takes an input and returns effects, to be carried out in order. All memory
//! may be lost between any two inputs; [`Chat::restore`] carries on from the store.

mod answers;
mod asking;
mod assembly;
mod checkpoint;
mod delivery;
mod dispatch;
mod effect;
mod io;
mod last_replies;
mod open_turn;
mod push;
mod request;
mod stream;
mod transcript;
mod transcript_store;
mod turns;
mod writes;

pub use effect::{Effect, Input, Socket, SocketId, Store};

use crate::agent::Agent;
use crate::ids::Ids;
use dispatch::Dispatcher;
use io::Io;
use std::rc::Rc;

/// The chat agent of one thread.
pub struct Chat {
    agent: Rc<Agent>,
    ids: Ids,
    sockets: Vec<Socket>,
    last_job: u64,
    /// Until the first input, which loads the dispatcher.
    notes: Vec<(SocketId, String)>,
    dispatcher: Option<Dispatcher>,
    wake_at: Option<u64>,
}

impl Chat {
    /// Builds a thread's agent from the sockets that are still open, oldest first, and the notes
    /// that were left with them. `seed` must be random: ids are drawn from it.
    pub fn restore(
        agent: Rc<Agent>,
        seed: u64,
        sockets: Vec<Socket>,
        notes: Vec<(SocketId, String)>,
    ) -> Self {
        Self { agent, ids: Ids::new(seed), sockets, last_job: 0, notes, dispatcher: None, wake_at: None }
    }

    /// The answer to `get-messages`.
    pub fn transcript(store: &dyn Store) -> String {
        store.load(transcript_store::KEY).unwrap_or_else(|| transcript::EMPTY.to_owned())
    }

    /// `now` is in milliseconds since the Unix epoch.
    pub fn handle(&mut self, now: u64, input: Input, store: &dyn Store) -> Vec<Effect> {
        let Self { agent, ids, sockets, last_job, notes, dispatcher, wake_at } = self;
        let mut io = Io { agent, ids, sockets, last_job, now, store, effects: Vec::new() };
        let dispatcher = dispatcher.get_or_insert_with(|| Dispatcher::load(&std::mem::take(notes), &mut io));
        wake_at.take_if(|_| matches!(input, Input::Wake));
        dispatcher.handle(input, &mut io);
        // An alarm is only ever moved earlier, since each move is a billed write.
        if let Some(at) = dispatcher.deadline(&io).filter(|at| wake_at.is_none_or(|set| *at < set)) {
            *wake_at = Some(at);
            io.push(Effect::WakeAt(at));
        }
        io.effects
    }
}
