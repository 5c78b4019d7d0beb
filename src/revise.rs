//! Passes a change to the engine that owns the proposal on screen.

use crate::host::{Context, Failure, Revised, Revision};
use crate::limits;
use crate::text::to_json;
use serde_json::Value;

pub(crate) const PROPOSAL: &str = "proposal";
const BASE: &str = "baseRevision";

/// Names one revision of one proposal.
pub(crate) fn version(proposal: &Value) -> String {
    crate::text::sha256(&to_json(&["kind", "id", BASE].map(|key| proposal.get(key))))
}

pub(crate) async fn revise(context: &Context, request: &str) -> Result<Revised, Failure> {
    let proposal = context.meta(PROPOSAL).unwrap_or_default();
    let reviser = context
        .runner
        .agent
        .host
        .reviser_of(&proposal)
        .ok_or_else(|| Failure::internal("there is no reviser"))?;
    let base = proposal
        .get(BASE)
        .cloned()
        .ok_or_else(|| Failure::internal("the published proposal has no baseRevision"))?;
    let revision =
        Revision { request: request.to_owned(), proposal: proposal.clone(), if_revision: base.clone() };
    let mut revised = context.call(reviser, revision).await?;
    let fits = to_json(&revised.proposal).len() <= limits::APP_BYTES
        && crate::schema::depth(&revised.proposal) <= limits::ARGUMENT_DEPTH;
    match &mut revised.proposal {
        Value::Object(fields) if fits && fields.contains_key(BASE) => {
            // The next call must find the same reviser.
            for (key, value) in ["kind", "id"].into_iter().filter_map(|key| Some((key, proposal.get(key)?))) {
                fields.entry(key).or_insert_with(|| value.clone());
            }
            Ok(revised)
        }
        _ => Err(Failure::internal("the revised proposal has no baseRevision, or is too large")),
    }
}
