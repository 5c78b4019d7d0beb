//! An account of each step for the developer, with `INSPECT=on`.

use super::Turn;
use super::response::Response;
use crate::json::small_value;
use crate::model::{Call, Content, Fault, Message, Request};
use crate::wire::{InspectedRequest, Inspection};
use serde_json::json;

impl Turn {
    pub(super) fn inspect_request(&self, request: &Request) -> Option<Inspection> {
        let tools = request.tools.iter().map(|tool| {
            json!({ "name": tool.name, "description": tool.description, "parameters": small_value(&tool.parameters) })
        });
        self.agent.settings.inspects.then(|| Inspection {
            step: self.progress.tally.steps,
            request: InspectedRequest {
                system: request.system.clone(),
                messages: request.messages.iter().map(|message| in_words(message)).collect(),
                tools: tools.collect(),
            },
            ..Inspection::default()
        })
    }

    /// The step's calls are added as they go through the gate.
    pub(super) fn inspect_response(&mut self, response: &mut Response, fault: Option<Fault>) {
        self.inspections.extend(response.inspection.take().map(|step| Inspection {
            input_tokens: response.usage().input,
            cached_tokens: response.usage().cached,
            output_tokens: response.usage().output,
            fault: fault.map(|fault| format!("{fault:?}")),
            ..step
        }));
    }
}

fn in_words(message: &Message) -> String {
    let (role, content) = match message {
        Message::User(content) => ("user", content.as_slice()),
        Message::Assistant(_) => ("assistant", [].as_slice()),
    };
    let files = content.iter().filter_map(|piece| match piece {
        Content::File(file) => Some(format!("(A file of type {}.)", file.media_type)),
        Content::Text(_) => None,
    });
    let call = |Call { name, arguments, result, .. }: &Call| {
        format!("call: {name} {arguments}\nresult: {}", result.text)
    };
    let lines: Vec<String> =
        message.texts().map(str::to_owned).chain(files).chain(message.calls().map(call)).collect();
    format!("{role}: {}", lines.join("\n\n"))
}
