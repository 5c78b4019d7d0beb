//! Each tab's last reply, held while it may have gone into a dead connection. These types are a stored format.
//!
//! A reply rides on its socket as a note, which costs no write. It moves to the store only if it is
//! too large for that, or if the socket goes without a goodbye.

use super::effect::{Effect, SocketId};
use super::io::Io;
use super::stream::Stream;
use crate::limits;
use crate::platform::StoreError;
use crate::text::to_json;
use serde::{Deserialize, Serialize};

const KEY: &str = "replies";
/// A socket's attachment holds 16 KiB, the socket's own facts included.
const NOTE_BYTES: usize = 16_000;

#[derive(Serialize, Deserialize)]
pub(super) struct LastReply {
    pub tab: String,
    pub ended: u64,
    pub stream: Stream,
    /// The socket that it rides on. Without one, it is in the store.
    #[serde(skip)]
    carrier: Option<SocketId>,
}

#[derive(Default)]
pub(super) struct LastReplies {
    /// Oldest first.
    all: Vec<LastReply>,
    is_stale: bool,
}

impl LastReplies {
    pub(super) fn load(notes: &[(SocketId, String)], io: &Io) -> Result<Self, StoreError> {
        let stored =
            io.load(KEY)?.map(|text| serde_json::from_str::<Vec<LastReply>>(&text).unwrap_or_default());
        let is_stale = stored.as_ref().is_some_and(Vec::is_empty);
        let riding =
            notes.iter().filter(|(socket, _)| io.socket(*socket).is_some()).filter_map(|(socket, note)| {
                Some(LastReply { carrier: Some(*socket), ..serde_json::from_str(note).ok()? })
            });
        Ok(Self { all: stored.into_iter().flatten().chain(riding).collect(), is_stale })
    }

    pub(super) fn save(&mut self, io: &mut Io) {
        if std::mem::take(&mut self.is_stale) {
            let stored: Vec<&LastReply> = self.stored().collect();
            io.save(KEY, (!stored.is_empty()).then(|| to_json(&stored)));
        }
    }

    fn stored(&self) -> impl Iterator<Item = &LastReply> {
        self.all.iter().filter(|reply| reply.carrier.is_none())
    }

    pub(super) fn streams(&self) -> impl Iterator<Item = &Stream> {
        self.all.iter().map(|reply| &reply.stream)
    }

    pub(super) fn deadline(&self) -> Option<u64> {
        self.stored().map(|reply| reply.ended + limits::TURN_EXPIRY_MS).min()
    }

    pub(super) fn expire(&mut self, io: &mut Io) {
        let now = io.now;
        self.take(|reply| reply.ended + limits::TURN_EXPIRY_MS <= now, io);
    }

    pub(super) fn hold(&mut self, tab: String, ended: u64, stream: Stream, io: &mut Io) {
        self.take(|reply| reply.tab == tab, io);
        if let Some(oldest) = self.all.first().filter(|_| self.all.len() >= limits::LAST_REPLIES) {
            let tab = oldest.tab.clone();
            self.take(|reply| reply.tab == tab, io);
        }
        let mut reply = LastReply { tab, ended, stream, carrier: None };
        if let Some(socket) = io.sockets.iter().rfind(|socket| reply.stream.has_ended_on(socket.id)) {
            let (id, facts, note) = (socket.id, to_json(socket), to_json(&reply));
            // The runtime keeps text in two bytes a character unless all of it is Latin-1.
            let width = if facts.is_ascii() && note.is_ascii() { 1 } else { 2 };
            if width * (facts.len() + note.len()) <= NOTE_BYTES {
                reply.carrier = Some(id);
                io.push(Effect::Note(id, Some(note)));
            }
        }
        self.is_stale |= reply.carrier.is_none();
        self.all.push(reply);
    }

    pub(super) fn take(&mut self, wanted: impl Fn(&LastReply) -> bool, io: &mut Io) -> Vec<LastReply> {
        let taken: Vec<LastReply> = self.all.extract_if(.., |reply| wanted(reply)).collect();
        for reply in &taken {
            match reply.carrier {
                Some(socket) => io.push(Effect::Note(socket, None)),
                None => self.is_stale = true,
            }
        }
        taken
    }

    pub(super) fn closed(&mut self, socket: SocketId, io: &mut Io) {
        for reply in self.all.iter_mut().filter(|reply| reply.carrier == Some(socket)) {
            (reply.carrier, self.is_stale) = (None, true);
            io.push(Effect::Note(socket, None));
        }
    }
}
