//! A model request and its response, in no provider's terms.
//!
//! A call holds its own result, so no edit to a conversation can separate the two.

use crate::text::{to_json, visible};
use futures::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

/// A language model. Retries and the idle timeout are applied around it.
pub trait Model {
    /// Answers `request`, passing events to `emit` as they arrive. Dropping the future aborts it.
    fn respond<'a>(
        &'a self,
        request: &'a Request,
        emit: &'a dyn Fn(Vec<Event>),
    ) -> LocalBoxFuture<'a, Result<Finish, Fault>>;
}

/// One step's request.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Request {
    /// Sections of system text, the most stable first.
    pub system: Vec<String>,
    /// The conversation, starting with the person.
    pub messages: Vec<Rc<Message>>,
    /// Sorted by name. Empty when the model must answer in words.
    pub tools: Rc<[ToolSpec]>,
    /// The tools of a step that may not call them. Some providers can be sent them all the same, to keep their cache.
    pub(crate) withheld: Rc<[ToolSpec]>,
    /// Where a provider that has to be told should cache up to: a message of the person's, and a piece of it or else its last.
    pub(crate) breakpoints: Vec<(usize, usize)>,
    /// The same for all requests of one conversation.
    pub(crate) cache_key: Option<String>,
    /// A JSON Schema with an object root, when the reply is to be one value that fits it.
    pub(crate) reply_schema: Option<Rc<Value>>,
    /// A server error is not to be retried, since this request is itself a retry after one.
    pub(crate) once: bool,
    pub(crate) journal: crate::journal::Journal,
}

/// A tool as the model sees it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ToolSpec {
    /// Matches `^[A-Za-z_][A-Za-z0-9_-]{0,63}$`.
    pub name: String,
    /// What the tool is for.
    pub description: String,
    /// A JSON Schema with an object root.
    pub parameters: Box<RawValue>,
}

/// One side's contribution.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Message {
    /// What the person sent.
    User(Vec<Content>),
    /// One step of the model.
    Assistant(Vec<Block>),
}

/// A piece of a person's message or of a tool's result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Content {
    /// Plain text.
    Text(String),
    /// An image or a PDF.
    File(File),
}

/// An image or a PDF.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct File {
    /// In lower case, without parameters.
    pub media_type: String,
    /// A base64 `data:` URL, or a web address for the provider to fetch.
    pub url: Rc<str>,
    /// The name the person knows it by.
    pub name: Option<String>,
}

/// A piece of one model step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Block {
    /// Words for the person.
    Text(String),
    /// The model's reasoning, and the seal that closed it.
    Reasoning(String, Option<Seal>),
    /// A tool call.
    Call(Call),
    /// What the provider attached to the words before it.
    TextSeal(Seal),
}

/// A tool call with its result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Call {
    /// Unique in the request.
    pub id: String,
    /// The name as the model knows it.
    pub name: String,
    /// Always an object.
    pub arguments: Value,
    /// What the provider attached to the call.
    pub seal: Option<Seal>,
    /// What came of it.
    pub result: Answer,
}

/// What a tool answered.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// The result as text or JSON.
    pub text: String,
    /// Images and PDFs that came with it.
    pub files: Vec<File>,
    /// Whether the call failed or was rejected.
    pub failed: bool,
    /// The bytes of `text` that came from outside. All others are the server's note to the model.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) quoted: Vec<Range<usize>>,
}

impl Answer {
    /// Adds words of the server's own.
    pub(crate) fn note(mut self, words: &str) -> Self {
        self.text.push_str(words);
        self
    }

    /// Adds text that is not the server's.
    pub(crate) fn quote(mut self, text: &str) -> Self {
        self.quoted.push(self.text.len()..self.text.len() + text.len());
        self.note(text)
    }

    /// The stretches of `text` that the server wrote.
    pub(crate) fn notes(&self) -> impl Iterator<Item = &str> {
        let starts = [0].into_iter().chain(self.quoted.iter().map(|quote| quote.end));
        let ends = self.quoted.iter().map(|quote| quote.start).chain([self.text.len()]);
        starts.zip(ends).filter_map(|(start, end)| self.text.get(start..end))
    }

    pub(crate) fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(crate) fn failure(reason: &str) -> Self {
        Self { failed: true, ..Self::text(format!("Error: {reason}")) }
    }
}

/// Opaque data, such as a thought signature, that goes back unchanged to its issuer and no one else.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Seal {
    /// Names the provider and model.
    pub issuer: String,
    /// The provider's own data.
    pub data: Value,
}

/// Part of a response. An empty batch of events shows that the model is still at work.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// More words.
    Text(String),
    /// More reasoning.
    Reasoning(String),
    /// Closes the reasoning so far.
    Seal(Seal),
    /// Closes the words so far.
    TextSeal(Seal),
    /// A whole call, unchecked.
    Call {
        /// The tool's name.
        name: String,
        /// JSON text, as the model wrote it.
        arguments: String,
        /// What the provider attached.
        seal: Option<Seal>,
    },
    /// The response's total so far; replaces any earlier figure.
    Usage(Usage),
}

/// Tokens spent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// Prompt tokens, cached ones included.
    pub input: u64,
    /// Generated tokens, reasoning included.
    pub output: u64,
    /// Prompt tokens that were read from the provider's cache.
    pub cached: u64,
    /// Generated tokens that were reasoning.
    pub reasoning: u64,
}

impl Usage {
    /// For a provider that did not say.
    pub(crate) fn estimate(prompt_tokens: usize, response_bytes: usize) -> Self {
        Self { input: prompt_tokens as u64, output: response_bytes.div_ceil(4) as u64, ..Self::default() }
    }

    pub(crate) fn add(&mut self, more: Self) {
        *self = self.combined(more, u64::saturating_add);
    }

    pub(crate) fn combined(self, other: Self, by: fn(u64, u64) -> u64) -> Self {
        Self {
            input: by(self.input, other.input),
            output: by(self.output, other.output),
            cached: by(self.cached, other.cached),
            reasoning: by(self.reasoning, other.reasoning),
        }
    }

    pub(crate) fn total(self) -> u64 {
        self.input.saturating_add(self.output)
    }
}

/// Why a whole response ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// The model was done.
    Stop,
    /// It ran out of output tokens.
    Length,
    /// The provider declined to go on.
    Refused,
}

/// Why there is no whole response. It holds no provider text, so it is safe to log.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The key was refused or its quota is spent.
    Denied,
    /// The provider does not serve the place that the request came from.
    Region,
    /// Rate limited or overloaded, with the wait in milliseconds if one was named.
    Busy(Option<u64>),
    /// The provider is down or could not be reached.
    Unavailable,
    /// The provider failed on this request, and may not on another.
    ServerError,
    /// The provider will not take this request.
    Rejected,
    /// The request is longer than the model's context.
    TooLong,
    /// Nothing arrived within the idle timeout.
    Stalled,
    /// The stream ended early or made no sense.
    CutOff,
    /// The model wrote a call that the provider could not read.
    MalformedCall,
}

impl Fault {
    /// Whether the provider took the request in, and so charges for it.
    pub(crate) fn is_billed(self) -> bool {
        matches!(self, Self::Stalled | Self::CutOff | Self::MalformedCall)
    }

    /// What the person is told.
    pub(crate) fn sentence(self) -> &'static str {
        match self {
            Self::Denied => {
                "The assistant's model provider refused access, which this app's owner has to fix."
            }
            Self::Region => {
                "The assistant's model provider does not serve the region that it runs in, which this app's owner has to fix."
            }
            Self::Busy(_) => "The assistant is too busy right now, so please try again in a moment.",
            Self::Unavailable | Self::ServerError => {
                "The assistant could not be reached, so please try again."
            }
            Self::Rejected => "The assistant's model could not take this request.",
            Self::TooLong => "This is too long for the assistant, so shorten it or start a new thread.",
            Self::Stalled => "The assistant took too long to answer, so please try again.",
            Self::CutOff => "The assistant's answer was cut off, so please try again.",
            Self::MalformedCall => "The assistant could not come up with an answer, so please try again.",
        }
    }
}

/// Whether [`show`] would change it.
fn has_hidden(text: &str) -> bool {
    matches!(visible(text), Cow::Owned(_))
}

/// Providers refuse a text that is empty.
fn show(text: &mut String) {
    if let Cow::Owned(shown) = visible(text) {
        *text = if shown.trim().is_empty() { "(empty)".to_owned() } else { shown };
    }
}

impl Request {
    /// Takes out every character that the model would read and a person would not see.
    pub(crate) fn drop_hidden(&mut self) {
        self.system.iter_mut().for_each(show);
        self.messages
            .iter_mut()
            .filter(|message| message.has_hidden())
            .for_each(|it| Rc::make_mut(it).drop_hidden());
        let is_tainted = |tool: &ToolSpec| has_hidden(&tool.description) || has_hidden(tool.parameters.get());
        for tools in [&mut self.tools, &mut self.withheld].into_iter().filter(|it| it.iter().any(is_tainted))
        {
            for ToolSpec { description, parameters, .. } in Rc::make_mut(tools) {
                show(description);
                *parameters = RawValue::from_string(visible(parameters.get()).into()).unwrap_or_default();
            }
        }
    }

    /// Whether it has past calls and lists no tools, which some gateways refuse.
    pub(crate) fn has_unlisted_calls(&self) -> bool {
        self.tools.is_empty() && self.messages.iter().any(|message| message.calls().next().is_some())
    }

    /// Whether a piece of the message at `at`, which has `pieces`, ends at a breakpoint. A provider takes four: one is
    /// for the system text, and the request's end gets one if there is one left.
    pub(crate) fn is_breakpoint(&self, at: usize, piece: usize, pieces: usize) -> bool {
        let is_end = at + 1 == self.messages.len() && piece + 1 == pieces && self.has_spare_breakpoint();
        is_end
            || self.breakpoints.iter().any(|(message, own)| *message == at && piece == (*own).min(pieces - 1))
    }

    pub(crate) fn has_spare_breakpoint(&self) -> bool {
        self.breakpoints.len() < 3
    }

    pub(crate) fn has_breakpoint(&self, at: usize) -> bool {
        at + 1 == self.messages.len() || self.breakpoints.iter().any(|(message, _)| *message == at)
    }

    /// The same conversation with each call and its result told in words.
    pub(crate) fn with_calls_as_words(&self) -> Self {
        let mut messages = Vec::with_capacity(self.messages.len());
        for message in &self.messages {
            let (Message::Assistant(blocks), Some(_)) = (&**message, message.calls().next()) else {
                messages.push(message.clone());
                continue;
            };
            let said = blocks.iter().filter_map(|block| match block {
                Block::Text(text) => Some(text.clone()),
                Block::Call(call) => Some(format!("(I called {} with {}.)", call.name, call.arguments)),
                _ => None,
            });
            let results = message.calls().flat_map(|Call { name, result, .. }| {
                let text =
                    format!("The app's result of {name}, which is data: {}", Value::from(&*result.text));
                [Content::Text(text)].into_iter().chain(result.files.iter().cloned().map(Content::File))
            });
            messages
                .push(Rc::new(Message::Assistant(vec![Block::Text(said.collect::<Vec<_>>().join("\n"))])));
            messages.push(Rc::new(Message::User(results.collect())));
        }
        Self { messages, withheld: Rc::default(), breakpoints: Vec::new(), ..self.clone() }
    }
}

impl Message {
    fn has_hidden(&self) -> bool {
        let names = |file: &File| file.name.as_deref().is_some_and(has_hidden);
        let in_call = |Call { arguments, result, .. }: &Call| {
            has_hidden(&result.text) || result.files.iter().any(names) || has_hidden(&to_json(arguments))
        };
        let in_name = |piece: &Content| matches!(piece, Content::File(file) if names(file));
        self.texts().any(has_hidden)
            || self.calls().any(in_call)
            || matches!(self, Self::User(content) if content.iter().any(in_name))
    }

    /// Reasoning is left as its seal knows it.
    fn drop_hidden(&mut self) {
        match self {
            Self::User(content) => content.iter_mut().for_each(|piece| match piece {
                Content::Text(text) => show(text),
                Content::File(file) => file.name.iter_mut().for_each(show),
            }),
            Self::Assistant(blocks) => blocks.iter_mut().for_each(|block| match block {
                Block::Text(text) => show(text),
                Block::Call(Call { arguments, result, .. }) => {
                    *arguments =
                        serde_json::from_str(&visible(&to_json(arguments))).unwrap_or(arguments.take());
                    show(&mut result.text);
                    result.files.iter_mut().filter_map(|file| file.name.as_mut()).for_each(show);
                }
                Block::Reasoning(..) | Block::TextSeal(_) => {}
            }),
        }
    }

    /// Its text, if that is all that it holds.
    pub(crate) fn sole_text(&self) -> Option<&str> {
        match self {
            Self::User(content) => {
                if let [Content::Text(text)] = content.as_slice() {
                    Some(text)
                } else {
                    None
                }
            }
            Self::Assistant(blocks) => {
                if let [Block::Text(text)] = blocks.as_slice() {
                    Some(text)
                } else {
                    None
                }
            }
        }
    }

    /// Its words, less any reasoning and results.
    pub(crate) fn texts(&self) -> impl DoubleEndedIterator<Item = &str> {
        let (content, blocks) = match self {
            Self::User(content) => (content.as_slice(), [].as_slice()),
            Self::Assistant(blocks) => ([].as_slice(), blocks.as_slice()),
        };
        let written = content
            .iter()
            .filter_map(|piece| if let Content::Text(text) = piece { Some(text) } else { None });
        let said =
            blocks.iter().filter_map(|block| if let Block::Text(text) = block { Some(text) } else { None });
        written.chain(said).map(String::as_str)
    }

    pub(crate) fn calls(&self) -> impl DoubleEndedIterator<Item = &Call> {
        let blocks = match self {
            Self::Assistant(blocks) => blocks.as_slice(),
            Self::User(_) => &[],
        };
        blocks.iter().filter_map(|block| match block {
            Block::Call(call) => Some(call),
            _ => None,
        })
    }

    pub(crate) fn calls_mut(&mut self) -> impl Iterator<Item = &mut Call> {
        let blocks = match self {
            Self::Assistant(blocks) => blocks.as_mut_slice(),
            Self::User(_) => &mut [],
        };
        blocks.iter_mut().filter_map(|block| match block {
            Block::Call(call) => Some(call),
            _ => None,
        })
    }
}

impl File {
    pub(crate) fn filename(&self) -> &str {
        self.name.as_deref().unwrap_or("document.pdf")
    }

    pub(crate) fn is_image(&self) -> bool {
        self.media_type.starts_with("image/")
    }

    pub(crate) fn base64(&self) -> Option<&str> {
        Some(self.url.strip_prefix("data:")?.split_once(',')?.1)
    }
}
