//! Reads what a navigation's search held for the next page as calls of that page's filter and sort.

use crate::wire::View;
use crate::wire::names::{FILTER, FILTERS, SORT};
use serde_json::{Map, Value, json};

/// The keys under which models name the field to sort by, and the direction.
const FIELD_KEYS: [&str; 5] = ["sort", "sortby", "orderby", "sortfield", "field"];
const DIRECTION_KEYS: [&str; 5] = ["direction", "order", "dir", "sortorder", "sortdirection"];

#[derive(Default)]
pub(crate) struct Controls {
    /// Each tool's name, and its arguments, which have yet to pass the gate.
    pub calls: Vec<(&'static str, Value)>,
    /// The keys that the page has no control for.
    pub unknown: Vec<String>,
}

/// Lifts what was wrapped, as in `{"filter": {…}}`, and leaves out what is empty.
pub(super) fn flattened(
    fields: impl Iterator<Item = (String, Value)>,
    is_declared: impl Fn(&str) -> bool,
) -> Map<String, Value> {
    let lifted = |(key, value): (String, Value)| {
        let inner = value.as_object().cloned().or_else(|| serde_json::from_str(value.as_str()?).ok());
        let wraps = [FILTER, FILTERS].contains(&key.as_str()) && !is_declared(&key);
        inner.filter(|_| wraps).unwrap_or_else(|| Map::from_iter([(key, value)]))
    };
    let empty = [Value::Null, json!(""), json!([]), json!({})];
    fields.flat_map(lifted).filter(|(_, value)| !empty.contains(value)).collect()
}

/// A name, whatever its case and separators.
fn bare(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(crate) fn controls_for(wanted: &Map<String, Value>, view: &View) -> Controls {
    let schema = view.filters.as_ref().map(|filters| filters.schema.value()).unwrap_or_default();
    let known: Vec<&String> =
        schema.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys).collect();
    let (mut filters, mut rest) = (Map::new(), Map::new());
    for (key, value) in wanted {
        let alike = || known.iter().find(|own| bare(own) == bare(key));
        match known.iter().find(|own| **own == key).or_else(alike) {
            Some(own) => filters.insert((*own).clone(), value.clone()),
            None => rest.insert(key.clone(), value.clone()),
        };
    }
    let mut controls = Controls::default();
    if !filters.is_empty() {
        controls.calls.push((FILTER, json!({ "mode": "merge", "filters": filters })));
    }
    if let Some(order) = view.sort.as_ref().and_then(|_| order_in(&rest)) {
        rest.retain(|key, _| ![FIELD_KEYS, DIRECTION_KEYS].concat().contains(&bare(key).as_str()));
        controls.calls.push((SORT, order));
    }
    controls.unknown.extend(rest.into_iter().map(|(key, _)| key));
    controls
}

/// Reads `{"field", "direction"}` at either level, and `"total desc"` and `"-total"`.
fn order_in(fields: &Map<String, Value>) -> Option<Value> {
    let under =
        |keys: [&str; 5]| fields.iter().find(|(key, _)| keys.contains(&bare(key).as_str())).map(|(_, it)| it);
    let field = match under(FIELD_KEYS)? {
        Value::Object(inner) => return order_in(inner),
        field => field.as_str()?,
    };
    let way = |word: &str| ["asc", "desc"].into_iter().find(|way| bare(word).starts_with(way));
    let suffixed = field.rsplit_once([' ', ':', ',']).and_then(|(field, word)| Some((field, way(word)?)));
    let (field, own) =
        suffixed.or(field.strip_prefix('-').map(|field| (field, "desc"))).unwrap_or((field, "asc"));
    let direction =
        under(DIRECTION_KEYS).and_then(Value::as_str).map_or(own, |word| way(word).unwrap_or(word));
    Some(json!({ "field": field, "direction": direction }))
}
