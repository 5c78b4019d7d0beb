//! The property tests' exercise, driven by libFuzzer.
#![no_main]
#![allow(dead_code)]

#[path = "../../tests/native/decoders.rs"]
mod decoders;
#[path = "../../tests/native/rig.rs"]
mod rig;
#[path = "../../tests/native/world.rs"]
mod world;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| decoders::exercise(bytes));
