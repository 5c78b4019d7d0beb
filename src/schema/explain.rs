//! Turns validation errors into lines that a model can act on: where, why, and what is allowed.

use crate::text::{clip, to_json};
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value;

const MOST_FAULTS: usize = 12;
const MOST_NESTING: usize = 3;

pub(super) fn explain<'a>(root: &Value, errors: impl Iterator<Item = ValidationError<'a>>) -> String {
    let lines: Vec<String> =
        errors.take(MOST_FAULTS).map(|error| format!("- {}", line(root, &error, 0))).collect();
    lines.join("\n")
}

fn line(root: &Value, error: &ValidationError, nesting: usize) -> String {
    let path = error.instance_path().as_str();
    let given = clip(&to_json(error.instance()), 80).into_owned();
    let sibling = |keyword: &str| {
        let (parent, _) = error.schema_path().as_str().rsplit_once('/')?;
        root.pointer(parent)?.get(keyword)
    };
    let reason = match error.kind() {
        // The library's own message stops after three values.
        Kind::Enum { options } => format!("{given} is not allowed. Allowed values: {}", to_json(options)),
        Kind::Constant { expected_value } => {
            format!("{given} is not allowed. Allowed value: {}", to_json(expected_value))
        }
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } if nesting < MOST_NESTING => {
            let form = |errors: &Vec<ValidationError>| {
                errors
                    .iter()
                    .take(4)
                    .map(|error| line(root, error, nesting + 1))
                    .collect::<Vec<_>>()
                    .join("; ")
            };
            let forms: Vec<String> = context.iter().map(form).collect();
            format!("{given} fits none of the allowed forms: ({})", forms.join(") or ("))
        }
        kind => {
            let message = clip(&error.masked_with(given).to_string(), 400).into_owned();
            match (kind, sibling("properties").and_then(Value::as_object)) {
                (Kind::AdditionalProperties { .. }, Some(known)) => {
                    format!("{message}. Allowed properties: {}", to_json(&known.keys().collect::<Vec<_>>()))
                }
                (Kind::Required { property: Value::String(name) }, Some(known)) => {
                    match known.get(name).and_then(|schema| schema.get("enum")) {
                        Some(options) => format!("{message}. Allowed values: {options}"),
                        None => message,
                    }
                }
                _ => message,
            }
        }
    };
    format!("at {}: {reason}", if path.is_empty() { "/" } else { path })
}
