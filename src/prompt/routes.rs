//! An app's routes, as the model reads them.

use super::name::word;
use crate::app::{Catalog, path_param};
use crate::text::json_line;
use crate::wire::{Json, Route};
use serde_json::{Map, Value, json};

pub(super) const HEADING: &str = "The app's pages, with the keys of their params and search:";

pub(super) fn routes(catalog: &Catalog) -> Option<String> {
    let lines: Vec<String> = catalog.routes.iter().map(route_line).collect();
    (!lines.is_empty()).then(|| format!("{HEADING}\n{}", lines.join("\n")))
}

/// A page's filters and sort are given as keys of its search, which is where `navigate` takes them.
pub(super) fn route_line(route: &Route) -> String {
    let about = json_line(&json!(format!("{}. {}", route.title, route.purpose).trim_matches(['.', ' '])));
    let mut search = keys(route.filters.as_ref());
    if let Some(fields) = route.sort.as_ref().filter(|fields| !fields.is_empty()) {
        search.insert("sort".to_owned(), json!({ "enum": fields }));
        search.insert("direction".to_owned(), json!({ "enum": ["asc", "desc"] }));
    }
    search.extend(keys(route.search.as_ref()));
    let mut params = keys(route.params.as_ref());
    let is_in_path = |name: &str| route.path.split('/').any(|segment| path_param(segment) == Some(name));
    let is_plain = |schema: &Value| {
        [json!({ "type": "string" }), json!({ "type": "string", "minLength": 1 })].contains(schema)
    };
    if params.iter().all(|(name, schema)| is_in_path(name) && is_plain(schema)) {
        params.clear();
    }
    let parts = [("params", params), ("search", search)].into_iter();
    let parts = parts.filter(|(_, keys)| !keys.is_empty());
    let parts = parts.map(|(name, keys)| format!(" {name}: {}", json_line(&keys.into())));
    let makes = route.makes.iter().map(|kinds| format!(" makes: {}", json_line(&json!(kinds))));
    format!("- {} {about}{}", word(&route.path), parts.chain(makes).collect::<String>())
}

/// The schema of each property, less the keywords that tell a model nothing. The gate checks the whole.
fn keys(schema: Option<&Json>) -> Map<String, Value> {
    let mut schema = schema.map(Json::value).unwrap_or_default();
    crate::schema::edit(&mut schema, &|keywords| {
        let is_choice = keywords.contains_key("enum");
        keywords.retain(|keyword, value| match keyword.as_str() {
            "$schema" => false,
            "type" => !is_choice,
            "additionalProperties" => *value != false,
            _ => true,
        });
    });
    let Value::Object(mut root) = schema else { return Map::new() };
    let Some(Value::Object(mut keys)) = root.shift_remove("properties") else { return root };
    keys.extend(root.into_iter().filter(|(keyword, _)| ["$defs", "definitions"].contains(&keyword.as_str())));
    keys
}
