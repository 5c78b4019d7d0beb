//! What the engine's jobs need from the runtime they are driven by.

use futures::future::{Either, LocalBoxFuture, select};
use serde::{Deserialize, Serialize};
use std::pin::pin;

/// Time, the network and the log.
pub trait Platform {
    /// Milliseconds since the Unix epoch.
    fn now(&self) -> u64;
    /// Resolves after `ms` milliseconds.
    fn sleep(&self, ms: u64) -> LocalBoxFuture<'static, ()>;
    /// Resolves when the headers have arrived. Dropping the future or the body aborts the request.
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'static, Result<HttpResponse, Unreachable>>;
    /// Sends a request that no one waits for, and that outlives its caller.
    fn notify(&self, request: HttpRequest);
    /// Sends JSON to a Durable Object of ours, and resolves to its answer.
    fn call(
        &self,
        class: Class,
        name: &str,
        json: String,
    ) -> LocalBoxFuture<'static, Result<String, Unreachable>>;
    /// Writes a turn's line to the log.
    fn log(&self, json: &str);
    /// Tells the developer something. The text holds no message or tool data.
    fn warn(&self, text: &str);
}

/// A kind of Durable Object.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// One per thread.
    Chat,
    /// One per user.
    Hub,
}

/// What the router or a hub can ask of an object.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    /// For a chat: the thread is deleted.
    Erase,
    /// For a hub: all that is stored for the user with this id is deleted.
    EraseUser(String),
    /// Give the transcript.
    Messages,
}

/// The connection failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unreachable;

/// A POST of JSON, or a GET when there is no body.
#[derive(Debug, Clone)]
pub struct HttpRequest {
    /// Comes from configuration, never from a request.
    pub url: String,
    /// What carries it.
    pub via: Via,
    /// Names in lower case.
    pub headers: Vec<(String, String)>,
    /// JSON text.
    pub body: Option<String>,
    /// The headers that are needed of a successful response.
    pub reads_headers: &'static [&'static str],
}

/// What carries a request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Via {
    /// `fetch`.
    Internet,
    /// The service binding of this name.
    Service(String),
    /// The Workers AI binding named `AI`, through the AI Gateway with this id, if any. The URL is a model's name.
    Ai(Option<String>),
}

/// A response whose body is still to be read.
pub struct HttpResponse {
    /// The HTTP status.
    pub status: u16,
    /// Names in lower case. For a 2xx status, only those that the request named.
    pub headers: Vec<(String, String)>,
    /// The bytes to come.
    pub body: Box<dyn HttpBody>,
}

/// A response body.
pub trait HttpBody {
    /// The next bytes, or `None` at the end. With `gather`, bytes may be held back for less
    /// than a screen frame so that more of them come at once.
    fn next(&mut self, gather: bool) -> LocalBoxFuture<'_, Result<Option<Vec<u8>>, Unreachable>>;
}

impl HttpResponse {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.trim())
    }

    /// The whole body, or `None` if it breaks off or is over `most` bytes.
    pub(crate) async fn text(&mut self, most: usize) -> Option<String> {
        self.text_within(most).await.ok()?
    }

    /// The whole body, or `None` if it is over `most` bytes.
    pub(crate) async fn text_within(&mut self, most: usize) -> Result<Option<String>, Unreachable> {
        let mut all = Vec::new();
        while let Some(bytes) = self.body.next(false).await? {
            if all.len() + bytes.len() > most {
                return Ok(None);
            }
            all.extend(bytes);
        }
        Ok(Some(String::from_utf8(all).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into())))
    }
}

/// The work's result, or `None` if it takes longer than `ms`.
pub(crate) async fn within<T>(platform: &dyn Platform, ms: u64, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), platform.sleep(ms)).await {
        Either::Left((result, _)) => Some(result),
        Either::Right(_) => None,
    }
}

pub(crate) fn is_header_name(name: &str) -> bool {
    !name.is_empty()
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}

/// Whether a header can carry it as it is.
pub(crate) fn is_header_value(value: &str) -> bool {
    value.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) && value.trim() == value
}

pub(crate) fn is_header(name: &str, value: &str) -> bool {
    is_header_name(name) && is_header_value(value)
}

/// An object's storage failed, and has logged why.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("What is stored could not be read or written, so please try again.")]
pub struct StoreError;
