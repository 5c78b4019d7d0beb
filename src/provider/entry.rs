//! The entries in a request's list of messages, written without a copy of anything large.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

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
    List(Vec<Lean<'a>>),
    /// An object, and one more field.
    With(Value, &'static str, Box<Lean<'a>>),
}

pub(super) fn with<'a>(object: Value, key: &'static str, value: Lean<'a>) -> Lean<'a> {
    Lean::With(object, key, Box::new(value))
}

impl Serialize for Lean<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Value(value) => value.serialize(to),
            Self::Text(text) => text.serialize(to),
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
