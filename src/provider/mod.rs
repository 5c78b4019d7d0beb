//! Model providers over HTTP: one codec per API, under one transport.

mod anthropic_request;
mod anthropic_stream;
mod chat_request;
mod chat_stream;
mod dialect;
mod endpoint;
mod failure;
mod fragments;
mod patience;
mod responses_request;
mod responses_stream;

pub(crate) use endpoint::{Api, Endpoint};
pub(crate) use patience::Patient;

use crate::limits;
use crate::model::{Event, Fault, Finish, Model, Request, Seal};
use crate::platform::Platform;
use crate::text::mend_json;
use futures::future::LocalBoxFuture;
use sse_core::{SseDecoder, SseEvent};
use std::num::NonZeroUsize;
use std::rc::Rc;

/// Reads one API's stream of JSON events.
trait Codec {
    /// Takes one event's data. Returns whether it shows the model at work, as a ping does not.
    fn event(&mut self, data: &str, out: &mut Vec<Event>) -> Result<bool, Fault>;
    /// Whether the provider has said its last word.
    fn is_over(&self) -> bool;
    /// The stream has ended.
    fn close(&mut self, out: &mut Vec<Event>) -> Result<Finish, Fault>;
}

/// Turns the bytes of a response into events, wherever they are split.
pub(crate) struct Decoder {
    sse: SseDecoder,
    codec: Box<dyn Codec>,
}

impl Decoder {
    pub(crate) fn new(api: Api, issuer: String) -> Self {
        let limit = NonZeroUsize::new(2 * limits::RESPONSE_BYTES).unwrap_or(NonZeroUsize::MAX);
        let codec: Box<dyn Codec> = match api {
            Api::OpenAiChat | Api::WorkersAi => Box::new(chat_stream::ChatStream::new(issuer)),
            Api::OpenAiResponses => Box::new(responses_stream::ResponsesStream::new(issuer)),
            Api::Anthropic => Box::new(anthropic_stream::AnthropicStream::new(issuer)),
        };
        Self { sse: SseDecoder::with_limit(limit), codec }
    }

    /// Returns whether the bytes showed the model at work.
    pub(crate) fn feed(&mut self, mut bytes: &[u8], out: &mut Vec<Event>) -> Result<bool, Fault> {
        let mut active = false;
        while !self.codec.is_over()
            && let Some(event) = self.sse.next(&mut bytes)
        {
            if let SseEvent::Message(message) = event.map_err(|_| Fault::CutOff)?
                && !message.data.trim().is_empty()
            {
                active |= self.codec.event(&mend_json(message.data.trim()), out)?;
            }
        }
        Ok(active)
    }

    pub(crate) fn close(&mut self, out: &mut Vec<Event>) -> Result<Finish, Fault> {
        // Some servers leave out the blank line after the last event.
        self.feed(b"\n\n", out)?;
        self.codec.close(out)
    }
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
}

impl Provider {
    async fn exchange(&self, request: &Request, emit: &dyn Fn(Vec<Event>)) -> Result<Finish, Fault> {
        let http = match self.endpoint.api {
            Api::OpenAiChat | Api::WorkersAi => chat_request::encode(&self.endpoint, request),
            Api::OpenAiResponses => responses_request::encode(&self.endpoint, request),
            Api::Anthropic => anthropic_request::encode(&self.endpoint, request),
        };
        let mut response = self.platform.send(http).await.map_err(|_| Fault::Unavailable)?;
        if !(200..300).contains(&response.status) {
            return Err(failure::of_response(&mut response, &*self.platform).await);
        }
        let mut decoder = Decoder::new(self.endpoint.api, self.endpoint.issuer());
        let mut speaking = false;
        loop {
            let mut events = Vec::new();
            let ending = match response.body.next(speaking).await {
                Ok(Some(bytes)) => match decoder.feed(&bytes, &mut events) {
                    Ok(_) if decoder.codec.is_over() => Some(decoder.close(&mut events)),
                    Ok(false) => continue,
                    Ok(true) => None,
                    Err(fault) => Some(Err(fault)),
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
        Box::pin(self.exchange(request, emit))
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

/// An entry in a request's list of messages. Most are plain, and are written without a copy.
#[derive(serde::Serialize)]
#[serde(untagged)]
enum Entry<'a> {
    Plain { role: &'static str, content: &'a str },
    Rich(serde_json::Value),
}

#[cfg(test)]
mod tests;
