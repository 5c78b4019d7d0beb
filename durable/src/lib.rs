//! Runs the lendhand engine on Cloudflare Workers: the router, the Durable Objects, SQL, alarms
//! and fetch. It carries out the engine's decisions and makes none of its own.

mod chat;
mod config;
mod door;
mod export;
mod http;
mod hub;
mod platform;
mod refused;
mod router;
mod sockets;
mod sql;
mod texts;
mod thread_store;

pub use config::Configure;
pub use door::signed_in;
pub use router::serve;

/// For the macros. Not for hosts.
#[doc(hidden)]
pub mod __private {
    pub use crate::chat::ChatObject;
    pub use crate::hub::HubObject;
    pub use crate::sockets::text_of;
}
