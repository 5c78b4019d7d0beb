//! What is agreed with a server: a revision of MCP, and for the older ones a session.

use super::McpError;
use serde_json::{Value, json};

/// It has no sessions, and each request says all that `initialize` did.
pub(super) const STATELESS: &str = "2026-07-28";
pub(super) const UNSUPPORTED_VERSION: i64 = -32022;
pub(super) const INVALID_PARAMS: i64 = -32602;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Connection {
    /// Absent until `initialize` has been answered.
    pub revision: Option<&'static str>,
    pub session: Option<String>,
}

pub(super) fn client_info() -> Value {
    json!({ "name": "lendhand", "version": env!("CARGO_PKG_VERSION") })
}

impl Connection {
    pub(super) fn is_stateless(&self) -> bool {
        self.revision == Some(STATELESS)
    }

    /// Whether the server turned the request away unread, because it no longer knows this connection.
    /// Many answer 400 or 401 for a lost session, where the specification says 404.
    pub(super) fn is_lost(&self, error: &McpError) -> bool {
        match error {
            McpError::Rpc { code: UNSUPPORTED_VERSION, .. }
            | McpError::Rpc { code: -32000, status: 400, .. } => true,
            McpError::Rpc { code: INVALID_PARAMS, .. } => false,
            McpError::Status(400 | 401 | 403 | 404 | 410) | McpError::Rpc { status: 400 | 404, .. } => {
                self.session.is_some()
            }
            _ => false,
        }
    }
}
