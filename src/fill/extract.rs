//! Finds the JSON in what a model wrote, among fences, prose and copies of the schema.

use super::Flaw;
use crate::schema::{Schema, WRAPPER};
use crate::text::mend_json;
use serde_json::Value;

const MOST_STARTS: usize = 64;
/// Each check compiles the schema.
const MOST_CHECKED: usize = 4;

/// With `wrapped`, the model was asked for the value under [`WRAPPER`].
pub(super) fn value(text: &str, schema: &Schema, wrapped: bool) -> Result<Value, Flaw> {
    let text = mend_json(text.rsplit("</think>").next().unwrap_or(text));
    let bare = text.trim().trim_start_matches("```json").trim_matches('`');
    let mut found = serde_json::from_str(bare).map_or_else(|_| embedded(&text), |whole| Ok(vec![whole]))?;
    for value in
        found.iter_mut().filter(|value| wrapped && value.as_object().is_some_and(|fields| fields.len() == 1))
    {
        if let Some(inner) = value.get_mut(WRAPPER) {
            *value = inner.take();
        }
    }
    let echoed = found.iter().any(|value| is_echo(value, schema.root()));
    found.retain(|value| !is_echo(value, schema.root()) && !is_unrelated(value, schema.root()));
    // A model that corrects itself puts its answer last.
    let passing =
        found.iter().rev().take(MOST_CHECKED).find(|value| schema.check(&mut (*value).clone()).is_ok());
    match passing.or(found.iter().max_by_key(|value| value.to_string().len())) {
        Some(value) => Ok(value.clone()),
        None if echoed => Err(Flaw::Echo),
        None => Err(Flaw::Missing),
    }
}

/// Every outermost object and array. Pieces of a broken one are never taken for the whole.
fn embedded(text: &str) -> Result<Vec<Value>, Flaw> {
    let (mut found, mut rest) = (Vec::new(), text);
    for _ in 0..MOST_STARTS {
        let Some(from) = rest.find(['{', '[']).and_then(|at| rest.get(at..)) else { break };
        let mut values = serde_json::Deserializer::from_str(from).into_iter();
        let after = from.get(1..).unwrap_or_default();
        rest = match values.next() {
            Some(Ok(value)) => {
                found.push(value);
                from.get(values.byte_offset()..).unwrap_or_default()
            }
            Some(Err(error)) if after.trim_start().starts_with(['"', '{']) => {
                return Err(Flaw::NotJson(error));
            }
            _ => after,
        };
    }
    Ok(found)
}

fn is_echo(value: &Value, schema: &Value) -> bool {
    let declared = |key: &str| schema.get("properties").is_some_and(|listed| listed.get(key).is_some());
    let has = |key: &str| value.get(key).is_some() && !declared(key);
    value == schema
        || has("properties") && (has("$schema") || value.get("type").is_some_and(|kind| kind == "object"))
}

/// A schema with nothing required would accept any object at all.
fn is_unrelated(value: &Value, schema: &Value) -> bool {
    let listed = schema.get("properties").and_then(Value::as_object).filter(|listed| !listed.is_empty());
    listed.is_some_and(|listed| listed.keys().all(|key| value.get(key).is_none()))
}
