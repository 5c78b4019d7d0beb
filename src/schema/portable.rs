//! Reshapes a schema into the object root that providers insist on. The gate still checks the original.

use super::Schema;
use super::survey::{Holds, holds, is_long_count};
use serde_json::{Map, Value, json};

/// The property that holds a value whose schema had to be wrapped.
pub(crate) const WRAPPER: &str = "input";

const REFUSED_AT_ROOT: [&str; 7] = ["anyOf", "oneOf", "allOf", "enum", "const", "not", "$ref"];

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Shape {
    Unchanged,
    /// The model's arguments are the value.
    Adjusted(Value),
    /// The model's arguments hold the value under [`WRAPPER`].
    Wrapped(Value),
}

impl Schema {
    pub(crate) fn portable(&self) -> Shape {
        if self.untidy {
            let mut tidied = Self { untidy: false, ..self.clone() };
            edit(&mut tidied.root, &tidy);
            return match tidied.portable() {
                Shape::Unchanged => Shape::Adjusted(tidied.root),
                reshaped => reshaped,
            };
        }
        if let Value::Object(root) = &self.root {
            let refused = REFUSED_AT_ROOT.iter().any(|keyword| root.contains_key(*keyword))
                || root
                    .get("properties")
                    .and_then(Value::as_object)
                    .is_some_and(|listed| !listed.keys().all(|name| is_plain(name)));
            let (kind, listed) = (root.get("type"), root.contains_key("properties"));
            if kind.is_some_and(|kind| kind == "object") && listed && !refused {
                return Shape::Unchanged;
            }
            if kind.is_none_or(|kind| kind == "object") && !refused {
                let mut root = root.clone();
                root.insert("type".to_owned(), "object".into());
                root.entry("properties").or_insert_with(|| json!({}));
                return Shape::Adjusted(root.into());
            }
        }
        let inner = self.placed_at(&format!("/properties/{WRAPPER}"));
        let outer = json!({ "type": "object", "properties": { WRAPPER: inner }, "required": [WRAPPER] });
        Shape::Wrapped(self.lend_draft(outer))
    }

    /// Refuses properties that the root does not list, where it lists them all and is silent on others.
    pub(crate) fn closed(mut self) -> Self {
        let opens =
            ["additionalProperties", "unevaluatedProperties", "patternProperties", "if", "dependentSchemas"];
        if let Value::Object(root) = &mut self.root
            && root.contains_key("properties")
            && !opens.iter().chain(&REFUSED_AT_ROOT).any(|keyword| root.contains_key(*keyword))
        {
            root.insert("additionalProperties".to_owned(), false.into());
        }
        self
    }

    pub(crate) fn all_optional(mut self) -> Self {
        self.root.as_object_mut().map(|root| root.shift_remove("required"));
        self
    }

    pub(crate) fn lists_no_properties(&self) -> bool {
        self.root.get("properties") == Some(&json!({}))
            && self.root.get("additionalProperties") == Some(&json!(false))
    }

    /// Has `outer`, which holds a copy of this schema, read by the same draft.
    pub(crate) fn lend_draft(&self, mut outer: Value) -> Value {
        if let (Some(draft), Value::Object(root)) = (self.root.get("$schema"), &mut outer) {
            root.insert("$schema".to_owned(), draft.clone());
        }
        outer
    }

    /// A copy whose local references still hold once it sits at `pointer` in another schema.
    pub(crate) fn placed_at(&self, pointer: &str) -> Value {
        let mut copy = self.root.clone();
        if let Value::Object(root) = &mut copy {
            root.shift_remove("$schema");
            root.shift_remove("$id");
        }
        edit(&mut copy, &|keywords| {
            if let Some(Value::String(reference)) = keywords.get_mut("$ref")
                && let Some(rest) =
                    reference.strip_prefix('#').filter(|rest| rest.is_empty() || rest.starts_with('/'))
            {
                *reference = format!("#{pointer}{rest}");
            }
        });
        copy
    }
}

/// Anthropic takes no other names for a root's properties.
fn is_plain(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

/// Anthropic refuses draft 7's tuples, and OpenAI an array without `items`.
fn tidy(keywords: &mut Map<String, Value>) {
    keywords.retain(|keyword, value| !is_long_count(keyword, value));
    if keywords.get("items").is_some_and(Value::is_array) {
        let tuple = keywords.insert("items".to_owned(), json!({}));
        keywords.shift_remove("additionalItems");
        keywords.extend(tuple.map(|tuple| ("prefixItems".to_owned(), tuple)));
    } else if keywords.get("type").is_some_and(|kind| kind == "array") {
        keywords.entry("items").or_insert(json!({}));
    }
}

/// Applies `change` to a schema and each of its subschemas.
pub(crate) fn edit(schema: &mut Value, change: &dyn Fn(&mut Map<String, Value>)) {
    let Value::Object(keywords) = schema else { return };
    change(keywords);
    for (keyword, value) in keywords {
        match (holds(keyword), value) {
            (Holds::Named, Value::Object(named)) => {
                named.values_mut().for_each(|schema| edit(schema, change))
            }
            (Holds::Schemas, Value::Array(list)) => list.iter_mut().for_each(|schema| edit(schema, change)),
            (Holds::Schemas, one) => edit(one, change),
            _ => {}
        }
    }
}
