//! An app's routes, as the model reads them.

use super::screen::word;
use crate::app::Catalog;
use crate::text::json_line;
use crate::wire::Route;
use serde_json::json;

pub(super) fn routes(catalog: &Catalog) -> String {
    let line = |route: &Route| {
        let about = json_line(&json!(format!("{}. {}", route.title, route.purpose).trim_matches(['.', ' '])));
        let schemas =
            [("params", &route.params), ("search", &route.search)].into_iter().filter_map(|(name, json)| {
                let mut schema = json.as_ref()?.value();
                schema.as_object_mut()?.shift_remove("$schema");
                Some(format!(" {name}: {}", json_line(&schema)))
            });
        let makes = route.makes.iter().map(|kinds| format!(" makes: {}", json_line(&json!(kinds))));
        format!("\n- {} {about}{}", word(&route.path), schemas.chain(makes).collect::<String>())
    };
    "The app's pages, with JSON Schemas for their params and search:".to_owned()
        + &catalog.routes.iter().map(line).collect::<String>()
}
