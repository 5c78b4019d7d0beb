//! The tools that the browser runs: the app's controls, and whatever the page lends.

use super::mcp::McpTools;
use super::navigate::navigate;
use super::source::{InputRule, LeftOut, Listed, Runs, Scope, Source, ToolError, choice, object};
use crate::host::Builder;
use crate::prompt::word;
use crate::schema::{Schema, SchemaError};
use crate::wire::names::{FILTER, PIN, SORT};
use crate::wire::{Filters, LentTool, Sort};
use serde_json::{Value, json};
use std::rc::Rc;

const ABOUT_MODES: &str = "Give only the fields asked for. Mode \"replace\" sets just these filters, and with no \
    filters it shows all rows again. Mode \"merge\" adds them to the current ones.";
const ABOUT_SORT: &str =
    "Puts the rows in another order. Use it only when the person asks for an order, such as highest first.";
const NAMED_FIELDS: usize = 8;

pub(super) struct Controls;

impl Source for Controls {
    fn list(&self, scope: &Scope) -> Vec<Result<Listed, LeftOut>> {
        let mut tools = Vec::from_iter(navigate(scope).map(Ok));
        let Some(view) = &scope.scene.view else { return tools };
        let pinned = |name, about: &str, schema: Value| {
            Listed::new(name, about, &schema, Runs::InBrowser(Some(Box::new(Pin(view.route.clone())))))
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

/// The route that a control belongs to.
struct Pin(String);

impl InputRule for Pin {
    fn address(&self, input: &mut Value) {
        input.as_object_mut().map(|fields| fields.insert(PIN.to_owned(), self.0.as_str().into()));
    }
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
