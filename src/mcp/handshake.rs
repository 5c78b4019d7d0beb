//! Finds out which revision of MCP a server speaks, and opens a session if it is one of the older ones.

use super::connection::{Connection, STATELESS, UNSUPPORTED_VERSION, client_info};
use super::exchange::Request;
use super::{Client, McpError};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

const OLDER: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Greeting {
    #[serde(default)]
    supported_versions: Vec<String>,
    protocol_version: Option<String>,
}

impl Client<'_> {
    /// Makes a request on the user's connection, or on a new one if that is lost.
    pub(super) async fn request(&self, user: &str, request: &Request<'_>) -> Result<Box<RawValue>, McpError> {
        if let Some(known) = self.cache.connection(self.server, user) {
            match self.exchange(&known, request).await {
                Err(error) if known.is_lost(&error) => self.cache.forget_connection(self.server, &known),
                answer => return answer.map(|answer| answer.result),
            }
            request.is_sent.set(false);
        }
        let connection = self.connect().await?;
        self.cache.keep_connection(self.server, user, connection.clone());
        Ok(self.exchange(&connection, request).await?.result)
    }

    async fn connect(&self) -> Result<Connection, McpError> {
        let stateless = Connection { revision: Some(STATELESS), session: None };
        if !self.cache.uses_sessions(self.server) && self.discover(&stateless).await? {
            return Ok(stateless);
        }
        let params =
            json!({ "protocolVersion": OLDER.first(), "capabilities": {}, "clientInfo": client_info() });
        let blank = Connection { revision: None, session: None };
        let answer = self.exchange(&blank, &Request::new("initialize", params)).await?;
        let Greeting { protocol_version, .. } = answer.read()?;
        let revision = OLDER.into_iter().find(|known| protocol_version.as_deref() == Some(known));
        let connection =
            Connection { revision: Some(revision.ok_or(McpError::Revision)?), session: answer.session };
        self.tell(&connection, json!({ "method": "notifications/initialized" })).await?;
        Ok(connection)
    }

    /// Whether the server speaks the stateless revision.
    async fn discover(&self, stateless: &Connection) -> Result<bool, McpError> {
        let lists = |all: &[String], ours: &[&str]| all.iter().any(|one| ours.contains(&one.as_str()));
        for _ in 0..2 {
            return match self.exchange(stateless, &Request::new("server/discover", json!({}))).await {
                Ok(answer) => {
                    Ok(answer.read().is_ok_and(|it: Greeting| lists(&it.supported_versions, &[STATELESS])))
                }
                Err(McpError::Rpc { code: UNSUPPORTED_VERSION, supported, .. }) if !supported.is_empty() => {
                    if lists(&supported, &[STATELESS]) {
                        continue;
                    }
                    lists(&supported, &OLDER).then_some(false).ok_or(McpError::Revision)
                }
                // An older server may refuse in any way a request that has no session.
                Err(McpError::Rpc { .. } | McpError::Unreadable | McpError::Status(400..)) => Ok(false),
                Err(error) => Err(error),
            };
        }
        Err(McpError::Revision)
    }
}
