//! Mends an id that is really something else that its row shows, such as a number or a name.
//!
//! The id may be that of a record off screen, so a value is replaced only where it can be nothing but one row's.

use crate::limits;
use crate::policy::Evidence;
use serde_json::{Map, Value};
use std::collections::BTreeSet;

/// A parsed value takes many times the memory of its text.
const READ_BYTES: usize = 2 * limits::ARGUMENT_BYTES;
/// How the names end of fields that number their rows. In any other, a number is a quantity.
const NUMBERING: [&str; 8] = ["number", "num", "no", "nr", "code", "ref", "reference", "#"];

/// Records with an `id`, under the names of their query and field.
struct List {
    name: String,
    rows: Vec<Map<String, Value>>,
}

/// For `vehicle_id` or `vehicleIds`, "vehicle". For `id`, the empty text.
fn kind_of(key: &str) -> Option<String> {
    let key = key.strip_suffix('s').unwrap_or(key);
    let kind = ["_id", "-id", "Id", "ID"].iter().find_map(|ending| key.strip_suffix(ending));
    kind.or((key == "id").then_some("")).map(str::to_lowercase)
}

fn plain(value: &Value) -> Option<String> {
    let text = value.as_str().map(str::to_owned).or_else(|| value.is_number().then(|| value.to_string()))?;
    Some(text.trim().trim_start_matches('#').to_lowercase()).filter(|text| !text.is_empty())
}

pub(super) fn mend(input: &mut Value, evidence: &[&Evidence]) {
    let Value::Object(fields) = input else { return };
    if !fields.keys().any(|key| kind_of(key).is_some()) {
        return;
    }
    let lists = lists_in(evidence);
    for (key, value) in fields {
        let Some(kind) = kind_of(key) else { continue };
        let ids = match value {
            Value::Array(ids) => ids.as_mut_slice(),
            one => std::slice::from_mut(one),
        };
        for id in ids.iter_mut().take(limits::CALLS) {
            if let Some(meant) = plain(id).and_then(|given| meant(&given, &kind, &lists)) {
                *id = meant.clone();
            }
        }
    }
}

fn lists_in(evidence: &[&Evidence]) -> Vec<List> {
    fn collect(name: &str, value: Value, lists: &mut Vec<List>) {
        let mut rows = Vec::new();
        for item in if let Value::Array(items) = value { items } else { vec![value] } {
            let Value::Object(fields) = item else { continue };
            let (inner, row): (Map<_, _>, Map<_, _>) =
                fields.into_iter().partition(|(_, it)| it.is_array() || it.is_object());
            inner
                .into_iter()
                .for_each(|(key, it)| collect(&format!("{name} {}", key.to_lowercase()), it, lists));
            rows.extend(row.contains_key("id").then_some(row));
        }
        lists.extend((!rows.is_empty()).then(|| List { name: name.to_owned(), rows }));
    }
    let (mut lists, mut room) = (Vec::new(), READ_BYTES);
    for (name, json) in evidence.iter().flat_map(|it| it.data()).rev() {
        let Some(left) = room.checked_sub(json.len()) else { break };
        room = left;
        collect(&name.to_lowercase(), serde_json::from_str(json).unwrap_or_default(), &mut lists);
    }
    lists
}

fn meant<'a>(given: &str, kind: &str, lists: &'a [List]) -> Option<&'a Value> {
    let is_given = |value: &Value| plain(value).is_some_and(|text| text == given);
    // "categor" is in "categories".
    let stem = kind.strip_suffix('y').unwrap_or(kind);
    let mut found = Vec::new();
    for List { name, rows } in lists {
        for (row, column) in rows
            .iter()
            .flat_map(|row| row.iter().filter(|(_, it)| is_given(it)).map(move |(key, _)| (row, key)))
        {
            if kind_of(column).is_some() {
                return None;
            }
            // Beside `ownerId`, the field `owner` names another record than its own row.
            let referred = row.iter().find_map(|(key, id)| {
                Some((kind_of(key).filter(|of| !of.is_empty() && column.to_lowercase().starts_with(of))?, id))
            });
            let id = match referred {
                Some((of, id)) => Some(id).filter(|_| of == kind),
                None => row.get("id").filter(|_| name.contains(stem)),
            };
            let is_quantity = given.parse::<f64>().is_ok() && !numbers_rows(column);
            found.extend(id.filter(|_| !is_quantity));
        }
    }
    let distinct: BTreeSet<_> = found.iter().map(|id| plain(id)).collect();
    found.pop().filter(|_| distinct.len() == 1)
}

fn numbers_rows(column: &str) -> bool {
    let last = column.rfind(char::is_uppercase).or(column.rfind(['_', '-', ' '])).unwrap_or(0);
    let word = column.get(last..).unwrap_or_default().trim_start_matches(['_', '-', ' ']).to_lowercase();
    NUMBERING.contains(&word.as_str())
}
