//! What an app has published, as a turn holds it.

mod catalog;

pub(crate) use catalog::{Catalog, path_param};

use crate::limits;
use crate::text::{sha256, to_json};
use crate::wire::names::{BASE_REVISION, PROPOSAL};
use crate::wire::{self, App, Json, PageChange, Route, Shape, View};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// The newest state of the page, which decides a step's tools. A stored format.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Page {
    pub view: Option<View>,
    pub payloads: Vec<Shape>,
    /// Versions of the proposal that this turn has revised away.
    #[serde(default)]
    superseded: Vec<String>,
    /// Routes beyond the catalog that this turn's calls have found, the newest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub found: Vec<Route>,
}

/// Names one revision of one proposal.
fn version(proposal: &serde_json::Value) -> String {
    sha256(&to_json(&["kind", "id", BASE_REVISION].map(|key| proposal.get(key))))
}

fn proposal_in(view: &mut Option<View>) -> Option<&mut Json> {
    view.as_mut()?.meta.as_mut()?.get_mut(PROPOSAL)
}

impl Page {
    pub(crate) fn new(view: Option<View>, payloads: Vec<Shape>) -> Self {
        Self { view, payloads, ..Self::default() }
    }

    pub(crate) fn find(&mut self, routes: Vec<Route>) {
        self.found.splice(..0, routes);
        self.found.truncate(limits::MORE_ROUTES);
    }

    pub(crate) fn proposal_version(&self) -> Option<String> {
        Some(version(&self.view.as_ref()?.meta.as_ref()?.get(PROPOSAL)?.value()))
    }

    /// Makes the next revision in this turn build on this one.
    pub(crate) fn revised(&mut self, proposal: &serde_json::Value) {
        if let Some(held) = proposal_in(&mut self.view) {
            self.superseded.push(version(&held.value()));
            *held = Json::of(proposal);
        }
    }

    pub(crate) fn change(&mut self, PageChange { view, payloads }: PageChange) {
        // The model has been shown the queries, and no tool depends on them.
        let mut before = self.view.replace(View { queries: None, ..view });
        // The screen may not have caught up with a revision yet.
        if let (Some(shown), Some(newest)) = (proposal_in(&mut self.view), proposal_in(&mut before))
            && self.superseded.contains(&version(&shown.value()))
        {
            std::mem::swap(shown, newest);
        }
        if let Some(payloads) = payloads {
            self.payloads = payloads;
        }
    }
}

/// For the developer. The turn then goes on as a plain host's would.
#[derive(Debug, thiserror::Error)]
pub(crate) enum AppError {
    #[error("it is over {} MB", limits::APP_BYTES >> 20)]
    TooLarge,
    #[error("{}", wire::cause(.0))]
    Unreadable(#[from] serde_json::Error),
    #[error("it is version {0}, and this server reads version 1")]
    Version(u32),
}

pub(crate) fn read(json: &RawValue) -> Result<App, AppError> {
    if json.get().len() > limits::APP_BYTES {
        return Err(AppError::TooLarge);
    }
    match serde_json::from_str::<App>(json.get())? {
        app if app.v == 1 => Ok(app),
        app => Err(AppError::Version(app.v)),
    }
}
