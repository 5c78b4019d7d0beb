//! Reads what a model wrote for what it meant: reasoning or calls as text, and untidy arguments.
//!
//! The readers of text work on a stream. They hold back only what may yet turn out to be markup, and
//! give the same result wherever the stream is split. Nothing here lets a call past the gate.

mod arguments;
mod echoes;
mod envelope;
mod links;
mod loose_calls;
mod markers;
mod markup;
mod name;
mod repeated;
mod text_calls;
mod think;

pub(crate) use arguments::{ArgumentsError, parse_arguments};
pub(crate) use echoes::{Echoes, Notes};
pub(crate) use envelope::WrittenCall;
pub(crate) use loose_calls::{LooseCalls, Signatures};
pub(crate) use markers::{BEFORE, Claim, Claims, asks_only_to_undo, defused, has_marker, last_claim};
pub(crate) use markup::Offered;
pub(crate) use name::among_debris;
pub(crate) use repeated::listed;
pub(crate) use text_calls::{Held, TextCalls};
pub(crate) use think::ThinkTags;
