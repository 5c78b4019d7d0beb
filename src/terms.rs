//! The words and figures in a text, in any language.

use std::collections::BTreeSet;

/// Words that start with so many of the same letters are taken for forms of one. Shorter words say little.
const STEM_CHARS: usize = 4;
/// What a page may have divided a value by to show it: cents, a percentage, thousands, and so on.
const SCALES: [f64; 8] = [0.01, 1e2, 1e3, 1e4, 1e5, 1e6, 1e8, 1e9];
const FIGURES: usize = 32;

/// Whether it is of a script that sets no space between a word and what follows it.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{d7ff}' | '\u{f900}'..='\u{faff}'
        | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// In lower case. `daysLate` and `days_late` are two words, and each character of an unspaced script is one.
pub(crate) fn words(text: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for c in text.chars() {
        let is_apart = is_unspaced(c) || is_unspaced(last) || c.is_uppercase() && last.is_lowercase();
        match words.last_mut().filter(|_| last.is_alphanumeric() && !is_apart) {
            _ if !c.is_alphanumeric() => {}
            Some(word) => word.extend(c.to_lowercase()),
            None => words.push(c.to_lowercase().collect()),
        }
        last = c;
    }
    words
}

/// Whether the words of `name` stand in a row among `said`.
pub(crate) fn names(said: &[String], name: &str) -> bool {
    let name = words(name);
    name.concat().len() > 2 && said.windows(name.len()).any(|run| run == name)
}

/// The starts of the longer words, and the pairs of characters in an unspaced script.
pub(crate) fn stems(text: &str) -> BTreeSet<String> {
    let words = words(text);
    let long = words.iter().filter(|word| word.chars().count() >= STEM_CHARS);
    let pairs = words.windows(2).filter(|pair| pair.iter().all(|word| word.starts_with(is_unspaced)));
    long.map(|word| word.chars().take(STEM_CHARS).collect()).chain(pairs.map(<[String]>::concat)).collect()
}

/// Runs of digits with their separators, each with the character after it.
fn numerals(text: &str) -> impl Iterator<Item = (&str, Option<char>)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.get(rest.find(|c: char| c.is_ascii_digit())?..)?;
        let end = rest.find(|c: char| !c.is_ascii_digit() && !",.'\u{a0}\u{202f}".contains(c));
        let numeral = rest.get(..end.unwrap_or(rest.len()))?.trim_end_matches(|c: char| !c.is_ascii_digit());
        rest = rest.get(numeral.len()..)?;
        Some((numeral, rest.chars().next()))
    })
}

/// With a point and with a comma for the decimals. Each has the size of its last digit.
fn readings(numeral: &str) -> impl Iterator<Item = (f64, f64)> {
    ['.', ','].into_iter().filter_map(move |mark| {
        let (whole, part) = numeral.split_once(mark).unwrap_or((numeral, ""));
        let is_grouped = whole.split(|c: char| !c.is_ascii_digit()).skip(1).all(|group| group.len() >= 2);
        let whole: String = whole.chars().filter(char::is_ascii_digit).collect();
        let value = format!("{whole}.{part}").parse().ok().filter(|_| is_grouped)?;
        Some((value, 0.1_f64.powi(part.len().try_into().ok()?)))
    })
}

/// Whether `reply` has a figure that no source has, even rounded or in another unit. Single digits, the numbers
/// of a list's items and dates with points are passed over.
pub(crate) fn has_new_figure<'a>(reply: &str, sources: impl Iterator<Item = &'a str>) -> bool {
    let lines = reply.lines().map(|line| {
        let numbered = line.trim_start().split_once(". ").filter(|(number, _)| number.parse::<u8>().is_ok());
        numbered.map_or(line, |(_, item)| item)
    });
    let mut open: Vec<(Vec<(f64, f64)>, bool)> = (lines.flat_map(numerals))
        .filter(|(numeral, _)| numeral.len() > 1 && numeral.matches('.').count() != 2)
        .map(|(numeral, next)| {
            let has_unit =
                numeral.contains(['.', ',']) || next.is_some_and(|c| c.is_alphabetic() || c == '%');
            (readings(numeral).collect(), has_unit)
        })
        .take(FIGURES)
        .collect();
    // In JSON and in CSV, a comma parts two numbers.
    let known = sources.flat_map(numerals).flat_map(|(numeral, _)| numeral.split(',').chain([numeral]));
    for (known, _) in known.flat_map(readings) {
        if open.is_empty() {
            break;
        }
        open.retain(|(readings, has_unit)| {
            let mut scales = [1.0].into_iter().chain(SCALES.into_iter().filter(|_| *has_unit));
            !scales.any(|scale| {
                readings.iter().any(|(value, step)| (known / scale - value).abs() <= step * 0.501)
            })
        });
    }
    open.iter().any(|(readings, _)| !readings.is_empty())
}
