//! Keeps for the policy what calls have shown the model.

use super::content::answer;
use super::result::Fields;
use crate::limits;
use crate::policy::{Evidence, Origin};
use crate::text::to_json;
use crate::wire::names::GENERATE;
use crate::wire::{Json, PageChange, Ran, Source, ToolOutput};

const RESULT: Origin = Origin::Outside(Source::Result);

/// `input` is JSON.
pub(crate) fn witness_call(evidence: &mut Evidence, tool: &str, input: &str, output: &ToolOutput) {
    evidence.add(Origin::Call, tool, input);
    let mut fields: Fields = match output {
        ToolOutput::Value(Some(json)) if json.get().starts_with('{') => {
            serde_json::from_str(json.get()).unwrap_or_default()
        }
        _ => Fields::new(),
    };
    let page = fields.get("app").filter(|json| json.get().len() <= limits::APP_BYTES);
    let change = page.and_then(|json| serde_json::from_str::<PageChange>(json.get()).ok());
    // A draft is a model's work, too.
    let origin = if tool == GENERATE && fields.contains_key("made") { Origin::Call } else { RESULT };
    if change.is_some()
        || fields.contains_key("done") && ["result", "told"].iter().any(|key| fields.contains_key(*key))
    {
        fields.remove("app");
        // The page's name and purpose are the app's own words.
        fields.retain(|key, json| key != "note" || !json.get().starts_with("\"The page "));
        for json in fields.into_values() {
            evidence.add(origin, tool, &answer(ToolOutput::Value(Some(json))).text);
        }
    } else {
        evidence.add(origin, tool, &answer(output.clone()).text);
        // What an MCP server gives as data, beside its words.
        let data = fields.get("value").filter(|_| fields.contains_key("__aui_modelContent"));
        data.inspect(|json| evidence.add(origin, tool, json.get()));
    }
    change.inspect(|change| evidence.add_page(&change.view));
}

pub(super) fn witness_ran(evidence: &mut Evidence, ran: &Ran) {
    let input = ran.input.as_ref().map_or("", Json::text);
    if ran.by_assistant != Some(true) {
        evidence.add(Origin::Person, "", input);
    }
    evidence.add(Origin::Call, &ran.name, input);
    let found: Vec<_> = ran.items.iter().flatten().map(|item| (&item.label, &item.kind, &item.id)).collect();
    evidence.add(RESULT, &ran.name, &to_json(&found));
    ran.told.as_ref().inspect(|told| evidence.add(RESULT, &ran.name, told));
}
