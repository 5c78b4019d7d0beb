//! The tools of one step, and the gate that every call passes before anything runs.

use super::row_ids;
use super::schema_cache::SchemaCache;
use super::source::{InputRule, LeftOut, Listed, Runs, ServerTool, ToolError};
use super::substitute::{self, Substitute};
use crate::integers;
use crate::limits;
use crate::mend::{ArgumentsError, Signatures, among_debris, listed, parse_arguments};
use crate::model::ToolSpec;
use crate::policy::{self, Effect, Evidence, Proposed, Ruling};
use crate::prompt::portable_name;
use crate::schema::{Refusal, Schema, SchemaError, Shape, WRAPPER};
use crate::text::{clip, has_cut_note, to_json};
use crate::wire::names::{BULK, FILL, FILTERS, GENERATE, NAVIGATE, PRESS, QUERY, READS};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Shown the values that are allowed, a small model would otherwise act on one of them.
const NO_SUBSTITUTE: &str = "If what the person asked for is not allowed, do not choose something else: tell them that you cannot do it.";

/// Why a call did not run. It tells the model what to change.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Rejection {
    #[error("There is no tool {}. The tools are: {}", to_json(&clip(.name, 80)), to_json(.known))]
    Unknown { name: String, known: Vec<String> },
    #[error(transparent)]
    Unreadable(#[from] ArgumentsError),
    #[error("The arguments are not valid.\n{0}\n{NO_SUBSTITUTE}")]
    Invalid(String),
    #[error(transparent)]
    Substitute(#[from] Substitute),
    #[error(
        "It has a whole number over 9007199254740991, which the page would round. Tell the person that you cannot do it for that number."
    )]
    Inexact,
    #[error("{0}")]
    WrongAddress(String),
    #[error("This route is broken and cannot be opened.")]
    BrokenRoute(SchemaError),
    #[error("This tool is broken and cannot be used.")]
    BrokenTool(SchemaError),
    #[error("The form was not filled in, so it is not sent. Fill it in first.")]
    Unfilled,
    #[error("You were shown only a part of that value, so to pass it on would lose the rest.")]
    Partial,
    #[error("One step may make at most {} calls.", limits::CALLS)]
    TooMany,
    #[error("Your output limit cut it off before its arguments were whole. Think less, and make it again.")]
    CutOff,
    #[error("You have already made this call twice, with the same result. Answer the person now.")]
    Repeated,
    #[error("This very call may have taken effect already, so it is not sent again. Tell the person so.")]
    MayHaveRun,
    #[error(
        "You wrote a marker, and that does nothing. If the person asked for something, call the tool, with its arguments. Otherwise answer in words."
    )]
    Claimed,
}

impl Rejection {
    fn of(refusal: Refusal, invalid: fn(String) -> Self, broken: fn(SchemaError) -> Self) -> Self {
        match refusal {
            Refusal::Invalid(faults) => invalid(faults),
            Refusal::Unusable(error) => broken(error),
        }
    }
}

struct Entry {
    runs: Runs,
    /// The name that the page knows.
    name: String,
    /// The schema as it was sent, where the model is shown another.
    original: Option<Schema>,
    wrapped: bool,
    spec: ToolSpec,
}

impl Entry {
    fn rule(&self) -> Option<&dyn InputRule> {
        if let Runs::InBrowser(rule) = &self.runs { rule.as_deref() } else { None }
    }

    /// Mends `arguments` in place, and gives the tool's input and what was set aside from it.
    fn check(
        &self,
        arguments: &mut Value,
        message: &str,
        evidence: &[&Evidence],
    ) -> Result<(Value, Option<Value>), Rejection> {
        let shown;
        let schema = match &self.original {
            Some(schema) => schema,
            None => {
                shown = Schema::parse(self.spec.parameters.get()).map_err(Rejection::BrokenTool)?;
                &shown
            }
        };
        if let Some(inner) = self.nested(arguments, schema) {
            *arguments = inner;
        }
        let is_wrapped = self.wrapped && arguments.as_object().is_some_and(|fields| fields.len() == 1);
        let mut input = arguments.get(WRAPPER).filter(|_| is_wrapped).unwrap_or(arguments).clone();
        self.rule().inspect(|rule| rule.mend(&mut input));
        if let Some(named) = self.rows_named(&mut input) {
            row_ids::mend(named, evidence);
        }
        let filters = self.rule().and_then(|rule| rule.set_aside(&mut input));
        schema
            .check(&mut input)
            .map_err(|refusal| Rejection::of(refusal, Rejection::Invalid, Rejection::BrokenTool))?;
        if let Some(found) = substitute::find(&input, message, |mut other| schema.check(&mut other).is_ok()) {
            return Err(found.into());
        }
        if let Some(rule) = self.rule() {
            rule.check(&mut input)
                .map_err(|refusal| Rejection::of(refusal, Rejection::WrongAddress, Rejection::BrokenRoute))?;
        }
        if matches!(self.runs, Runs::InBrowser(_)) && !integers::quote(&mut input).is_empty() {
            // Mending would turn the digits back into a number where the schema takes no string.
            let mut checked = input.clone();
            let passes = schema
                .check(&mut checked)
                .and_then(|()| self.rule().map_or(Ok(()), |rule| rule.check(&mut checked)));
            if passes.is_err() || checked != input {
                return Err(Rejection::Inexact);
            }
        }
        *arguments = if self.wrapped { json!({ WRAPPER: input }) } else { input.clone() };
        if let Some((fields, filters)) = arguments.as_object_mut().zip(filters.clone()) {
            fields.insert(FILTERS.to_owned(), filters);
        }
        self.rule().inspect(|rule| rule.address(&mut input));
        Ok((input, filters))
    }

    /// The part of `input` whose ids are those of the page's rows. Other tools have records of their own.
    fn rows_named<'a>(&self, input: &'a mut Value) -> Option<&'a mut Value> {
        match (&self.runs, self.name.as_str()) {
            (Runs::InBrowser(Some(_)), NAVIGATE) => input.get_mut("params"),
            (Runs::InBrowser(None), name) if !READS.contains(&name) && !BULK.contains(&name) => Some(input),
            _ => None,
        }
    }

    /// The arguments of a whole call that was given as arguments, as in `{"arguments": {…}}`.
    fn nested(&self, arguments: &Value, schema: &Schema) -> Option<Value> {
        let known = schema.root().get("properties")?.as_object().filter(|known| !known.is_empty())?;
        let names_us = |(key, value): &(&String, &Value)| *key == "name" && **value == *self.spec.name;
        let mut fields = arguments.as_object()?.iter().filter(|field| !names_us(field));
        let (key, inner) = fields.next().filter(|_| fields.next().is_none())?;
        if !["arguments", "parameters", "properties"].contains(&key.as_str()) || known.contains_key(key) {
            return None;
        }
        let (mut inner, _) = parse_arguments(&inner.to_string()).ok()?;
        listed(&mut inner).is_none().then_some(inner)
    }
}

/// Tools by the name that the model knows.
#[derive(Default)]
pub(crate) struct Toolbox {
    entries: BTreeMap<String, Entry>,
    /// For the developer: what was left out, and why.
    pub warnings: Vec<String>,
    /// There were more tools than a step may have.
    pub is_overfull: bool,
}

/// A call that has passed the gate.
pub(crate) struct Passed {
    /// Absent for a call that the browser runs.
    pub server: Option<Rc<dyn ServerTool>>,
    pub name: String,
    pub input: Value,
    /// Of a navigation: what is for the next page's controls.
    pub filters: Option<Value>,
}

impl Toolbox {
    /// Earlier tools keep their names.
    pub(super) fn of(tools: impl Iterator<Item = Result<Listed, LeftOut>>, cache: &SchemaCache) -> Self {
        let mut toolbox = Self::default();
        for tool in tools {
            let added = tool.and_then(|tool| {
                let name = tool.name.clone();
                toolbox.add(tool, cache).map_err(|error| LeftOut::Tool(name, error))
            });
            toolbox.warnings.extend(added.err().map(|left_out| left_out.to_string()));
        }
        toolbox
    }

    fn add(
        &mut self,
        Listed { name, description, parameters, runs }: Listed,
        cache: &SchemaCache,
    ) -> Result<(), ToolError> {
        if name.is_empty() || name.len() > limits::NAME_BYTES {
            return Err(ToolError::Name);
        }
        let portable = portable_name(&name);
        if self.entries.contains_key(&portable) {
            return Err(ToolError::NameTaken("another tool"));
        }
        if self.entries.len() >= limits::TOOLS {
            self.is_overfull = true;
            return Err(ToolError::TooManyTools);
        }
        let json = parameters.as_deref().map_or("{}", RawValue::get);
        let schema = (!cache.has(json)).then(|| Schema::parse(json)).transpose()?;
        let (wrapped, original, parameters) = match schema.as_ref().map(Schema::portable) {
            None | Some(Shape::Unchanged) => {
                if schema.is_some() {
                    cache.add(json);
                }
                (false, None, parameters)
            }
            Some(Shape::Adjusted(shown)) => (false, schema, to_raw_value(&shown).ok()),
            Some(Shape::Wrapped(shown)) => (true, schema, to_raw_value(&shown).ok()),
        };
        let spec =
            ToolSpec { name: portable.clone(), description, parameters: parameters.unwrap_or_default() };
        self.entries.insert(portable, Entry { runs, name, original, wrapped, spec });
        Ok(())
    }

    /// By name, but with a form's last. Its schema is another on each page, and a cache holds what comes before it.
    pub(crate) fn specs(&self) -> Rc<[ToolSpec]> {
        let others = self.entries.iter().filter(|(name, _)| *name != FILL).map(|(_, entry)| entry);
        others.chain(self.entries.get(FILL)).map(|entry| entry.spec.clone()).collect()
    }

    /// Of the tools for records, drafts and a lent page, which save nothing without a card. Those of a page have
    /// to be named, since any object may have the keys of a form.
    pub(crate) fn signatures(&self, is_page_lent: bool) -> Signatures {
        let signature = |name: &str| {
            let schema: Value = serde_json::from_str(self.entries.get(name)?.spec.parameters.get()).ok()?;
            Some((name.to_owned(), schema.get("properties")?.as_object()?.keys().cloned().collect()))
        };
        let of_page =
            [FILL, PRESS].into_iter().filter(|name| is_page_lent && self.entries.contains_key(*name));
        let of_page = of_page.map(|name| (name.to_owned(), Default::default()));
        let drafting = self.server_tool(GENERATE).map(|_| GENERATE);
        BULK.into_iter().chain([QUERY]).chain(drafting).filter_map(signature).chain(of_page).collect()
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.entries.keys().cloned().collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The name of the tool that a model means by `name`.
    pub(crate) fn resolve(&self, name: &str) -> Option<&str> {
        match self.entries.get_key_value(&portable_name(name)) {
            Some((exact, _)) => Some(exact),
            None => among_debris(
                name,
                self.entries.iter().map(|(key, entry)| (key.as_str(), entry.name.as_str())),
            ),
        }
    }

    pub(crate) fn server_tool(&self, name: &str) -> Option<Rc<dyn ServerTool>> {
        match &self.entries.get(&portable_name(name))?.runs {
            Runs::OnServer(tool) => Some(tool.clone()),
            Runs::InBrowser(_) => None,
        }
    }

    /// Puts a call that has passed the gate to the policy.
    pub(crate) fn rule(
        &self,
        name: &str,
        input: &Value,
        is_recovered: bool,
        evidence: &[&Evidence],
    ) -> Ruling {
        let entry = self.entries.get(&portable_name(name));
        let (effect, needs_approval) = match entry.map(|entry| &entry.runs) {
            Some(Runs::OnServer(tool)) => (tool.effect(), tool.needs_approval(input)),
            Some(Runs::InBrowser(Some(_))) => (Effect::Control, false),
            Some(Runs::InBrowser(None)) | None => (Effect::Lent, false),
        };
        let schema = entry.map_or("", |entry| entry.spec.parameters.get());
        policy::rule(&Proposed { effect, needs_approval, is_recovered, input, schema }, evidence)
    }

    /// Mends `arguments` in place, then checks them. `message` is the person's last.
    pub(crate) fn gate(
        &mut self,
        name: &str,
        arguments: &mut Value,
        message: &str,
        evidence: &[&Evidence],
    ) -> Result<Passed, Rejection> {
        let key = portable_name(name);
        let Some(entry) = self.entries.get(&key) else {
            return Err(Rejection::Unknown { name: name.to_owned(), known: self.names() });
        };
        let server = self.server_tool(name);
        // The page refuses such a call of its own tools.
        if server.as_ref().is_some_and(|tool| tool.writes()) && has_cut_note(&arguments.to_string()) {
            return Err(Rejection::Partial);
        }
        let passed = entry.check(arguments, message, evidence).map(|(input, filters)| Passed {
            server,
            name: entry.name.clone(),
            input,
            filters,
        });
        match &passed {
            Err(Rejection::BrokenRoute(error)) => {
                self.warnings.push(format!("A route cannot be opened: {error}."))
            }
            Err(Rejection::BrokenTool(error)) => {
                self.entries.remove(&key);
                self.warnings.push(LeftOut::Tool(name.to_owned(), error.clone().into()).to_string());
            }
            _ => {}
        }
        passed
    }
}
