//! A tool's result, in the forms that a page's own tools answer in: text, or text with files.

use crate::json::{depth, small_value};
use crate::limits;
use crate::text::{clip, cut};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CallResult {
    pub result_type: Option<String>,
    pub request_state: Option<Value>,
    pub input_requests: Option<Map<String, Value>>,
    content: Option<Vec<Piece>>,
    structured_content: Option<Box<RawValue>>,
    is_error: Option<bool>,
}

/// Text, an image, audio, a link or a resource, told apart by the fields that it has.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Piece {
    text: Option<String>,
    #[serde(alias = "blob")]
    data: Option<String>,
    mime_type: Option<String>,
    uri: Option<String>,
    name: Option<String>,
    resource: Option<Box<Piece>>,
}

impl CallResult {
    /// The error is the text of a result with `isError`.
    pub(super) fn output(self) -> Result<Value, String> {
        let (mut texts, mut files) = (Vec::new(), Vec::new());
        for piece in self.content.into_iter().flatten() {
            let Piece { text, data, mime_type, uri, name, .. } = match piece {
                Piece { resource: Some(inner), .. } => *inner,
                plain => plain,
            };
            let mime_type = mime_type.unwrap_or_default().to_lowercase();
            match (text, data, uri) {
                (Some(text), ..) => texts.push(text),
                // With a colon it would be read as an address, for the provider to fetch.
                (_, Some(data), uri) if !data.contains(':') => {
                    files.push(json!({ "type": "file", "data": data, "mediaType": clip(&mime_type, 100), "filename": uri }))
                }
                (.., Some(uri)) => texts.push(format!("{}: {uri}", name.as_deref().unwrap_or("A link"))),
                _ => {}
            }
        }
        let value = self.structured_content.as_deref().and_then(small_value);
        let is_value =
            |text: &String| text.len() <= limits::RESULT_CHARS && serde_json::from_str(text).ok() == value;
        // Most servers repeat it as text.
        if let Some(json) = self.structured_content.as_deref().filter(|_| !texts.iter().any(is_value)) {
            texts.push(json.get().to_owned());
        }
        let text = cut(&texts.join("\n"), limits::RESULT_CHARS).into_owned();
        if self.is_error == Some(true) {
            return Err(if text.trim().is_empty() { "The tool failed.".to_owned() } else { text });
        }
        let value = value.filter(|value| !value.is_string() && depth(value) <= limits::ARGUMENT_DEPTH);
        if files.is_empty() && value.is_none() {
            return Ok(text.into());
        }
        files.insert(0, json!({ "type": "text", "text": text }));
        Ok(json!({ "__aui_modelContent": files, "value": value }))
    }
}
