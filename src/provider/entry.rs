//! The entries in a request's list of messages, written without a copy of anything large.

use crate::model::Request;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

#[derive(serde::Serialize)]
#[serde(untagged)]
pub(super) enum Entry<'a> {
    Plain { role: &'static str, content: &'a str },
    Typed { r#type: &'static str, role: &'static str, content: &'a str },
    Rich(Value),
    Lean(Lean<'a>),
}

/// JSON that borrows its long text, which may be megabytes of photos.
pub(super) enum Lean<'a> {
    Value(Value),
    Text(&'a str),
    /// One string, with a blank line between these.
    Paragraphs(Vec<&'a str>),
    List(Vec<Lean<'a>>),
    /// An object, and one more field.
    With(Value, &'static str, Box<Lean<'a>>),
}

pub(super) fn with<'a>(object: Value, key: &'static str, value: Lean<'a>) -> Lean<'a> {
    Lean::With(object, key, Box::new(value))
}

/// How a provider is told to cache up to the end of a block.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Anthropic,
    OpenAi,
}

impl Mark {
    pub(super) fn put(self, block: &mut Value) {
        let (key, mark) = match self {
            Self::Anthropic => ("cache_control", json!({ "type": "ephemeral" })),
            Self::OpenAi => ("prompt_cache_breakpoint", json!({ "mode": "explicit" })),
        };
        block.as_object_mut().map(|block| block.insert(key.to_owned(), mark));
    }

    /// `content` is that of the request's message at `at`.
    pub(super) fn put_in(self, content: &mut [Lean], request: &Request, at: usize) {
        let pieces = content.len();
        for (piece, block) in content.iter_mut().enumerate() {
            if let (Lean::With(block, ..), true) = (block, request.is_breakpoint(at, piece, pieces)) {
                self.put(block);
            }
        }
    }
}

/// Whether the message at `at` has a breakpoint other than the one at the request's end.
pub(super) fn is_marked(request: &Request, at: usize) -> bool {
    request.breakpoints.iter().any(|(marked, _)| *marked == at)
}

impl Serialize for Lean<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Value(value) => value.serialize(to),
            Self::Text(text) => text.serialize(to),
            Self::Paragraphs(texts) => to.collect_str(&std::fmt::from_fn(|out| {
                let gaps = std::iter::once("").chain(std::iter::repeat("\n\n"));
                gaps.zip(texts).try_for_each(|(gap, text)| write!(out, "{gap}{text}"))
            })),
            Self::List(items) => items.serialize(to),
            Self::With(object, key, value) => {
                let mut map = to.serialize_map(None)?;
                for (key, value) in object.as_object().into_iter().flatten() {
                    map.serialize_entry(key, value)?;
                }
                map.serialize_entry(key, value)?;
                map.end()
            }
        }
    }
}
