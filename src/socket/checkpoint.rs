//! The open turn in the store. These types are a stored format.
//!
//! A running turn leaves only a record that it ran. Its conversation is written when the browser
//! first has calls to answer, because a result brings none of it back.

use super::effect::{Effect, SocketId};
use super::io::Io;
use super::open_turn::{OpenTurn, State};
use super::store::failure;
use super::stream::{Link, Stream};
use crate::json::to_long_json;
use crate::platform::StoreError;
use crate::turn::{Ending, Labels, Past, Progress, Tally};
use crate::wire::{Code, Reason};
use serde::{Deserialize, Serialize};

const TURN: &str = "turn";
const PAST: &str = "past";

pub(super) fn interrupted() -> Ending {
    let sentence = "The assistant was interrupted, so check what has changed before you ask again.";
    Ending::Failed(Reason::new(Code::Interrupted, sentence))
}

#[derive(Debug, Default)]
pub(super) struct Checkpoint {
    /// The turn in memory differs from the one in the store.
    pub is_stale: bool,
    has_turn: bool,
    has_past: bool,
}

#[derive(Serialize, Deserialize)]
struct Saved<S, P> {
    owner: String,
    bystanders: Vec<String>,
    since: u64,
    has_past: bool,
    #[serde(default)]
    owner_is_behind: bool,
    #[serde(default)]
    labels: Labels,
    stage: Stage<S, P>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stage<S, P> {
    Running { stream: String, socket: Option<SocketId> },
    Waiting { stream: S, progress: P },
    Over { stream: S },
}

/// The first format has the page as a section of system text.
#[derive(Deserialize)]
struct FirstPast {
    screen: Option<String>,
}

impl Checkpoint {
    /// The error is how the turn ends.
    pub(super) fn past(io: &Io) -> Result<Past, Ending> {
        let text = io.load(PAST).map_err(|_| Ending::Failed(failure()))?.ok_or_else(interrupted)?;
        let mut past: Past = serde_json::from_str(&text).map_err(|_| interrupted())?;
        // Only the first format has no date.
        if past.clock.date.is_empty() {
            past.system.extend(serde_json::from_str(&text).ok().and_then(|first: FirstPast| first.screen));
        }
        Ok(past)
    }

    pub(super) fn save_past(&mut self, past: &Past, io: &mut Io) {
        if !std::mem::replace(&mut self.has_past, true) {
            io.save(PAST, Some(to_long_json(past)));
        }
    }

    pub(super) fn remove_past(&mut self, io: &mut Io) {
        if std::mem::take(&mut self.has_past) {
            io.save(PAST, None);
        }
    }

    pub(super) fn save(&mut self, open: Option<&OpenTurn>, io: &mut Io) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        if open.is_none_or(|open| matches!(open.state, State::Over)) {
            self.remove_past(io);
            // Only the turn's record leads to its past, so it must not go first.
            if io.unsaved.has(PAST) {
                self.is_stale = true;
                return;
            }
        }
        let had_turn = std::mem::replace(&mut self.has_turn, open.is_some());
        let Some(open @ OpenTurn { stream, since, owner_is_behind, .. }) = open else {
            if had_turn {
                io.save(TURN, None);
            }
            return;
        };
        let stage = match &open.state {
            State::Queued { .. } | State::Running { .. } => {
                Stage::Running { stream: stream.id.clone(), socket: stream.socket() }
            }
            State::Waiting(progress) => Stage::Waiting { stream, progress },
            State::Over => Stage::Over { stream },
        };
        let (owner, bystanders) = (open.owner.clone(), open.bystanders.clone());
        let saved = Saved {
            owner,
            bystanders,
            since: *since,
            has_past: self.has_past,
            owner_is_behind: *owner_is_behind,
            labels: open.labels.clone(),
            stage,
        };
        io.save(TURN, Some(to_long_json(&saved)));
    }

    pub(super) fn load(io: &mut Io) -> Result<(Self, Option<OpenTurn>), StoreError> {
        let Some(saved) =
            io.load(TURN)?.map(|text| serde_json::from_str::<Saved<Stream, Box<Progress>>>(&text))
        else {
            return Ok((Self::default(), None));
        };
        let Ok(Saved { owner, bystanders, since, has_past, owner_is_behind, labels, stage }) = saved else {
            io.push(Effect::Warn("An open turn could not be read, and was dropped.".to_owned()));
            return Ok((Self { is_stale: true, has_turn: true, has_past: true }, None));
        };
        // A turn that paused may have saved its past, and then failed to save that it had.
        let was_running = matches!(stage, Stage::Running { .. });
        let checkpoint = Self { is_stale: was_running, has_turn: true, has_past: has_past || was_running };
        let survivor = io.socket_of(&owner);
        let (state, mut stream) = match stage {
            Stage::Waiting { stream, progress } => (State::Waiting(progress), stream),
            Stage::Over { stream } => (State::Over, stream),
            // Its job died with our memory, and may have had effects, so it is not run again.
            Stage::Running { stream, socket } => {
                let alive = socket.filter(|id| io.socket(*id).is_some()).or(survivor);
                let link = alive.map_or(Link::Detached, |socket| Link::Attached { socket, asked: true });
                let mut stream = Stream::new(stream, io.ids.next(), link);
                stream.end(interrupted());
                io.log(&Tally::bare(labels.clone(), since, None), "interrupted");
                (State::Over, stream)
            }
        };
        if let (Some(socket), Link::Detached, false) =
            (survivor.filter(|id| !stream.has_ended_on(*id)), stream.link, stream.delivered)
        {
            // An offer may have been on its way; its ack must still find the stream.
            stream.offer(socket, None, false, io);
        }
        let mut open = OpenTurn::new(owner, bystanders, since, state, stream);
        (open.owner_is_behind, open.labels) = (owner_is_behind, labels);
        Ok((checkpoint, Some(open)))
    }
}
