//! Model providers over HTTP: one codec per API, under one transport.

mod anthropic_request;
mod anthropic_stream;
mod chat_request;
mod chat_stream;
mod client;
mod dialect;
mod endpoint;
mod entry;
mod failure;
mod fragments;
mod responses_request;
mod responses_stream;
mod structured;
mod whole;

pub(crate) use client::{ModelClient, Spent};
pub(crate) use endpoint::{Api, Endpoint};

use crate::limits;
use crate::model::{Event, Fault, Finish, Model, Request, Seal};
use crate::platform::Platform;
use crate::text::mend_json;
use dialect::Dialect;
use entry::{Entry, Lean, with};
use failure::Failure;
use futures::future::LocalBoxFuture;
use sse_core::{SseDecoder, SseEvent};
use std::num::NonZeroUsize;
use std::rc::Rc;

/// Reads one API's stream of JSON events.
trait Codec {
    /// Takes one event's data. Returns whether it shows the model at work, as a ping does not.
    fn event(&mut self, data: &str, out: &mut Vec<Event>) -> Result<bool, Failure>;
    /// Whether the provider has said its last word.
    fn is_over(&self) -> bool;
    /// The stream has ended.
    fn close(&mut self, out: &mut Vec<Event>) -> Result<Finish, Fault>;
}

/// Turns the bytes of a response into events, wherever they are split.
struct Decoder {
    sse: SseDecoder,
    codec: Box<dyn Codec>,
    /// The first bytes, kept until an event shows that they are a stream.
    head: Option<Vec<u8>>,
    issuer: String,
    keeps_ids: bool,
}

/// In one event, or in a response that is no stream.
const EVENT_BYTES: usize = 2 * limits::RESPONSE_BYTES;

fn codec(api: Api, issuer: String, keeps_ids: bool) -> Box<dyn Codec> {
    match api {
        Api::OpenAiChat | Api::WorkersAi => Box::new(chat_stream::ChatStream::new(issuer, keeps_ids)),
        Api::OpenAiResponses => Box::new(responses_stream::ResponsesStream::new(issuer)),
        Api::Anthropic => Box::new(anthropic_stream::AnthropicStream::new(issuer)),
    }
}

impl Decoder {
    fn new(api: Api, issuer: String, keeps_ids: bool) -> Self {
        let sse = SseDecoder::with_limit(NonZeroUsize::new(EVENT_BYTES).unwrap_or(NonZeroUsize::MAX));
        Self { sse, codec: codec(api, issuer.clone(), keeps_ids), head: Some(Vec::new()), issuer, keeps_ids }
    }

    /// Returns whether the bytes showed the model at work.
    fn feed(&mut self, all: &[u8], out: &mut Vec<Event>) -> Result<bool, Failure> {
        let (mut bytes, mut active) = (all, false);
        while !self.codec.is_over()
            && let Some(event) = self.sse.next(&mut bytes)
        {
            if let SseEvent::Message(message) = event.map_err(|_| Fault::CutOff)?
                && !is_keep_alive(&message.event, message.data.trim())
            {
                self.head = None;
                active |= self.codec.event(&mend_json(message.data.trim()), out)?;
            }
        }
        if let Some(head) = &mut self.head {
            head.extend(all.iter().take(EVENT_BYTES - head.len()));
        }
        Ok(active)
    }

    fn close(&mut self, out: &mut Vec<Event>) -> Result<Finish, Failure> {
        // Some servers leave out the blank line after the last event.
        self.feed(b"\n\n", out)?;
        if let Some(body) = self.head.as_deref().map(String::from_utf8_lossy) {
            let (api, events) = whole::as_stream(&body).ok_or_else(|| failure::of_no_stream(&body))?;
            self.codec = codec(api, self.issuer.clone(), self.keeps_ids);
            events.iter().try_for_each(|event| self.codec.event(event, out).map(drop))?;
        }
        Ok(self.codec.close(out)?)
    }
}

fn is_keep_alive(event: &str, data: &str) -> bool {
    let is_word = |text: &str| {
        ["ping", "keepalive", "keep-alive", "heartbeat"].iter().any(|word| text.eq_ignore_ascii_case(word))
    };
    data.is_empty() || data.starts_with(':') || is_word(event) || is_word(data)
}

/// Adds words or reasoning, joined to the event before where that is of the same kind.
fn append(out: &mut Vec<Event>, event: Event) {
    match (out.last_mut(), event) {
        (_, Event::Text(more) | Event::Reasoning(more)) if more.is_empty() => {}
        (Some(Event::Text(text)), Event::Text(more))
        | (Some(Event::Reasoning(text)), Event::Reasoning(more)) => {
            text.push_str(&more);
        }
        (_, event) => out.push(event),
    }
}

pub(crate) struct Provider {
    pub endpoint: Endpoint,
    pub platform: Rc<dyn Platform>,
    /// How long keep-alives alone may hold a response open.
    pub keep_alive_ms: u64,
}

impl Provider {
    async fn exchange(&self, request: &Request, emit: &dyn Fn(Vec<Event>)) -> Result<Finish, Failure> {
        let dialect = Dialect::of(&self.endpoint);
        let http = match self.endpoint.api {
            Api::OpenAiChat | Api::WorkersAi => chat_request::encode(&self.endpoint, &dialect, request),
            Api::OpenAiResponses => responses_request::encode(&self.endpoint, &dialect, request),
            Api::Anthropic => anthropic_request::encode(&self.endpoint, request),
        };
        let (provider, model) = (Some(self.endpoint.provider()), Some(self.endpoint.name.clone()));
        request.journal.amend_last(|it| (it.provider, it.model) = (provider, model));
        let mut response = self.platform.send(http).await.map_err(|_| failure::unreachable())?;
        let id = endpoint::REQUEST_IDS.iter().find_map(|name| response.header(name));
        let id = id.filter(|id| id.len() <= limits::NAME_BYTES && !self.endpoint.is_secret(id));
        request.journal.amend_last(|it| it.request_id = id.map(str::to_owned));
        if !(200..300).contains(&response.status) {
            return Err(failure::of_response(&mut response, self.platform.now()).await);
        }
        let mut decoder = Decoder::new(self.endpoint.api, self.endpoint.issuer(), dialect.is_kimi);
        let mut speaking = false;
        // When the bytes stopped being anything but keep-alives.
        let mut idle_since = None;
        loop {
            let mut events = Vec::new();
            let ending = match response.body.next(speaking).await {
                Ok(Some(bytes)) => match decoder.feed(&bytes, &mut events) {
                    Ok(_) if decoder.codec.is_over() => Some(decoder.close(&mut events)),
                    Ok(true) => idle_since.take().and(None),
                    Ok(false) => {
                        let now = self.platform.now();
                        let idle_ms = now.saturating_sub(*idle_since.get_or_insert(now));
                        (idle_ms >= self.keep_alive_ms).then(|| Err(Fault::Stalled.into()))
                    }
                    Err(failure) => Some(Err(failure)),
                },
                Ok(None) | Err(_) => Some(decoder.close(&mut events)),
            };
            speaking |= events.iter().any(Event::is_visible);
            emit(events);
            if let Some(ending) = ending {
                return ending;
            }
        }
    }
}

impl Model for Provider {
    fn respond<'a>(
        &'a self,
        request: &'a Request,
        emit: &'a dyn Fn(Vec<Event>),
    ) -> LocalBoxFuture<'a, Result<Finish, Fault>> {
        Box::pin(async move {
            self.exchange(request, emit).await.map_err(|failure| {
                if let Some(line) = failure.log_line(&|word| self.endpoint.is_secret(word)) {
                    self.platform.warn(&line);
                }
                failure.fault
            })
        })
    }
}

impl Event {
    fn is_visible(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Reasoning(_))
    }
}

fn text_at(value: &serde_json::Value, key: &str) -> String {
    value.get(key).and_then(|value| value.as_str()).unwrap_or_default().to_owned()
}

/// A seal's data, if it came from `issuer`.
fn opened<'a>(seal: Option<&'a Seal>, issuer: &str) -> Option<&'a serde_json::Value> {
    seal.filter(|seal| seal.issuer == issuer).map(|seal| &seal.data)
}

#[cfg(test)]
mod tests;
