//! The tools that the browser runs: the app's controls, and whatever the page lends.

use super::mcp::McpTools;
use super::navigate::navigate;
use super::source::{InputRule, LeftOut, Listed, Runs, Scope, Source, ToolError, choice, object};
use crate::host::Builder;
use crate::prompt::word;
use crate::schema::{Schema, SchemaError};
use crate::wire::names::{FILTER, FILTERS, PIN, SORT};
use crate::wire::{Filters, Json, LentTool, Sort};
use serde_json::{Value, json};
use std::rc::Rc;

const ABOUT_MODES: &str = "Give only the fields asked for. Mode \"replace\" sets just these filters, and with no \
    filters it shows all rows again. Mode \"merge\" adds them to the current ones.";
const ABOUT_SORT: &str =
    "Puts the rows in another order. Use it only when the person asks for an order, such as highest first.";
const WILDCARDS: [&str; 3] = ["all", "any", "*"];
const NAMED_FIELDS: usize = 8;

pub(super) struct Controls;

impl Source for Controls {
    fn list(&self, scope: &Scope) -> Vec<Result<Listed, LeftOut>> {
        let mut tools = Vec::from_iter(navigate(scope).map(Ok));
        let Some(view) = &scope.scene.view else { return tools };
        let pinned = |name, about: &str, schema: Value| {
            let filters = view.filters.clone().filter(|_| name == FILTER);
            let rule = Control { route: view.route.clone(), filters };
            Listed::new(name, about, &schema, Runs::InBrowser(Some(Box::new(rule))))
        };
        tools.extend(view.filters.as_ref().and_then(|filters| filter(filters).transpose()).map(|schema| {
            let schema = schema.map_err(|error| LeftOut::Tool(FILTER.to_owned(), error.into()))?;
            Ok(pinned(FILTER, &about_filter(&schema), schema))
        }));
        tools.extend(view.sort.as_ref().and_then(sort).map(|schema| Ok(pinned(SORT, ABOUT_SORT, schema))));
        tools
    }
}

/// It knows the host's tools, whose names are taken even on a page where they are absent.
pub(super) struct Lent(pub Rc<Builder>, pub McpTools);

impl Source for Lent {
    fn list(&self, scope: &Scope) -> Vec<Result<Listed, LeftOut>> {
        let listed = |LentTool { name, description, parameters }| {
            if self.0.tools.contains_key(&name) || self.1.offers(&name, scope.scene.route()) {
                return Err(LeftOut::Tool(name, ToolError::NameTaken("a server tool")));
            }
            Ok(Listed {
                name,
                description: description.unwrap_or_default(),
                parameters,
                runs: Runs::InBrowser(None),
            })
        };
        LentTool::list(scope.lent).into_iter().map(|tool| listed(tool?)).collect()
    }
}

struct Control {
    /// The one that it belongs to.
    route: String,
    /// Present for `filter`.
    filters: Option<Filters>,
}

impl InputRule for Control {
    fn mend(&self, input: &mut Value) {
        self.filters.as_ref().and_then(|filters| lift_wildcards(filters, input));
    }

    fn address(&self, input: &mut Value) {
        input.as_object_mut().map(|fields| fields.insert(PIN.to_owned(), self.route.as_str().into()));
    }
}

fn is_wildcard(value: &Value) -> bool {
    let only = value.as_array().filter(|all| all.len() == 1).and_then(|all| all.first()).unwrap_or(value);
    only.as_str().is_some_and(|text| WILDCARDS.iter().any(|word| text.trim().eq_ignore_ascii_case(word)))
}

/// "all", for a field that has no such value, asks for no filter on that field.
fn lift_wildcards(filters: &Filters, input: &mut Value) -> Option<()> {
    let is_merged = input.get("mode")? == "merge";
    let given = input.get_mut(FILTERS)?.as_object_mut().filter(|given| given.values().any(is_wildcard))?;
    let schema = Schema::parse(filters.schema.text()).ok()?.all_optional();
    let known = schema.root().get("properties")?.as_object()?;
    let is_lifted = |(key, value): &(&String, &Value)| {
        known.contains_key(*key) && is_wildcard(value) && schema.check(&mut json!({ *key: value })).is_err()
    };
    let lifted: Vec<String> = given.iter().filter(is_lifted).map(|(key, _)| key.clone()).collect();
    let current = filters.values.as_ref().map(Json::value).unwrap_or_default();
    // Merging cannot take a filter away.
    let kept = current.as_object().filter(|set| is_merged && lifted.iter().any(|key| set.contains_key(key)));
    for (key, value) in kept.into_iter().flatten() {
        given.entry(key).or_insert_with(|| value.clone());
    }
    given.retain(|key, _| !lifted.contains(key));
    *input.get_mut("mode").filter(|_| kept.is_some())? = "replace".into();
    Some(())
}

fn filter(filters: &Filters) -> Result<Option<Value>, SchemaError> {
    let schema = Schema::parse(filters.schema.text())?.closed().all_optional();
    if schema.lists_no_properties() {
        return Ok(None);
    }
    let properties =
        json!({ "mode": choice(["replace", "merge"]), "filters": schema.placed_at("/properties/filters") });
    Ok(Some(schema.lend_draft(object(properties, &["mode", "filters"]))))
}

/// Naming the fields keeps a small model from filtering this page by another page's.
fn about_filter(schema: &Value) -> String {
    let fields = schema.pointer("/properties/filters/properties").and_then(Value::as_object);
    let names: Vec<String> = fields.into_iter().flatten().map(|(name, _)| word(name)).collect();
    let named =
        if (1..=NAMED_FIELDS).contains(&names.len()) { names.join(" or ") } else { "value".to_owned() };
    format!(
        "Shows only some rows of this page, by {named}. Use it when the person asks to show or see those rows. {ABOUT_MODES}"
    )
}

fn sort(sort: &Sort) -> Option<Value> {
    let properties = json!({ "field": choice(&sort.fields), "direction": choice(["asc", "desc"]) });
    (!sort.fields.is_empty()).then(|| object(properties, &["field", "direction"]))
}
