//! Walks a schema through its references, within a budget.
//!
//! References are what let a small schema recurse without end or fan out exponentially.

use super::survey::subschemas;
use super::{Schema, SchemaError};
use crate::limits;
use crate::text::clip;
use referencing::{Draft, Registry, Resolved, Resolver};
use serde_json::Value;
use std::collections::BTreeSet;

const BASE: &str = "json-schema:///";

/// Fails if a reference leads nowhere, or a chain of them is too long to compile.
pub(super) fn follow_references(schema: &Schema) -> Result<(), SchemaError> {
    with_root(schema, |root| reach(root, &mut BTreeSet::new()))
}

/// Fails if checking `value` could take more than the budget. Every branch is counted.
pub(super) fn measure(schema: &Schema, value: &Value) -> Result<(), SchemaError> {
    with_root(schema, |root| Walk { fuel: limits::SCHEMA_VISITS, queries: None }.visit(root, value))
}

/// Where `value` has strings of `format: "query"`. A branch that a discriminator rules out marks none.
pub(super) fn queries(schema: &Schema, value: &Value) -> Result<Vec<String>, SchemaError> {
    fn locate(value: &Value, path: String, marked: &BTreeSet<*const Value>) -> Vec<String> {
        let inside = |(key, inner): (String, &Value)| locate(inner, format!("{path}/{key}"), marked);
        match value {
            Value::Array(items) => {
                (0..).map(|at: usize| at.to_string()).zip(items).flat_map(inside).collect()
            }
            Value::Object(fields) => fields
                .iter()
                .map(|(key, inner)| (key.replace('~', "~0").replace('/', "~1"), inner))
                .flat_map(inside)
                .collect(),
            Value::String(_) if marked.contains(&std::ptr::from_ref(value)) => vec![path],
            _ => Vec::new(),
        }
    }
    let mut walk = Walk { fuel: limits::SCHEMA_VISITS, queries: Some(BTreeSet::new()) };
    with_root(schema, |root| walk.visit(root, value))?;
    Ok(locate(value, String::new(), &walk.queries.unwrap_or_default()))
}

/// Whether a property of `value` differs from what the schema pins it to.
fn is_ruled_out(schema: &Value, value: &Value) -> bool {
    let listed = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    listed.filter_map(|(name, rule)| Some((rule, value.get(name)?))).any(|(rule, given)| {
        rule.get("const").is_some_and(|only| only != given)
            || rule.get("enum").and_then(Value::as_array).is_some_and(|allowed| !allowed.contains(given))
    })
}

fn with_root<T>(
    schema: &Schema,
    work: impl FnOnce(Node) -> Result<T, SchemaError>,
) -> Result<T, SchemaError> {
    let registry = Registry::new()
        .draft(schema.draft)
        .add(BASE, schema.draft.create_resource_ref(&schema.root))
        .and_then(|registry| registry.prepare())
        .map_err(unresolved)?;
    let resolver = registry.resolver(referencing::uri::from_str(BASE).map_err(unresolved)?);
    work(Node { schema: &schema.root, resolver, draft: schema.draft, depth: 0 }.child(&schema.root)?)
}

fn unresolved(error: referencing::Error) -> SchemaError {
    SchemaError::Reference(clip(&error.to_string(), 160).into_owned())
}

struct Node<'r> {
    schema: &'r Value,
    resolver: Resolver<'r>,
    draft: Draft,
    depth: usize,
}

impl<'r> Node<'r> {
    fn keywords(&self) -> impl Iterator<Item = (&'r str, &'r Value)> + use<'r> {
        self.schema.as_object().into_iter().flatten().map(|(keyword, value)| (keyword.as_str(), value))
    }

    fn deeper(&self, schema: &'r Value, resolver: Resolver<'r>, draft: Draft) -> Result<Self, SchemaError> {
        if self.depth >= limits::SCHEMA_DEPTH {
            return Err(SchemaError::TooCostly);
        }
        Ok(Self { schema, resolver, draft, depth: self.depth + 1 })
    }

    fn child(&self, schema: &'r Value) -> Result<Self, SchemaError> {
        let resolver =
            self.resolver.in_subresource(self.draft.create_resource_ref(schema)).map_err(unresolved)?;
        self.deeper(schema, resolver, self.draft)
    }

    /// Where the keyword leads, if it is a reference.
    fn target(&self, keyword: &str, value: &Value) -> Result<Option<Self>, SchemaError> {
        let resolved = match (keyword, value.as_str()) {
            ("$ref", Some(reference)) => self.resolver.lookup(reference),
            ("$dynamicRef", Some(reference)) => self.resolver.lookup_dynamic_ref(reference),
            ("$recursiveRef", Some(_)) => self.resolver.lookup_recursive_ref(),
            _ => return Ok(None),
        };
        let (schema, resolver, draft) = resolved.map(Resolved::into_inner).map_err(unresolved)?;
        self.deeper(schema, resolver, draft).map(Some)
    }
}

fn reach(node: Node, seen: &mut BTreeSet<*const Value>) -> Result<(), SchemaError> {
    if !seen.insert(node.schema) {
        return Ok(());
    }
    // Definitions are reached through references alone, so a chain is measured from its head.
    for (keyword, value) in
        node.keywords().filter(|(keyword, _)| !matches!(*keyword, "$defs" | "definitions"))
    {
        if let Some(target) = node.target(keyword, value)? {
            reach(target, seen)?;
        }
        for child in subschemas(keyword, value) {
            reach(node.child(child)?, seen)?;
        }
    }
    Ok(())
}

struct Walk {
    fuel: usize,
    /// When present, collects the values that are queries.
    queries: Option<BTreeSet<*const Value>>,
}

impl Walk {
    fn visit(&mut self, node: Node, value: &Value) -> Result<(), SchemaError> {
        self.fuel = self.fuel.checked_sub(1).ok_or(SchemaError::TooCostly)?;
        if let Some(queries) = &mut self.queries {
            if is_ruled_out(node.schema, value) {
                return Ok(());
            }
            queries.extend(
                node.schema
                    .get("format")
                    .filter(|format| *format == "query")
                    .map(|_| std::ptr::from_ref(value)),
            );
        }
        let only_tests = |keyword: &str| matches!(keyword, "not" | "if");
        for (keyword, held) in node.keywords() {
            if self.queries.is_some() && only_tests(keyword) {
                continue;
            }
            if let Some(target) = node.target(keyword, held)? {
                self.visit(target, value)?;
            }
            for (schema, inner) in applications(node.schema, keyword, held, value) {
                self.visit(node.child(schema)?, inner)?;
            }
        }
        Ok(())
    }
}

/// Each subschema that a keyword may apply, with the part of `value` it would apply to.
fn applications<'s, 'v>(
    parent: &Value,
    keyword: &str,
    held: &'s Value,
    value: &'v Value,
) -> Vec<(&'s Value, &'v Value)> {
    let fields = || value.as_object().into_iter().flatten();
    let items = || value.as_array().into_iter().flatten();
    let each = |values: Vec<&'v Value>| {
        subschemas(keyword, held)
            .into_iter()
            .flat_map(|schema| values.iter().map(move |v| (schema, *v)))
            .collect()
    };
    match (keyword, held) {
        ("$defs" | "definitions", _) => Vec::new(),
        ("properties", _) => fields().filter_map(|(name, field)| Some((held.get(name)?, field))).collect(),
        ("items" | "prefixItems", Value::Array(schemas)) => schemas.iter().zip(items()).collect(),
        ("items" | "additionalItems" | "unevaluatedItems" | "contains", _) => each(items().collect()),
        ("additionalProperties" | "unevaluatedProperties", _) => {
            let declared =
                |name: &String| parent.get("properties").is_some_and(|all| all.get(name).is_some());
            each(fields().filter(|(name, _)| !declared(name)).map(|(_, field)| field).collect())
        }
        ("patternProperties", _) => each(fields().map(|(_, field)| field).collect()),
        ("propertyNames", _) => each(fields().map(|_| &Value::Null).collect()),
        _ => each(vec![value]),
    }
}
