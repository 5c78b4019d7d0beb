//! The record of a change, and its delivery to the host.

use super::{Builder, Context, Scene};
use crate::auth::User;
use crate::provider::{ModelClient, Spent};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::rc::Rc;

/// The waits before each try.
const TRIES_MS: [u64; 3] = [0, 1_000, 4_000];

/// How a call ended. A stored format.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CallOutcome {
    /// It ran, with no card.
    Done,
    /// The person said yes, and it ran.
    Confirmed,
    /// The person said no.
    Declined,
    /// The page or the host would not run it.
    Refused,
    /// The model wrote it wrongly, and it never left the server.
    Rejected,
    /// It ran, and gave an error.
    Failed,
    /// No result came. It may have run.
    #[default]
    Unanswered,
    /// The person took it back.
    Undone,
}

/// Where a call runs. A stored format.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Side {
    /// In the browser, so all that is known of it is the browser's word.
    #[default]
    Page,
    /// In the Worker.
    Server,
}

/// A call that changed something, or may have.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The call's id. With `outcome` and `offset`, it tells a record that is delivered twice.
    pub call: String,
    /// The tool's name.
    pub tool: String,
    /// Where it ran.
    pub side: Side,
    /// How it ended.
    pub outcome: CallOutcome,
    /// When the Worker learned of it, in milliseconds since the Unix epoch.
    pub at: u64,
    /// The turn, as the log names it. Absent when the page reports outside one.
    pub turn: Option<String>,
    /// The thread, likewise.
    pub thread: Option<String>,
    /// The call's input.
    pub input: Value,
    /// What it answered.
    pub result: Value,
    /// Of a change to many records, or its undo: each record, as it was and as it is.
    pub records: Vec<Value>,
    /// Present with those: how many of them have come in earlier deliveries.
    pub offset: Option<u32>,
}

/// A change on its way to the host.
#[derive(Debug)]
pub struct Audit {
    pub(crate) user: User,
    /// What the person wrote.
    pub(crate) message: String,
    pub(crate) change: Change,
}

impl Audit {
    /// Returns whether the host took it.
    pub(crate) async fn deliver(self, client: ModelClient, host: &Builder) -> bool {
        let Some(auditor) = &host.auditor else { return true };
        let context = Context {
            client,
            grounder: None,
            scene: Rc::new(Scene { user: self.user, view: None }),
            message: self.message.into(),
            background: "".into(),
            spent: Spent::default(),
        };
        for wait in TRIES_MS {
            context.client.platform.sleep(wait).await;
            if context.call(auditor, self.change.clone()).await.is_ok() {
                return true;
            }
        }
        let call = crate::text::to_json(&self.change.call);
        context
            .client
            .platform
            .warn(&format!("The audit hook failed {} times for the call {call}.", TRIES_MS.len()));
        false
    }
}
