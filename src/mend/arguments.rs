//! Reads the text of a call's arguments as one object.

use super::repeated::Gathered;
use crate::integers::unrounded;
use crate::json::depth;
use crate::limits;
use crate::text::{clip, mend_json};
use serde_json::{Deserializer, Value, json};

/// Tells the model what to change.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ArgumentsError {
    #[error("The arguments are over {} KB.", limits::ARGUMENT_BYTES >> 10)]
    TooLarge,
    #[error("The arguments are not valid JSON ({0}): {1}")]
    NotJson(serde_json::Error, String),
    #[error("The key {0} is given twice, with different values. Give it once.")]
    Repeated(String),
    #[error("The arguments are nested too deeply.")]
    TooDeep,
    #[error("The arguments must be a JSON object, not {0}")]
    NotAnObject(String),
}

/// Also gives whether the text had to be mended. The values of a repeated key have yet to be listed.
pub(crate) fn parse_arguments(text: &str) -> Result<(Value, bool), ArgumentsError> {
    if text.len() > limits::ARGUMENT_BYTES {
        return Err(ArgumentsError::TooLarge);
    }
    let (value, mended) = match serde_json::from_str(&unrounded(&mend_json(text))).map(|Gathered(it)| it) {
        _ if text.trim().is_empty() => (Value::Null, false),
        Ok(Value::String(quoted)) => {
            sole_object(&quoted).map_or((quoted.into(), false), |inner| (inner, true))
        }
        Ok(value) => (value, false),
        Err(error) => match sole_object(text) {
            Some(value) => (value, true),
            None => return Err(ArgumentsError::NotJson(error, clip(text, 200).into_owned())),
        },
    };
    match value {
        Value::Null => Ok((json!({}), false)),
        _ if depth(&value) > limits::ARGUMENT_DEPTH => Err(ArgumentsError::TooDeep),
        Value::Object(_) => Ok((value, mended)),
        _ => Err(ArgumentsError::NotAnObject(clip(text, 200).into_owned())),
    }
}

/// Sees past a fence, a closing tag, a placeholder `{}`, and the same object sent twice.
fn sole_object(text: &str) -> Option<Value> {
    let text = mend_json(text.trim().trim_start_matches('`').trim_start_matches("json"));
    let text = unrounded(&text);
    let mut values = Deserializer::from_str(&text).into_iter::<Gathered>();
    let mut found = values.next()?.ok().map(|it| it.0).filter(Value::is_object)?;
    loop {
        let rest = text.get(values.byte_offset()..)?.trim_start();
        if rest.is_empty() || rest.starts_with(['`', '<']) && !rest.contains('{') {
            return Some(found);
        }
        match values.next()?.ok().map(|it| it.0).filter(Value::is_object)? {
            next if found == json!({}) => found = next,
            next if next == json!({}) || next == found => {}
            _ => return None,
        }
    }
}
