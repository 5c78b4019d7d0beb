//! The tools that the browser runs: the app's controls, and whatever the page lends.

use super::source::{InputRule, LeftOut, Listed, Runs, Scope, Source, ToolError, choice, object};
use crate::app::Catalog;
use crate::host::Builder;
use crate::schema::{Refusal, Schema, SchemaError};
use crate::wire::names::{FILTER, NAVIGATE, PIN, SORT};
use crate::wire::{Filters, LentTool, Sort};
use serde_json::{Value, json};
use std::rc::Rc;

const ABOUT_NAVIGATE: &str =
    "Opens a page of the app. The routes, with their params and search, are in the system text.";
const ABOUT_FILTER: &str = "Filters this page. `replace` sets these filters and clears the rest, so with none \
    it clears all. `merge` keeps the rest.";
const ABOUT_SORT: &str = "Sorts this page.";

pub(super) struct Controls;

impl Source for Controls {
    fn list(&self, scope: &Scope) -> Vec<Result<Listed, LeftOut>> {
        let mut tools = Vec::new();
        if let Some(catalog) = scope.catalog.filter(|catalog| !catalog.routes.is_empty()) {
            let runs = Runs::InBrowser(Some(Box::new(Destination(catalog.clone()))));
            tools.push(Ok(Listed::new(NAVIGATE, ABOUT_NAVIGATE, &navigate(catalog), runs)));
        }
        let Some(view) = &scope.scene.view else { return tools };
        let pinned = |name, about, schema: Value| {
            Listed::new(name, about, &schema, Runs::InBrowser(Some(Box::new(Pin(view.route.clone())))))
        };
        tools.extend(view.filters.as_ref().and_then(|filters| filter(filters).transpose()).map(|schema| {
            let schema = schema.map_err(|error| LeftOut::Tool(FILTER.to_owned(), error.into()))?;
            Ok(pinned(FILTER, ABOUT_FILTER, schema))
        }));
        tools.extend(view.sort.as_ref().and_then(sort).map(|schema| Ok(pinned(SORT, ABOUT_SORT, schema))));
        tools
    }
}

/// It knows the host's tools, whose names are taken even on a page where they are absent.
pub(super) struct Lent(pub Rc<Builder>);

impl Source for Lent {
    fn list(&self, scope: &Scope) -> Vec<Result<Listed, LeftOut>> {
        let listed = |LentTool { name, description, parameters }| {
            if self.0.tools.contains_key(&name) {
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

struct Destination(Rc<Catalog>);

impl InputRule for Destination {
    fn mend(&self, input: &mut Value) {
        self.0.read_address(input);
    }

    fn check(&self, input: &mut Value) -> Result<(), Refusal> {
        self.0.check(input)
    }
}

/// The route that a control belongs to.
struct Pin(String);

impl InputRule for Pin {
    fn address(&self, input: &mut Value) {
        input.as_object_mut().map(|fields| fields.insert(PIN.to_owned(), self.0.as_str().into()));
    }
}

/// Each route's own schemas are checked second, which spares the model a union of every route.
fn navigate(catalog: &Catalog) -> Value {
    let paths: Vec<&str> = catalog.routes.iter().map(|route| route.path.as_str()).collect();
    let open = json!({ "type": "object", "additionalProperties": true });
    object(json!({ "to": choice(paths), "params": open, "search": open }), &["to"])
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

fn sort(sort: &Sort) -> Option<Value> {
    let properties = json!({ "field": choice(&sort.fields), "direction": choice(["asc", "desc"]) });
    (!sort.fields.is_empty()).then(|| object(properties, &["field", "direction"]))
}
