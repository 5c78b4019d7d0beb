//! Asks a provider to hold its reply to a schema, in each API's own way.

use super::dialect::{self, Dialect};
use super::{Api, Endpoint};
use crate::model::Request;
use crate::schema::edit;
use serde_json::{Map, Value, json};
use std::cell::Cell;

/// All else is left to our own check, since Anthropic refuses a schema with a keyword that it lacks.
const ANTHROPIC_KEYWORDS: [&str; 13] = [
    "type",
    "properties",
    "required",
    "items",
    "enum",
    "const",
    "anyOf",
    "allOf",
    "$ref",
    "$defs",
    "definitions",
    "description",
    "title",
];

/// Adds the format to a request's fields, unless the host's options have set or removed it.
pub(super) fn ask(endpoint: &Endpoint, request: &Request, fields: &mut Map<String, Value>) {
    let Some(schema) = request.reply_schema.as_deref() else { return };
    let (key, value) = match endpoint.api {
        // Its JSON mode does not stream.
        Api::WorkersAi => return,
        Api::OpenAiChat => ("response_format", for_chat(schema, &Dialect::of(endpoint))),
        // Strict mode takes too little of JSON Schema: it has no optional properties.
        Api::OpenAiResponses => (
            "text",
            json!({ "format": { "type": "json_schema", "name": "value", "schema": schema, "strict": false } }),
        ),
        Api::Anthropic => match for_anthropic(schema) {
            Some(schema) => {
                ("output_config", json!({ "format": { "type": "json_schema", "schema": schema } }))
            }
            None => return,
        },
    };
    match (fields.get_mut(key), value.get("format")) {
        (Some(Value::Object(set)), Some(format)) => drop(set.entry("format").or_insert(format.clone())),
        _ if endpoint.options.contains_key(key) => {}
        _ => drop(fields.insert(key.to_owned(), value)),
    }
}

fn for_chat(schema: &Value, dialect: &Dialect) -> Value {
    if dialect.is_deepseek {
        return json!({ "type": "json_object" });
    }
    let mut schema = schema.clone();
    if dialect.is_gemini {
        dialect::narrow_for_gemini(&mut schema);
    }
    json!({ "type": "json_schema", "json_schema": { "name": "value", "schema": schema } })
}

/// `None` for a schema with an object of free keys, which Anthropic would leave empty.
fn for_anthropic(schema: &Value) -> Option<Value> {
    let (mut schema, has_free_keys) = (schema.clone(), Cell::new(false));
    edit(&mut schema, &|keywords| {
        let is_object = keywords.contains_key("properties")
            || keywords.get("type").is_some_and(|kind| kind.to_string().contains("object"));
        let takes_others = keywords.get("additionalProperties").is_some_and(|others| others != false)
            || keywords.contains_key("patternProperties");
        has_free_keys
            .set(has_free_keys.get() || is_object && (takes_others || !keywords.contains_key("properties")));
        if let Some(branches) = keywords.shift_remove("oneOf") {
            keywords.insert("anyOf".to_owned(), branches);
        }
        keywords.retain(|keyword, _| ANTHROPIC_KEYWORDS.contains(&keyword.as_str()));
        keywords.extend(is_object.then(|| ("additionalProperties".to_owned(), false.into())));
    });
    (!has_free_keys.get()).then_some(schema)
}
