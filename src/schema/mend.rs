//! Puts right the values that a model wrote in the wrong type, where there is one way to read them.
//!
//! Only a value that the validator has faulted is touched, so whatever the schema allows stays as it is.

use crate::integers::unrounded;
use crate::text::mend_json;
use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::{JsonType, ValidationError};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Beyond it, a number that was read as a float may have been rounded.
const SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// New values by JSON Pointer. `None` takes a property out.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Edits(BTreeMap<String, Option<Value>>);

impl Edits {
    pub(super) fn of<'a>(errors: impl Iterator<Item = ValidationError<'a>>) -> Self {
        Self(errors.filter_map(|error| for_error(&error)).flat_map(|edits| edits.0).collect())
    }

    /// Returns whether anything changed.
    pub(super) fn apply(self, value: &mut Value) -> bool {
        let mut changed = false;
        let mut removals: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for (path, edit) in &self.0 {
            if let (Some(new), Some(old)) = (edit, value.pointer_mut(path)) {
                (*old, changed) = (new.clone(), true);
            } else if let Some((parent, key)) = path.rsplit_once('/') {
                removals.entry(parent).or_default().insert(key.replace("~1", "/").replace("~0", "~"));
            }
        }
        for (parent, keys) in removals {
            if let Some(Value::Object(fields)) = value.pointer_mut(parent) {
                fields.retain(|key, _| !keys.contains(key));
                changed = true;
            }
        }
        changed
    }
}

fn for_error(error: &ValidationError) -> Option<Edits> {
    let given: &Value = error.instance();
    let edit = match error.kind() {
        _ if given.is_null() => None,
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => return for_union(context),
        Kind::Type { kind } => Some(retyped(given, kind)?),
        Kind::Enum { options } => Some(among(given, options.as_array()?)?),
        Kind::Constant { expected_value } => Some(among(given, std::slice::from_ref(&**expected_value))?),
        _ => return None,
    };
    Some(Edits([(error.instance_path().as_str().to_owned(), edit)].into()))
}

/// The branches that can be met must agree on how.
fn for_union(branches: &[Vec<ValidationError>]) -> Option<Edits> {
    let mut readings = branches.iter().filter_map(|errors| {
        let edits: Option<Vec<Edits>> = errors.iter().map(for_error).collect();
        Some(Edits(edits?.into_iter().flat_map(|edits| edits.0).collect()))
    });
    let first = readings.next()?;
    readings.all(|other| other == first).then_some(first)
}

fn retyped(given: &Value, wanted: &TypeKind) -> Option<Value> {
    let allows = |kind: JsonType| match wanted {
        TypeKind::Single(only) => *only == kind,
        TypeKind::Multiple(kinds) => kinds.contains(kind),
    };
    let fits = |value: &Value| allows(value.into()) || is_whole(value) && allows(JsonType::Integer);
    let as_list = || {
        // "a, b" may be one item or two, and "[1, 2" is a broken list.
        let is_one_item = match given.as_str().map(str::trim) {
            Some(text) => !text.is_empty() && !text.starts_with('[') && !text.contains([',', ';', '\n']),
            None => true,
        };
        (is_one_item && allows(JsonType::Array)).then(|| Value::Array(vec![given.clone()]))
    };
    other_type(given).filter(fits).or_else(as_list)
}

/// The one allowed value that differs from `given` only in type or in letter case.
fn among(given: &Value, options: &[Value]) -> Option<Value> {
    let (other, folded) = (other_type(given), given.as_str().map(|text| text.trim().to_lowercase()));
    let mut matches = options.iter().filter(|option| {
        other.as_ref() == Some(option) || folded.is_some() && option.as_str().map(str::to_lowercase) == folded
    });
    matches.next().filter(|_| matches.next().is_none()).cloned()
}

fn is_whole(value: &Value) -> bool {
    value.is_i64() || value.is_u64()
}

/// What JSON text stands for, or a whole number's digits.
fn other_type(given: &Value) -> Option<Value> {
    let Some(text) = given.as_str() else { return is_whole(given).then(|| given.to_string().into()) };
    let word = ["true", "false", "null"].into_iter().find(|word| text.trim().eq_ignore_ascii_case(word));
    let value: Value = serde_json::from_str(&unrounded(&mend_json(word.unwrap_or(text)))).ok()?;
    match value.as_f64() {
        _ if is_whole(&value) => Some(value),
        Some(number) if number.abs() > SAFE_INTEGER => None,
        Some(number) if number.fract() == 0.0 => Some((number as i64).into()),
        _ => (!value.is_string()).then_some(value),
    }
}
