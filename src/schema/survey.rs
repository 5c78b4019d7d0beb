//! A quick pass over a schema for the mistakes that make a provider refuse a whole request.

use super::SchemaError;
use crate::limits;
use serde_json::Value;

const TYPES: [&str; 7] = ["object", "array", "string", "number", "integer", "boolean", "null"];

#[derive(Debug, Default)]
pub(super) struct Found {
    pub references: bool,
    /// `items` holds an array, which only drafts before 2020-12 allow.
    pub draft7_tuples: bool,
    pub untidy: bool,
    patterns: usize,
}

/// How a keyword holds subschemas.
pub(super) enum Holds {
    /// One subschema, or an array of them.
    Schemas,
    /// An object whose values are subschemas.
    Named,
    Nothing,
}

pub(super) fn holds(keyword: &str) -> Holds {
    match keyword {
        "properties" | "patternProperties" | "$defs" | "definitions" | "dependentSchemas"
        | "dependencies" => Holds::Named,
        "allOf"
        | "anyOf"
        | "oneOf"
        | "not"
        | "if"
        | "then"
        | "else"
        | "items"
        | "prefixItems"
        | "additionalItems"
        | "unevaluatedItems"
        | "contains"
        | "additionalProperties"
        | "unevaluatedProperties"
        | "propertyNames" => Holds::Schemas,
        _ => Holds::Nothing,
    }
}

/// The subschemas under one keyword.
pub(super) fn subschemas<'a>(keyword: &str, value: &'a Value) -> Vec<&'a Value> {
    match (holds(keyword), value) {
        (Holds::Named, Value::Object(named)) => {
            named.values().filter(|entry| keyword != "dependencies" || !entry.is_array()).collect()
        }
        (Holds::Schemas, Value::Array(list)) => list.iter().collect(),
        (Holds::Schemas, one) => vec![one],
        _ => Vec::new(),
    }
}

pub(super) fn survey(root: &Value) -> Result<Found, SchemaError> {
    let mut found = Found::default();
    let mut pending = vec![root];
    while let Some(schema) = pending.pop() {
        let keywords = match schema {
            Value::Object(keywords) => keywords,
            Value::Bool(_) => continue,
            _ => return Err(SchemaError::NotAnObject),
        };
        for (keyword, value) in keywords {
            if !well_formed(keyword, value) {
                return Err(SchemaError::Keyword(keyword.clone()));
            }
            found.references |= matches!(keyword.as_str(), "$ref" | "$dynamicRef" | "$recursiveRef");
            found.draft7_tuples |= keyword == "items" && value.is_array();
            found.untidy |= is_long_count(keyword, value);
            found.untidy |= keyword == "type" && value == "array" && !keywords.contains_key("items");
            found.patterns += usize::from(keyword == "pattern");
            found.patterns +=
                value.as_object().filter(|_| keyword == "patternProperties").map_or(0, |all| all.len());
            pending.extend(subschemas(keyword, value));
        }
    }
    if found.patterns > limits::PATTERNS {
        return Err(SchemaError::Patterns);
    }
    Ok(found)
}

/// llama.cpp spells a count out in its grammar, and refuses one in the thousands.
pub(super) fn is_long_count(keyword: &str, value: &Value) -> bool {
    matches!(keyword, "minLength" | "maxLength" | "minItems" | "maxItems")
        && value.as_f64().is_some_and(|count| count >= 1000.0)
}

fn well_formed(keyword: &str, value: &Value) -> bool {
    let is_type = |name: &Value| name.as_str().is_some_and(|name| TYPES.contains(&name));
    match keyword {
        "type" => is_type(value) || value.as_array().is_some_and(|names| names.iter().all(is_type)),
        "required" => value.as_array().is_some_and(|names| names.iter().all(Value::is_string)),
        "enum" | "allOf" | "anyOf" | "oneOf" | "prefixItems" => value.is_array(),
        "properties" | "patternProperties" | "$defs" | "definitions" => value.is_object(),
        "$ref" | "$dynamicRef" | "pattern" | "format" | "description" => value.is_string(),
        "minimum" | "maximum" | "minLength" | "maxLength" | "minItems" | "maxItems" | "multipleOf" => {
            value.is_number()
        }
        _ => true,
    }
}
