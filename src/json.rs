//! Measures JSON, and handles JSON text that is too large to copy freely.

use serde_json::Value;

/// How deeply arrays and objects nest. Parsing has already bounded the recursion.
pub(crate) fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
