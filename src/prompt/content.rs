//! What people attach and tools return, in the forms that models take.

use super::file::file;
use crate::limits;
use crate::model::{Answer, Content};
use crate::policy::{Evidence, Origin};
use crate::text::cut;
use crate::wire::{self, Doubt, Part, Source, ToolOutput};
use serde::Deserialize;

pub(super) const STARTED: &str = "This call had started when it was interrupted, and may well have taken effect. Do not repeat it unless the page shows that it did not.";

pub(super) fn of_person(parts: Vec<Part>, evidence: &mut Evidence) -> Vec<Content> {
    let mut content = Vec::new();
    for part in parts {
        let place = part.filename.clone().unwrap_or_default();
        let (origin, piece) = match part.r#type.as_ref() {
            "text" if !part.text.trim().is_empty() => (Origin::Person, Content::Text(part.text)),
            "file" => (Origin::Outside(Source::File), file(&part.media_type, &part.url, part.filename)),
            _ => continue,
        };
        if let Content::Text(text) = &piece {
            // A file's first line is ours, and names it.
            let own = text.split_once('\n').filter(|_| origin != Origin::Person);
            evidence.add(origin, &place, own.map_or(text, |(_, own)| own));
        }
        content.push(piece);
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
    let mut answer = match output {
        ToolOutput::Error(reason) => Answer::failure(&reason),
        ToolOutput::Value(None) => Answer::text("null"),
        ToolOutput::Value(Some(json)) if Doubt::of(json).started => Answer::failure(STARTED),
        ToolOutput::Value(Some(json)) => {
            match json.get().starts_with('{').then(|| serde_json::from_str(json.get())) {
                Some(Ok(envelope)) => open(envelope),
                _ => Answer::text(wire::string(Some(json)).unwrap_or_else(|| json.get().to_owned())),
            }
        }
    };
    answer.text = match cut(&answer.text, limits::RESULT_CHARS) {
        text if !text.trim().is_empty() => text.into_owned(),
        _ if answer.files.is_empty() => "(empty result)".to_owned(),
        _ => "(see the files)".to_owned(),
    };
    answer
}

fn open(envelope: Envelope) -> Answer {
    let (mut texts, mut files) = (Vec::new(), Vec::new());
    for part in envelope.parts {
        texts.extend(part.text);
        let Some(data) = part.data else { continue };
        // Base64 has no colon, so anything with one is already a URL.
        let url = if data.contains(':') { data } else { format!("data:{};base64,{data}", part.media_type) };
        match file(&part.media_type, &url, part.filename) {
            Content::Text(text) => texts.push(text),
            Content::File(file) => files.push(file),
        }
    }
    Answer { text: texts.join("\n"), files, failed: false }
}
