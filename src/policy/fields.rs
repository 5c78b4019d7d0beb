//! The keys and values in JSON text, read without building it, since it may be megabytes or cut short.

use crate::json::{string_length, unescape};
use serde::de::IgnoredAny;
use std::borrow::Cow;

/// Below this, a value may be given under the wrong key.
const DEPTH: usize = 128;

/// Whether the text is one object or list, or several in a row. The last may be cut short.
pub(super) fn is_json(text: &str) -> bool {
    let text = text.rsplit_once("… (cut: ").map_or(text, |(kept, _)| kept);
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    text.trim_start().starts_with(['{', '[', '"'])
        && values.find_map(Result::err).is_none_or(|it| it.is_eof())
}

/// Gives `visit` each key, string and number, after the key that it stands under.
pub(crate) fn each(json: &str, mut visit: impl FnMut(&str, &str)) {
    let (mut rest, mut key, mut outer) = (json, String::new(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => string_length(rest),
            '-' | '0'..='9' => rest.find([',', '}', ']', ' ', '\n']).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
        rest = after;
        match first {
            '"' => {
                let text = token.contains('\\').then(|| unescape(token)).flatten();
                let text = text.map_or(token.trim_matches('"').into(), Cow::Owned);
                visit(&key, &text);
                if after.trim_start().starts_with(':') {
                    // It is copied for each list and object under it.
                    key = crate::text::clip(&text, crate::limits::NAME_BYTES).into_owned();
                }
            }
            '-' | '0'..='9' => visit(&key, token),
            '{' | '[' if outer.len() < DEPTH => outer.push(key.clone()),
            '}' | ']' => key = outer.pop().unwrap_or_default(),
            _ => {}
        }
    }
}
