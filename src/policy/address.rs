//! Finds the addresses in a text: on the web, for email, and of accounts and phones.

use super::fold::folded;
use crate::terms::is_unspaced;
use std::ops::Range;

/// Bytes in a host's name.
const HOST_BYTES: usize = 253;
/// Labels of a host and pieces of a path that are compared.
const STEPS: usize = 32;
/// A number with fewer digits is neither an account's nor a phone's.
const LEAST_DIGITS: usize = 7;
/// As many as a phone number has without its prefixes, which are written in many ways.
const TELLING_DIGITS: usize = 9;
const PHONE_DIGITS: usize = 13;
/// A bare name that ends so is taken for a file's, and not for a host's.
const FILE_ENDINGS: &str = "csv doc docx gif htm html ics jpeg jpg js json log md mp3 mp4 odt pdf png ppt pptx \
    rtf svg ts tsv txt webp xls xlsx xml yaml yml zip";

pub(super) struct Address {
    pub span: Range<usize>,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// Without letter case or a tag after `+`.
    Email(String),
    Web {
        /// The host's labels from the right, without `www`, and then an empty step and the pieces of the rest.
        steps: Vec<String>,
        may_be_a_file: bool,
    },
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c) || "-._+%".contains(c)
}

/// The email and web addresses, in order. One in another's query is found too.
pub(super) fn addresses(text: &str) -> Vec<Address> {
    let (mut found, mut end, mut path_end) = (Vec::new(), 0, 0);
    let slice = |span: Range<usize>| text.get(span).unwrap_or_default();
    let until = |from: usize, ends: fn(char) -> bool| {
        slice(from..text.len()).find(ends).map_or(text.len(), |length| from + length)
    };
    while end < text.len() {
        let mut start = until(end, |c| c.is_alphanumeric() && !is_unspaced(c));
        let mut name = start;
        end = until(start, |c| !is_in_name(c));
        let has_scheme = slice(0..start).ends_with("//");
        while slice(end..text.len()).starts_with('@') {
            (name, end) = (end + 1, until(end + 1, |c| !is_in_name(c)));
        }
        let written = slice(name..end).trim_end_matches(|c: char| !c.is_alphanumeric());
        let Some(host) = host(written, has_scheme) else { continue };
        let mut span_end = name + written.len();
        if name > start && !has_scheme {
            let user = slice(start..name - 1).split('+').next().unwrap_or_default().to_lowercase();
            found.push(Address { span: start..span_end, kind: Kind::Email(format!("{user}@{host}")) });
            continue;
        }
        let mut steps: Vec<String> = host.rsplit('.').take(STEPS).map(str::to_owned).collect();
        let has_www = steps.len() > 2 && steps.pop_if(|label| label == "www").is_some();
        let is_outermost = start >= path_end;
        if is_outermost && slice(span_end..text.len()).starts_with(['/', '?', '#', ':']) {
            path_end = until(span_end, |c| c.is_whitespace() || is_unspaced(c) || "<>\"'`".contains(c));
            span_end += slice(span_end..path_end).trim_end_matches(|c| ".,;:!?)]*".contains(c)).len();
        }
        let rest = slice(name + written.len()..span_end);
        let is_like_a_file = steps.first().is_some_and(|end| FILE_ENDINGS.split(' ').any(|it| it == end));
        let pieces = rest.split(['/', '?', '#', '&', '=', ':']).filter(|piece| !piece.is_empty());
        steps.extend([""].into_iter().chain(pieces.take(STEPS)).map(str::to_lowercase));
        if let Some(before) = slice(0..start).strip_suffix("://") {
            start = before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
        }
        let may_be_a_file = is_like_a_file && !has_scheme && !has_www && rest.is_empty();
        // A page's name is no address of its own.
        if is_outermost || !may_be_a_file {
            found.push(Address { span: start..span_end, kind: Kind::Web { steps, may_be_a_file } });
        }
    }
    found
}

/// As a browser would look it up.
fn host(written: &str, has_scheme: bool) -> Option<String> {
    let is_named = written.rsplit_once('.').is_some_and(|(_, end)| {
        end.starts_with("xn--") || end.chars().nth(1).is_some() && end.chars().all(char::is_alphabetic)
    });
    let is_host = has_scheme || is_named || written.parse::<std::net::Ipv4Addr>().is_ok();
    let written = Some(written).filter(|_| is_host && written.len() <= HOST_BYTES)?;
    url::Host::parse(written).ok().map(|host| host.to_string())
}

/// An account's or a phone's number, which may be written in groups.
pub(super) struct Number {
    pub span: Range<usize>,
    /// Folded stretches of it, any of which is enough to know it by. So a figure beside it hides nothing.
    pub stretches: Vec<String>,
}

pub(super) fn numbers(text: &str) -> Vec<Number> {
    let place = |group: &str| group.as_ptr().addr() - text.as_ptr().addr();
    let groups: Vec<&str> =
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let gap = |a: &str, b: &str| text.get(place(a) + a.len()..place(b)).unwrap_or_default();
    let is_part = |group: &str| {
        digits(group) > 0 || group.len() == 4 && group.bytes().all(|it| it.is_ascii_uppercase())
    };
    let is_joined = |a: &&str, b: &&str| {
        let is_spacing = |c: char| c.is_whitespace() || "-./()".contains(c);
        is_part(a) && is_part(b) && gap(a, b).chars().nth(3).is_none() && gap(a, b).chars().all(is_spacing)
    };
    let is_date = |run: &[&str]| {
        let is_year = |group: &str| group.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
        let is_day = |group: &str| group.split('T').next().is_some_and(|day| day.len() <= 2);
        matches!(run, [a, b, c, ..] if gap(a, b) == gap(b, c) && gap(a, b) != " " && is_day(b)
            && (is_year(a) && is_day(c) || is_day(a) && is_year(c)))
    };
    let number = |run: &[&str]| {
        let stretch = |from: usize| {
            let mut count = 0;
            let groups = run.get(from..)?.iter().take(2 * TELLING_DIGITS).take_while(|group| {
                let before = count;
                count += digits(group);
                before < TELLING_DIGITS
            });
            let stretch = folded(&groups.copied().collect::<String>(), false);
            (count >= if from == 0 { LEAST_DIGITS } else { TELLING_DIGITS }).then_some(stretch)
        };
        let local = |stretch: String| match stretch.len() <= PHONE_DIGITS && digits(&stretch) == stretch.len()
        {
            true => {
                stretch.get(stretch.len().saturating_sub(TELLING_DIGITS)..).unwrap_or_default().to_owned()
            }
            false => stretch,
        };
        let stretches: Vec<String> = (0..run.len()).map_while(stretch).map(local).collect();
        let (first, last) = run.first().zip(run.last()).filter(|_| !stretches.is_empty())?;
        let has_plus = text.get(..place(first)).is_some_and(|before| before.ends_with('+'));
        Some(Number { span: place(first) - usize::from(has_plus)..place(last) + last.len(), stretches })
    };
    let mut dated = 0;
    let is_dated = |at: usize| {
        dated = if groups.get(at..).is_some_and(is_date) { at + 3 } else { dated };
        at < dated
    };
    let undated: Vec<&str> = groups
        .iter()
        .zip((0..).map(is_dated))
        .filter(|(_, is_dated)| !is_dated)
        .map(|(group, _)| *group)
        .collect();
    undated.chunk_by(is_joined).filter_map(number).collect()
}

fn digits(group: &str) -> usize {
    group.bytes().filter(u8::is_ascii_digit).count()
}
