//! Runs the calls that the server answers itself.

use super::source::{Outcome, ServerTool};
use crate::failure::Cause;
use crate::host::{Builder, Context, Scene};
use crate::limits;
use crate::provider::{ModelClient, Spent};
use crate::text::clip;
use futures::future::join_all;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const TOO_LARGE: &str =
    "The results of these calls were too large together, so this one was left out. Ask for less at a time.";

/// A call for the server to run.
pub struct Task {
    pub(crate) tool: Rc<dyn ServerTool>,
    pub(crate) name: String,
    pub(crate) input: Value,
    pub(crate) scene: Scene,
    pub(crate) message: String,
    pub(crate) background: String,
    pub(crate) spent: Spent,
}

impl Task {
    /// Runs them side by side, a few at a time. A result that would take the rest past their limit is left out. A write
    /// runs alone, so its result never is.
    pub(crate) async fn run_all(tasks: Vec<Self>, client: &ModelClient, host: &Builder) -> Vec<Outcome> {
        let (waiting, held) = (RefCell::new(tasks.into_iter().enumerate()), Cell::new(0));
        let next = || waiting.borrow_mut().next();
        let lane = async |_| {
            let mut ended = Vec::new();
            while let Some((at, task)) = next() {
                let outcome = task.run(client.clone(), host).await;
                let total = held.get() + weight(&outcome.output);
                if held.get() == 0 || total <= limits::STEP_RESULT_BYTES {
                    held.set(total);
                    ended.push((at, outcome));
                } else {
                    ended.push((at, Outcome::harmless(json!({ "error": TOO_LARGE }))));
                }
            }
            ended
        };
        let mut ended: Vec<_> =
            join_all((0..limits::CALLS_AT_ONCE).map(lane)).await.into_iter().flatten().collect();
        ended.sort_by_key(|(at, _)| *at);
        ended.into_iter().map(|(_, outcome)| outcome).collect()
    }

    async fn run(self, client: ModelClient, host: &Builder) -> Outcome {
        let Self { tool, name, input, scene, message, background, spent } = self;
        let grounder = host.grounder.clone();
        let context = Context {
            client,
            grounder,
            scene: Rc::new(scene),
            message: message.into(),
            background: background.into(),
            spent,
        };
        tool.run(&context, input).await.unwrap_or_else(|failure| {
            if let Cause::Internal(detail) = &failure.0 {
                context.client.platform.warn(&format!("The tool {name} failed: {}", clip(detail, 400)));
            }
            match failure.0 {
                Cause::Declined(_) | Cause::Stale => Outcome::harmless(failure.output()),
                Cause::Internal(_) | Cause::GaveUp(_) => Outcome::failure(failure.output()),
            }
        })
    }
}

/// About how much memory it takes.
fn weight(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(weight).sum(),
            Value::Object(fields) => fields.iter().map(|(key, value)| key.len() + weight(value)).sum(),
            _ => 0,
        }
}
