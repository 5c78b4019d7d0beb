//! Tool names as every provider accepts them.

use crate::text::sha256;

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
