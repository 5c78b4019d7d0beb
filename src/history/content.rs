//! What people attach and tools return, in the forms that models take.

use crate::app;
use crate::limits;
use crate::model::{Answer, Content, File, Message};
use crate::text::{clip, cut, to_json};
use crate::wire::{self, PageChange, Part};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The types that every provider reads.
const MODEL_READS: [&str; 5] = ["image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"];

pub(super) fn of_person<'a>(parts: impl Iterator<Item = Part<'a>>) -> Vec<Content> {
    let mut content: Vec<Content> = parts
        .filter_map(|part| match part.r#type.as_ref() {
            "text" if !part.text.trim().is_empty() => Some(Content::Text(part.text)),
            "file" => Some(file(&part.media_type, part.url, part.filename)),
            _ => None,
        })
        .collect();
    if content.is_empty() {
        content.push(Content::Text("(empty message)".to_owned()));
    }
    content
}

/// A file that no model reads becomes a note, since it would fail every later message too.
fn file(media_type: &str, url: String, name: Option<String>) -> Content {
    let inline = url.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
    let stated = inline.map(|(stated, _)| stated).filter(|stated| !stated.is_empty()).unwrap_or(media_type);
    let kind = match stated.split(';').next().unwrap_or_default().trim().to_lowercase() {
        loose if loose == "image/jpg" || loose == "image/*" => "image/jpeg".to_owned(),
        kind => kind,
    };
    if MODEL_READS.contains(&kind.as_str()) && (inline.is_some() || url.starts_with("http")) {
        return Content::File(File { media_type: kind, url: url.into(), name });
    }
    let label = to_json(&clip(name.as_deref().unwrap_or("untitled"), 200));
    let textual = kind.starts_with("text/") || kind.ends_with("json") || kind.ends_with("xml");
    match inline.filter(|_| textual).and_then(|(_, data)| BASE64_STANDARD.decode(data).ok()) {
        Some(bytes) => {
            let text = String::from_utf8_lossy(&bytes);
            Content::Text(format!("Attached file {label}:\n{}", cut(&text, limits::RESULT_CHARS)))
        }
        None => Content::Text(format!(
            "(The file {label} of type {} was attached, and you cannot read it.)",
            to_json(&clip(&kind, 100))
        )),
    }
}

/// Puts a note in place of every file. Returns whether there was one.
pub(crate) fn withhold_files(messages: &mut [Rc<Message>]) -> bool {
    const NOTE: &str = "(A file was here, and you cannot read it. Say so if it matters.)";
    let is_file = |piece: &Content| matches!(piece, Content::File(_));
    let has_files = |message: &Message| match message {
        Message::User(content) => content.iter().any(is_file),
        step => step.calls().any(|call| !call.result.files.is_empty()),
    };
    let mut found = false;
    for message in messages.iter_mut().filter(|message| has_files(message)).map(Rc::make_mut) {
        found = true;
        for call in message.calls_mut().filter(|call| !call.result.files.is_empty()) {
            call.result.files.clear();
            call.result.text.extend(["\n", NOTE]);
        }
        if let Message::User(content) = message {
            content
                .iter_mut()
                .filter(|piece| is_file(piece))
                .for_each(|piece| *piece = Content::Text(NOTE.to_owned()));
        }
    }
    found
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

/// A result of an app's tool. If it changed the page, the model is shown the new page in place of `app`.
pub(crate) fn app_answer(output: Result<Option<&RawValue>, String>) -> (Answer, Option<PageChange>) {
    let changed = || {
        let mut fields: BTreeMap<String, &RawValue> =
            serde_json::from_str((*output.as_ref().ok()?)?.get()).ok()?;
        let published = fields.remove("app").filter(|json| json.get().len() <= limits::APP_BYTES)?;
        let change: PageChange = serde_json::from_str(published.get()).ok()?;
        let mut rest = answer(Ok(Some(&serde_json::value::to_raw_value(&fields).ok()?)));
        rest.text = format!("{}\nThe page is now: {}", rest.text, app::describe(&change.view, None));
        Some((rest, Some(change)))
    };
    changed().unwrap_or_else(|| (answer(output), None))
}

/// A browser's result as the model will see it.
pub(crate) fn answer(output: Result<Option<&RawValue>, String>) -> Answer {
    let mut answer = match output {
        Err(reason) => Answer::failure(&reason),
        Ok(None) => Answer::text("null"),
        Ok(Some(json)) => match json.get().starts_with('{').then(|| serde_json::from_str(json.get())) {
            Some(Ok(envelope)) => open(envelope),
            _ => Answer::text(wire::string(Some(json)).unwrap_or_else(|| json.get().to_owned())),
        },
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
        match file(&part.media_type, url, part.filename) {
            Content::Text(text) => texts.push(text),
            Content::File(file) => files.push(file),
        }
    }
    Answer { text: texts.join("\n"), files, failed: false }
}
