//! One response stream: sent to at most one socket, and kept so that it can be replayed.

use super::asking::Asking;
use super::effect::{Effect, SocketId};
use super::io::Io;
use super::push;
use crate::job::{JobId, Work};
use crate::reply::Reply;
use crate::text::to_json;
use crate::turn::{Ending, Output};
use crate::wire::{Chunk, FinishReason, Outcome, Reason, Response, ServerFrame};
use serde::{Deserialize, Serialize};

/// `asked` is whether the hook is waiting on the stream. If it only looks on, it shows no errors.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Link {
    #[default]
    Detached,
    /// A probe should come; when the job ends, the stream is offered without one.
    Expected {
        socket: SocketId,
        job: JobId,
    },
    Offered {
        socket: SocketId,
        asked: bool,
    },
    Attached {
        socket: SocketId,
        asked: bool,
    },
}

/// A stored format.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Stream {
    pub id: String,
    #[serde(skip)]
    pub link: Link,
    #[serde(skip)]
    reply: Reply,
    /// Every chunk so far, with neighbouring deltas joined. Emptied once the browser is known to have its calls.
    pub log: Vec<Chunk>,
    ending: Option<Ending>,
    pub delivered: bool,
    /// Sockets that have been sent the end. It is repeated only to one that has not.
    told: Vec<SocketId>,
    /// The JSON of the message that it adds to, if any.
    #[serde(skip)]
    pub continued: Option<String>,
    /// Its own message, if that asks for approval.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asking: Option<Asking>,
    /// The message whose approvals it follows from. That is sent again before each replay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<Asking>,
}

/// The server's own words, as a text part.
fn notice(sentence: &str) -> [Chunk; 3] {
    let id = || "notice".to_owned();
    [
        Chunk::TextStart { id: id() },
        Chunk::TextDelta { id: id(), delta: sentence.to_owned() },
        Chunk::TextEnd { id: id(), provider_metadata: None },
    ]
}

impl Stream {
    pub(super) fn new(id: String, message_id: String, link: Link) -> Self {
        let reply = Reply::new(message_id);
        let (log, told, continued, asking, answers) = Default::default();
        Self { id, link, reply, log, ending: None, delivered: false, told, continued, asking, answers }
    }

    pub(super) fn message_id(&self) -> &str {
        match (self.log.first(), self.reply.message_id()) {
            (Some(Chunk::Start { message_id }), _) => message_id,
            (_, "") => &self.id,
            (_, unsent) => unsent,
        }
    }

    pub(super) fn socket(&self) -> Option<SocketId> {
        match self.link {
            Link::Detached => None,
            Link::Expected { socket, .. } | Link::Offered { socket, .. } | Link::Attached { socket, .. } => {
                Some(socket)
            }
        }
    }

    /// Whether a frame with this id means this stream, or a push of it.
    pub(super) fn is_named(&self, id: &str) -> bool {
        id.strip_suffix(push::SUFFIX).unwrap_or(id) == self.id
    }

    /// The message that shows what became of this approval, if the stream has it.
    pub(super) fn asked_in(&self, call: &str) -> Option<&Asking> {
        self.asking.iter().chain(&self.answers).find(|asking| asking.mentions(call))
    }

    pub(super) fn has_ended_on(&self, socket: SocketId) -> bool {
        self.told.contains(&socket)
    }

    pub(super) fn write(&mut self, output: Output, io: &mut Io) {
        self.reply.write(output);
        self.flush(io);
    }

    fn flush(&mut self, io: &mut Io) {
        for chunk in self.reply.take() {
            if let Link::Attached { socket, .. } = self.link {
                self.send(socket, &chunk, false, io);
            }
            match (self.log.last_mut(), chunk) {
                (Some(Chunk::TextDelta { delta, .. }), Chunk::TextDelta { delta: more, .. })
                | (Some(Chunk::ReasoningDelta { delta, .. }), Chunk::ReasoningDelta { delta: more, .. }) => {
                    delta.push_str(&more);
                }
                (_, chunk) => self.log.push(chunk),
            }
        }
    }

    fn send(&self, socket: SocketId, chunk: &Chunk, replay: bool, io: &mut Io) {
        io.respond(socket, Response { id: &self.id, body: &to_json(chunk), replay, ..Response::default() });
    }

    pub(super) fn end(&mut self, ending: Ending) {
        self.ending = Some(ending);
    }

    /// Has the stream offered to a socket unless it probes within `ms`.
    pub(super) fn expect(&mut self, socket: SocketId, ms: u64, io: &mut Io) {
        self.detach(io);
        self.link = Link::Expected { socket, job: io.start(Work::Wait(ms)) };
    }

    pub(super) fn offer(&mut self, socket: SocketId, probe_id: Option<&str>, asked: bool, io: &mut Io) {
        self.detach(io);
        self.link = Link::Offered { socket, asked };
        io.send(socket, &ServerFrame::Offer { id: &self.id, probe_id });
    }

    pub(super) fn detach(&mut self, io: &mut Io) {
        if let Link::Expected { job, .. } = std::mem::take(&mut self.link) {
            io.push(Effect::Abort(job));
        }
    }

    /// The hook sends no cursor, so a replay starts from the first chunk.
    pub(super) fn attach(&mut self, from: SocketId, io: &mut Io) {
        let Link::Offered { socket, asked } = self.link else { return };
        if socket != from {
            return;
        }
        self.link = Link::Attached { socket, asked };
        self.answers.iter().for_each(|answers| answers.send(vec![socket], io));
        if self.log.is_empty() && !asked {
            // A hook that only looks on would file an empty replay as an empty message.
            return;
        }
        self.log.iter().for_each(|chunk| self.send(socket, chunk, true, io));
        io.respond(
            socket,
            Response { id: &self.id, replay: true, replay_complete: true, ..Response::default() },
        );
    }

    /// Returns whether the end was sent just now.
    pub(super) fn deliver_end(&mut self, io: &mut Io) -> bool {
        let (Some(ending), Link::Attached { socket, asked }, false) =
            (&self.ending, self.link, self.delivered)
        else {
            return false;
        };
        let last = match ending {
            Ending::Paused | Ending::Answered => Response::done(&self.id, Outcome::Completed),
            Ending::Failed(why) if asked => Response::failed(&self.id, why),
            Ending::Failed(why) => {
                let finish = Chunk::Finish { finish_reason: FinishReason::Error, message_metadata: None };
                self.closing(&why.sentence)
                    .chain([finish])
                    .for_each(|chunk| self.send(socket, &chunk, false, io));
                Response { code: Some(why.code), ..Response::done(&self.id, Outcome::Error) }
            }
        };
        io.respond(socket, last);
        self.delivered = true;
        self.told.push(socket);
        true
    }

    /// The chunks that add a sentence to the log.
    fn closing(&self, sentence: &str) -> impl Iterator<Item = Chunk> {
        let start = self.log.is_empty().then(|| Chunk::Start { message_id: self.message_id().to_owned() });
        start.into_iter().chain(notice(sentence))
    }

    /// Sends the whole message outside the stream, ending in `why` or else in why it failed.
    pub(super) fn push(&mut self, socket: SocketId, why: Option<&Reason>, io: &mut Io) {
        let why = why.or(self.ending.as_ref().and_then(Ending::reason));
        let closing = why.into_iter().flat_map(|why| self.closing(&why.sentence));
        let chunks: Vec<Chunk> = self.log.iter().cloned().chain(closing).collect();
        self.answers.iter().for_each(|answers| answers.send(vec![socket], io));
        push::push(socket, &self.id, &chunks, why.map(|why| why.code), io);
        self.delivered = true;
        if !self.has_ended_on(socket) {
            self.told.push(socket);
        }
    }

    /// Ends the stream on a socket that is about to be closed, so that the hook waits for the rest and shows no
    /// error. `sentence` stands in the message until a replay replaces it. The hook expects that under a new id.
    pub(super) fn suspend(&mut self, sentence: &str, io: &mut Io) {
        let (Link::Attached { socket, .. }, false) = (self.link, self.delivered) else { return };
        self.reply.start();
        self.flush(io);
        notice(sentence).iter().for_each(|chunk| self.send(socket, chunk, false, io));
        io.respond(socket, Response::done(&self.id, Outcome::Recovering));
        self.id = io.ids.next();
        self.detach(io);
    }

    /// Ends the stream where it stands. Its open calls will never be answered, so no push may bring them.
    pub(super) fn abandon(&mut self, io: &mut Io) {
        if let (Link::Offered { socket, .. } | Link::Attached { socket, .. }, false) =
            (self.link, self.delivered)
        {
            io.respond(socket, Response::done(&self.id, Outcome::Aborted));
        }
        self.detach(io);
        if self.ending == Some(Ending::Paused) {
            let is_open = |chunk: &Chunk| {
                matches!(
                    chunk,
                    Chunk::ToolInputAvailable { .. }
                        | Chunk::ToolApprovalRequest { .. }
                        | Chunk::FinishStep
                        | Chunk::Finish { .. }
                )
            };
            while self.log.pop_if(|chunk| is_open(chunk)).is_some() {}
        }
    }
}
