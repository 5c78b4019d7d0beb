//! One JSON-RPC request over Streamable HTTP, and its answer, which comes as JSON or in a stream of events.

use super::connection::{Connection, client_info};
use super::headers::encoded;
use super::{Client, McpError};
use crate::json::Small;
use crate::limits;
use crate::platform::{HttpRequest, HttpResponse, Platform, is_header_value};
use crate::text::{clip, mend_json};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use sse_core::{SseDecoder, SseEvent};
use std::cell::Cell;
use std::num::NonZeroUsize;

const RECONNECT_MS: u64 = 1_000;
const LEAST_RECONNECT_MS: u64 = 100;
const ERROR_CHARS: usize = 2_000;

type Headers = Vec<(String, String)>;

pub(super) struct Request<'a> {
    pub method: &'a str,
    pub params: Value,
    pub headers: Headers,
    /// For the stateless revision alone.
    pub routing_headers: Headers,
    /// The server is told if the request is dropped before its answer.
    pub is_cancellable: bool,
    /// It may have reached the server.
    pub is_sent: Cell<bool>,
}

impl<'a> Request<'a> {
    pub(super) fn new(method: &'a str, params: Value) -> Self {
        let (headers, routing_headers) = Default::default();
        Self { method, params, headers, routing_headers, is_cancellable: false, is_sent: Cell::default() }
    }
}

pub(super) struct Answer {
    pub result: Box<RawValue>,
    pub session: Option<String>,
}

impl Answer {
    pub(super) fn read<T: DeserializeOwned>(&self) -> Result<T, McpError> {
        serde_json::from_str(self.result.get()).map_err(|_| McpError::Unreadable)
    }
}

#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    id: Value,
    method: Option<String>,
    result: Option<Box<RawValue>>,
    error: Option<RpcError>,
}

#[derive(Deserialize)]
struct RpcError {
    code: i64,
    #[serde(default)]
    message: Small,
    #[serde(default)]
    data: Small,
}

impl Message {
    fn read(text: &str) -> Option<Self> {
        serde_json::from_str(&mend_json(text)).ok()
    }

    fn outcome(self, status: u16) -> Result<Box<RawValue>, McpError> {
        let Some(RpcError { code, message: Small(message), data: Small(data) }) = self.error else {
            return self.result.ok_or(McpError::Unreadable);
        };
        let supported = data.get("supported").and_then(|all| Vec::deserialize(all).ok()).unwrap_or_default();
        let said = |part: &Value| part.as_str().map_or_else(|| part.to_string(), str::to_owned);
        let words: Vec<String> = [message, data].iter().filter(|part| !part.is_null()).map(said).collect();
        Err(McpError::Rpc {
            code,
            status,
            supported,
            words: clip(&words.join(" "), ERROR_CHARS).into_owned(),
        })
    }
}

/// In the older revisions, closing a request's stream does not cancel it.
struct Cancellation<'a>(&'a dyn Platform, Option<HttpRequest>);

impl Drop for Cancellation<'_> {
    fn drop(&mut self) {
        self.1.take().into_iter().for_each(|request| self.0.notify(request));
    }
}

impl Client<'_> {
    pub(super) async fn exchange(
        &self,
        connection: &Connection,
        request: &Request<'_>,
    ) -> Result<Answer, McpError> {
        let (id, mut params, mut headers) =
            (self.cache.next_id(), request.params.clone(), request.headers.clone());
        if let Some(params) = params.as_object_mut().filter(|_| connection.is_stateless()) {
            let meta = json!({
                "io.modelcontextprotocol/protocolVersion": connection.revision,
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": client_info(),
            });
            params.insert("_meta".to_owned(), meta);
            headers.push(("mcp-method".to_owned(), request.method.to_owned()));
            headers
                .extend(request.routing_headers.iter().map(|(name, value)| (name.clone(), encoded(value))));
        }
        let cancel = (request.is_cancellable && !connection.is_stateless()).then(|| {
            let message = json!({ "method": "notifications/cancelled", "params": { "requestId": id } });
            self.http(connection, request.headers.clone(), Some(message))
        });
        let mut cancellation = Cancellation(self.platform, cancel);
        let message = json!({ "id": id, "method": request.method, "params": params });
        request.is_sent.set(true);
        let answer = self.answer(connection, id, self.http(connection, headers, Some(message))).await;
        cancellation.1 = None;
        answer
    }

    /// Sends a message that has no answer.
    pub(super) async fn tell(&self, connection: &Connection, message: Value) -> Result<(), McpError> {
        self.send(self.http(connection, Vec::new(), Some(message))).await.map(drop)
    }

    fn http(&self, connection: &Connection, mut headers: Headers, mut message: Option<Value>) -> HttpRequest {
        headers.extend(self.server.headers.iter().cloned());
        headers.push(("accept".to_owned(), "application/json, text/event-stream".to_owned()));
        headers.extend(
            connection.revision.map(|revision| ("mcp-protocol-version".to_owned(), revision.to_owned())),
        );
        headers.extend(connection.session.clone().map(|session| ("mcp-session-id".to_owned(), session)));
        if let Some(Value::Object(fields)) = &mut message {
            fields.insert("jsonrpc".to_owned(), "2.0".into());
        }
        let (url, via) = (self.cache.url(self.server), self.server.via.clone());
        HttpRequest {
            url,
            via,
            headers,
            body: message.map(|json| json.to_string()),
            reads_headers: &["content-type", "mcp-session-id"],
        }
    }

    async fn answer(
        &self,
        connection: &Connection,
        id: u32,
        request: HttpRequest,
    ) -> Result<Answer, McpError> {
        let mut response = self.send(request).await?;
        let session = response.header("mcp-session-id").filter(|id| is_header_value(id)).map(str::to_owned);
        let is_stream =
            response.header("content-type").is_some_and(|kind| kind.to_lowercase().contains("event-stream"));
        let result = match response.status {
            200..300 if is_stream => {
                let connection =
                    Connection { session: session.clone().or(connection.session.clone()), ..*connection };
                self.listen(&connection, id, response).await
            }
            status @ 200..300 => {
                let text = response.text_within(limits::MCP_BYTES).await.map_err(|_| McpError::Unreadable)?;
                let text = text.ok_or(McpError::TooLarge)?;
                Message::read(&text).ok_or(McpError::Unreadable)?.outcome(status)
            }
            status @ (400 | 404 | 422) => {
                let message = response.text(limits::MCP_BYTES).await.and_then(|text| Message::read(&text));
                message
                    .filter(|message| message.error.is_some())
                    .ok_or(McpError::Status(status))?
                    .outcome(status)
            }
            status => Err(McpError::Status(status)),
        };
        Ok(Answer { result: result?, session })
    }

    /// An older server may close the stream early. It is picked up where it stopped, which runs nothing again.
    async fn listen(
        &self,
        connection: &Connection,
        id: u32,
        mut response: HttpResponse,
    ) -> Result<Box<RawValue>, McpError> {
        let mut events =
            SseDecoder::with_limit(NonZeroUsize::new(limits::MCP_BYTES).unwrap_or(NonZeroUsize::MAX));
        let mut wait_ms = RECONNECT_MS;
        while (200..300).contains(&response.status) {
            while let Ok(Some(bytes)) = response.body.next(false).await {
                let mut bytes = bytes.as_slice();
                while let Some(event) = events.next(&mut bytes) {
                    match event.map_err(|_| McpError::TooLarge)? {
                        SseEvent::Retry(ms) => wait_ms = u64::from(ms).max(LEAST_RECONNECT_MS),
                        SseEvent::Message(event) => match Message::read(&event.data) {
                            Some(Message { method: Some(method), id, .. }) if !id.is_null() => {
                                self.tell(connection, reply_to(&method, id)).await?
                            }
                            Some(message) if message.id == id => return message.outcome(response.status),
                            _ => {}
                        },
                    }
                }
            }
            let last =
                events.last_event_id().filter(|last| is_header_value(last) && !connection.is_stateless());
            let from = vec![("last-event-id".to_owned(), last.ok_or(McpError::Unreadable)?.to_string())];
            events.reconnect();
            self.platform.sleep(wait_ms).await;
            response = self.send(self.http(connection, from, None)).await?;
        }
        Err(McpError::Unreadable)
    }
}

/// This client declares no capabilities, so a server may only ping it.
fn reply_to(method: &str, id: Value) -> Value {
    match method {
        "ping" => json!({ "id": id, "result": {} }),
        _ => json!({ "id": id, "error": { "code": -32601, "message": "Method not found" } }),
    }
}
