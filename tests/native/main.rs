//! The engine, driven natively through its driver interface.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod agreement;
mod app;
mod approval;
mod dead_lines;
mod decoders;
mod destinations;
mod generating;
mod hosting;
mod http;
mod integers;
mod layers;
mod ledger;
mod markers;
mod mending;
mod once;
mod outside;
mod policy;
mod prompts;
mod providers;
mod records;
mod recovery;
mod refusals;
mod retries;
mod rig;
mod simulation;
mod store_faults;
mod transcript;
mod turns;
mod world;
mod writes;
