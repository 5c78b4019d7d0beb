//! Turns what was published into a step's tools. One whose preconditions fail is absent.

use super::{Kind, Service, Toolbox};
use crate::agent::Agent;
use crate::app::Catalog;
use crate::host::Scene;
use crate::limits;
use crate::revise::PROPOSAL;
use crate::schema::Schema;
use crate::text::clip;
use crate::wire::{Filters, LentTool, Shape, Sort};
use serde_json::{Value, json};
use std::rc::Rc;

pub(crate) const NAVIGATE: &str = "navigate";
pub(crate) const FILTER: &str = "filter";
pub(crate) const SORT: &str = "sort";
pub(crate) const GENERATE: &str = "generate";
pub(crate) const REVISE: &str = "revise-proposal";
/// The key that a control's input gains on its way to the browser: the route it was asked on.
pub(crate) const PIN: &str = "route";

impl Toolbox {
    /// Earlier tools keep their names, so nothing lent can stand in for one of ours.
    pub(crate) fn of(
        Agent { host, screened, .. }: &Agent,
        scene: &Scene,
        catalog: Option<&Rc<Catalog>>,
        payloads: &[Shape],
        lent: Vec<Result<LentTool, String>>,
    ) -> Self {
        let mut toolbox = Self { screened: screened.clone(), ..Self::default() };
        for tool in host.tools.values().filter(|tool| (tool.when)(scene)) {
            toolbox.build(&tool.name, &tool.description, (tool.schema)(), Kind::Server(Service::Host));
        }
        toolbox.generate(
            payloads.iter().filter(|shape| {
                host.producers.get(&shape.name).is_none_or(|producer| (producer.when)(scene))
            }),
        );
        if scene.meta(PROPOSAL).is_some_and(|proposal| host.reviser_of(&proposal).is_some()) {
            let about = "Changes the proposal on screen, or undoes its last change. Pass one change a call, in the \
                person's own words. Afterwards reply in one line: what changed, or the reason or error exactly as given.";
            toolbox.build(
                REVISE,
                about,
                object(json!({ "request": words(1_000) }), &["request"]),
                Kind::Server(Service::Revise),
            );
        }
        if let Some(catalog) = catalog.filter(|catalog| !catalog.routes.is_empty()) {
            let about =
                "Opens a page of the app. The routes, with their params and search, are in the system text.";
            toolbox.build(NAVIGATE, about, navigate(catalog), Kind::Navigate(catalog.clone()));
        }
        if let Some(view) = &scene.view {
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
                Ok(tool) if host.tools.contains_key(&tool.name) => {
                    toolbox.leave_out(&tool.name, "a server tool has that name")
                }
                Ok(tool) => {
                    toolbox.add(tool.name, tool.description.unwrap_or_default(), tool.parameters, Kind::Lent)
                }
                Err(warning) => toolbox.warnings.push(warning),
            }
        }
        toolbox
    }

    fn generate<'a>(&mut self, declared: impl Iterator<Item = &'a Shape>) {
        let mut shapes: Vec<Shape> = Vec::new();
        for shape in declared {
            let fault = match Schema::parse(shape.schema.text()) {
                _ if shapes.len() >= limits::KINDS => format!("there are more than {} kinds", limits::KINDS),
                _ if shapes.iter().any(|other| other.name == shape.name) => {
                    "another kind has that name".to_owned()
                }
                Err(reason) => reason,
                Ok(_) => {
                    shapes.push(shape.clone());
                    continue;
                }
            };
            self.leave_out(&format!("{GENERATE}: {}", shape.name), &fault);
        }
        if shapes.is_empty() {
            return;
        }
        let kinds =
            shapes.iter().map(|shape| format!("\n- {}: {}", shape.name, clip(&shape.description, 1_000)));
        let about =
            "Drafts something and gives the person a card that opens it, unsaved. Put all that it needs in \
            `request`. If it fails, say so in a sentence. The kinds:"
                .to_owned()
                + &kinds.collect::<String>();
        let names: Vec<&str> = shapes.iter().map(|shape| shape.name.as_str()).collect();
        let schema = object(json!({ "kind": choice(names), "request": words(8_000) }), &["kind", "request"]);
        self.build(GENERATE, &about, schema, Kind::Server(Service::Generate(shapes.into())));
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

fn words(most: usize) -> Value {
    json!({ "type": "string", "minLength": 1, "maxLength": most })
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
