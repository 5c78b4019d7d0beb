//! The routes that an app has, and the check on a navigation to one.

use crate::limits;
use crate::schema::{Refusal, Schema};
use crate::text::{sha256, to_json};
use crate::wire::{self, Json, Route};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// A stored format.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Catalog {
    pub hash: String,
    pub routes: Vec<Route>,
}

/// The name of the param that a segment of a path stands for.
pub(crate) fn path_param(segment: &str) -> Option<&str> {
    segment.strip_prefix(['$', ':']).filter(|name| !name.is_empty())
}

impl Catalog {
    /// The hash is worked out here, so no one can file routes under another's. The error is for the developer.
    pub(crate) fn parse(json: &str) -> Result<Self, String> {
        if json.len() > limits::CATALOG_BYTES {
            return Err(format!("The catalog was ignored: it is over {} KB.", limits::CATALOG_BYTES >> 10));
        }
        let routes = serde_json::from_str(json)
            .map_err(|error| format!("The catalog was ignored: {}.", wire::cause(&error)))?;
        Ok(Self { hash: sha256(json), routes })
    }

    pub(crate) fn route(&self, path: &str) -> Option<&Route> {
        self.routes.iter().find(|route| route.path == path)
    }

    pub(crate) fn section(&self) -> String {
        let lines = self.routes.iter().map(to_json).collect::<Vec<_>>().join("\n");
        format!("The app's routes, one a line. `params` and `search` are JSON Schemas.\n{lines}")
    }

    /// Checks a `navigate` input against the schemas of its own route.
    pub(crate) fn check(&self, input: &Value) -> Result<(), Refusal> {
        let Some(route) = input.get("to").and_then(Value::as_str).and_then(|to| self.route(to)) else {
            return Ok(());
        };
        let names: Vec<&str> = route.path.split('/').filter_map(path_param).collect();
        let any_id =
            |name: &&str| ((*name).to_owned(), json!({ "type": ["string", "integer"], "minLength": 1 }));
        let from_path =
            json!({ "properties": names.iter().map(any_id).collect::<Map<_, _>>(), "required": names });
        let parts = [
            ("params", route.params.as_ref().map_or(from_path, Json::value)),
            ("search", route.search.as_ref().map_or_else(|| json!({ "properties": {} }), Json::value)),
        ];
        parts.into_iter().try_for_each(|(key, schema)| {
            let schema = Schema::new(schema).map_err(Refusal::Unusable)?.closed();
            schema.check(input.get(key).unwrap_or(&json!({}))).map_err(|refusal| match refusal {
                Refusal::Invalid(faults) => {
                    Refusal::Invalid(format!("In the \"{key}\" of {}:\n{faults}", route.path))
                }
                unusable => unusable,
            })
        })
    }
}
