//! The inputs that a tool's schema marks with `x-mcp-header`, which are sent as headers too.

use crate::platform::{is_header_name, is_header_value};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

const MARK: &str = "x-mcp-header";
/// Keywords that hold data, and no schemas.
const DATA: [&str; 4] = ["const", "default", "enum", "examples"];

/// A header's name, and the properties that lead to its value.
#[derive(Debug)]
pub(super) struct Marked(String, Vec<String>);

pub(super) fn encoded(value: &str) -> String {
    match is_header_value(value) && !(value.starts_with("=?base64?") && value.ends_with("?=")) {
        true => value.to_owned(),
        false => format!("=?base64?{}?=", BASE64_STANDARD.encode(value)),
    }
}

/// `None` if a mark breaks the specification's rules, and then the tool must not be used.
pub(super) fn marked_in(schema: &str) -> Option<Vec<Marked>> {
    let mut found = Vec::new();
    if schema.contains(MARK) {
        collect(&serde_json::from_str(schema).ok()?, Some(&[]), &mut found)?;
    }
    Some(found)
}

/// There is no `path` once anything but `properties` has been entered.
fn collect(schema: &Value, path: Option<&[String]>, found: &mut Vec<Marked>) -> Option<()> {
    schema.as_array().into_iter().flatten().try_for_each(|inner| collect(inner, None, found))?;
    for (key, inner) in schema.as_object().into_iter().flatten() {
        if key == MARK {
            let name =
                format!("mcp-param-{}", inner.as_str().filter(|name| is_header_name(name))?.to_lowercase());
            let kinds = schema.get("type")?;
            let is_simple = kinds
                .as_array()
                .map_or(std::slice::from_ref(kinds), Vec::as_slice)
                .iter()
                .all(|kind| matches!(kind.as_str(), Some("string" | "integer" | "boolean" | "null")));
            let is_new = found.iter().all(|Marked(other, _)| *other != name);
            found.push(Marked(name, path.filter(|path| is_simple && is_new && !path.is_empty())?.to_vec()));
        } else if key == "properties" {
            for (name, property) in inner.as_object().into_iter().flatten() {
                collect(
                    property,
                    path.map(|path| [path, std::slice::from_ref(name)].concat()).as_deref(),
                    found,
                )?;
            }
        } else if !DATA.contains(&key.as_str()) {
            collect(inner, None, found)?;
        }
    }
    Some(())
}

impl Marked {
    pub(super) fn header(&self, input: &Value) -> Option<(String, String)> {
        match self.1.iter().try_fold(input, |value, key| value.get(key))? {
            Value::Null => None,
            Value::String(text) => Some((self.0.clone(), text.clone())),
            other => Some((self.0.clone(), other.to_string())),
        }
    }
}
