//! What is remembered of MCP servers between requests. All of it may be lost at any time.

use super::connection::Connection;
use super::listing::Tools;
use super::{McpError, Server};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

const CONNECTIONS: usize = 512;

struct Listing {
    /// Tells it from the one before.
    id: u32,
    until: u64,
    tools: Result<Rc<Tools>, McpError>,
}

/// The right to fetch a server's list. It ends when dropped, or at its time if its holder is never run again.
pub(super) struct Lease<'a> {
    cache: &'a McpCache,
    key: &'a str,
    until: u64,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.cache.leases.borrow_mut().retain(|key, until| key != self.key || *until != self.until);
    }
}

struct Kept {
    server: String,
    user: String,
    connection: Connection,
}

/// Servers' lists of tools, and the sessions that are open with them.
#[derive(Default)]
pub struct McpCache {
    listings: RefCell<BTreeMap<String, Listing>>,
    leases: RefCell<BTreeMap<String, u64>>,
    /// Where servers have redirected to.
    urls: RefCell<BTreeMap<String, String>>,
    /// Oldest first.
    connections: RefCell<VecDeque<Kept>>,
    last_id: Cell<u32>,
}

impl McpCache {
    /// Requests that share a session must not share an id.
    pub(super) fn next_id(&self) -> u32 {
        self.last_id.update(|id| id.wrapping_add(1));
        self.last_id.get()
    }

    pub(super) fn is_fresh(&self, server: &Server, now: u64) -> bool {
        self.listings.borrow().get(&server.key).is_some_and(|listing| now < listing.until)
    }

    pub(super) fn listing_id(&self, server: &Server) -> Option<u32> {
        self.listings.borrow().get(&server.key).map(|listing| listing.id)
    }

    /// `None` while another turn holds it.
    pub(super) fn lease<'a>(&'a self, server: &'a Server, now: u64, until: u64) -> Option<Lease<'a>> {
        let mut leases = self.leases.borrow_mut();
        leases.get(&server.key).is_none_or(|held| *held <= now).then(|| {
            leases.insert(server.key.clone(), until);
            Lease { cache: self, key: &server.key, until }
        })
    }

    pub(super) fn url(&self, server: &Server) -> String {
        self.urls.borrow().get(&server.key).unwrap_or(&server.url).clone()
    }

    pub(super) fn keep_url(&self, server: &Server, url: String) {
        self.urls.borrow_mut().insert(server.key.clone(), url);
    }

    pub(super) fn tools(&self, server: &Server) -> Result<Rc<Tools>, McpError> {
        self.listings.borrow().get(&server.key).map_or_else(|| Ok(Rc::default()), |kept| kept.tools.clone())
    }

    pub(super) fn keep_tools(&self, server: &Server, until: u64, tools: Result<Rc<Tools>, McpError>) {
        self.listings.borrow_mut().insert(server.key.clone(), Listing { id: self.next_id(), until, tools });
    }

    /// The next turn lists them again.
    pub(super) fn doubt_tools(&self, server: &Server) {
        self.listings.borrow_mut().get_mut(&server.key).into_iter().for_each(|listing| listing.until = 0);
    }

    /// A session may hold state, so it is never shared between users.
    pub(super) fn connection(&self, server: &Server, user: &str) -> Option<Connection> {
        let fits = |kept: &&Kept| {
            kept.server == server.key && (kept.connection.session.is_none() || kept.user == user)
        };
        self.connections.borrow().iter().rfind(fits).map(|kept| kept.connection.clone())
    }

    pub(super) fn uses_sessions(&self, server: &Server) -> bool {
        self.connections
            .borrow()
            .iter()
            .any(|kept| kept.server == server.key && kept.connection.session.is_some())
    }

    pub(super) fn keep_connection(&self, server: &Server, user: &str, connection: Connection) {
        let mut all = self.connections.borrow_mut();
        if all.len() >= CONNECTIONS {
            all.pop_front();
        }
        all.push_back(Kept { server: server.key.clone(), user: user.to_owned(), connection });
    }

    pub(super) fn forget_connection(&self, server: &Server, connection: &Connection) {
        self.connections
            .borrow_mut()
            .retain(|kept| kept.server != server.key || kept.connection != *connection);
    }
}
