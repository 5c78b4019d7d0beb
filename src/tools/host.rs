//! The tools that a Rust host has registered.

use super::source::{LeftOut, Listed, Outcome, Runs, Scope, ServerTool, Source};
use crate::failure::Failure;
use crate::host::{Builder, Context, Hook, Tool, Traits};
use crate::json::depth;
use crate::limits;
use crate::policy::Effect;
use crate::text::to_json;
use futures::future::LocalBoxFuture;
use serde_json::Value;
use std::rc::Rc;

pub(super) struct HostTools(pub Rc<Builder>);

impl Source for HostTools {
    fn list(&self, scope: &Scope) -> Vec<Result<Listed, LeftOut>> {
        let listed = |tool: &Tool| {
            let runs = Runs::OnServer(Rc::new(HostTool(tool.run.clone(), tool.traits.clone())));
            Ok(Listed::new(&tool.name, &tool.description, &(tool.schema)(), runs))
        };
        self.0.tools.values().filter(|tool| (tool.when)(scope.scene)).map(listed).collect()
    }
}

struct HostTool(Hook<Value, Value>, Traits);

impl ServerTool for HostTool {
    fn effect(&self) -> Effect {
        if self.1.is_read_only { Effect::Read { is_open_world: false } } else { Effect::Write }
    }

    fn title(&self) -> Option<String> {
        self.1.title.clone()
    }

    fn needs_approval(&self, input: &Value) -> bool {
        self.1.needs_approval.as_ref().map_or(self.writes(), |needs| needs(input))
    }

    fn run<'a>(&'a self, context: &'a Context, input: Value) -> LocalBoxFuture<'a, Result<Outcome, Failure>> {
        Box::pin(async move {
            let output = context.call(&self.0, input).await?;
            if to_json(&output).len() > limits::RESPONSE_BYTES || depth(&output) > limits::ARGUMENT_DEPTH {
                return Err(Failure::gave_up("The tool ran, but its result is too large to show."));
            }
            Ok(Outcome { output, ..Outcome::default() })
        })
    }
}
