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
use crate::model::ToolSpec;
use crate::schema::{Refusal, Schema, Shape, WRAPPER, depth};
use crate::text::{clip, mend_json, to_json};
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
    fn check(&self, input: &Value) -> Result<(), Refusal> {
        match &self.original {
            Some(schema) => schema.check(input),
            None => Schema::parse(self.spec.parameters.get()).map_err(Refusal::Unusable)?.check(input),
        }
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

    /// The error tells the model what to change.
    pub(crate) fn gate(&mut self, name: &str, arguments: &Value) -> Result<Passed, String> {
        let key = portable_name(name);
        let Some(entry) = self.entries.get(&key) else {
            let names: Vec<&String> = self.entries.keys().collect();
            return Err(format!(
                "There is no tool {}. The tools are: {}",
                to_json(&clip(name, 80)),
                to_json(&names)
            ));
        };
        let sole = arguments.as_object().filter(|fields| entry.wrapped && fields.len() == 1);
        let input = sole.and_then(|fields| fields.get(WRAPPER)).unwrap_or(arguments);
        let mut input = input.clone();
        let checked = entry.check(&input).and_then(|()| match &entry.kind {
            Kind::Navigate(catalog) => catalog.check(&input),
            _ => Ok(()),
        });
        match checked {
            Ok(()) => {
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

/// A call's arguments as an object. The error tells the model what to change.
pub(crate) fn parse_arguments(text: &str) -> Result<Value, String> {
    if text.len() > limits::ARGUMENT_BYTES {
        return Err(format!("The arguments are over {} KB.", limits::ARGUMENT_BYTES >> 10));
    }
    if text.trim().is_empty() {
        return Ok(json!({}));
    }
    match serde_json::from_str(&mend_json(text)) {
        Ok(Value::Null) => Ok(json!({})),
        Ok(value) if depth(&value) > limits::ARGUMENT_DEPTH => {
            Err("The arguments are nested too deeply.".to_owned())
        }
        Ok(object @ Value::Object(_)) => Ok(object),
        Ok(_) => Err(format!("The arguments must be a JSON object, not {}", clip(text, 200))),
        Err(error) => Err(format!("The arguments are not valid JSON ({error}): {}", clip(text, 200))),
    }
}
