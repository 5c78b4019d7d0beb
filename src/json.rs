//! Measures JSON, and handles JSON text that is too large to copy freely.

use crate::limits;
use crate::text::clip;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

/// Up to this size, a buffer may double as it grows.
const PIECE_BYTES: usize = 256 * 1024;
/// An escaped surrogate pair.
const LONGEST_ESCAPE: usize = 12;

/// How deeply arrays and objects nest. Parsing has already bounded the recursion.
pub(crate) fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// A parsed value takes up to 40 times the memory of its text, so a large one is read as its opening words.
pub(crate) fn small_value(json: &RawValue) -> Option<Value> {
    match json.get() {
        small if small.len() <= 2 * limits::ARGUMENT_BYTES => serde_json::from_str(small).ok(),
        large => Some(clip(large, limits::OLD_RESULT_CHARS).into()),
    }
}

/// A field that is read with [`small_value`].
#[derive(Default)]
pub(crate) struct Small(pub Value);

impl<'de> Deserialize<'de> for Small {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self(small_value(<&RawValue>::deserialize(from)?).unwrap_or_default()))
    }
}

/// The string that the valid `json` is, if it is one. serde would hold a long one three times over, so it gets pieces.
pub(crate) fn unescape(json: &str) -> Option<String> {
    match json.strip_prefix('"')?.strip_suffix('"')? {
        plain if !plain.contains('\\') => Some(plain.to_owned()),
        _ => unescape_by(json, PIECE_BYTES),
    }
}

fn unescape_by(json: &str, piece_bytes: usize) -> Option<String> {
    if json.len() <= piece_bytes {
        return serde_json::from_str(json).ok();
    }
    let mut rest = json.strip_prefix('"')?.strip_suffix('"')?;
    let mut text = String::with_capacity(rest.len());
    while !rest.is_empty() {
        // A piece that ends inside an escape does not parse, and a shorter one is tried.
        let (piece, after) = (0..LONGEST_ESCAPE).find_map(|less| {
            let (piece, after) = rest.split_at_checked(rest.len().min(piece_bytes - less))?;
            Some((serde_json::from_str::<String>(&format!("\"{piece}\"")).ok()?, after))
        })?;
        text.push_str(&piece);
        rest = after;
    }
    Some(text)
}

/// The bytes of the string that `json` starts with, its quotes included.
pub(crate) fn string_length(json: &str) -> usize {
    let mut is_escaped = true;
    let closes = |byte: u8| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && byte == b'\\';
        !was_escaped && byte == b'"'
    };
    json.bytes().position(closes).map_or(json.len(), |at| at + 1)
}

/// For `deserialize_with`.
pub(crate) fn long_string<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    unescape(<&RawValue>::deserialize(from)?.get()).ok_or_else(|| serde::de::Error::custom("not a string"))
}

/// Like `to_json`, in a buffer of just the right size if the text is long.
pub(crate) fn to_long_json(value: &impl Serialize) -> String {
    let mut draft = Measure::default();
    drop(serde_json::to_writer(&mut draft, value));
    let Measure { mut short, bytes } = draft;
    if bytes > short.len() {
        short = Vec::with_capacity(bytes);
        drop(serde_json::to_writer(&mut short, value));
    }
    String::from_utf8(short).unwrap_or_default()
}

/// Counts what is written, and keeps it while it is short.
#[derive(Default)]
struct Measure {
    short: Vec<u8>,
    bytes: usize,
}

impl std::io::Write for Measure {
    fn write(&mut self, more: &[u8]) -> std::io::Result<usize> {
        self.bytes += more.len();
        if self.bytes <= 8 * PIECE_BYTES {
            self.short.extend_from_slice(more);
        }
        Ok(more.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn long_json_is_whole_and_takes_no_spare_memory() {
        let value = vec!["é\n".repeat(500_000); 3];
        let json = to_long_json(&value);
        assert!(json == serde_json::to_string(&value).unwrap() && json.capacity() == json.len());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_string_reads_the_same_wherever_its_pieces_end(
            units in prop::collection::vec(prop::sample::select(vec!["a", "é", "😀", r"\\", r#"\""#, r"\n", r"\u00e9", r"\ud83d\ude00"]), 0..40),
            piece_bytes in 12usize..30,
        ) {
            let json = format!("\"{}\"", units.concat());
            prop_assert_eq!(unescape_by(&json, piece_bytes), Some(serde_json::from_str(&json).unwrap()));
        }
    }
}
