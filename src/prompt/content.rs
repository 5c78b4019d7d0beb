//! What people attach and tools return, in the forms that models take.

use super::file::{Attached, file};
use crate::limits;
use crate::model::{Answer, Content, File};
use crate::policy::{Evidence, Origin};
use crate::text::cut;
use crate::wire::{self, Doubt, Part, ToolOutput};
use serde::Deserialize;

pub(super) const STARTED: &str = "This call had started when it was interrupted, and may well have taken effect. Do not repeat it unless the page shows that it did not.";

/// With `has_query`, the page can read a table that is attached, so the model need not.
pub(super) fn of_person(parts: Vec<Part>, evidence: &mut Evidence, has_query: bool) -> Vec<Content> {
    let mut content = Vec::new();
    for part in parts {
        match part.r#type.as_ref() {
            "text" if !part.text.trim().is_empty() => {
                evidence.add(Origin::Person, "", &part.text);
                content.push(Content::Text(part.text));
            }
            "file" => {
                let place = part.filename.clone().unwrap_or_default();
                let attached = file(&part.media_type, &part.url, part.filename);
                if let Attached::Text { text, is_table, .. } = &attached {
                    evidence.add_file(&place, text, has_query && *is_table);
                }
                content.extend(attached.shown(has_query));
            }
            _ => {}
        }
    }
    if content.is_empty() {
        content.push(Content::Text("(empty message)".to_owned()));
    }
    content
}

/// assistant-ui's way for a tool to answer with more than JSON.
#[derive(Deserialize)]
struct Envelope {
    #[serde(rename = "__aui_modelContent")]
    parts: Vec<EnvelopePart>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EnvelopePart {
    text: Option<String>,
    data: Option<String>,
    media_type: String,
    filename: Option<String>,
}

/// A browser's result as the model will see it.
pub(crate) fn answer(output: ToolOutput) -> Answer {
    let (text, files) = match output {
        ToolOutput::Error(reason) => return Answer::failure("").quote(&cut(&reason, limits::RESULT_CHARS)),
        ToolOutput::Value(None) => ("null".to_owned(), Vec::new()),
        ToolOutput::Value(Some(json)) if Doubt::of(json).started => return Answer::failure(STARTED),
        ToolOutput::Value(Some(json)) => {
            match json.get().starts_with('{').then(|| serde_json::from_str(json.get())) {
                Some(Ok(envelope)) => open(envelope),
                _ => (wire::string(Some(json)).unwrap_or_else(|| json.get().to_owned()), Vec::new()),
            }
        }
    };
    let answer = Answer { files, ..Answer::default() };
    match cut(&text, limits::RESULT_CHARS) {
        text if !text.trim().is_empty() => answer.quote(&text),
        _ if answer.files.is_empty() => answer.note("(empty result)"),
        _ => answer.note("(see the files)"),
    }
}

fn open(envelope: Envelope) -> (String, Vec<File>) {
    let (mut texts, mut files) = (Vec::new(), Vec::new());
    for part in envelope.parts {
        texts.extend(part.text);
        let Some(data) = part.data else { continue };
        // Base64 has no colon, so anything with one is already a URL.
        let url = if data.contains(':') { data } else { format!("data:{};base64,{data}", part.media_type) };
        for piece in file(&part.media_type, &url, part.filename).shown(false) {
            match piece {
                Content::Text(text) => texts.push(text),
                Content::File(file) => files.push(file),
            }
        }
    }
    (texts.join("\n"), files)
}
