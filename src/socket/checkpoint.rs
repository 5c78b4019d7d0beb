//! The open turn in the store. These types are a stored format.
//!
//! A running turn leaves only a note that it ran. Its conversation is written when the browser
//! first has calls to answer, because a result brings none of it back.

use super::effect::{Effect, Outbox, SocketId, Store};
use super::stream::{Link, Stream};
use super::{Chat, INTERRUPTED, Open, State};
use crate::text::to_json;
use crate::turn::{Ending, Past, Progress};
use serde::{Deserialize, Serialize};

const TURN: &str = "turn";
const PAST: &str = "past";

#[derive(Debug, Default)]
pub(super) struct Stored {
    /// The turn in memory differs from the one in the store.
    pub changed: bool,
    turn: bool,
    past: bool,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint<S, P> {
    owner: String,
    bystanders: Vec<String>,
    since: u64,
    has_past: bool,
    stage: Stage<S, P>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stage<S, P> {
    Running { stream: String, socket: Option<SocketId> },
    Waiting { stream: S, progress: P },
    Over { stream: S },
}

pub(super) fn past(store: &dyn Store) -> Option<Past> {
    serde_json::from_str(&store.load(PAST)?).ok()
}

impl Stored {
    pub(super) fn keep_past(&mut self, past: &Past, out: &mut Outbox) {
        if !std::mem::replace(&mut self.past, true) {
            out.push(Effect::Save(PAST, to_json(past)));
        }
    }

    pub(super) fn forget_past(&mut self, out: &mut Outbox) {
        if std::mem::take(&mut self.past) {
            out.push(Effect::Remove(PAST));
        }
    }
}

impl Chat {
    pub(super) fn save(&mut self) {
        if !std::mem::take(&mut self.stored.changed) {
            return;
        }
        if self.open.as_ref().is_none_or(|open| matches!(open.state, State::Over)) {
            self.stored.forget_past(&mut self.out);
        }
        let was_stored = std::mem::replace(&mut self.stored.turn, self.open.is_some());
        let Some(open) = &self.open else {
            if was_stored {
                self.out.push(Effect::Remove(TURN));
            }
            return;
        };
        let stream = &open.stream;
        let stage = match &open.state {
            State::Running { .. } => Stage::Running { stream: stream.id.clone(), socket: stream.socket() },
            State::Waiting(progress) => Stage::Waiting { stream, progress },
            State::Over => Stage::Over { stream },
        };
        let (owner, bystanders) = (open.owner.clone(), open.bystanders.clone());
        let checkpoint =
            Checkpoint { owner, bystanders, since: open.since, has_past: self.stored.past, stage };
        self.out.push(Effect::Save(TURN, to_json(&checkpoint)));
    }

    pub(super) fn load(&mut self, store: &dyn Store) {
        let Some(text) = store.load(TURN) else { return };
        let Ok(saved) = serde_json::from_str::<Checkpoint<Stream, Box<Progress>>>(&text) else {
            self.stored = Stored { changed: true, turn: true, past: true };
            return self
                .out
                .push(Effect::Warn("An open turn could not be read, and was dropped.".to_owned()));
        };
        self.stored = Stored { changed: false, turn: true, past: saved.has_past };
        let survivor = self.sockets.iter().rfind(|socket| socket.tab == saved.owner).map(|socket| socket.id);
        let (state, mut stream) = match saved.stage {
            Stage::Waiting { stream, progress } => (State::Waiting(progress), stream),
            Stage::Over { stream } => (State::Over, stream),
            // Its job died with our memory, and may have had effects, so it is not run again.
            Stage::Running { stream, socket } => {
                let alive =
                    socket.filter(|id| self.sockets.iter().any(|socket| socket.id == *id)).or(survivor);
                let link = alive.map_or(Link::Detached, |socket| Link::Attached { socket, asked: true });
                let mut stream = Stream::new(stream, link);
                stream.end(Ending::Failed(INTERRUPTED.to_owned()));
                self.stored.changed = true;
                self.out.push(Effect::Log(r#"{"event":"turn","outcome":"interrupted"}"#.to_owned()));
                (State::Over, stream)
            }
        };
        if let (Some(socket), Link::Detached, false) =
            (survivor.filter(|id| !stream.has_ended_on(*id)), stream.link, stream.delivered)
        {
            // An offer may have been on its way; its ack must still find the stream.
            stream.offer(socket, None, false, &mut self.out);
        }
        let Checkpoint { owner, bystanders, since, .. } = saved;
        self.open = Some(Open { owner, bystanders, since, state, stream, probe: None });
    }
}
