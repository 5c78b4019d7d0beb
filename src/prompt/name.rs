//! Names as a model is given them: a tool's as every provider accepts it, and any other as one word.

use crate::text::{json_line, sha256};
use serde_json::{Value, json};

const LONGEST: usize = 64;
const DIGEST: usize = 6;

/// The name itself where it will do. Otherwise a readable stand-in that depends on the name
/// alone, so that history needs no table to map it.
pub(crate) fn portable_name(name: &str) -> String {
    let allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if starts_well && name.len() <= LONGEST && name.chars().all(allowed) {
        return name.to_owned();
    }
    let readable = name.chars().map(|c| if allowed(c) { c } else { '_' });
    let stem = (!starts_well).then_some('_').into_iter().chain(readable).take(LONGEST - DIGEST - 1);
    stem.chain(['_']).chain(sha256(name).chars().take(DIGEST)).collect()
}

/// Bare if it is short and can be read in only one way, and else in quotes.
pub(crate) fn word(text: &str) -> String {
    let is_plain = (1..=40).contains(&text.len())
        && text.trim() == text
        && text.chars().all(|c| c.is_alphanumeric() || " _-./$@&'".contains(c))
        && serde_json::from_str::<Value>(text).is_err();
    if is_plain { text.to_owned() } else { json_line(&json!(text)) }
}
