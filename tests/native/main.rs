//! The engine, driven natively through its driver interface.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod recovery;
mod rig;
mod turns;
