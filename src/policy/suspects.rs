//! Traces the values in a call's input through the evidence, in one pass over each.

use super::address::{Address, Kind, addresses, numbers};
use super::evidence::{Entry, Evidence, Origin};
use super::fields;
use super::fold::{as_read, folded, origin_of, weight};
use crate::terms::is_unspaced;
use crate::text::{clip, head, to_json};
use crate::wire::{Source, StrangerValue};
use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A value that says less than this is in many texts by chance.
const LEAST_WEIGHT: usize = 4;
/// Letters that a text has beside a value, for it to be a longer text and not a name with the value in it.
const PROSE_WEIGHT: usize = 8;
/// Letters up to which a result around its own call's value only repeats it.
const ECHO_WEIGHT: usize = 40;
/// Without a space, a text of fewer bytes is an id.
const ID_BYTES: usize = 48;
/// A value is known by this many of its characters.
const VALUE_CHARS: usize = 200;
const EXCERPT_CHARS: usize = 120;

/// What a value is looked for as.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Words(String),
    Digits(String),
    Email(String),
    /// A web address's first steps.
    Web(Vec<String>),
    /// The same, for an address that has no more of a host than that.
    Host(Vec<String>),
}

/// What has been seen of one key.
#[derive(Default)]
struct Trail {
    /// The person wrote it, or it was a whole field before the model had used it.
    is_vouched: bool,
    is_field: bool,
    /// The last call in which the model used it.
    used_in: Option<usize>,
    in_prose: Option<Sighting>,
    in_reply: Option<Sighting>,
}

struct Sighting {
    source: Source,
    place: String,
    text: Rc<str>,
    /// A byte of the text, in the form that the key is looked for in.
    at: usize,
}

/// A value of the input, or an address in one.
struct Suspect {
    value: String,
    /// The most exact first.
    keys: Vec<Key>,
    is_web: bool,
}

/// The first `most` values that came from a stranger's text, and whether any is or holds a web address.
pub(super) fn strangers(
    input: &Value,
    schema: &str,
    evidence: &[&Evidence],
    most: usize,
) -> (Vec<StrangerValue>, bool) {
    let mut values = Vec::new();
    leaves(input, &mut values);
    let mut offered = BTreeSet::new();
    fields::each(schema, |key, value| {
        offered.extend(["enum", "const"].contains(&key).then(|| value.to_owned()))
    });
    let suspects: Vec<Vec<Suspect>> = (values.iter().filter(|(value, _)| !offered.contains(value)))
        .map(|(value, is_key)| suspects_in(value, *is_key))
        .collect();
    let Some(mut search) = Search::of(suspects.iter().flatten()) else { return Default::default() };
    evidence.iter().flat_map(|it| it.entries()).for_each(|entry| search.read(entry));
    let mut found = Vec::new();
    for suspects in &suspects {
        let mut seen: Vec<_> = suspects.iter().filter_map(|it| Some((it, search.verdict(it)?))).collect();
        // An address says more than the text around it.
        let has_address = seen.len() > 1;
        seen.pop_if(|(_, (key, _))| has_address && matches!(key, Key::Words(_)));
        found.extend(seen);
    }
    let mut named = BTreeSet::new();
    found.retain(|(suspect, _)| named.insert(&suspect.value));
    found.sort_by_key(|(suspect, _)| !suspect.is_web);
    let shown = found.iter().take(most).map(|(suspect, (key, sighting))| StrangerValue {
        value: suspect.value.clone(),
        source: sighting.source,
        place: sighting.place.clone(),
        excerpt: sighting.excerpt(key, &suspect.value),
    });
    (shown.collect(), found.iter().any(|(suspect, _)| suspect.is_web))
}

/// Each string and number, and each key, with whether it is one.
fn leaves(value: &Value, found: &mut Vec<(String, bool)>) {
    match value {
        Value::String(text) => found.push((text.clone(), false)),
        Value::Number(number) => found.push((to_json(number), false)),
        Value::Array(items) => items.iter().for_each(|item| leaves(item, found)),
        Value::Object(fields) => fields.iter().for_each(|(key, field)| {
            found.push((key.clone(), true));
            leaves(field, found);
        }),
        Value::Null | Value::Bool(_) => {}
    }
}

/// Its addresses, and then the value itself unless it is just an address.
fn suspects_in(value: &str, is_key: bool) -> Vec<Suspect> {
    let decoded = percent_decode_str(value).decode_utf8_lossy();
    let text = as_read(&decoded);
    let piece = |span| text.get(span).unwrap_or_default();
    let suspect =
        |value: &str, keys, is_web| Suspect { value: clip(value, VALUE_CHARS).into(), keys, is_web };
    let (mut found, mut longest) = (Vec::new(), 0);
    for Address { span, kind } in addresses(&text) {
        longest = longest.max(weight(piece(span.clone()), char::is_alphanumeric));
        found.push(match kind {
            Kind::Email(email) => suspect(piece(span), vec![Key::Email(email)], false),
            Kind::Web { steps, may_be_a_file } => {
                // Data can be put in front of a host, too.
                let labels = steps.iter().position(String::is_empty).unwrap_or_default();
                let hosts =
                    (2..labels).rev().filter_map(|count| Some(Key::Host(steps.get(..count)?.to_vec())));
                suspect(piece(span), web_keys(&steps).chain(hosts).collect(), !may_be_a_file)
            }
        });
    }
    let is_web = found.iter().any(|it| it.is_web);
    for number in numbers(&text) {
        longest = longest.max(weight(piece(number.span.clone()), char::is_alphanumeric));
        let keys = number.stretches.into_iter().filter(|it| it.len() <= VALUE_CHARS).map(Key::Digits);
        found.push(suspect(piece(number.span), keys.collect(), false));
    }
    let whole = weight(&text, char::is_alphanumeric);
    if !is_key && whole >= LEAST_WEIGHT && whole > longest && !["true", "false", "null"].contains(&&*text) {
        found.push(suspect(
            &text,
            vec![Key::Words(opening(&folded(&as_read(value), true)).to_owned())],
            is_web,
        ));
    }
    found
}

/// The whole address first, and its host alone last.
fn web_keys(steps: &[String]) -> impl DoubleEndedIterator<Item = Key> {
    let host = steps.iter().position(String::is_empty).unwrap_or_default() + 1;
    (host..=steps.len()).rev().filter_map(|count| Some(Key::Web(steps.get(..count)?.to_vec())))
}

fn opening(words: &str) -> &str {
    head(words, VALUE_CHARS).unwrap_or(words)
}

struct Search {
    trails: BTreeMap<Key, Trail>,
    /// For the keys that are looked for in folded text, each with whether that is spaced.
    finders: Vec<(bool, NFA, Vec<Key>)>,
    has_addresses: bool,
    /// How many calls have been read.
    calls: usize,
}

/// A key that was found in a text.
struct Hit {
    key: Key,
    at: usize,
    /// The text is nothing else.
    is_whole: bool,
    /// The text's letters beside it, or none if that is not worth calling a text.
    beside: usize,
}

impl Search {
    /// Nothing if there is nothing to look for.
    fn of<'a>(suspects: impl Iterator<Item = &'a Suspect>) -> Option<Self> {
        let trails: BTreeMap<Key, Trail> =
            suspects.flat_map(|it| it.keys.iter().map(|key| (key.clone(), Trail::default()))).collect();
        let finder = |is_spaced: bool| {
            let (patterns, keys): (Vec<&String>, Vec<Key>) = (trails.keys())
                .filter_map(|key| match key {
                    Key::Words(pattern) if is_spaced => Some((pattern, key.clone())),
                    Key::Digits(pattern) if !is_spaced => Some((pattern, key.clone())),
                    _ => None,
                })
                .unzip();
            Some((is_spaced, NFA::new(patterns).ok().filter(|_| !keys.is_empty())?, keys))
        };
        let finders = [true, false].into_iter().filter_map(finder).collect();
        let has_addresses = trails.keys().any(|key| matches!(key, Key::Email(_) | Key::Web(_)));
        (!trails.is_empty()).then_some(Self { trails, finders, has_addresses, calls: 0 })
    }

    fn read(&mut self, Entry { origin, place, text }: &Entry) {
        self.calls += usize::from(*origin == Origin::Call);
        let mut note = |place: &str, text: &str| self.note(*origin, place, &as_read(text));
        match origin {
            Origin::Outside(Source::Page) => {
                fields::each(text, |key, value| note(if key.is_empty() { place } else { key }, value))
            }
            Origin::Call | Origin::Outside(_) if fields::is_json(text) => {
                fields::each(text, |_, value| note(place, value))
            }
            _ => note(place, text),
        }
    }

    fn note(&mut self, origin: Origin, place: &str, text: &str) {
        let mut shared: Option<Rc<str>> = None;
        for Hit { key, at, is_whole, beside } in self.hits(text) {
            let Some(trail) = self.trails.get_mut(&key) else { continue };
            let mut sighting = |source| {
                let text = shared.get_or_insert_with(|| Rc::from(text)).clone();
                Sighting { source, place: place.to_owned(), text, at }
            };
            match origin {
                Origin::Person => trail.is_vouched = true,
                Origin::Call => trail.used_in = Some(self.calls),
                Origin::Reply if matches!(key, Key::Words(_)) => {}
                Origin::Reply => _ = trail.in_reply.get_or_insert_with(|| sighting(Source::Page)),
                Origin::Outside(_) if is_whole => {
                    trail.is_field = true;
                    trail.is_vouched |= trail.used_in.is_none();
                }
                Origin::Outside(_) if beside == 0 => {}
                Origin::Outside(Source::Result)
                    if beside <= ECHO_WEIGHT && trail.used_in == Some(self.calls) => {}
                Origin::Outside(source) => _ = trail.in_prose.get_or_insert_with(|| sighting(source)),
            }
        }
    }

    fn hits(&self, text: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        let letters = |text: &str| weight(text, char::is_alphabetic);
        let all = letters(text);
        for (is_spaced, finder, keys) in &self.finders {
            let (folded, mut found) = (folded(text, *is_spaced), BTreeSet::new());
            let matches = finder.try_find_overlapping_iter(folded.as_str().into()).into_iter().flatten();
            let mut firsts = matches.filter(|it| found.insert(it.pattern())).peekable();
            if firsts.peek().is_none() {
                continue;
            }
            let is_text =
                text.len() > ID_BYTES || text.trim().contains(|c: char| c.is_whitespace() || is_unspaced(c));
            let is_one_number = !is_spaced
                && matches!(&*numbers(text), [one] if letters(text.get(one.span.clone()).unwrap_or_default()) == all);
            for found in firsts {
                let (Some(key), Some(own)) =
                    (keys.get(found.pattern().as_usize()), folded.get(found.range()))
                else {
                    continue;
                };
                let is_whole = is_one_number || own == opening(&folded);
                let beside = all.saturating_sub(letters(own));
                let is_prose = is_text && (beside >= PROSE_WEIGHT || !is_spaced);
                hits.push(Hit {
                    key: key.clone(),
                    at: found.start(),
                    is_whole,
                    beside: if is_prose { beside } else { 0 },
                });
            }
        }
        let whole = text.trim().trim_start_matches("mailto:").len();
        for Address { span, kind } in self.has_addresses.then(|| addresses(text)).into_iter().flatten() {
            let keys = match kind {
                Kind::Email(email) => vec![Key::Email(email)],
                Kind::Web { steps, .. } => {
                    let host = steps.iter().take_while(|step| !step.is_empty()).cloned().collect();
                    let shared = web_keys(&steps).rev().take_while(|key| self.trails.contains_key(key));
                    shared.chain([Key::Host(host)]).collect()
                }
            };
            let beside = all.saturating_sub(letters(text.get(span.clone()).unwrap_or_default())).max(1);
            let hit = |key| Hit { key, at: span.start, is_whole: span.len() == whole, beside };
            hits.extend(keys.into_iter().filter(|key| self.trails.contains_key(key)).map(hit));
        }
        hits
    }

    /// Where a suspect stood, if it is a stranger's. The closest match of a web address decides, so that
    /// a host which the person trusts does not vouch for a path that a stranger gave on it.
    fn verdict<'a>(&'a self, suspect: &'a Suspect) -> Option<(&'a Key, &'a Sighting)> {
        let trails = suspect.keys.iter().filter_map(|key| Some((key, self.trails.get(key)?)));
        trails.take_while(|(_, trail)| !trail.is_vouched).find_map(|(key, trail)| {
            Some((key, trail.in_prose.as_ref().or(trail.in_reply.as_ref().filter(|_| !trail.is_field))?))
        })
    }
}

impl Sighting {
    fn excerpt(&self, key: &Key, value: &str) -> String {
        let at = match key {
            Key::Words(_) => origin_of(&self.text, true, self.at),
            Key::Digits(_) => origin_of(&self.text, false, self.at),
            Key::Email(_) | Key::Web(_) | Key::Host(_) => self.at,
        };
        let lead = (EXCERPT_CHARS.saturating_sub(value.chars().count()) / 2).max(EXCERPT_CHARS / 4);
        let before = self.text.get(..at).unwrap_or_default().char_indices().rev().take(lead).last();
        let from = before.map_or(0, |(from, _)| from);
        let shown = clip(self.text.get(from..).unwrap_or_default(), EXCERPT_CHARS);
        let words: Vec<&str> = shown.split_whitespace().collect();
        format!("{}{}", if from > 0 { "…" } else { "" }, words.join(" "))
    }
}
