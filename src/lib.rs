//! The engine of lendhand: every decision about a turn, and no I/O.
//!
//! It reads no clock, draws no randomness and opens no connection. `lendhand-durable` supplies
//! those on Cloudflare Workers, through the types in [`driver`]. A host starts with [`Builder`].

mod account;
mod agent;
mod app;
mod auth;
mod chat;
mod generate;
mod history;
mod host;
mod ids;
mod job;
mod limits;
mod mend;
pub mod model;
mod platform;
mod post;
mod provider;
mod revise;
mod schema;
mod settings;
mod text;
mod threads;
mod tool;
mod turn;
mod wire;

pub use auth::{Credentials, User};
pub use host::{Builder, Context, Failure, Producer, QueryField, Revised, Revision, Scene, Tool};

/// For `lendhand-durable` and the tests. Not for hosts: it may change in any release.
#[doc(hidden)]
pub mod driver {
    pub use crate::account::{Purpose, Query, Verdict};
    pub use crate::agent::Agent;
    pub use crate::auth::{Access, KeyCache, Refusal};
    pub use crate::chat::{Chat, Command, Effect, Input, Socket, SocketId, Store};
    pub use crate::job::{JobId, Report, Runner, Work};
    pub use crate::limits::{FRAME_BYTES, NAME_BYTES};
    pub use crate::platform::{Class, HttpBody, HttpRequest, HttpResponse, Platform, Unreachable, Via};
    pub use crate::post::Post;
    pub use crate::settings::Variables;
    pub use crate::threads::{Broken, Hub, Said, Shelf, Thread};
    pub use crate::tool::{Served, Task};
    pub use crate::wire::too_large;
}
