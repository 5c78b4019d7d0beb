//! The tools of the operator's MCP servers.

use super::source::{LeftOut, Listed, Outcome, Runs, Scope, ServerTool, Source};
use crate::failure::Failure;
use crate::host::Context;
use crate::mcp::{CallError, Mcp, RemoteTool, Server};
use crate::policy::Effect;
use crate::text::to_json;
use futures::future::LocalBoxFuture;
use serde_json::{Value, json};
use std::rc::Rc;

const UNAVAILABLE: &str = "This tool is not working at the moment, and nothing was done.";

pub(super) struct McpTools(pub Rc<Mcp>);

impl McpTools {
    /// Whether a tool of this name is offered on the route.
    pub(super) fn offers(&self, name: &str, route: Option<&str>) -> bool {
        let has = |server: &Rc<Server>| {
            let own = name.strip_prefix(&server.name_of("")).zip(self.0.tools(server).ok());
            own.is_some_and(|(own, tools)| tools.usable.iter().any(|tool| tool.name == own))
        };
        self.0.servers_on(route).any(has)
    }
}

impl Source for McpTools {
    fn list(&self, scope: &Scope) -> Vec<Result<Listed, LeftOut>> {
        let mut listed = Vec::new();
        for server in self.0.servers_on(scope.scene.route()) {
            let fault = |why: String| Err(LeftOut::Server(server.name.clone(), why));
            let tools = self.0.tools(server).unwrap_or_else(|error| {
                listed.push(fault(error.to_string()));
                Rc::default()
            });
            listed.extend(tools.faults.iter().cloned().map(fault));
            listed.extend(tools.usable.iter().map(|tool| {
                let runs = McpTool { mcp: self.0.clone(), server: server.clone(), tool: tool.clone() };
                Ok(Listed {
                    name: server.name_of(&tool.name),
                    description: tool.description.clone(),
                    parameters: Some(tool.schema.clone()),
                    runs: Runs::OnServer(Rc::new(runs)),
                })
            }));
        }
        listed
    }
}

struct McpTool {
    mcp: Rc<Mcp>,
    server: Rc<Server>,
    tool: Rc<RemoteTool>,
}

impl ServerTool for McpTool {
    fn effect(&self) -> Effect {
        if self.tool.writes { Effect::Write } else { Effect::Read { is_open_world: self.tool.is_open_world } }
    }

    fn title(&self) -> Option<String> {
        self.tool.title.clone()
    }

    fn needs_approval(&self, _: &Value) -> bool {
        self.server.needs_approval(self.tool.writes)
    }

    fn run<'a>(&'a self, context: &'a Context, input: Value) -> LocalBoxFuture<'a, Result<Outcome, Failure>> {
        Box::pin(async move {
            let platform = &*context.client.platform;
            let name = to_json(&self.server.name_of(&self.tool.name));
            let warn = |error| platform.warn(&format!("The MCP call {name} failed: {error}."));
            Ok(match self.mcp.call((&self.server, &self.tool), &context.user.id, input, platform).await {
                Ok(output) => Outcome { output, ..Outcome::default() },
                Err(CallError::Reported(text)) => Outcome::harmless(json!({ "error": text })),
                Err(CallError::Failed(error)) => {
                    warn(error);
                    Outcome::harmless(json!({ "error": UNAVAILABLE }))
                }
                Err(CallError::Unknown(error)) => {
                    warn(error);
                    Outcome::unknown()
                }
            })
        })
    }
}
