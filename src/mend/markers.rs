//! Finds the markers that a reply, or one of its lines, starts with. A small model that has seen them in its history
//! writes one in place of the call, and then tells the person that the thing is done.

use super::links::link_starts;
use crate::text::{is_question, visible};
use crate::wire::names::{FILTER, GENERATE, NAVIGATE, REVISE, SORT};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;

/// A reply that has not shown itself to start with a marker by now does not.
const OPENING_BYTES: usize = 400;
/// How the verbs begin that a model takes from its instructions for a marker of its own. Markers and
/// instructions are the server's, and the same whatever language the person writes.
const UNDOING: [&str; 4] = ["revers", "revert", "undo", "undid"];
/// How people ask for an undo. Without one of these a copied marker may answer anything, such as thanks, so the
/// model is asked to make the call itself.
const UNDO_STEMS: [&str; 20] = [
    "undo",
    "revert",
    "revers",
    "back",
    "rückgängig",
    "zurück",
    "deshaz",
    "deshac",
    "revier",
    "annul",
    "défai",
    "desfa",
    "ripristin",
    "戻",
    "取り消",
    "撤销",
    "撤銷",
    "还原",
    "되돌",
    "실행 취소",
];
/// Past a reply's start, only these open a marker. A quoted log may have lines such as "[failed to connect]".
const LATER_OPENINGS: [&str; 4] = ["navigated to ", "applied filter ", "sorted by ", "ran "];
/// A longer message asks for more than an undo.
const UNDO_CHARS: usize = 32;
/// Stands in a marker before what its call replaced.
pub(crate) const BEFORE: &str = "; before that:";

#[derive(Debug, Default)]
pub(crate) struct Claims {
    held: String,
    /// Whether what is held starts with a marker, once that is known.
    starts: Option<bool>,
    /// The last character that has been let through.
    last: Option<char>,
}

/// A marker that says that a tool was used.
#[derive(Debug)]
pub(crate) struct Claim {
    /// As it was written, with its brackets.
    pub marker: String,
    /// Absent for one that is made up, such as an undo. It is taken to be about the last thing done.
    pub tool: Option<String>,
    /// Present where the marker has one reading as a call.
    pub arguments: Option<Value>,
}

impl Claim {
    /// The arguments that put a filter or a sort back as the marker says that it was before.
    pub(crate) fn reversal(&self) -> Option<Value> {
        let (_, was) = self.marker.strip_suffix(']')?.rsplit_once(BEFORE)?;
        let was = serde_json::from_str::<Value>(was).ok().filter(Value::is_object)?;
        match self.tool.as_deref()? {
            FILTER => Some(json!({ "mode": "replace", "filters": was })),
            SORT => Some(was),
            _ => None,
        }
    }

    /// Whether a page whose filters or sort are `now` still shows the change that this marker tells of.
    pub(crate) fn stands_in(&self, now: &Value) -> bool {
        let (now, was) = (settings(now), self.reversal().as_ref().map(settings));
        self.arguments.as_ref().is_some_and(|set| settings(set).is_subset(&now)) && was != Some(now)
    }

    /// Whether this marker can mean only the reversal of `last`, the newest real one for the same tool. Asked
    /// to undo, a small model repeats that one, or garbles it with its values from before. `message` is the person's.
    pub(crate) fn undoes(&self, last: &Self, message: &str) -> bool {
        let values = |claim: &Self| claim.arguments.as_ref().map(settings).unwrap_or_default();
        let (written, set, was) = (values(self), values(last), last.reversal().as_ref().map(settings));
        let said: BTreeSet<String> = words(message).collect();
        let names_a_value =
            written.iter().flat_map(|(_, value)| words(value)).any(|word| said.contains(&word));
        if message.trim().chars().count() > UNDO_CHARS || is_question(message) || names_a_value {
            return false;
        }
        let asks = UNDO_STEMS.iter().any(|stem| message.to_lowercase().contains(stem));
        let Some(arguments) = &self.arguments else {
            let known: BTreeSet<String> = words(&last.marker).chain(words("merge replace none")).collect();
            return words(&self.marker).any(|word| UNDOING.iter().any(|stem| word.starts_with(stem)))
                || asks && words(&self.marker).all(|word| known.contains(&word));
        };
        let adds_nothing =
            arguments.get("mode").is_some_and(|mode| mode == "merge") && written.is_subset(&set);
        asks && (adds_nothing
            || set.is_subset(&written) && (&written - &set).is_subset(&was.unwrap_or_default()))
    }
}

/// Whether a message asks for an undo and nothing else. Words for "back", "reverse" and "cancel" may ask for much else.
pub(crate) fn asks_only_to_undo(message: &str) -> bool {
    let mut stems =
        UNDO_STEMS.iter().filter(|stem| !["back", "zurück", "revers", "annul", "取り消"].contains(stem));
    message.trim().chars().count() <= UNDO_CHARS
        && stems.any(|stem| message.to_lowercase().contains(stem))
        && !message.contains(char::is_numeric)
}

/// What the arguments of a filter or a sort set, as keys and JSON.
fn settings(arguments: &Value) -> BTreeSet<(String, String)> {
    let fields = arguments.get("filters").unwrap_or(arguments).as_object().into_iter().flatten();
    fields.map(|(key, value)| (key.clone(), value.to_string())).collect()
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

impl Claims {
    /// Gives the words that can be shown now. All that follows a marker is held, since it may be untrue.
    pub(crate) fn push(&mut self, words: &str) -> String {
        let mut shown = String::new();
        for piece in words.split_inclusive('\n') {
            if self.starts == Some(false) && self.last == Some('\n') && piece.starts_with('[') {
                self.starts = None;
            }
            shown.push_str(&self.read(piece));
            self.last = shown.chars().next_back().or(self.last);
        }
        shown
    }

    fn read(&mut self, piece: &str) -> String {
        if self.starts == Some(false) {
            return piece.to_owned();
        }
        self.held.push_str(piece);
        let text = self.held.trim_start();
        if self.held.len() <= OPENING_BYTES || self.starts.is_none() {
            let opens = if self.last.is_some() { opens_later_claim } else { opens_claim };
            let starts = text.strip_prefix('[').map_or((!text.is_empty()).then_some(false), opens);
            let is_link = starts != Some(false) && links(text).contains(&0);
            self.starts = if is_link {
                Some(false)
            } else {
                starts.or((self.held.len() > OPENING_BYTES).then_some(false))
            };
        }
        if self.starts == Some(false) { std::mem::take(&mut self.held) } else { String::new() }
    }

    /// The reply is over. Gives whether it has a marker, its claims, and the words that were held.
    pub(crate) fn finish(self) -> (bool, Vec<Claim>, String) {
        let line = self.held + "\n";
        let (mut claims, mut rest, links) = (Vec::new(), line.as_str(), links(&line));
        while let Some(text) = rest.trim_start().strip_prefix('[')
            && opens_claim(text) == Some(true)
            && !links.contains(&(line.len() - text.len() - 1))
        {
            let (inside, after) = text.split_at_checked(closing(text)).unwrap_or((text, ""));
            claims.extend(claim(inside));
            rest = after.strip_prefix(']').unwrap_or(after).trim_start();
        }
        (rest.len() < line.len(), claims, rest.strip_suffix('\n').unwrap_or(rest).to_owned())
    }
}

fn links(text: &str) -> BTreeSet<usize> {
    link_starts(text, |label| starts_marker(label) != Some(true))
}

/// The model's own words, with anything that would pass for a marker put in round brackets.
pub(crate) fn defused(words: &str) -> String {
    let words = visible(words);
    let links = if words.contains('[') { links(&words) } else { BTreeSet::new() };
    let mut pieces = words.split('[');
    let first = pieces.next().unwrap_or_default().to_owned();
    // Either way, a piece keeps its length.
    pieces.fold(first, |all, rest| match starts_marker(rest) == Some(true) && !links.contains(&all.len()) {
        true => all + "(" + &rest.replacen(']', ")", 1),
        false => all + "[" + rest,
    })
}

/// Whether the text after a `[` is a marker's, or one that a model has made up after their pattern.
fn opens_claim(text: &str) -> Option<bool> {
    let known = starts_marker(text);
    match text.split_once(|c: char| !c.is_lowercase()) {
        _ if known == Some(true) => known,
        None => None,
        Some((verb, _))
            if is_made_up(verb) && text.get(verb.len()..).is_some_and(|rest| rest.starts_with(' ')) =>
        {
            // A sentence goes on from a placeholder, as in "[your name], welcome".
            let rest = text.get(closing(text)..).unwrap_or_default();
            (rest.len() > 1 || rest == "\n").then(|| !rest.starts_with("],"))
        }
        Some(_) => known,
    }
}

fn opens_later_claim(text: &str) -> Option<bool> {
    let is_known = LATER_OPENINGS.iter().any(|opening| text.starts_with(opening));
    (is_known || !LATER_OPENINGS.iter().any(|opening| opening.starts_with(text))).then_some(is_known)
}

/// Every marker opens with a word in lower case.
fn is_made_up(verb: &str) -> bool {
    verb.chars().count() >= 4 && verb.chars().all(char::is_lowercase)
}

/// Whether an earlier reply, as the model is shown it, has a marker.
pub(crate) fn has_marker(words: &str) -> bool {
    let is_marker =
        |line: &str| line.ends_with(']') && line.strip_prefix('[').and_then(starts_marker) == Some(true);
    words.lines().any(is_marker)
}

/// The newest thing that an earlier reply's markers say was done.
pub(crate) fn last_claim(words: &str) -> Option<Claim> {
    words.lines().rev().find_map(|line| claim(line.strip_prefix('[')?.strip_suffix(']')?))
}

/// Where the bracket that is open closes, or else its line ends.
fn closing(text: &str) -> usize {
    let mut depth = 1_usize;
    let ends = |byte: u8| {
        depth = (depth + usize::from(byte == b'[')).saturating_sub(usize::from(byte == b']'));
        depth == 0 || byte == b'\n'
    };
    text.bytes().position(ends).unwrap_or(text.len())
}

fn claim(inside: &str) -> Option<Claim> {
    let done = inside.split_once(BEFORE).map_or(inside, |(done, _)| done).trim();
    let (verb, detail) = done.split_once(' ')?;
    let (tool, arguments) = match verb.to_lowercase().as_str() {
        "navigated" => (Some(NAVIGATE), destination(detail)),
        "applied" => (Some(FILTER), filters(detail)),
        "sorted" => (Some(SORT), order(detail)),
        "made" => (Some(GENERATE), None),
        "revised" | "revise-proposal:" => (Some(REVISE), None),
        "ran" => (detail.split([' ', ':']).next(), None),
        "declined" | "refused" | "failed" | "unanswered" | "started" => return None,
        verb if is_made_up(verb) => (None, None),
        _ => return None,
    };
    Some(Claim { marker: format!("[{inside}]"), tool: tool.map(str::to_owned), arguments })
}

fn destination(detail: &str) -> Option<Value> {
    let place = detail.strip_prefix("to ")?;
    let (to, search) = place.split_once(" search=").unwrap_or((place, "{}"));
    let search: Value = serde_json::from_str(search).ok()?;
    (!to.contains([' ', ';'])).then(|| json!({ "to": to, "search": search }))
}

fn order(detail: &str) -> Option<Value> {
    let (field, direction) = detail.strip_prefix("by ")?.split_once(' ')?;
    Some(json!({ "field": field, "direction": direction }))
}

fn filters(detail: &str) -> Option<Value> {
    let (mode, mut pairs) = detail.strip_prefix("filter mode=")?.split_once(':')?;
    let mut filters = Map::new();
    while !["", "none"].contains(&pairs.trim()) {
        let (key, rest) = pairs.trim_start_matches([' ', ',']).split_once('=')?;
        let mut values = serde_json::Deserializer::from_str(rest).into_iter();
        filters.insert(key.to_owned(), values.next()?.ok()?);
        pairs = rest.get(values.byte_offset()..)?;
    }
    Some(json!({ "mode": mode, "filters": filters }))
}

/// How each of the markers that `prompt` writes begins, and one that models write for a revision.
const OPENINGS: [&str; 14] = [
    "navigated ",
    "applied ",
    "sorted ",
    "ran ",
    "made ",
    "revised ",
    "declined ",
    "refused ",
    "failed ",
    "unanswered ",
    "started ",
    "no response",
    "the user stopped",
    "revise-proposal: ",
];

/// Whether the text after a `[` is a marker's. `None` until there is enough of it to tell.
fn starts_marker(text: &str) -> Option<bool> {
    let text = text.trim_start().as_bytes();
    let agrees = |opening: &&&str| opening.bytes().zip(text).all(|(a, b)| a.eq_ignore_ascii_case(b));
    match OPENINGS.iter().find(agrees) {
        Some(opening) => (text.len() >= opening.len()).then_some(true),
        None => Some(false),
    }
}
