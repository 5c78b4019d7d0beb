//! A page as the model reads it: a line for each fact, and a table for each list of like rows.
//!
//! Whatever the app supplied is either a plain word or JSON on one line, so no data can pass for anything else.

use crate::app::Catalog;
use crate::limits;
use crate::text::{cut, json_line};
use crate::wire::names::PROPOSAL;
use crate::wire::{Json, View};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;

pub(crate) fn describe(view: &View, catalog: Option<&Catalog>) -> String {
    let title = catalog.and_then(|catalog| catalog.route(&view.route)).map(|route| word(&route.title));
    let mut lines = vec![format!("route: {}", word(&view.route))];
    lines.extend(title.map(|title| format!("title: {title}")));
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
    for (name, fact) in facts.into_iter().filter(|(_, fact)| !fact.is_null() && *fact != json!({})) {
        write(name, fact, &mut lines);
    }
    for query in view.queries.iter().flatten() {
        let name = serde_json::from_str(&query.name).unwrap_or_else(|_| json!(query.name));
        write(&format!("data {}", json_line(&name)), value(query.data.as_ref()), &mut lines);
    }
    cut(&lines.join("\n"), limits::PAGE_CHARS).into_owned()
}

fn write(name: &str, mut value: Value, lines: &mut Vec<String>) {
    if let Some(table) = table(&value) {
        return lines.push(format!("{name}, {table}"));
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

/// Bare if it is short and can be read in only one way, and else in quotes.
pub(crate) fn word(text: &str) -> String {
    let is_plain = (1..=40).contains(&text.len())
        && text.trim() == text
        && text.chars().all(|c| c.is_alphanumeric() || " _-./$@&'".contains(c))
        && serde_json::from_str::<Value>(text).is_err();
    if is_plain { text.to_owned() } else { json_line(&json!(text)) }
}
