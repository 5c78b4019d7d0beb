//! What an app has published, as a turn holds it and as the model reads it.

mod catalog;
mod prompt;
mod screen;

pub(crate) use catalog::{Catalog, path_param};
pub(crate) use prompt::INSTRUCTIONS;
pub(crate) use screen::describe;

use crate::limits;
use crate::revise::{PROPOSAL, version};
use crate::wire::{self, App, Json, PageChange, Shape, View};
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
}

fn proposal_in(view: &mut Option<View>) -> Option<&mut Json> {
    view.as_mut()?.meta.as_mut()?.get_mut(PROPOSAL)
}

impl Page {
    pub(crate) fn new(view: Option<View>, payloads: Vec<Shape>) -> Self {
        Self { view, payloads, superseded: Vec::new() }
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

/// The error is for the developer. The turn then goes on as a plain host's would.
pub(crate) fn read(json: &RawValue) -> Result<App, String> {
    let ignored = |reason: String| format!("The request's \"app\" was ignored: {reason}.");
    if json.get().len() > limits::APP_BYTES {
        return Err(ignored(format!("it is over {} MB", limits::APP_BYTES >> 20)));
    }
    match serde_json::from_str::<App>(json.get()).map_err(|error| ignored(wire::cause(&error)))? {
        app if app.v == 1 => Ok(app),
        app => Err(ignored(format!("it is version {}, and this server reads version 1", app.v))),
    }
}
