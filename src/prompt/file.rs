//! Attached files, as a model takes them: whole, as text, or as a note that says why not.

use crate::limits;
use crate::model::{Content, File, Message};
use crate::text::{clip, cut, to_json};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use std::rc::Rc;
use yore::code_pages::CP1252;

/// Windows gives it to a CSV once Excel is installed.
const EXCEL: &str = "application/vnd.ms-excel";
/// Types that say nothing of what is inside.
const VAGUE: [&str; 3] = ["", "application/octet-stream", EXCEL];
/// Of base64, enough to tell a file's type by.
const OPENING_CHARS: usize = 128;
const TEXT_ENDINGS: [&str; 8] = ["json", "xml", "csv", "tsv", "txt", "md", "log", "yaml"];
/// A table of more bytes is shown by its first lines, where the page can read the rest.
const TABLE_BYTES: usize = 1_500;
const TABLE_LINES: usize = 4;

pub(super) enum Attached {
    Whole(File),
    /// `label` is its name, as JSON.
    Text {
        label: String,
        text: String,
        is_table: bool,
    },
    /// A note that says why.
    Unreadable(String),
}

impl Attached {
    pub(super) fn shown(self, has_query: bool) -> Vec<Content> {
        let opened = |label: &str, text: &str| Content::Text(format!("Attached file {label}:\n{text}"));
        match self {
            Self::Whole(file) => vec![Content::File(file)],
            Self::Text { label, text, is_table: true } if has_query && text.len() > TABLE_BYTES => {
                let first: Vec<_> =
                    text.lines().take(TABLE_LINES).map(|line| clip(line, TABLE_BYTES / 3)).collect();
                let note = "(Those are only the file's first lines. The query tool reads all of it.)";
                vec![opened(&label, &first.join("\n")), Content::Text(note.to_owned())]
            }
            Self::Text { label, text, .. } => vec![opened(&label, &cut(&text, limits::RESULT_CHARS))],
            Self::Unreadable(note) => vec![Content::Text(note)],
        }
    }
}

fn essence(media_type: &str) -> String {
    match media_type.split(';').next().unwrap_or_default().trim().to_lowercase() {
        loose if loose == "image/jpg" || loose == "image/*" => "image/jpeg".to_owned(),
        kind => kind,
    }
}

/// A file that no model reads becomes a note, since it would fail every later message too.
pub(super) fn file(media_type: &str, url: &str, name: Option<String>) -> Attached {
    let inline = url.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
    let stated = inline.map(|(stated, _)| essence(stated)).filter(|stated| !VAGUE.contains(&stated.as_str()));
    let declared = stated.unwrap_or_else(|| essence(media_type));
    let found = inline
        .and_then(|(_, data)| type_of(data))
        .filter(|it| limits::FILE_TYPES.contains(it) || limits::FILE_TYPES.contains(&&*declared));
    let kind = found.map_or(declared, str::to_owned);
    if limits::FILE_TYPES.contains(&kind.as_str()) && (inline.is_some() || url.starts_with("http")) {
        let url = match inline.filter(|(stated, _)| *stated != kind) {
            Some((_, data)) => format!("data:{kind};base64,{data}").into(),
            None => url.into(),
        };
        return Attached::Whole(File { media_type: kind, url, name });
    }
    let name = name.as_deref().unwrap_or("untitled");
    let label = to_json(&clip(name, 200));
    let extension = name.rsplit_once('.').map(|(_, ending)| ending.trim().to_lowercase()).unwrap_or_default();
    let textual = kind.starts_with("text/")
        || TEXT_ENDINGS.iter().any(|ending| kind.ends_with(ending) || extension == *ending);
    let bytes = inline
        .filter(|_| textual || VAGUE.contains(&kind.as_str()))
        .and_then(|(_, data)| BASE64_STANDARD.decode(data).ok());
    let is_table = kind.ends_with("csv") || ["csv", "tsv"].contains(&extension.as_str());
    Attached::Unreadable(match bytes.map(|bytes| text_of(bytes, textual || kind == EXCEL)) {
        Some(Some(text)) => return Attached::Text { label, text, is_table },
        Some(_) if textual => format!(
            "(The file {label} was attached, and you cannot read it because its encoding is not known. Tell the \
            person to save it as UTF-8, which Excel calls \"CSV UTF-8\", and attach it again.)"
        ),
        _ => format!(
            "(The file {label} of type {} was attached, and you cannot read it.)",
            to_json(&clip(&kind, 100))
        ),
    })
}

/// What the first bytes of some base64 show it to be.
fn type_of(data: &str) -> Option<&'static str> {
    let opening = BASE64_STANDARD.decode(data.get(..OPENING_CHARS).unwrap_or(data)).ok()?;
    infer::get(&opening).map(|kind| kind.mime_type())
}

/// In the encodings that Windows saves in. Only a file that is `textual` by its name or type may be in the
/// last, since any bytes read as that.
fn text_of(bytes: Vec<u8>, textual: bool) -> Option<String> {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => wide(rest, u16::from_be_bytes),
        _ => match String::from_utf8(bytes) {
            Ok(text) => text,
            // The bytes that Windows-1252 leaves unused are common in the encodings of East Asia.
            Err(other) => Some(CP1252.decode(other.as_bytes()).into_owned())
                .filter(|text| textual && !text.contains(|c| ('\u{80}'..='\u{9f}').contains(&c)))?,
        },
    };
    // A fixed-width export leaves a few zeros, and other data has many.
    let is_text = text.matches('\0').count() <= if textual { text.len() / 20 } else { 0 };
    is_text.then(|| {
        text.trim_start_matches('\u{feff}').replace('\0', "").replace("\r\n", "\n").replace('\r', "\n")
    })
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
