//! Respells a JavaScript pattern in the stricter syntax that the validator reads.
//!
//! Without the `u` flag JavaScript takes much that other engines refuse or read differently:
//! `[\w-.]`, `[^]`, a bare `{`, an escaped letter that means nothing, halves of an emoji.

use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::str::Chars;

const HIGH: RangeInclusive<u32> = 0xD800..=0xDBFF;
const LOW: RangeInclusive<u32> = 0xDC00..=0xDFFF;
/// No count, code point or name in braces is longer.
const BRACED_CHARS: usize = 64;

type Source<'a> = Peekable<Chars<'a>>;

enum Atom {
    /// A code point, or half of one.
    Unit(u32),
    /// An escape that both syntaxes read alike, such as `\d`.
    Verbatim(String),
}

pub(super) fn respelled(pattern: &str) -> String {
    let (mut source, mut out) = (pattern.chars().peekable(), String::with_capacity(pattern.len()));
    while let Some(c) = source.next() {
        match c {
            '\\' => match escape(&mut source, false) {
                Atom::Verbatim(text) => out.push_str(&text),
                Atom::Unit(unit) if char::from_u32(unit).is_some() => out.push_str(&literal(unit)),
                Atom::Unit(half) => out.push_str(&class_of(false, range(half, half))),
            },
            '[' => out.push_str(&class(&mut source)),
            '{' => match take_until(&mut source, '}', is_count) {
                Some(count) => out.extend(["{", &count, "}"]),
                None => out.push_str(r"\{"),
            },
            '}' | ']' => out.extend(['\\', c]),
            c => out.push(c),
        }
    }
    out
}

fn is_count(text: &str) -> bool {
    let (least, most) = text.split_once(',').unwrap_or((text, ""));
    !least.is_empty() && least.chars().chain(most.chars()).all(|c| c.is_ascii_digit())
}

/// Consumes through `end` and gives what came before it, if that `fits`.
fn take_until(source: &mut Source, end: char, fits: fn(&str) -> bool) -> Option<String> {
    let mut ahead = source.clone();
    let text: String = std::iter::from_fn(|| ahead.next_if(|c| *c != end)).take(BRACED_CHARS).collect();
    ahead.next().filter(|c| *c == end && fits(&text))?;
    *source = ahead;
    Some(text)
}

fn hex(source: &mut Source, digits: usize) -> Option<u32> {
    let mut ahead = source.clone();
    let number = (0..digits).try_fold(0, |number, _| Some(number * 16 + ahead.next()?.to_digit(16)?))?;
    *source = ahead;
    Some(number)
}

/// Runs `read` after `opening`, and consumes nothing unless both succeed.
fn after<T>(source: &mut Source, opening: &str, read: impl FnOnce(&mut Source) -> Option<T>) -> Option<T> {
    let mut ahead = source.clone();
    let found = opening.chars().all(|c| ahead.next() == Some(c)).then(|| read(&mut ahead))??;
    *source = ahead;
    Some(found)
}

fn astral(high: u32, low: u32) -> u32 {
    0x10000 + ((high - HIGH.start()) << 10) + (low - LOW.start())
}

fn unicode(source: &mut Source) -> Option<u32> {
    let Some(unit) = hex(source, 4) else {
        let number = |source: &mut Source| u32::from_str_radix(&take_until(source, '}', |_| true)?, 16).ok();
        return after(source, "{", |source| number(source).filter(|point| *point <= char::MAX as u32));
    };
    let low = |source: &mut Source| hex(source, 4).filter(|low| HIGH.contains(&unit) && LOW.contains(low));
    Some(after(source, r"\u", low).map_or(unit, |low| astral(unit, low)))
}

fn escape(source: &mut Source, in_class: bool) -> Atom {
    let Some(c) = source.next() else { return Atom::Verbatim("\\".to_owned()) };
    let named = |source: &mut Source, open: &str, close: char| {
        let name = after(source, open, |source| take_until(source, close, |name| !name.is_empty()));
        name.map_or(Atom::Unit(c.into()), |name| Atom::Verbatim(format!("\\{c}{open}{name}{close}")))
    };
    Atom::Unit(match c {
        'd' | 'D' | 's' | 'S' | 'w' | 'W' => return Atom::Verbatim(format!("\\{c}")),
        'b' | 'B' | '1'..='9' if !in_class => return Atom::Verbatim(format!("\\{c}")),
        'k' if !in_class => return named(source, "<", '>'),
        'p' | 'P' => return named(source, "{", '}'),
        '0'..='7' => {
            let more = std::iter::from_fn(|| source.next_if(|c| c.is_digit(8))).take(2);
            [c].into_iter().chain(more).filter_map(|c| c.to_digit(8)).fold(0, |all, digit| all * 8 + digit)
        }
        'b' => 8,
        't' => 9,
        'n' => 10,
        'v' => 11,
        'f' => 12,
        'r' => 13,
        'c' => source.next_if(char::is_ascii_alphabetic).map_or(c.into(), |letter| u32::from(letter) % 32),
        'x' => hex(source, 2).unwrap_or(c.into()),
        'u' => unicode(source).unwrap_or(c.into()),
        c => c.into(),
    })
}

/// A class that is never closed is left so, for the validator to refuse.
fn class(source: &mut Source) -> String {
    let negated = source.next_if_eq(&'^').is_some();
    if source.next_if_eq(&']').is_some() {
        return if negated { r"[\s\S]" } else { r"[^\s\S]" }.to_owned();
    }
    let atom = |source: &mut Source| match source.next_if(|c| *c != ']')? {
        '\\' => Some(escape(source, true)),
        c => Some(Atom::Unit(c.into())),
    };
    let alone = |atom: Atom| match atom {
        Atom::Unit(unit) => range(unit, unit),
        Atom::Verbatim(text) => text,
    };
    let mut items = String::new();
    while let Some(first) = atom(source) {
        match (first, after(source, "-", atom)) {
            (Atom::Unit(from), Some(Atom::Unit(to))) => items.push_str(&range(from, to)),
            (first, Some(second)) => items.extend([&alone(first), r"\-", &alone(second)]),
            (first, None) => items.push_str(&alone(first)),
        }
    }
    if source.next().is_some() { class_of(negated, items) } else { format!("[{items}") }
}

fn class_of(negated: bool, items: String) -> String {
    match (negated, items.is_empty()) {
        (false, false) => format!("[{items}]"),
        (true, false) => format!("[^{items}]"),
        (false, true) => "(?:)".to_owned(),
        (true, true) => r"[\s\S]".to_owned(),
    }
}

/// A first half stands for each character that starts with it, so a second half stands for nothing.
fn range(from: u32, to: u32) -> String {
    let span = |from: u32, to: u32| {
        if from == to { literal(from) } else { format!("{}-{}", literal(from), literal(to)) }
    };
    if from > to {
        return span(from, to);
    }
    let within = |limits: RangeInclusive<u32>| {
        Some((from.max(*limits.start()), to.min(*limits.end()))).filter(|(from, to)| from <= to)
    };
    let whole = within(HIGH).map(|(from, to)| (astral(from, *LOW.start()), astral(to, *LOW.end())));
    let parts = [within(0..=HIGH.start() - 1), within(LOW.end() + 1..=char::MAX as u32), whole];
    parts.into_iter().flatten().map(|(from, to)| span(from, to)).collect()
}

fn literal(unit: u32) -> String {
    match char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER) {
        c if c.is_ascii_control() || "&~".contains(c) => format!("\\x{unit:02X}"),
        c if r"\.+*?()|[]{}^$-".contains(c) => format!("\\{c}"),
        c => c.to_string(),
    }
}
