//! A page as the model reads it: a line for each fact, and a table for each list of like rows.
//!
//! Whatever the app supplied is either a plain word or JSON on one line, so no data can pass for anything else.

use super::name::word;
use super::routes::route_line;
use crate::limits;
use crate::text::{json_line, visible};
use crate::wire::names::PROPOSAL;
use crate::wire::{Json, View};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;

pub(super) const TAGS: [&str; 2] = ["page", "previous-page"];
/// How much stays, for the rest of a turn, of a page that its calls have left.
const LEFT_BYTES: usize = 2_000;
const NEWS_LINES: usize = 3;
const NEWS_BYTES: usize = 300;
/// For the note that says what was cut.
const NOTE_BYTES: usize = 60;

/// The page as it is now. A stored format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Screen {
    text: String,
    /// The start of the page before it, if this turn has left one.
    left: Option<String>,
}

impl Screen {
    pub(crate) fn of(view: &View) -> Self {
        Self { text: describe(view), left: None }
    }

    /// Takes a new state of the page, and gives the first few lines that are new on it.
    pub(super) fn change(this: &mut Option<Self>, view: &View, has_moved: bool) -> Vec<String> {
        let (before, text) = (this.take(), describe(view));
        let known: BTreeSet<&str> = before.iter().flat_map(|before| before.text.lines()).collect();
        let news = text.lines().filter(|line| line.len() <= NEWS_BYTES && !known.contains(line));
        let news = news.take(NEWS_LINES).map(str::to_owned).collect();
        let left = before.and_then(|before| {
            if has_moved { Some(whole_lines(&before.text, LEFT_BYTES)) } else { before.left }
        });
        *this = Some(Self { text, left });
        news
    }

    /// The first few rows whose first cell is a word of `text`, each table's after its header.
    pub(super) fn rows_named_in(&self, text: &str) -> Vec<&str> {
        let words: BTreeSet<&str> = text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).collect();
        let (mut header, mut in_table, mut found) = (None, false, Vec::new());
        for line in self.text.lines() {
            let first = line.strip_prefix("| ").and_then(|cells| cells.split(" | ").next());
            if !std::mem::replace(&mut in_table, first.is_some()) {
                header = Some(line);
            } else if first.is_some_and(|cell| !cell.is_empty() && words.contains(cell))
                && line.len() <= NEWS_BYTES
                && found.len() <= NEWS_LINES
            {
                found.extend(header.take().into_iter().chain([line]));
            }
        }
        found
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Roughly, the cells of its tables and the strings in its other data.
    pub(crate) fn values(&self) -> impl Iterator<Item = &str> {
        let mut in_table = false;
        self.text.lines().flat_map(move |line| {
            let is_row = std::mem::replace(&mut in_table, line.starts_with("| ")) && in_table;
            let strings = line.split(":\"").skip(1).filter_map(|rest| rest.split('"').next());
            line.split('|').filter(move |_| is_row).chain(strings)
        })
    }

    /// The first line of each of its tables.
    pub(crate) fn headings(&self) -> impl Iterator<Item = &str> {
        let pairs = self.text.lines().zip(self.text.lines().skip(1));
        pairs.filter(|(above, line)| line.starts_with("| ") && !above.starts_with("| ")).map(|(_, line)| line)
    }

    /// The page in at most about `bytes`, and then any that was left.
    pub(super) fn pieces(&self, bytes: usize) -> Vec<String> {
        // Only a JSON string can hold the closing tag, and there this is the same text.
        let tagged =
            |tag: &str, text: &str| format!("<{tag}>\n{}\n</{tag}>", visible(text).replace("</", "<\\/"));
        let [page, previous] = TAGS;
        let left = self.left.iter().map(|left| tagged(previous, left));
        [tagged(page, &whole_lines(&self.text, bytes.max(LEFT_BYTES)))].into_iter().chain(left).collect()
    }
}

fn whole_lines(text: &str, bytes: usize) -> String {
    let Some((kept, _)) = text
        .get(..text.floor_char_boundary(bytes))
        .filter(|_| text.len() > bytes)
        .map(|head| head.rsplit_once('\n').unwrap_or_default())
    else {
        return text.to_owned();
    };
    format!("{kept}\n(cut: {} more lines)", text.lines().count() - kept.lines().count())
}

/// A value as one line of JSON, in about `bytes`. What does not fit is left out whole, with a note.
pub(crate) fn excerpt(value: &Value, bytes: usize) -> String {
    json_line(&shortened(value, bytes))
}

pub(crate) fn shortened(value: &Value, mut bytes: usize) -> Value {
    within(value, &mut bytes)
}

fn within(value: &Value, room: &mut usize) -> Value {
    let spend = |room: &mut usize, bytes: usize| *room = room.saturating_sub(bytes);
    match value {
        Value::String(text) if text.len() > (*room).max(NOTE_BYTES) => {
            spend(room, NOTE_BYTES);
            json!(format!("(cut: a text of {} bytes)", text.len()))
        }
        Value::Array(items) => {
            spend(room, 2);
            let mut kept: Vec<Value> =
                items.iter().map_while(|item| (*room > 0).then(|| within(item, room))).collect();
            kept.extend(
                (kept.len() < items.len())
                    .then(|| json!(format!("(cut: {} more items)", items.len() - kept.len()))),
            );
            kept.into()
        }
        Value::Object(fields) => {
            spend(room, 2);
            let field = |(key, value): (&String, &Value)| {
                *room = room.checked_sub(key.len() + 3)?;
                Some((key.clone(), within(value, room)))
            };
            let mut kept: Map<_, _> = fields.iter().map_while(field).collect();
            kept.extend(
                (kept.len() < fields.len()).then(|| {
                    ("(cut)".to_owned(), json!(format!("{} more fields", fields.len() - kept.len())))
                }),
            );
            kept.into()
        }
        small => {
            spend(room, small.to_string().len() + 1);
            small.clone()
        }
    }
}

fn describe(view: &View) -> String {
    let mut lines = vec![format!("route: {}", word(&view.route))];
    // A proposal goes to its reviser and never through the model.
    let meta = view.meta.iter().flatten().map(|(key, json)| match key.as_str() {
        PROPOSAL => (key.clone(), json!("on screen, and not shown here")),
        _ => (key.clone(), json.value()),
    });
    let value = |json: Option<&Json>| json.map(Json::value).unwrap_or_default();
    let facts = [
        ("params", value(view.params.as_ref())),
        ("search", value(view.search.as_ref())),
        ("filters", value(view.filters.as_ref().and_then(|filters| filters.values.as_ref()))),
        ("sort", value(view.sort.as_ref().and_then(|sort| sort.current.as_ref()))),
        ("meta", meta.collect::<Map<_, _>>().into()),
    ];
    let facts = facts.into_iter().filter(|(_, fact)| !fact.is_null() && *fact != json!({}));
    let queries = view.queries.iter().flatten().map(|query| {
        let name = serde_json::from_str(&query.name).unwrap_or_else(|_| json!(query.name));
        (format!("data {}", excerpt(&name, NEWS_BYTES)), value(query.data.as_ref()))
    });
    let all: Vec<(String, Value)> =
        facts.map(|(name, fact)| (name.to_owned(), fact)).chain(queries).collect();
    let routes: Vec<_> = view.routes.iter().flatten().take(limits::MORE_ROUTES).map(route_line).collect();
    if !routes.is_empty() {
        lines.push(format!("more pages:\n{}", whole_lines(&routes.join("\n"), limits::PAGE_CHARS / 4)));
    }
    let mut room = limits::PAGE_CHARS - lines.iter().skip(1).map(String::len).sum::<usize>();
    for (at, (name, fact)) in all.iter().enumerate() {
        // A table is about half as long as its JSON. Each fact leaves some room for those after it.
        let share = if at + 1 < all.len() { room - room / 4 } else { room };
        let shown = |bytes: usize| {
            let mut lines = Vec::new();
            write(name, shortened(fact, bytes), &mut lines);
            lines.join("\n")
        };
        let text = Some(shown(2 * share))
            .filter(|text| text.len() <= share)
            .unwrap_or_else(|| shown(share - share / 8));
        room = room.saturating_sub(text.len());
        lines.push(text);
    }
    whole_lines(&lines.join("\n"), limits::PAGE_CHARS + NEWS_BYTES)
}

fn write(name: &str, mut value: Value, lines: &mut Vec<String>) {
    if let Some(table) = table(&value) {
        return lines.push(format!("{name}, {table}"));
    }
    if let Some(texts) = value.as_array().filter(|items| items.len() > 1 && items.iter().all(is_sentence)) {
        lines.push(format!("{name}:"));
        return lines.extend(texts.iter().map(|text| format!("- {}", json_line(text))));
    }
    let mut tables = Vec::new();
    if let Value::Object(fields) = &mut value {
        fields.retain(|key, field| {
            table(field).map(|table| tables.push(format!("its {}, {table}", word(key)))).is_none()
        });
    }
    lines.push(format!("{name}: {}", json_line(&value)));
    lines.extend(tables);
}

fn is_sentence(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.contains(' '))
}

/// A list of objects with much the same keys. It may end in a note of what was cut.
fn table(value: &Value) -> Option<String> {
    let (rows, note) = match value.as_array()?.as_slice() {
        [rows @ .., note @ Value::String(_)] => (rows, Some(json_line(note))),
        rows => (rows, None),
    };
    let rows: Vec<&Map<String, Value>> = rows.iter().map(Value::as_object).collect::<Option<_>>()?;
    let mut seen = BTreeSet::new();
    let columns: Vec<&String> =
        rows.iter().flat_map(|row| row.keys()).filter(|key| seen.insert(*key)).collect();
    if rows.len() < 2 || rows.iter().any(|row| 2 * row.len() <= columns.len()) {
        return None;
    }
    let line = |cells: Vec<String>| format!("\n| {}", cells.join(" | "));
    let cell = |value: Option<&Value>| match value {
        Some(Value::String(text)) => word(text),
        other => other.map(json_line).unwrap_or_default(),
    };
    let header = line(columns.iter().map(|column| word(column)).collect());
    let body = rows.iter().map(|row| line(columns.iter().map(|column| cell(row.get(*column))).collect()));
    let note = note.map(|note| format!("\n{note}"));
    Some([format!("{} rows:", rows.len()), header].into_iter().chain(body).chain(note).collect())
}
