//! The engine, driven natively through its driver interface.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod app;
mod generating;
mod hosting;
mod markers;
mod recovery;
mod rig;
mod turns;
mod world;
