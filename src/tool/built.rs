//! Turns what was published into a step's tools. One whose preconditions fail is absent.

use super::{Kind, Toolbox};
use crate::app::{Catalog, Page};
use crate::schema::Schema;
use crate::wire::{Filters, LentTool, Sort};
use serde_json::{Value, json};
use std::rc::Rc;

pub(crate) const NAVIGATE: &str = "navigate";
pub(crate) const FILTER: &str = "filter";
pub(crate) const SORT: &str = "sort";
/// The key that a control's input gains on its way to the browser: the route it was asked on.
pub(crate) const PIN: &str = "route";

impl Toolbox {
    /// Earlier tools keep their names, so nothing lent can stand in for one of ours.
    pub(crate) fn of(
        catalog: Option<&Rc<Catalog>>,
        page: Option<&Page>,
        lent: Vec<Result<LentTool, String>>,
    ) -> Self {
        let mut toolbox = Self::default();
        if let Some(catalog) = catalog.filter(|catalog| !catalog.routes.is_empty()) {
            let about =
                "Opens a page of the app. The routes, with their params and search, are in the system text.";
            toolbox.build(NAVIGATE, about, navigate(catalog), Kind::Navigate(catalog.clone()));
        }
        if let Some(view) = page.and_then(|page| page.view.as_ref()) {
            let pinned = || Kind::Pinned(view.route.clone());
            match view.filters.as_ref().map(filter) {
                Some(Ok(Some(schema))) => {
                    let about = "Filters this page. `replace` sets these filters and clears the rest, so with none \
                        it clears all. `merge` keeps the rest.";
                    toolbox.build(FILTER, about, schema, pinned());
                }
                Some(Err(reason)) => toolbox.leave_out(FILTER, &reason),
                Some(Ok(None)) | None => {}
            }
            if let Some(schema) = view.sort.as_ref().and_then(sort) {
                toolbox.build(SORT, "Sorts this page.", schema, pinned());
            }
        }
        for tool in lent {
            match tool {
                Ok(tool) => {
                    toolbox.add(tool.name, tool.description.unwrap_or_default(), tool.parameters, Kind::Lent)
                }
                Err(warning) => toolbox.warnings.push(warning),
            }
        }
        toolbox
    }

    fn build(&mut self, name: &str, description: &str, schema: Value, kind: Kind) {
        self.add(
            name.to_owned(),
            description.to_owned(),
            serde_json::value::to_raw_value(&schema).ok(),
            kind,
        );
    }
}

fn object(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn choice(values: impl serde::Serialize) -> Value {
    json!({ "type": "string", "enum": values })
}

/// Each route's own schemas are checked second, which spares the model a union of every route.
fn navigate(catalog: &Catalog) -> Value {
    let paths: Vec<&str> = catalog.routes.iter().map(|route| route.path.as_str()).collect();
    let open = json!({ "type": "object", "additionalProperties": true });
    object(json!({ "to": choice(paths), "params": open, "search": open }), &["to"])
}

fn filter(filters: &Filters) -> Result<Option<Value>, String> {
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
