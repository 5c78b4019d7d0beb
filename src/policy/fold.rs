//! The forms in which texts are compared, so that letter case, spacing and punctuation hide nothing.

use crate::terms::is_unspaced;
use crate::text::visible;
use std::borrow::Cow;

/// The text as it is read: nothing invisible, and ASCII for its wide forms and for other scripts' digits.
pub(super) fn as_read(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains('\\') {
        return text.into();
    }
    let shifted = |c: char, from: char, to: char| char::from_u32(c as u32 - from as u32 + to as u32);
    let plain = |c: char| match c {
        '\u{200c}' | '\u{200d}' | '\u{fe0e}' | '\u{fe0f}' => None,
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '！'..='～' => shifted(c, '！', '!'),
        '٠'..='٩' => shifted(c, '٠', '0'),
        '۰'..='۹' => shifted(c, '۰', '0'),
        '०'..='९' => shifted(c, '०', '0'),
        c => Some(c),
    };
    // Text that quotes JSON has its line breaks escaped.
    visible(text).replace("\\n", " ").replace("\\t", " ").chars().filter_map(plain).collect()
}

/// Gives `emit` the letters and digits in upper case, each with the place that it had. With `is_spaced`,
/// every word has one space on either side, so that a search finds only whole words.
fn fold(text: &str, is_spaced: bool, mut emit: impl FnMut(usize, char)) {
    let mut is_apart = true;
    for (at, c) in text.char_indices() {
        if !c.is_alphanumeric() {
            is_apart = true;
            continue;
        }
        if is_spaced && (is_apart || is_unspaced(c)) {
            emit(at, ' ');
        }
        is_apart = is_unspaced(c);
        c.to_uppercase().for_each(|c| emit(at, if c == 'İ' { 'I' } else { c }));
    }
    if is_spaced {
        emit(text.len(), ' ');
    }
}

pub(super) fn folded(text: &str, is_spaced: bool) -> String {
    let mut all = String::with_capacity(text.len() + 2);
    fold(text, is_spaced, |_, c| all.push(c));
    all
}

/// Where in `text` the byte `at` of its folded form came from.
pub(super) fn origin_of(text: &str, is_spaced: bool, at: usize) -> usize {
    let (mut bytes, mut found) = (0, 0);
    fold(text, is_spaced, |from, c| {
        found = if bytes <= at { from } else { found };
        bytes += c.len_utf8();
    });
    found
}

/// How much a text says, in Latin letters, counting the characters that are `wanted`.
pub(super) fn weight(text: &str, wanted: fn(char) -> bool) -> usize {
    text.chars().filter(|c| wanted(*c)).map(|c| 1 + usize::from(is_unspaced(c))).sum()
}
