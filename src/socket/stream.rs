//! One response stream: sent to at most one socket, and kept so that it can be replayed.

use super::effect::{Effect, Outbox, SocketId};
use crate::ids::Ids;
use crate::job::JobId;
use crate::text::to_json;
use crate::turn::{Ending, Reply};
use crate::wire::{Chunk, FinishReason, Outcome, Response, ServerFrame};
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

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Stream {
    pub id: String,
    #[serde(skip)]
    pub link: Link,
    /// Every chunk so far, with neighbouring deltas joined.
    pub log: Vec<Chunk>,
    ending: Option<Ending>,
    pub delivered: bool,
    /// Sockets that have been sent the end. It is repeated only to one that has not.
    told: Vec<SocketId>,
}

impl Stream {
    pub(super) fn new(id: String, link: Link) -> Self {
        Self { id, link, log: Vec::new(), ending: None, delivered: false, told: Vec::new() }
    }

    pub(super) fn socket(&self) -> Option<SocketId> {
        match self.link {
            Link::Detached => None,
            Link::Expected { socket, .. } | Link::Offered { socket, .. } | Link::Attached { socket, .. } => {
                Some(socket)
            }
        }
    }

    pub(super) fn has_ended_on(&self, socket: SocketId) -> bool {
        self.told.contains(&socket)
    }

    pub(super) fn write(&mut self, chunks: Vec<Chunk>, out: &mut Outbox) {
        for chunk in chunks {
            if let Link::Attached { socket, .. } = self.link {
                self.send(socket, &chunk, false, out);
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

    fn send(&self, socket: SocketId, chunk: &Chunk, replay: bool, out: &mut Outbox) {
        let frame = Response { id: &self.id, body: &to_json(chunk), replay, ..Response::default() };
        out.send(socket, &ServerFrame::Response(frame));
    }

    pub(super) fn end(&mut self, ending: Ending) {
        self.ending = Some(ending);
    }

    pub(super) fn offer(&mut self, socket: SocketId, probe_id: Option<&str>, asked: bool, out: &mut Outbox) {
        self.detach(out);
        self.link = Link::Offered { socket, asked };
        out.send(socket, &ServerFrame::Offer { id: &self.id, probe_id });
    }

    pub(super) fn detach(&mut self, out: &mut Outbox) {
        if let Link::Expected { job, .. } = std::mem::take(&mut self.link) {
            out.push(Effect::Abort(job));
        }
    }

    /// The hook sends no cursor, so a replay starts from the first chunk.
    pub(super) fn attach(&mut self, from: SocketId, out: &mut Outbox) {
        let Link::Offered { socket, asked } = self.link else { return };
        if socket != from {
            return;
        }
        self.link = Link::Attached { socket, asked };
        if self.log.is_empty() && !asked {
            // A hook that only looks on would file an empty replay as an empty message.
            return;
        }
        self.log.iter().for_each(|chunk| self.send(socket, chunk, true, out));
        let complete = Response { id: &self.id, replay: true, replay_complete: true, ..Response::default() };
        out.send(socket, &ServerFrame::Response(complete));
    }

    /// Returns whether the end was sent just now.
    pub(super) fn deliver_end(&mut self, ids: &mut Ids, out: &mut Outbox) -> bool {
        let (Some(ending), Link::Attached { socket, asked }, false) =
            (&self.ending, self.link, self.delivered)
        else {
            return false;
        };
        let last = match ending {
            Ending::Paused | Ending::Answered => Response::done(&self.id, Outcome::Completed),
            Ending::Failed(sentence) if asked => Response::failed(&self.id, sentence),
            Ending::Failed(sentence) => {
                let mut notice = Reply::new(ids.next());
                notice.text(sentence);
                notice.finish(FinishReason::Error);
                let started = usize::from(!self.log.is_empty());
                notice.take().iter().skip(started).for_each(|chunk| self.send(socket, chunk, false, out));
                Response::done(&self.id, Outcome::Error)
            }
        };
        out.send(socket, &ServerFrame::Response(last));
        if *ending == Ending::Paused {
            // Calls are sent once: a replay would make the hook run them again.
            self.log = Vec::new();
        }
        self.delivered = true;
        self.told.push(socket);
        true
    }

    pub(super) fn abandon(mut self, out: &mut Outbox) {
        if let (Link::Offered { socket, .. } | Link::Attached { socket, .. }, false) =
            (self.link, self.delivered)
        {
            out.send(socket, &ServerFrame::Response(Response::done(&self.id, Outcome::Aborted)));
        }
        self.detach(out);
    }
}
