//! What travels between the browser and the server. Reading is lenient and borrows from the
//! frame; writing emits only what the unmodified hooks accept.

mod app;
mod change;
mod chunk;
mod code;
mod feedback;
mod incoming;
mod inspection;
mod message;
pub(crate) mod names;
mod outgoing;
mod policy;
mod thread;
#[cfg(test)]
mod typescript;

pub(crate) use app::{
    Address, App, CatalogRef, Clock, Day, Filters, Json, PageChange, Payload, Ran, RanItem, RevisedProposal,
    Route, Shape, Sort, View,
};
pub(crate) use change::{ChangeKind, ChangeReport};
pub(crate) use chunk::{Chunk, Descriptor, FinishReason, Metadata, ReplyMetadata, ReplyNote};
pub use code::Code;
pub(crate) use code::Reason;
pub(crate) use feedback::{Feedback, turn_id};
pub use incoming::RequestError;
pub(crate) use incoming::{
    Body, ClientFrame, Decision, LentTool, Removals, ToolListError, ToolOutput, ToolResult, cause, string,
};
pub(crate) use inspection::{InspectedCall, InspectedRequest, Inspection};
pub(crate) use message::{Doubt, Part, PartApproval, Role, UiMessage};
pub(crate) use outgoing::{Notice, Outcome, Response, ServerFrame};
pub use outgoing::{PING, PONG};
pub(crate) use policy::{CallPolicy, Caution, Handled, Source, StrangerValue};
pub(crate) use thread::ThreadPage;
pub use thread::{Status, Thread};
