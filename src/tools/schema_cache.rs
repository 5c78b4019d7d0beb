//! Remembers the schemas that were found fit to show as they are.
//!
//! A page sends the same ones with every message and result, and parsing them all is much of a
//! short turn's work. This only spares the parse: a call is always checked against the schema itself.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hasher};

const MOST: usize = 1024;

#[derive(Debug, Default)]
pub(super) struct SchemaCache(RefCell<BTreeSet<u64>>);

fn digest(schema: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(schema.as_bytes());
    hasher.finish()
}

impl SchemaCache {
    pub(super) fn has(&self, schema: &str) -> bool {
        self.0.borrow().contains(&digest(schema))
    }

    pub(super) fn add(&self, schema: &str) {
        let mut digests = self.0.borrow_mut();
        if digests.len() >= MOST {
            digests.clear();
        }
        digests.insert(digest(schema));
    }
}
