//! The tiers' revisions, in a Durable Object. Rows are only ever added.

use crate::tiers::Rules;
use serde::{Deserialize, Serialize};
use worker::{
    DurableObject, Env, Method, Request, RequestInit, Response, Result, SqlStorage, State, durable_object,
    wasm_bindgen,
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Write {
    pub if_revision: u32,
    /// Absent to undo the last change.
    pub rules: Option<Rules>,
    /// The screen, with any hand edits. They are a change of their own, and are undone apart.
    pub before: Option<Rules>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Proposal {
    base_revision: u32,
    #[serde(flatten)]
    rules: Rules,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Proposal(Proposal),
    Declined(String),
    /// The current revision.
    Stale(u32),
}

/// With no write, reads.
pub(crate) async fn send(env: &Env, write: Option<Write>) -> Result<Outcome> {
    let mut init = RequestInit::new();
    init.with_method(Method::Post).with_body(Some(serde_json::to_string(&write)?.into()));
    let store = env.durable_object("TierStore")?.get_by_name("shop")?;
    store.fetch_with_request(Request::new_with_init("https://store/", &init)?).await?.json().await
}

const UNDO_DEPTH: usize = 20;

/// What each further undo goes back to, the nearest last.
#[derive(Deserialize)]
#[serde(untagged)]
enum Earlier {
    Many(Vec<Rules>),
    One(Rules),
}

#[derive(Deserialize)]
struct Row {
    revision: u32,
    rules: String,
    before: String,
}

/// One shop's tiers.
#[durable_object(fetch)]
pub struct TierStore(SqlStorage);

impl DurableObject for TierStore {
    fn new(state: State, _: Env) -> Self {
        Self(state.storage().sql())
    }

    async fn fetch(&self, mut request: Request) -> Result<Response> {
        Response::from_json(&self.apply(request.json().await?)?)
    }
}

impl TierStore {
    /// There is no await between the check and the write, so nothing can come between them.
    fn apply(&self, write: Option<Write>) -> Result<Outcome> {
        let newest = "CREATE TABLE IF NOT EXISTS revisions (revision INTEGER PRIMARY KEY, rules TEXT, before TEXT); \
            SELECT * FROM revisions ORDER BY revision DESC LIMIT 1";
        let (revision, current, mut earlier) = match self.0.exec(newest, None)?.to_array::<Row>()?.pop() {
            Some(row) => match (serde_json::from_str(&row.rules)?, serde_json::from_str(&row.before)?) {
                (rules, Earlier::Many(earlier)) => (row.revision, rules, earlier),
                (rules, Earlier::One(before)) => (row.revision, rules, vec![before]),
            },
            None => (1, Rules::default(), Vec::new()),
        };
        let Some(write) = write else {
            return Ok(Outcome::Proposal(Proposal { base_revision: revision, rules: current }));
        };
        if write.if_revision != revision {
            return Ok(Outcome::Stale(revision));
        }
        let edited = write.before.filter(|on_screen| *on_screen != current);
        // Undoing hand edits goes back to what is stored, and needs no revision either.
        if write.rules.as_ref().map_or(edited.is_some(), |rules| *rules == current) {
            return Ok(Outcome::Proposal(Proposal { base_revision: revision, rules: current }));
        }
        if let Some(rules) = &write.rules {
            earlier.push(current);
            earlier.extend(edited.filter(|edited| edited != rules && edited.objection().is_none()));
        }
        let Some(rules) = write.rules.or_else(|| earlier.pop()) else {
            return Ok(Outcome::Declined("There is nothing to undo.".to_owned()));
        };
        if let Some(objection) = rules.objection() {
            return Ok(Outcome::Declined(objection));
        }
        let before = serde_json::to_string(&earlier.split_off(earlier.len().saturating_sub(UNDO_DEPTH)))?;
        let row = vec![f64::from(revision + 1).into(), serde_json::to_string(&rules)?.into(), before.into()];
        self.0.exec("INSERT INTO revisions VALUES (?, ?, ?)", row)?;
        Ok(Outcome::Proposal(Proposal { base_revision: revision + 1, rules }))
    }
}
