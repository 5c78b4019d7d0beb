//! Notices a call that acts on another record than the one that the person named.
//!
//! When a tool does not take the record that was asked for, a small model picks one that it does take.
//! A server that holds the model's output to the schema even makes it do so.

use serde_json::Value;

/// Each pair of a value and a named id costs a check of the whole input.
const PAIRS: usize = 16;

#[derive(Debug, thiserror::Error)]
#[error(
    "The person named {named}, which this tool does not take, and not {given}. Do not choose something else: \
    tell them that you cannot do it for {named}, and ask what they want."
)]
pub(crate) struct Substitute {
    named: String,
    given: String,
}

/// `takes` says whether the tool would take an input.
pub(super) fn find(input: &Value, message: &str, takes: impl Fn(Value) -> bool) -> Option<Substitute> {
    let words = message.split(|c| !is_in_id(c)).map(|word| word.trim_matches(['-', '_']));
    let named: Vec<(&str, String)> = words.filter_map(|id| Some((id, shape(id)?))).collect();
    let unnamed = |(_, given): &(String, &str)| !named.iter().any(|(id, _)| id.eq_ignore_ascii_case(given));
    let ids = strings(input).filter(|(_, given)| shape(given).is_some()).take(PAIRS).filter(unnamed);
    let pairs = ids.flat_map(|(pointer, given)| {
        let like = shape(given);
        let alike = named.iter().filter(move |(_, shape)| Some(shape) == like.as_ref());
        alike.map(move |(id, _)| (pointer.clone(), given, *id))
    });
    let takes_at = |pointer: &str, id: String| {
        let mut input = input.clone();
        input.pointer_mut(pointer).into_iter().for_each(|value| *value = id.as_str().into());
        takes(input)
    };
    let is_refused = |(pointer, _, id): &(String, &str, &str)| {
        ![(*id).to_owned(), id.to_lowercase(), id.to_uppercase()].into_iter().any(|id| takes_at(pointer, id))
    };
    let (_, given, named) = pairs.take(PAIRS).find(is_refused)?;
    Some(Substitute { named: named.to_owned(), given: given.to_owned() })
}

/// The strings among an input's fields, and in its lists, each with its JSON Pointer.
fn strings(input: &Value) -> impl Iterator<Item = (String, &str)> {
    input.as_object().into_iter().flatten().flat_map(|(key, value)| {
        let pointer = format!("/{}", key.replace('~', "~0").replace('/', "~1"));
        let own = value.as_str().map(|text| (pointer.clone(), text));
        let items = value.as_array().into_iter().flatten().enumerate();
        own.into_iter()
            .chain(items.filter_map(move |(at, item)| Some((format!("{pointer}/{at}"), item.as_str()?))))
    })
}

fn is_in_id(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// What ids of one kind have in common: `b_7` and `B_12` are both `b_0`. Nothing unless it has a letter and a digit.
fn shape(word: &str) -> Option<String> {
    let is_id = word.len() <= 64
        && word.chars().all(is_in_id)
        && word.contains(|c: char| c.is_ascii_digit())
        && word.contains(|c: char| c.is_ascii_alphabetic());
    is_id.then(|| {
        let mut shape: Vec<char> =
            word.chars().map(|c| if c.is_ascii_digit() { '0' } else { c.to_ascii_lowercase() }).collect();
        shape.dedup_by(|a, b| (*a, *b) == ('0', '0'));
        shape.into_iter().collect()
    })
}
