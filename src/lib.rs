//! The engine of lendhand: every decision about a turn, and no I/O.
//!
//! It reads no clock, draws no randomness and opens no connection. `lendhand-durable` supplies
//! those on Cloudflare Workers, through the types in [`driver`]. A host starts with [`Builder`].

mod account;
mod agent;
mod app;
mod auth;
mod changes;
mod failure;
mod feedback;
mod fill;
mod host;
mod http;
mod ids;
mod integers;
mod job;
mod journal;
mod json;
mod limits;
mod mcp;
mod mend;
pub mod model;
mod platform;
mod policy;
mod prompt;
mod provider;
mod reply;
mod schema;
mod settings;
mod socket;
mod terms;
mod text;
mod threads;
mod tokens;
mod tools;
mod trace;
mod turn;
mod wire;

pub use auth::{Credentials, User};
pub use failure::Failure;
pub use host::{
    Builder, CallOutcome, Change, Context, Producer, QueryField, Revised, Revision, Scene, Side, Tool,
};

/// For `lendhand-durable` and the tests. Not for hosts: it may change in any release.
#[doc(hidden)]
pub mod driver {
    pub use crate::account::{Purpose, Query, Start, ThreadSize, Verdict};
    pub use crate::agent::Agent;
    pub use crate::auth::{Access, KeyCache, Refusal, Renewal, Trust};
    pub use crate::changes::report_change;
    pub use crate::feedback::{FEEDBACK_BYTES, feedback_line};
    pub use crate::host::Audit;
    pub use crate::http::HttpTurn;
    pub use crate::job::{JobId, Report, Runner, Work};
    pub use crate::limits::{CHANGE_BYTES, FRAME_BYTES, NAME_BYTES};
    pub use crate::mcp::McpCache;
    pub use crate::platform::{
        Class, Command, HttpBody, HttpRequest, HttpResponse, Platform, StoreError, Unreachable, Via,
    };
    pub use crate::settings::{BOUND, SettingError, Variables};
    pub use crate::socket::{Chat, Effect, Input, Socket, SocketId, Store};
    pub use crate::threads::{Hub, Replies, ThreadStore};
    pub use crate::tools::{Outcome, Task};
    pub use crate::wire::{Code, PING, PONG, RequestError, Status, Thread};
}
