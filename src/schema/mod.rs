//! The gate: checks a value against the schema that the page sent.
//!
//! Schemas are untrusted. Each is surveyed cheaply when it arrives, compiled only when a call
//! needs it, and never makes a request.

mod explain;
mod mend;
mod pattern;
mod portable;
mod survey;
mod walk;

pub(crate) use portable::{Shape, WRAPPER, edit};

use crate::json::depth;
use crate::limits;
use crate::text::clip;
use jsonschema::{Draft, PatternOptions, Validator};
use serde_json::{Map, Value};

/// A mend can uncover another, as when JSON text holds a number in quotes.
const MEND_ROUNDS: usize = 4;

/// Why a schema cannot be used. For the developer, after the name of whatever has the schema.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SchemaError {
    #[error("its schema is over {} KB", limits::SCHEMA_BYTES >> 10)]
    TooLarge,
    #[error("its schema is nested too deeply")]
    TooDeep,
    #[error("its schema, or a part of it, is not an object")]
    NotAnObject,
    #[error("its schema has a \"{0}\" that is not valid")]
    Keyword(String),
    #[error("its schema has more than {} patterns", limits::PATTERNS)]
    Patterns,
    #[error("its schema has a $ref that is not inside it (none is fetched): {0}")]
    Reference(String),
    #[error("its schema refers to itself without end, or takes too long to check")]
    TooCostly,
    #[error("its schema is not valid at \"{path}\": {reason}")]
    Invalid { path: String, reason: String },
}

/// Why a value did not pass.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// The value is wrong. One line per fault, written for the model.
    Invalid(String),
    /// The schema is at fault.
    Unusable(SchemaError),
}

#[derive(Debug, Clone)]
pub(crate) struct Schema {
    root: Value,
    draft: Draft,
    /// It has a keyword in a form that some provider refuses.
    untidy: bool,
}

impl Schema {
    pub(crate) fn parse(json: &str) -> Result<Self, SchemaError> {
        if json.len() > limits::SCHEMA_BYTES {
            return Err(SchemaError::TooLarge);
        }
        Self::new(serde_json::from_str(json).map_err(|_| SchemaError::TooDeep)?)
    }

    pub(crate) fn new(root: Value) -> Result<Self, SchemaError> {
        let found = survey::survey(&root)?;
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
    pub(crate) fn queries_in(&self, value: &Value) -> Result<Vec<String>, SchemaError> {
        walk::queries(self, value)
    }

    /// Mends what has one reading in a value that a model wrote, then checks it.
    pub(crate) fn check(&self, value: &mut Value) -> Result<(), Refusal> {
        // The validator cannot be interrupted, so its work is measured first.
        walk::measure(self, value).map_err(Refusal::Unusable)?;
        let validator = self.validator()?;
        for round in 0.. {
            if validator.is_valid(value) {
                return Ok(());
            }
            if round == MEND_ROUNDS || !mend::Edits::of(validator.iter_errors(value)).apply(value) {
                break;
            }
            if depth(value) > limits::ARGUMENT_DEPTH {
                return Err(Refusal::Invalid("- It is nested too deeply.".to_owned()));
            }
            walk::measure(self, value).map_err(Refusal::Unusable)?;
        }
        Err(Refusal::Invalid(explain::explain(&self.root, validator.iter_errors(value))))
    }

    /// `format` and its like only describe: each schema library has its own idea of a time or a URL.
    fn validator(&self) -> Result<Validator, Refusal> {
        let mut root = self.root.clone();
        edit(&mut root, &for_validator);
        let patterns = PatternOptions::fancy_regex()
            .backtrack_limit(limits::PATTERN_STEPS)
            .size_limit(limits::PATTERN_BYTES);
        let options = jsonschema::options().offline().with_draft(self.draft).should_validate_formats(false);
        options.with_pattern_options(patterns).build(&root).map_err(|error| {
            let reason = clip(&error.to_string(), 200).into_owned();
            Refusal::Unusable(SchemaError::Invalid { path: error.instance_path().to_string(), reason })
        })
    }
}

fn for_validator(keywords: &mut Map<String, Value>) {
    keywords.retain(|keyword, _| !matches!(keyword.as_str(), "contentEncoding" | "contentMediaType"));
    if let Some(Value::String(source)) = keywords.get_mut("pattern") {
        *source = pattern::respelled(source);
    }
    if let Some(Value::Object(named)) = keywords.get_mut("patternProperties") {
        let respelled = |(source, schema): (String, Value)| (pattern::respelled(&source), schema);
        *named = std::mem::take(named).into_iter().map(respelled).collect();
    }
}

#[cfg(test)]
mod tests;
