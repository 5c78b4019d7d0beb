//! What goes into a chat and what comes out.

use crate::auth::User;
use crate::job::{JobId, Report, Work};
use serde::{Deserialize, Serialize};

/// Names one connection. A tab that reconnects gets a new one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SocketId(pub u64);

/// An open connection.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Socket {
    /// Unique in the thread.
    pub id: SocketId,
    /// The hook's `_pk`, which is the same across one tab's reconnects.
    pub tab: String,
    /// The thread's name, as the browser knows it.
    pub thread: String,
    /// Who opened it.
    pub user: User,
}

/// Something that happened.
#[derive(Debug)]
#[non_exhaustive]
pub enum Input {
    /// A socket was accepted.
    Opened(Socket),
    /// A socket is gone.
    Closed {
        /// Which one.
        socket: SocketId,
        /// Whether the browser said goodbye, which shows that the connection was alive.
        clean: bool,
    },
    /// A text frame arrived.
    Frame {
        /// Where from.
        socket: SocketId,
        /// The frame.
        text: String,
    },
    /// A job has news.
    Job {
        /// Which one.
        job: JobId,
        /// The news.
        report: Report,
    },
    /// The time named by [`Effect::WakeAt`] has come.
    Wake,
    /// The thread is deleted. The driver erases the store afterwards.
    Erase,
}

/// Something for the driver to do.
pub enum Effect {
    /// Send a text frame.
    Send(SocketId, String),
    /// Send one text frame to several sockets.
    Broadcast(Vec<SocketId>, String),
    /// Leave text with a socket, or take it away. It outlives hibernation, is not billed as a
    /// write, and comes back through [`Chat::restore`](super::Chat::restore).
    Note(SocketId, Option<String>),
    /// Close a socket whose sign-in has expired, in a way that invites a reconnect.
    Expire(SocketId),
    /// Run a job and feed its reports back.
    Start(JobId, Work),
    /// Stop a job, if it is still running.
    Abort(JobId),
    /// Set the one alarm, in milliseconds since the Unix epoch.
    WakeAt(u64),
    /// A turn's line for the log, as JSON.
    Log(String),
    /// A note for the developer.
    Warn(String),
}
