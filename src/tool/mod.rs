//! The tools of one step, and the gate that every call passes before anything runs.

mod built;
mod name;
mod screened;
mod server;

pub(crate) use built::{FILTER, GENERATE, NAVIGATE, PIN, REVISE, SORT};
pub(crate) use name::portable_name;
pub(crate) use screened::Screened;
pub(crate) use server::Service;
pub use server::{Served, Task};

use crate::app::Catalog;
use crate::limits;
use crate::mend::parse_arguments;
use crate::model::ToolSpec;
use crate::schema::{Refusal, Schema, Shape, WRAPPER};
use crate::text::{clip, to_json};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Debug)]
enum Kind {
    Lent,
    Navigate(Rc<Catalog>),
    /// A control of this route.
    Pinned(String),
    Server(Service),
}

#[derive(Debug)]
struct Entry {
    kind: Kind,
    /// The name that the page knows.
    name: String,
    /// The schema as it was sent, where the model is shown another.
    original: Option<Schema>,
    wrapped: bool,
    spec: ToolSpec,
}

impl Entry {
    /// Mends `arguments` in place, and gives the tool's input.
    fn check(&self, arguments: &mut Value) -> Result<Value, Refusal> {
        let shown;
        let schema = match &self.original {
            Some(schema) => schema,
            None => {
                shown = Schema::parse(self.spec.parameters.get()).map_err(Refusal::Unusable)?;
                &shown
            }
        };
        if let Some(inner) = self.nested(arguments, schema) {
            *arguments = inner;
        }
        let is_wrapped = self.wrapped && arguments.as_object().is_some_and(|fields| fields.len() == 1);
        let mut input = arguments.get(WRAPPER).filter(|_| is_wrapped).unwrap_or(arguments).clone();
        if let Kind::Navigate(catalog) = &self.kind {
            catalog.read_address(&mut input);
        }
        schema.check(&mut input)?;
        if let Kind::Navigate(catalog) = &self.kind {
            catalog.check(&mut input)?;
        }
        *arguments = if self.wrapped { json!({ WRAPPER: input }) } else { input.clone() };
        Ok(input)
    }

    /// The arguments of a whole call that was given as arguments, as in `{"arguments": {…}}`.
    fn nested(&self, arguments: &Value, schema: &Schema) -> Option<Value> {
        let listed = schema.root().get("properties")?.as_object().filter(|listed| !listed.is_empty())?;
        let names_us = |(key, value): &(&String, &Value)| *key == "name" && **value == *self.spec.name;
        let mut fields = arguments.as_object()?.iter().filter(|field| !names_us(field));
        let (key, inner) = fields.next().filter(|_| fields.next().is_none())?;
        if !["arguments", "parameters", "properties"].contains(&key.as_str()) || listed.contains_key(key) {
            return None;
        }
        parse_arguments(&inner.to_string()).ok().map(|(inner, _)| inner)
    }
}

/// Tools by the name that the model knows.
#[derive(Debug, Default)]
pub(crate) struct Toolbox {
    entries: BTreeMap<String, Entry>,
    screened: Rc<Screened>,
    /// For the developer: what was left out, and why.
    pub warnings: Vec<String>,
}

/// A call that has passed the gate.
#[derive(Debug)]
pub(crate) struct Passed {
    /// Absent for a call that the browser runs.
    pub service: Option<Service>,
    pub name: String,
    pub input: Value,
}

impl Toolbox {
    fn add(&mut self, name: String, description: String, parameters: Option<Box<RawValue>>, kind: Kind) {
        match self.entry(&name, description, parameters, kind) {
            Ok(entry) => drop(self.entries.insert(entry.spec.name.clone(), entry)),
            Err(reason) => self.leave_out(&name, &reason),
        }
    }

    fn entry(
        &self,
        name: &str,
        description: String,
        parameters: Option<Box<RawValue>>,
        kind: Kind,
    ) -> Result<Entry, String> {
        if name.is_empty() || name.len() > limits::NAME_BYTES {
            return Err(format!("its name must have 1 to {} bytes", limits::NAME_BYTES));
        }
        let portable = portable_name(name);
        if self.entries.contains_key(&portable) {
            return Err("another tool has that name".to_owned());
        }
        if self.entries.len() >= limits::TOOLS {
            return Err(format!("a step has at most {} tools", limits::TOOLS));
        }
        let json = parameters.as_deref().map_or("{}", RawValue::get);
        let schema = (!self.screened.has(json)).then(|| Schema::parse(json)).transpose()?;
        let (wrapped, original, parameters) = match schema.as_ref().map(Schema::portable) {
            None | Some(Shape::Unchanged) => {
                if schema.is_some() {
                    self.screened.add(json);
                }
                (false, None, parameters)
            }
            Some(Shape::Adjusted(shown)) => (false, schema, to_raw_value(&shown).ok()),
            Some(Shape::Wrapped(shown)) => (true, schema, to_raw_value(&shown).ok()),
        };
        let spec = ToolSpec { name: portable, description, parameters: parameters.unwrap_or_default() };
        Ok(Entry { kind, name: name.to_owned(), original, wrapped, spec })
    }

    fn leave_out(&mut self, name: &str, reason: &str) {
        self.warnings.push(format!("The tool {} was left out: {reason}.", to_json(&clip(name, 80))));
    }

    pub(crate) fn specs(&self) -> Rc<[ToolSpec]> {
        self.entries.values().map(|entry| entry.spec.clone()).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The name of the tool that a model means by `name`.
    pub(crate) fn resolve(&self, name: &str) -> Option<&str> {
        match self.entries.get_key_value(&portable_name(name)) {
            Some((exact, _)) => Some(exact),
            None => name::among_debris(
                name,
                self.entries.iter().map(|(key, entry)| (key.as_str(), entry.name.as_str())),
            ),
        }
    }

    /// Mends `arguments` in place, then checks them. The error tells the model what to change.
    pub(crate) fn gate(&mut self, name: &str, arguments: &mut Value) -> Result<Passed, String> {
        let key = portable_name(name);
        let Some(entry) = self.entries.get(&key) else {
            let names: Vec<&String> = self.entries.keys().collect();
            return Err(format!(
                "There is no tool {}. The tools are: {}",
                to_json(&clip(name, 80)),
                to_json(&names)
            ));
        };
        match entry.check(arguments) {
            Ok(mut input) => {
                if let (Kind::Pinned(route), Value::Object(fields)) = (&entry.kind, &mut input) {
                    fields.insert(PIN.to_owned(), route.as_str().into());
                }
                let service =
                    if let Kind::Server(service) = &entry.kind { Some(service.clone()) } else { None };
                Ok(Passed { service, name: entry.name.clone(), input })
            }
            Err(Refusal::Invalid(faults)) => Err(format!("The arguments are not valid.\n{faults}")),
            Err(Refusal::Unusable(reason)) if matches!(entry.kind, Kind::Navigate(_)) => {
                self.warnings.push(format!("A route cannot be opened: {reason}."));
                Err("This route is broken and cannot be opened.".to_owned())
            }
            Err(Refusal::Unusable(reason)) => {
                self.entries.remove(&key);
                self.leave_out(name, &reason);
                Err("This tool is broken and cannot be used.".to_owned())
            }
        }
    }
}
