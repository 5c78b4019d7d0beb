//! The JSON objects in which models write a call out: a name and arguments, under several keys.

use super::repeated::Gathered;
use crate::integers::unrounded;
use crate::text::mend_json;
use serde_json::Value;

const NAMES: [&str; 7] =
    ["name", "tool", "function", "tool_name", "function_name", "recipient_name", "action"];
const ARGUMENTS: [&str; 7] =
    ["arguments", "parameters", "args", "params", "input", "tool_input", "action_input"];
const WRAPPERS: [&str; 5] = ["function", "tool_call", "function_call", "tool_calls", "tool_uses"];
const LABELS: [&str; 3] = ["type", "id", "index"];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct WrittenCall {
    pub name: String,
    /// JSON text, unchecked.
    pub arguments: String,
}

/// What the first bytes of an object show.
#[derive(Debug, PartialEq)]
pub(super) enum Opening<'a> {
    NotACall,
    /// It starts with this name.
    Named(&'a str),
    /// It starts with another of a call's keys.
    Possible,
}

/// `None` until there is enough of `json` to tell.
pub(super) fn opening(json: &str) -> Option<Opening<'_>> {
    let next = |text: &'_ str, mark: char| text.trim_start().chars().next().map(|c| c == mark);
    let body = json.get(1..)?;
    if !next(body, '"')? {
        return Some(Opening::NotACall);
    }
    let mut quoted = body.splitn(3, '"').skip(1);
    let (key, Some(rest)) = (quoted.next()?, quoted.next()) else { return None };
    if ![&NAMES[..], &ARGUMENTS, &WRAPPERS, &LABELS].iter().any(|keys| keys.contains(&key)) {
        return Some(Opening::NotACall);
    }
    if !NAMES.contains(&key) || !next(rest, ':')? {
        return Some(Opening::Possible);
    }
    let value = rest.trim_start().get(1..)?;
    if !next(value, '"')? {
        return Some(Opening::Possible);
    }
    Some(Opening::Named(value.trim_start().get(1..)?.split_once('"')?.0))
}

/// The calls that `json` is made of. `None` if it is anything else, such as a tool's definition.
pub(super) fn calls(json: &str) -> Option<Vec<WrittenCall>> {
    read(&serde_json::from_str::<Gathered>(&unrounded(&mend_json(json))).ok()?.0)
        .filter(|calls| !calls.is_empty())
}

fn read(value: &Value) -> Option<Vec<WrittenCall>> {
    if let Value::Array(items) = value {
        return Some(items.iter().map(read).collect::<Option<Vec<_>>>()?.concat());
    }
    let (mut name, mut arguments, mut inner) = (None, None, None);
    for (key, value) in value.as_object()? {
        let slot = match key.as_str() {
            key if NAMES.contains(&key) && value.is_string() => &mut name,
            key if ARGUMENTS.contains(&key) => &mut arguments,
            key if WRAPPERS.contains(&key) => &mut inner,
            key if LABELS.contains(&key) => continue,
            _ => return None,
        };
        if slot.replace(value).is_some() {
            return None;
        }
    }
    let is_schema = |value: &Value| {
        value.get("type").is_some_and(|kind| kind == "object") && value.get("properties").is_some()
    };
    match (name.and_then(Value::as_str), arguments, inner) {
        (None, None, Some(inner)) => read(inner),
        // Without arguments, `{"id": 7, "name": "sort"}` is more likely a record.
        (Some(_), None, None) if value.get("id").is_some() => None,
        (Some(name), arguments, None) if !arguments.is_some_and(is_schema) => {
            let arguments = arguments.map(Value::to_string).unwrap_or_default();
            Some(vec![WrittenCall { name: name.to_owned(), arguments }])
        }
        _ => None,
    }
}
