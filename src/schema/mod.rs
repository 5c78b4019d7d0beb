//! The gate: checks a value against the schema that the page sent.
//!
//! Schemas are untrusted. Each is screened cheaply when it arrives, compiled only when a call
//! needs it, and never makes a request.

mod explain;
mod portable;
mod screen;
mod walk;

pub(crate) use portable::{Shape, WRAPPER, edit};

use crate::limits;
use crate::text::clip;
use jsonschema::{Draft, PatternOptions};
use serde_json::Value;

/// Why a value did not pass.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// The value is wrong. One line per fault, written for the model.
    Invalid(String),
    /// The schema is at fault. Written for the developer.
    Unusable(String),
}

#[derive(Debug, Clone)]
pub(crate) struct Schema {
    root: Value,
    draft: Draft,
    /// It has a keyword in a form that some provider refuses.
    untidy: bool,
}

impl Schema {
    /// The error says why the schema is unusable.
    pub(crate) fn parse(json: &str) -> Result<Self, String> {
        if json.len() > limits::SCHEMA_BYTES {
            return Err(format!("its schema is over {} KB", limits::SCHEMA_BYTES >> 10));
        }
        Self::new(serde_json::from_str(json).map_err(|_| "its schema is nested too deeply")?)
    }

    pub(crate) fn new(root: Value) -> Result<Self, String> {
        let found = screen::screen(&root)?;
        let unnamed = if found.draft7_tuples { Draft::Draft7 } else { Draft::Draft202012 };
        let draft = match unnamed.detect(&root) {
            Draft::Unknown => unnamed,
            known => known,
        };
        let schema = Self { root, draft, untidy: found.draft7_tuples || found.untidy };
        if found.references {
            walk::follow_references(&schema)?;
        }
        Ok(schema)
    }

    pub(crate) fn root(&self) -> &Value {
        &self.root
    }

    /// JSON Pointers to the strings in `value` that the schema marks `format: "query"`.
    pub(crate) fn queries_in(&self, value: &Value) -> Result<Vec<String>, String> {
        walk::queries(self, value)
    }

    pub(crate) fn check(&self, value: &Value) -> Result<(), Refusal> {
        // The validator cannot be interrupted, so its work is measured first.
        walk::measure(self, value).map_err(Refusal::Unusable)?;
        let patterns = PatternOptions::fancy_regex()
            .backtrack_limit(limits::PATTERN_STEPS)
            .size_limit(limits::PATTERN_BYTES);
        let validator = jsonschema::options()
            .offline()
            .with_draft(self.draft)
            .with_pattern_options(patterns)
            .build(&self.root)
            .map_err(|error| {
                let reason = clip(&error.to_string(), 200).into_owned();
                Refusal::Unusable(format!(
                    "its schema is not valid at \"{}\": {reason}",
                    error.instance_path()
                ))
            })?;
        if validator.is_valid(value) {
            return Ok(());
        }
        Err(Refusal::Invalid(explain::explain(&self.root, validator.iter_errors(value))))
    }
}

/// How deeply arrays and objects nest. Parsing has already bounded the recursion.
pub(crate) fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

#[cfg(test)]
mod tests;
