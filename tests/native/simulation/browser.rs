//! The browser's side of a simulation: what reaches the page, and what never may.

use lendhand::driver::SocketId;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Browser {
    /// Every socket there has been, with its tab.
    pub tabs: BTreeMap<SocketId, String>,
    /// Sockets that carry nothing either way, which the server does not know.
    pub dead: BTreeSet<SocketId>,
    in_flight: Vec<(SocketId, Value)>,
    pub offers: Vec<(SocketId, Value)>,
    /// The page's own calls that were sent, whether or not they arrived.
    pub calls: Vec<(SocketId, Value)>,
    arrived: Vec<Value>,
    pub ends: BTreeSet<(SocketId, String)>,
    /// The server's calls that the page shows, by amount. Tabs share them, as they share a store.
    pub shown: BTreeMap<u64, Value>,
    /// Those that the page was asked to approve, and has no outcome of.
    pub asked: BTreeMap<u64, Value>,
    /// Every call that it was ever asked about, by amount.
    pub approvals: BTreeMap<u64, Value>,
    pub allows_late_frames: bool,
}

/// Every third write needs approval.
pub fn needs_approval(amount: u64) -> bool {
    amount.is_multiple_of(3)
}

fn chunk_of(frame: &Value) -> Value {
    serde_json::from_str(frame["body"].as_str().unwrap_or_default()).unwrap_or_default()
}

impl Browser {
    /// Takes a frame as the server sends it.
    pub fn sent(&mut self, socket: SocketId, frame: &Value) -> Result<(), String> {
        let stream = (socket, frame["id"].as_str().unwrap_or_default().to_owned());
        let is_push = stream.1.ends_with(".push");
        if frame["type"] == "cf_agent_use_chat_response"
            && self.ends.contains(&stream)
            && !is_push
            && !self.allows_late_frames
        {
            return Err(format!("a stream went on after its end: {frame}"));
        } else if frame["done"] == true {
            self.ends.insert(stream);
        }
        if !self.dead.contains(&socket) {
            self.in_flight.push((socket, frame.clone()));
        }
        let chunk = chunk_of(frame);
        if chunk["type"] != "tool-input-available" || chunk["toolName"] == "add" {
            return Ok(());
        }
        if chunk["toolName"] != "paint" || chunk["input"] != json!({ "colour": "red" }) {
            return Err(format!("an invalid call was sent: {chunk}"));
        }
        // A hook runs each id once, so a call may be pushed again to the tab that was sent it.
        match self.calls.iter().find(|(_, id)| *id == chunk["toolCallId"]) {
            Some((first, _)) if is_push && self.tabs[first] == self.tabs[&socket] => {}
            Some(_) => return Err(format!("a call was delivered twice, now to tab {}", self.tabs[&socket])),
            None => self.calls.push((socket, chunk["toolCallId"].clone())),
        }
        Ok(())
    }

    /// All that is on its way to the socket arrives.
    pub fn receive(&mut self, socket: SocketId) {
        for (_, frame) in self.in_flight.extract_if(.., |(to, _)| *to == socket).collect::<Vec<_>>() {
            if frame["type"] == "cf_agent_stream_resuming" {
                self.offers.push((socket, frame["id"].clone()));
            }
            let chunk = chunk_of(&frame);
            self.arrived.extend(chunk.get("toolCallId").cloned());
            let messages = frame["messages"].as_array().into_iter().flatten();
            let messages = messages.chain(frame.get("message").filter(|message| message.is_object()));
            // A call's input comes just before its output, unless it needs approval.
            if chunk["type"] == "tool-output-available"
                && let Some(part) =
                    self.asked.values_mut().find(|part| part["toolCallId"] == chunk["toolCallId"])
            {
                let part = part.clone();
                self.show(&part, &chunk["output"]);
            }
            for call in messages.flat_map(|message| message["parts"].as_array().unwrap()).chain([&chunk]) {
                let Some(amount) = call["input"]["amount"].as_u64() else { continue };
                if !needs_approval(amount) || call["state"] == "output-available" {
                    self.show(call, &call["output"]);
                } else if !self.shown.contains_key(&amount) {
                    let (id, approval) = (&call["toolCallId"], json!({ "id": "any" }));
                    let part = json!({ "type": "tool-add", "toolCallId": id, "state": "approval-requested", "input": call["input"], "approval": approval });
                    self.asked.insert(amount, part);
                    self.approvals.insert(amount, id.clone());
                }
            }
        }
    }

    fn show(&mut self, call: &Value, output: &Value) {
        let amount = call["input"]["amount"].as_u64().unwrap();
        let part = json!({ "type": "tool-add", "toolCallId": call["toolCallId"], "state": "output-available", "input": call["input"], "output": output });
        self.asked.remove(&amount);
        self.shown.insert(amount, part);
    }

    /// Whether the call has reached the page, once all that is on its way to the socket has.
    pub fn has_call(&mut self, socket: SocketId, id: &Value) -> bool {
        self.receive(socket);
        self.arrived.contains(id)
    }

    /// After Stop, the hook drops the rest of that stream.
    pub fn stop(&mut self, socket: SocketId, id: &Value) {
        self.in_flight.retain(|(to, frame)| *to != socket || frame["id"] != *id);
    }

    pub fn kill(&mut self, socket: SocketId) {
        self.dead.insert(socket);
        self.in_flight.retain(|(to, _)| *to != socket);
    }
}
