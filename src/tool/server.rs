//! Runs a call that the server answers itself.

use crate::host::{Cause, Context, Failure, Scene};
use crate::job::Runner;
use crate::limits;
use crate::model::Usage;
use crate::schema::depth;
use crate::text::{clip, to_json};
use crate::wire::{Json, Payload, Shape};
use crate::{generate, revise};
use serde_json::{Value, json};
use std::rc::Rc;

#[derive(Debug, Clone)]
pub(crate) enum Service {
    Generate(Rc<[Shape]>),
    Revise,
    /// A host's tool, by the call's name.
    Host,
}

/// A call for the server to run.
#[derive(Debug)]
pub struct Task {
    pub(crate) service: Service,
    pub(crate) name: String,
    pub(crate) input: Value,
    pub(crate) scene: Scene,
    pub(crate) message: String,
}

/// What came of a [`Task`].
#[derive(Debug, Default)]
pub struct Served {
    pub(crate) output: Value,
    pub(crate) failed: bool,
    pub(crate) payload: Option<Payload>,
    pub(crate) proposal: Option<Value>,
    pub(crate) usage: Usage,
}

impl Task {
    /// Such a task is left to finish when its turn is stopped, so that no write is cut in half.
    pub(crate) fn may_write(&self) -> bool {
        !matches!(self.service, Service::Generate(_))
    }

    pub(crate) async fn run(self, runner: &Runner) -> Served {
        let Self { service, name, input, scene, message } = self;
        let context = Context {
            runner: runner.clone(),
            scene: Rc::new(scene),
            message: message.into(),
            spent: Rc::default(),
        };
        let served = serve(&context, service, &name, input).await.unwrap_or_else(|failure| {
            if let Cause::Internal(detail) = &failure.0 {
                runner.platform.warn(&format!("The tool {name} failed: {}", clip(detail, 400)));
            }
            Served { output: failure.output(), failed: true, ..Served::default() }
        });
        Served { usage: context.spent.get(), ..served }
    }
}

async fn serve(context: &Context, service: Service, name: &str, input: Value) -> Result<Served, Failure> {
    let text = |key: &str| input.get(key).and_then(Value::as_str).unwrap_or_default();
    let gone = || Failure::internal("it is not registered");
    match service {
        Service::Generate(shapes) => {
            let shape = shapes.iter().find(|shape| shape.name == text("kind")).ok_or_else(gone)?;
            let value = generate::make(context, shape, text("request")).await?;
            let label = ["name", "title", "label"]
                .iter()
                .find_map(|key| value.get(key)?.as_str())
                .map(|label| clip(label, 80));
            let output = json!({ "made": shape.name, "label": label, "note": "The person has a card that opens it. It is not saved." });
            let payload = Payload { kind: shape.name.clone(), v: shape.v, value: Json::of(&value) };
            Ok(Served { output, payload: Some(payload), ..Served::default() })
        }
        Service::Revise => {
            let revised = revise::revise(context, text("request")).await?;
            let output = json!({ "revised": clip(&revised.summary, 400) });
            Ok(Served { output, proposal: Some(revised.proposal), ..Served::default() })
        }
        Service::Host => {
            let tool = context.runner.agent.host.tools.get(name).ok_or_else(gone)?;
            let output = context.call(&tool.run, input).await?;
            if to_json(&output).len() > limits::RESPONSE_BYTES || depth(&output) > limits::ARGUMENT_DEPTH {
                return Err(Failure::gave_up("The tool ran, but its result is too large to show."));
            }
            Ok(Served { output, ..Served::default() })
        }
    }
}
