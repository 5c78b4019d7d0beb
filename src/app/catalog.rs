//! The routes that an app has, and the check on a navigation to one.

use crate::limits;
use crate::schema::{Refusal, Schema};
use crate::text::{sha256, to_json};
use crate::wire::{self, Json, Route};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// A stored format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Catalog {
    pub hash: String,
    pub routes: Vec<Route>,
}

/// For the developer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CatalogError {
    #[error("The catalog was ignored: it is over {} KB.", limits::CATALOG_BYTES >> 10)]
    TooLarge,
    #[error("The catalog was ignored: {}.", wire::cause(.0))]
    Unreadable(#[from] serde_json::Error),
}

/// The name of the param that a segment of a path stands for.
pub(crate) fn path_param(segment: &str) -> Option<&str> {
    segment.strip_prefix(['$', ':']).filter(|name| !name.is_empty())
}

/// The params that `address` gives a route's path, if it fits that path.
fn params_in(address: &str, path: &str) -> Option<Vec<(String, String)>> {
    let mut given = address.trim().trim_matches('/').split('/');
    let mut params = Vec::new();
    for wanted in path.trim_matches('/').split('/') {
        match (path_param(wanted), given.next()?) {
            (Some(name), segment) if segment.trim_matches(['$', ':', '{', '}']) == name => {}
            (Some(name), segment) if !segment.is_empty() && !segment.contains(['%', '#']) => {
                params.push((name.to_owned(), segment.to_owned()))
            }
            (None, segment) if segment.eq_ignore_ascii_case(wanted) => {}
            _ => return None,
        }
    }
    given.next().is_none().then_some(params)
}

impl Catalog {
    /// The hash is worked out here, so no one can file routes under another's.
    pub(crate) fn parse(json: &str) -> Result<Self, CatalogError> {
        if json.len() > limits::CATALOG_BYTES {
            return Err(CatalogError::TooLarge);
        }
        Ok(Self { routes: serde_json::from_str(json)?, hash: sha256(json) })
    }

    pub(crate) fn route(&self, path: &str) -> Option<&Route> {
        self.routes.iter().find(|route| route.path == path)
    }

    /// Takes an address in a `navigate` input, such as `/things/7/?tab=log`, for the one route that it fits.
    pub(crate) fn read_address(&self, input: &mut Value) {
        let Some(to) = input.get("to").and_then(Value::as_str).filter(|to| self.route(to).is_none()) else {
            return;
        };
        let (path, query) = to.split_once('?').unwrap_or((to, ""));
        let mut fitting: Vec<_> =
            self.routes.iter().filter_map(|route| Some((route, params_in(path, &route.path)?))).collect();
        // As in any router, `/things/new` is its own route before it is a thing's.
        let fewest = fitting.iter().map(|(_, params)| params.len()).min();
        fitting.retain(|(_, params)| Some(params.len()) == fewest);
        let [(route, params)] = fitting.as_slice() else { return };
        let search: Vec<_> = url::form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        let Some(mut mended) = input.as_object().cloned() else { return };
        mended.insert("to".to_owned(), route.path.as_str().into());
        for (part, pairs) in [("params", params), ("search", &search)] {
            for (key, text) in pairs {
                let Value::Object(fields) = mended.entry(part).or_insert(json!({})) else { return };
                let value = fields.entry(key).or_insert(text.as_str().into());
                // Two values for one key have no one reading.
                if value != text && to_json(value) != *text {
                    return;
                }
            }
        }
        *input = mended.into();
    }

    /// Mends and checks a `navigate` input by the schemas of its own route.
    pub(crate) fn check(&self, input: &mut Value) -> Result<(), Refusal> {
        let Some(route) = input.get("to").and_then(Value::as_str).and_then(|to| self.route(to)) else {
            return Ok(());
        };
        let names: Vec<&str> = route.path.split('/').filter_map(path_param).collect();
        let any_id =
            |name: &&str| ((*name).to_owned(), json!({ "type": ["string", "integer"], "minLength": 1 }));
        let from_path =
            json!({ "properties": names.iter().map(any_id).collect::<Map<_, _>>(), "required": names });
        let parts = [
            (
                "params",
                route.params.as_ref().map_or(from_path, Json::value),
                route.params.is_none() && names.is_empty(),
            ),
            (
                "search",
                route.search.as_ref().map_or_else(|| json!({ "properties": {} }), Json::value),
                route.search.is_none(),
            ),
        ];
        parts.into_iter().try_for_each(|(key, schema, takes_none)| {
            let schema = Schema::new(schema).map_err(Refusal::Unusable)?.closed();
            schema.check(input.get_mut(key).unwrap_or(&mut json!({}))).map_err(|refusal| match refusal {
                Refusal::Invalid(_) if takes_none => {
                    Refusal::Invalid(format!("{} takes no \"{key}\".", route.path))
                }
                Refusal::Invalid(faults) => {
                    Refusal::Invalid(format!("In the \"{key}\" of {}:\n{faults}", route.path))
                }
                unusable => unusable,
            })
        })
    }
}
