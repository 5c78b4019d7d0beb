//! Calls a server's tool, once.

use super::connection::INVALID_PARAMS;
use super::content::CallResult;
use super::exchange::Request;
use super::{Client, Mcp, McpError, RemoteTool, Server};
use crate::limits;
use crate::platform::{Platform, within};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

/// As `encodeURIComponent` has it, less the punctuation that it spares.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// How often a server may ask to be called again with its own state.
const ROUNDS: usize = 10;
const TOO_LARGE: &str = "The result was too large to read. Ask for less of it.";

pub(crate) enum CallError {
    /// Words that are meant for the model, which may be the tool's own.
    Reported(String),
    Failed(McpError),
    /// A write that the server may have started.
    Unknown(McpError),
}

impl McpError {
    /// The server turned the call away before any tool ran.
    fn is_refusal(&self) -> bool {
        matches!(self, Self::Status(300..=407 | 409..500) | Self::Rpc { status: 400.., .. } | Self::Rpc { code: -32602..=-32600, .. })
    }
}

impl Mcp {
    /// Gives the output that the page and the model get.
    pub(crate) async fn call(
        &self,
        (server, tool): (&Server, &RemoteTool),
        user: &str,
        input: Value,
        platform: &dyn Platform,
    ) -> Result<Value, CallError> {
        let marked = tool.marked.iter().filter_map(|marked| marked.header(&input));
        let routing_headers = marked.chain([("mcp-name".to_owned(), tool.name.clone())]).collect();
        let mut request = Request {
            headers: vec![("lendhand-user".to_owned(), utf8_percent_encode(user, ESCAPED).to_string())],
            routing_headers,
            is_cancellable: !tool.writes,
            ..Request::new("tools/call", json!({ "name": tool.name, "arguments": input }))
        };
        let (client, ms) =
            (self.client(server, platform), if tool.writes { limits::HOOK_MS } else { limits::MCP_READ_MS });
        let result = within(platform, ms, client.call(user, &mut request)).await;
        match result.unwrap_or(Err(McpError::TimedOut)) {
            Ok(result) => result.output().map_err(CallError::Reported),
            Err(error) if error.is_refusal() => {
                self.cache.doubt_tools(server);
                Err(match error {
                    McpError::Rpc { code: INVALID_PARAMS, words, .. } => {
                        CallError::Reported(format!("The input was refused, and nothing was done. {words}"))
                    }
                    error => CallError::Failed(error),
                })
            }
            Err(error) if tool.writes && request.is_sent.get() => Err(CallError::Unknown(error)),
            Err(McpError::TooLarge) => Err(CallError::Reported(TOO_LARGE.to_owned())),
            Err(error) => Err(CallError::Failed(error)),
        }
    }
}

impl Client<'_> {
    async fn call(&self, user: &str, request: &mut Request<'_>) -> Result<CallResult, McpError> {
        for _ in 0..ROUNDS {
            let result = self.request(user, request).await?;
            let result: CallResult = serde_json::from_str(result.get()).map_err(|_| McpError::Unreadable)?;
            if result.result_type.as_deref().is_none_or(|kind| kind == "complete") {
                return Ok(result);
            }
            let state =
                result.request_state.filter(|_| result.input_requests.is_none_or(|asked| asked.is_empty()));
            let Some((state, params)) = state.zip(request.params.as_object_mut()) else { break };
            params.insert("requestState".to_owned(), state);
        }
        Err(McpError::NeedsInput)
    }
}
