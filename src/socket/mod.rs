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
mod store;
mod stream;
mod transcript;
mod transcript_store;
mod turns;
mod unreadable;
mod writes;

pub use effect::{Effect, Input, Socket, SocketId};
pub use store::Store;

use crate::agent::Agent;
use crate::ids::Ids;
use crate::job::{JobId, Work};
use crate::platform::StoreError;
use dispatch::Dispatcher;
use io::Io;
use std::rc::Rc;
use store::Unsaved;

/// After a store has failed, it is tried again this often, for as long as the object can be kept awake for that.
const RETRY_MS: u64 = 2_000;
const RETRIES: u32 = 15;
/// And after that, by an alarm.
const REREAD_MS: u64 = 5 * 60 * 1000;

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
    unsaved: Unsaved,
    /// The wait for the next try, and how many there have been.
    retry: (Option<JobId>, u32),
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
        let (dispatcher, wake_at, unsaved, retry) = Default::default();
        Self { agent, ids: Ids::new(seed), sockets, last_job: 0, notes, dispatcher, wake_at, unsaved, retry }
    }

    /// A socket's user has signed in again, until no earlier than before.
    pub fn renew(&mut self, renewed: Socket) {
        if let Some(socket) = self.sockets.iter_mut().find(|socket| socket.id == renewed.id) {
            *socket = renewed;
        }
    }

    /// The answer to `get-messages`.
    pub fn transcript(store: &dyn Store) -> Result<String, StoreError> {
        Ok(store.load(transcript_store::KEY)?.unwrap_or_else(|| transcript::EMPTY.to_owned()))
    }

    /// `now` is in milliseconds since the Unix epoch.
    pub fn handle(&mut self, now: u64, input: Input, store: &dyn Store) -> Vec<Effect> {
        let Self { agent, ids, sockets, last_job, notes, dispatcher, wake_at, unsaved, retry } = self;
        unsaved.retry(store);
        let (has_misread, effects) = Default::default();
        let mut io = Io { agent, ids, sockets, last_job, now, store, unsaved, has_misread, effects };
        wake_at.take_if(|_| matches!(input, Input::Wake));
        retry.0.take_if(|waiting| matches!(input, Input::Job { job, .. } if job == *waiting));
        if dispatcher.is_none() {
            *dispatcher = Dispatcher::load(notes, &mut io).ok();
        }
        let deadline = match dispatcher {
            Some(dispatcher) => {
                notes.clear();
                dispatcher.handle(input, &mut io);
                dispatcher.deadline(&io)
            }
            None => {
                unreadable::handle(input, &mut io);
                Some(now + REREAD_MS)
            }
        };
        if dispatcher.is_some() && io.unsaved.is_empty() {
            retry.1 = 0;
        } else if retry.0.is_none() && retry.1 < RETRIES {
            *retry = (Some(io.start(Work::Wait(RETRY_MS))), retry.1 + 1);
        }
        // An alarm is only ever moved earlier, since each move is a billed write.
        if let Some(at) = deadline.filter(|at| wake_at.is_none_or(|set| *at < set)) {
            *wake_at = Some(at);
            io.push(Effect::WakeAt(at));
        }
        io.effects
    }
}
