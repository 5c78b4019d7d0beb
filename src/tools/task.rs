//! Runs a call that the server answers itself.

use super::source::{Outcome, ServerTool};
use crate::failure::Cause;
use crate::host::{Builder, Context, Scene};
use crate::provider::{ModelClient, Spent};
use crate::text::clip;
use serde_json::Value;
use std::rc::Rc;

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
    pub(crate) async fn run(self, client: ModelClient, host: &Builder) -> Outcome {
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
