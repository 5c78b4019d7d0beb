//! A client for the MCP servers that the operator names, over Streamable HTTP.

mod cache;
mod call;
mod connection;
mod content;
mod exchange;
mod handshake;
mod headers;
mod listing;
mod redirect;
mod server;

pub use cache::McpCache;
pub(crate) use call::CallError;
pub(crate) use listing::RemoteTool;
pub(crate) use server::Server;

use crate::platform::Platform;
use crate::settings::{Reader, SettingError};
use futures::future::join_all;
use std::rc::Rc;

/// For the developer. It shows nothing that a server sent, and nothing of its address or headers.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum McpError {
    #[error("it could not be reached")]
    Unreachable,
    #[error("it did not answer in time")]
    TimedOut,
    #[error("it answered {0}{hint}", hint = hint(*.0))]
    Status(u16),
    #[error("it answered with the error {code}")]
    Rpc { code: i64, status: u16, supported: Vec<String>, words: String },
    #[error("it has no revision of MCP in common with this client")]
    Revision,
    #[error("its answer was not MCP, or broke off")]
    Unreadable,
    #[error("its answer was over {} MB, or had over {} pages", crate::limits::MCP_BYTES >> 20, crate::limits::MCP_PAGES)]
    TooLarge,
    #[error("it asked for input that this client cannot give")]
    NeedsInput,
}

fn hint(status: u16) -> &'static str {
    match status {
        300..=399 => ", so check its url",
        401 | 403 => ", so check its headers",
        _ => "",
    }
}

#[derive(Default)]
pub(crate) struct Mcp {
    servers: Vec<Rc<Server>>,
    cache: Rc<McpCache>,
}

/// One server, with what it takes to reach it.
#[derive(Clone, Copy)]
struct Client<'a> {
    server: &'a Server,
    cache: &'a McpCache,
    platform: &'a dyn Platform,
}

impl Mcp {
    pub(crate) fn read(reader: &Reader, cache: Rc<McpCache>) -> Result<Self, SettingError> {
        Ok(Self { servers: Server::read_all(reader)?.into_iter().map(Rc::new).collect(), cache })
    }

    /// The servers whose tools are offered on this route.
    pub(crate) fn servers_on(&self, route: Option<&str>) -> impl Iterator<Item = &Rc<Server>> {
        self.servers.iter().filter(move |server| server.is_on(route))
    }

    /// Fetches the lists that are missing or old, side by side.
    pub(crate) async fn refresh(&self, route: Option<&str>, platform: &dyn Platform) {
        join_all(self.servers_on(route).map(|server| self.client(server, platform).refresh())).await;
    }

    /// As of the last refresh.
    pub(crate) fn tools(&self, server: &Server) -> Result<Rc<listing::Tools>, McpError> {
        self.cache.tools(server)
    }

    fn client<'a>(&'a self, server: &'a Server, platform: &'a dyn Platform) -> Client<'a> {
        Client { server, cache: &self.cache, platform }
    }
}
