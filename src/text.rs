//! Cutting and mending text without ever splitting a character.

use std::borrow::Cow;

/// The first `chars` characters, if there are more than that.
pub(crate) fn head(text: &str, chars: usize) -> Option<&str> {
    if text.len() <= chars {
        return None;
    }
    text.char_indices().nth(chars).and_then(|(end, _)| text.get(..end))
}

/// At most `chars` characters, the last being an ellipsis if any were dropped.
pub(crate) fn clip(text: &str, chars: usize) -> Cow<'_, str> {
    match head(text, chars) {
        Some(kept) => format!("{}…", head(kept, chars.saturating_sub(1)).unwrap_or(kept)).into(),
        None => text.into(),
    }
}

/// Like [`clip`], for text that a model reads and should know to be incomplete.
pub(crate) fn cut(text: &str, chars: usize) -> Cow<'_, str> {
    match head(text, chars) {
        Some(kept) => format!("{kept}… (cut: {} more bytes not shown)", text.len() - kept.len()).into(),
        None => text.into(),
    }
}

/// Whether it holds a note that the page or the server leaves where it cuts a text or a list.
pub(crate) fn has_cut_note(text: &str) -> bool {
    text.split("(cut: ").skip(1).any(|note| {
        let counted = note.trim_start_matches(|c: char| c.is_ascii_digit());
        counted.starts_with(" more ") || counted.starts_with(" characters)") || note.starts_with("a text of ")
    })
}

/// The text without the characters that a model reads and a person does not see, also where JSON has
/// escaped them. Joiners and emoji stay whole.
pub(crate) fn visible(text: &str) -> Cow<'_, str> {
    /// The tags that make the flags of England, Scotland and Wales.
    const FLAGS: [&str; 3] = [
        "🏴\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
        "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
        "🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
    ];
    if text.is_ascii() && !text.contains("\\u") {
        return text.into();
    }
    let (mut kept, mut from, mut at) = (String::new(), 0, 0);
    let (mut last, mut joiners) = (' ', 0);
    while let Some((rest, (c, length))) = text.get(at..).and_then(|rest| Some((rest, first_char(rest)?))) {
        let plain = plain_bytes(rest.as_bytes());
        if let Some(byte) = plain.checked_sub(1).and_then(|end| rest.as_bytes().get(end)) {
            (last, joiners, at) = (char::from(*byte), 0, at + plain);
            continue;
        }
        let is_hidden = match c {
            '\u{200c}' | '\u{200d}' => joiners >= 2,
            '\u{fe0e}' | '\u{fe0f}' => {
                joiners > 0 || matches!(last, ' ' | 'A'..='z' | '\u{fe0e}' | '\u{fe0f}')
            }
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}'
            | '\u{200e}' => true,
            '\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{3164}'
            | '\u{fe00}'..='\u{fe0d}' => true,
            '\u{feff}'
            | '\u{ffa0}'
            | '\u{fff9}'..='\u{fffb}'
            | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}' => true,
            _ => false,
        };
        if is_hidden {
            kept.extend(text.get(from..at));
            from = at + length;
        } else if matches!(c, '\u{200c}' | '\u{200d}') {
            joiners += 1;
        } else {
            (last, joiners) = (c, 0);
        }
        at += match c {
            '🏴' => FLAGS.iter().find(|flag| rest.starts_with(**flag)).map_or(length, |flag| flag.len()),
            _ => length,
        };
    }
    if from == 0 { text.into() } else { (kept + text.get(from..).unwrap_or_default()).into() }
}

/// How many of the first bytes are ASCII that starts no escape.
fn plain_bytes(text: &[u8]) -> usize {
    let mut rest = text;
    while let [0..=b'[' | b']'..=0x7f, after @ ..] = rest {
        rest = after;
    }
    text.len() - rest.len()
}

/// The first character, as JSON would read it, and the bytes that it takes.
fn first_char(text: &str) -> Option<(char, usize)> {
    if text.as_bytes().first() != Some(&b'\\') {
        return text.chars().next().map(|c| (c, c.len_utf8()));
    }
    let units = [text, text.get(6..).unwrap_or_default()].into_iter().map_while(escaped_unit);
    match char::decode_utf16(units).next() {
        Some(Ok(c)) => Some((c, 6 * c.len_utf16())),
        _ => Some(('\\', if text.starts_with("\\\\") { 2 } else { 1 })),
    }
}

fn escaped_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()
}

/// Whether it ends in a question mark, in any script.
pub(crate) fn is_question(text: &str) -> bool {
    text.trim_end().ends_with(['?', '？', '؟', '\u{37e}', '፧'])
}

/// Replaces escaped lone surrogates in JSON text with U+FFFD. `JSON.stringify` emits them
/// for a string cut inside an emoji, and no Rust string can hold one.
pub(crate) fn mend_json(json: &str) -> Cow<'_, str> {
    if !json.contains("\\u") || !json.contains("\\ud") && !json.contains("\\uD") {
        return json.into();
    }
    let mut mended = String::with_capacity(json.len());
    let mut rest = json;
    while let Some((before, escape)) = rest.find('\\').and_then(|at| rest.split_at_checked(at)) {
        mended.push_str(before);
        let (length, lone) = match (escaped_unit(escape), escape.get(6..).and_then(escaped_unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, false),
            (Some(0xD800..=0xDFFF), _) => (6, true),
            _ if escape.starts_with("\\\\") => (2, false),
            _ => (1, false),
        };
        let (taken, after) = escape.split_at_checked(length).unwrap_or((escape, ""));
        mended.push_str(if lone { "\\ufffd" } else { taken });
        rest = after;
    }
    (mended + rest).into()
}

/// [`mend_json`], without keeping the original beside it.
pub(crate) fn into_mended(json: String) -> String {
    match mend_json(&json) {
        Cow::Owned(mended) => mended,
        Cow::Borrowed(_) => json,
    }
}

/// JSON text of a value whose serialisation cannot fail: ours have only string keys.
pub(crate) fn to_json(value: &(impl serde::Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// JSON text with nothing in it that any reader takes for the end of a line.
pub(crate) fn json_line(value: &serde_json::Value) -> String {
    one_line(&to_json(value))
}

/// Escapes the line breaks that JSON allows inside a string.
pub(crate) fn one_line(json: &str) -> String {
    json.replace('\u{85}', "\\u0085").replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}

/// The SHA-256 of the text, in hex.
pub(crate) fn sha256(text: &str) -> String {
    use sha2::Digest;
    sha2::Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("ééé", 3), "ééé");
        assert_eq!(clip("éééé", 3), "éé…");
        assert_eq!(cut("éééé", 3), "ééé… (cut: 2 more bytes not shown)");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_utf16_string_reads_as_its_lossy_form(
            units in prop::collection::vec(prop_oneof![0xD7FEu16..0xE002, Just(92), Just(117), Just(100), Just(56), Just(48)], 0..16)
        ) {
            let escaped: String = units.iter().map(|&unit| match unit {
                92 => "\\\\".to_owned(),
                0..128 => char::from(unit as u8).to_string(),
                _ => format!("\\u{unit:04x}"),
            }).collect();
            let read: String = serde_json::from_str(&mend_json(&format!("\"{escaped}\""))).unwrap();
            prop_assert_eq!(read, String::from_utf16_lossy(&units));
        }
    }
}
