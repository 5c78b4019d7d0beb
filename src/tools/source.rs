//! The one interface behind which every kind of tool stands.

use crate::app::Catalog;
use crate::failure::Failure;
use crate::host::{Context, Scene};
use crate::limits;
use crate::policy::Effect;
use crate::schema::{Refusal, SchemaError};
use crate::text::{clip, to_json};
use crate::wire::{Json, RevisedProposal, Route, Shape, ToolListError};
use futures::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use std::rc::Rc;

/// All that a step's tools may depend on.
pub(crate) struct Scope<'a> {
    pub scene: &'a Scene,
    pub catalog: Option<&'a Rc<Catalog>>,
    /// Routes beyond it that the turn's calls have found.
    pub found: &'a [Route],
    pub payloads: &'a [Shape],
    /// The browser's own list of tools.
    pub lent: Option<&'a RawValue>,
}

pub(crate) trait Source {
    /// A tool whose preconditions do not hold is absent.
    fn list(&self, scope: &Scope) -> Vec<Result<Listed, LeftOut>>;
}

pub(crate) struct Listed {
    pub name: String,
    pub description: String,
    pub parameters: Option<Box<RawValue>>,
    pub runs: Runs,
}

pub(crate) enum Runs {
    InBrowser(Option<Box<dyn InputRule>>),
    OnServer(Rc<dyn ServerTool>),
}

/// What a tool asks of its input beyond its schema.
pub(crate) trait InputRule {
    /// Before the schema is checked.
    fn mend(&self, _input: &mut Value) {}

    /// Takes out what is for the next page's controls, which neither the schema nor the page is to see.
    fn set_aside(&self, _input: &mut Value) -> Option<Value> {
        None
    }

    /// After the schema is checked.
    fn check(&self, _input: &mut Value) -> Result<(), Refusal> {
        Ok(())
    }

    /// Adds what the page is sent and the model is not shown.
    fn address(&self, _input: &mut Value) {}
}

pub(crate) trait ServerTool {
    fn effect(&self) -> Effect;

    /// Such a call is recorded before it starts, and is left to finish when its turn is stopped.
    fn writes(&self) -> bool {
        self.effect() == Effect::Write
    }

    /// For the person.
    fn title(&self) -> Option<String> {
        None
    }

    /// Such a call waits until the person has said yes. The policy may have others wait too.
    fn needs_approval(&self, _input: &Value) -> bool {
        false
    }

    /// `input` has passed the gate.
    fn run<'a>(&'a self, context: &'a Context, input: Value) -> LocalBoxFuture<'a, Result<Outcome, Failure>>;
}

/// What came of a server call. A stored format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub(crate) output: Value,
    pub(crate) failed: bool,
    /// It failed, and is known to have changed nothing.
    #[serde(skip)]
    pub(crate) is_harmless: bool,
    /// Something that was made, for the page to open.
    pub(crate) payload: Option<Value>,
    /// The proposal as it now is.
    pub(crate) proposal: Option<Value>,
    /// And as the reviser was given it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) base: Option<Value>,
}

impl Outcome {
    pub(crate) fn revision(&self) -> Option<RevisedProposal> {
        Some(RevisedProposal {
            proposal: Json::of(self.proposal.as_ref()?),
            base: self.base.as_ref().map(Json::of),
        })
    }

    /// For a write that started, and was never heard of again.
    pub(crate) fn unknown() -> Self {
        Self::failure(json!({ "started": true, "unanswered": true }))
    }

    pub(crate) fn harmless(output: Value) -> Self {
        Self { is_harmless: true, ..Self::failure(output) }
    }

    pub(crate) fn failure(output: Value) -> Self {
        Self { output, failed: true, ..Self::default() }
    }
}

/// For the developer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LeftOut {
    #[error("Tools of the MCP server {} were left out: {}.", to_json(&clip(.0, 80)), .1)]
    Server(String, String),
    #[error("The tool {} was left out: {}.", to_json(&clip(.0, 80)), .1)]
    Tool(String, ToolError),
    #[error(transparent)]
    Unreadable(#[from] ToolListError),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ToolError {
    #[error("its name must have 1 to {} bytes", limits::NAME_BYTES)]
    Name,
    #[error("{0} has that name")]
    NameTaken(&'static str),
    #[error("a step has at most {} tools", limits::TOOLS)]
    TooManyTools,
    #[error("there are more than {} kinds", limits::KINDS)]
    TooManyKinds,
    #[error(transparent)]
    Schema(#[from] SchemaError),
}

impl Listed {
    pub(super) fn new(name: &str, description: &str, schema: &Value, runs: Runs) -> Self {
        let parameters = to_raw_value(schema).ok();
        Self { name: name.to_owned(), description: description.to_owned(), parameters, runs }
    }
}

pub(super) fn object(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

pub(super) fn words(most: usize) -> Value {
    json!({ "type": "string", "minLength": 1, "maxLength": most })
}

pub(super) fn choice(values: impl Serialize) -> Value {
    json!({ "type": "string", "enum": values })
}

pub(super) fn text_in<'a>(input: &'a Value, key: &str) -> &'a str {
    input.get(key).and_then(Value::as_str).unwrap_or_default()
}
