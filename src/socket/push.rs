//! Puts a whole message into a tab that is not waiting on a stream.
//!
//! The hook gathers replayed chunks without showing them, and files them under the id that `start`
//! names. So with `start` last, the message appears at once, in place of any with the same id.

use super::effect::SocketId;
use super::io::Io;
use crate::text::to_json;
use crate::wire::{Chunk, Code, Outcome, Response};

/// Ends the id of every push. The hook may still be discarding frames with the stream's own id.
pub(super) const SUFFIX: &str = ".push";

pub(super) fn push(socket: SocketId, stream: &str, chunks: &[Chunk], code: Option<Code>, io: &mut Io) {
    let Some((start, rest)) = chunks.split_first() else { return };
    let id = &format!("{stream}{SUFFIX}");
    io.respond(socket, Response { id, ..Response::default() });
    for chunk in rest {
        io.respond(socket, Response { id, body: &to_json(chunk), replay: true, ..Response::default() });
    }
    io.respond(socket, Response { body: &to_json(start), code, ..Response::done(id, Outcome::Completed) });
}
