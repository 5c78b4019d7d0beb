//! The tool that passes a change to whatever owns the proposal on screen.

use super::source::{LeftOut, Listed, Outcome, Runs, Scope, ServerTool, Source, object, text_in, words};
use crate::failure::Failure;
use crate::host::{Builder, Context, Hook, Revised, Revision};
use crate::json::depth;
use crate::limits;
use crate::policy::Effect;
use crate::text::{clip, to_json};
use crate::wire::names::{BASE_REVISION, PROPOSAL, REVISE};
use futures::future::LocalBoxFuture;
use serde_json::{Value, json};
use std::rc::Rc;

const ABOUT: &str = "Changes the proposal on screen, or undoes its last change. Pass one change a call, in the \
    person's own words. Afterwards reply in one line: what changed, or the reason or error exactly as given.";

pub(super) struct Revise(pub Rc<Builder>);

impl Source for Revise {
    fn list(&self, scope: &Scope) -> Vec<Result<Listed, LeftOut>> {
        let reviser = scope.scene.meta(PROPOSAL).and_then(|proposal| self.0.reviser_of(&proposal).cloned());
        let listed = |hook| {
            let schema = object(json!({ "request": words(1_000) }), &["request"]);
            Ok(Listed::new(REVISE, ABOUT, &schema, Runs::OnServer(Rc::new(Reviser(hook)))))
        };
        reviser.map(listed).into_iter().collect()
    }
}

struct Reviser(Hook<Revision, Revised>);

impl ServerTool for Reviser {
    fn effect(&self) -> Effect {
        Effect::Write
    }

    fn run<'a>(&'a self, context: &'a Context, input: Value) -> LocalBoxFuture<'a, Result<Outcome, Failure>> {
        Box::pin(async move {
            let shown = context.meta(PROPOSAL).unwrap_or_default();
            let base = shown.get(BASE_REVISION).cloned();
            let if_revision =
                base.ok_or_else(|| Failure::internal("the published proposal has no baseRevision"))?;
            let request = text_in(&input, "request").to_owned();
            let revision = Revision { request, proposal: shown.clone(), if_revision };
            let Revised { proposal, summary } = context.call(&self.0, revision).await?;
            let output = json!({ "revised": clip(&summary, 400) });
            let proposal = Some(successor(proposal, &shown)?);
            let base = Some(shown).filter(|shown| depth(shown) <= limits::ARGUMENT_DEPTH);
            Ok(Outcome { output, proposal, base, ..Outcome::default() })
        })
    }
}

/// The revised proposal, named as the last was, so that the next call finds the same reviser.
fn successor(mut proposal: Value, shown: &Value) -> Result<Value, Failure> {
    let fits = to_json(&proposal).len() <= limits::APP_BYTES && depth(&proposal) <= limits::ARGUMENT_DEPTH;
    let fields = proposal.as_object_mut().filter(|fields| fits && fields.contains_key(BASE_REVISION));
    let fields = fields
        .ok_or_else(|| Failure::internal("the revised proposal has no baseRevision, or is too large"))?;
    for (key, value) in ["kind", "id"].into_iter().filter_map(|key| Some((key, shown.get(key)?))) {
        fields.entry(key).or_insert_with(|| value.clone());
    }
    Ok(proposal)
}
