//! A user's hub: the thread list, and the account that their turns are counted against.

mod approvals;
mod erasure;
mod methods;
mod starts;
mod store;
mod title;

pub use store::ThreadStore;

use crate::account::{LimitError, Meter, Purpose, Query, ThreadSize, Verdict};
use crate::auth::User;
use crate::job::Runner;
use crate::limits;
use crate::platform::StoreError;
use crate::text::{mend_json, sha256, to_json};
use crate::wire::{Notice, ServerFrame};
use methods::Done;
use serde::Deserialize;
use serde_json::{Value, json};

const METER: &str = "meter";
/// These two start a key that ends in a thread's name. Such a thread need not be in the list.
const SIZE: &str = "size-";
const VISITED: &str = "visited-";

/// Holds nothing between calls: all of its state is in the store.
pub struct Hub<'a> {
    /// Makes titles, and reaches the user's chats.
    pub runner: &'a Runner,
    /// Its storage.
    pub store: &'a dyn ThreadStore,
}

/// Frames to send, in this order.
#[derive(Debug, Default)]
pub struct Replies {
    /// For each of the user's sockets.
    pub to_all: Vec<String>,
    /// For the socket that asked.
    pub to_sender: Vec<String>,
}

#[derive(Deserialize)]
struct Frame {
    r#type: String,
    #[serde(default)]
    id: Value,
    #[serde(default)]
    method: String,
    #[serde(default)]
    args: Vec<Value>,
}

impl Hub<'_> {
    /// The frames that a new socket gets.
    pub fn greeting(&self, name: &str) -> Vec<String> {
        [to_json(&ServerFrame::Identity { name, agent: "thread-hub" })]
            .into_iter()
            .chain(self.state())
            .collect()
    }

    /// `agent.state` is the list's first page.
    fn state(&self) -> Option<String> {
        let page = store::page(self.store, None, limits::PAGE, None).ok()?;
        Some(json!({ "type": "cf_agent_state", "state": page }).to_string())
    }

    /// Answers a frame from one of the user's sockets.
    pub async fn frame(&self, user: &User, text: &str, fresh_id: u64) -> Replies {
        let readable = Some(text).filter(|text| text.len() <= limits::HUB_FRAME_BYTES);
        let Some(frame) = readable.and_then(|text| serde_json::from_str::<Frame>(&mend_json(text)).ok())
        else {
            let message = format!("A frame was malformed or over {} KB.", limits::HUB_FRAME_BYTES >> 10);
            return Replies { to_sender: vec![to_json(&Notice::Warning { message })], ..Replies::default() };
        };
        let mut replies = Replies::default();
        match frame.r#type.as_str() {
            "rpc" => {
                let reply = match self.method(user, &frame.method, &frame.args, fresh_id).await {
                    Ok(Done { result, change }) => {
                        replies.to_all.extend(
                            change
                                .iter()
                                .flat_map(|change| self.state().into_iter().chain([to_json(change)])),
                        );
                        json!({ "type": "rpc", "id": frame.id, "success": true, "done": true, "result": result })
                    }
                    Err(error) => {
                        json!({ "type": "rpc", "id": frame.id, "success": false, "error": error.to_string(), "code": error.code() })
                    }
                };
                replies.to_sender.push(reply.to_string());
            }
            // The sender keeps a refused value until it is given another.
            "cf_agent_state" => {
                let error = "The thread list changes only through the hub's methods.";
                replies.to_sender.push(json!({ "type": "cf_agent_state_error", "error": error }).to_string());
                replies.to_sender.extend(self.state());
            }
            _ => {}
        }
        replies
    }

    /// Answers a query, as JSON, from one of the user's turns.
    pub fn query(&self, json: &str) -> String {
        to_json(
            &serde_json::from_str(json)
                .ok()
                .and_then(|query| self.account(query).ok())
                .unwrap_or(Verdict::Unavailable),
        )
    }

    fn account(&self, query: Query) -> Result<Verdict, StoreError> {
        // A hash's first digit picks one of 16 slots, which bounds what a user can store.
        let slot = |hash: &str| format!("catalog-{}", hash.chars().next().unwrap_or('0'));
        let now = self.runner.platform.now();
        match query {
            Query::Admit(purpose) => {
                self.metered(|meter| meter.admit(now, purpose, &self.runner.agent.settings))
            }
            Query::Visit(thread, purpose) => {
                let verdict =
                    purpose.map_or(Ok(Verdict::Granted), |purpose| self.account(Query::Admit(purpose)))?;
                let key = format!("{VISITED}{thread}");
                if verdict == Verdict::Granted
                    && self.store.get(&thread)?.is_none()
                    && self.store.read(&key)?.is_none()
                {
                    self.store.write(&key, "1")?;
                }
                Ok(verdict)
            }
            Query::Reserve(purpose, size) => self.resize(size, Some(purpose)),
            Query::Stored(size) => self.resize(size, None),
            Query::Spend(tokens) => self.metered(|meter| {
                meter.spend(now, tokens);
                Ok(())
            }),
            Query::Catalog(hash) => {
                let routes = self.store.read(&slot(&hash))?.filter(|routes| sha256(routes) == hash);
                Ok(routes.map_or(Verdict::Unavailable, Verdict::Catalog))
            }
            Query::OpenApprovals(signatures) => {
                approvals::open(self.store, now, signatures).map(|()| Verdict::Granted)
            }
            Query::CloseApprovals(signatures, calls) => {
                let started = starts::among(self.store, now, calls)?;
                Ok(Verdict::Closed(approvals::close(self.store, now, &signatures)?, started))
            }
            Query::Claim(start, known) => starts::claim(self.store, now, start, &known),
            Query::Release(call) => starts::release(self.store, now, &call).map(|()| Verdict::Granted),
            Query::KeepCatalog(routes) => {
                self.store.write(&slot(&sha256(&routes)), &routes).map(|()| Verdict::Granted)
            }
        }
    }

    /// With a purpose, the change has yet to be made and can be refused.
    fn resize(
        &self,
        ThreadSize { thread, bytes }: ThreadSize,
        purpose: Option<Purpose>,
    ) -> Result<Verdict, StoreError> {
        let (now, settings, key) =
            (self.runner.platform.now(), &self.runner.agent.settings, format!("{SIZE}{thread}"));
        let before = self.store.read(&key)?.and_then(|text| text.parse().ok()).unwrap_or(0);
        if purpose.is_none() && before == bytes {
            return Ok(Verdict::Granted);
        }
        let verdict = self.metered(|meter| {
            if let Some(purpose) = purpose {
                meter.has_room(before, bytes, settings)?;
                meter.admit(now, purpose, settings)?;
            }
            meter.resize(before, bytes);
            Ok(())
        })?;
        if verdict == Verdict::Granted && before != bytes {
            self.store.write(&key, &if bytes == 0 { String::new() } else { bytes.to_string() })?;
        }
        Ok(verdict)
    }

    fn metered(
        &self,
        change: impl FnOnce(&mut Meter) -> Result<(), LimitError>,
    ) -> Result<Verdict, StoreError> {
        let mut meter =
            self.store.read(METER)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
        if let Err(limit) = change(&mut meter) {
            return Ok(Verdict::Denied(limit.to_string()));
        }
        self.store.write(METER, &to_json(&meter)).map(|()| Verdict::Granted)
    }
}
