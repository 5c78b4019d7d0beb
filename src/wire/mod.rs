//! What travels between the browser and the server. Reading is lenient and borrows from the
//! frame; writing emits only what the unmodified hooks accept.

mod app;
mod chunk;
mod incoming;
mod message;
mod outgoing;
#[cfg(test)]
mod typescript;

pub(crate) use app::{
    App, CatalogRef, Filters, Json, PageChange, Payload, Ran, RanItem, RevisedProposal, Route, Shape, Sort,
    View,
};
pub(crate) use chunk::{Chunk, FinishReason, Metadata};
pub use incoming::too_large;
pub(crate) use incoming::{Body, ClientFrame, LentTool, ToolResult, cause, string};
pub(crate) use message::{Part, Role, UiMessage};
pub(crate) use outgoing::{Notice, Outcome, Response, ServerFrame};
