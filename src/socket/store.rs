//! A chat's storage, and what it has yet to take.

use crate::platform::StoreError;
use crate::wire::{Code, Reason};
use std::collections::BTreeMap;

/// Text by key. A chat writes to it directly, so that no large text waits in memory beside the
/// next. The writes of one input must commit together, and before any of its effects.
pub trait Store {
    /// The text under `key`, if any.
    fn load(&self, key: &str) -> Result<Option<String>, StoreError>;
    /// Replaces what is under `key`, wholly or not at all. `None` removes it.
    fn save(&self, key: &str, text: Option<&str>) -> Result<(), StoreError>;
}

pub(super) fn failure() -> Reason {
    Reason::new(
        Code::Unavailable,
        "The conversation could not be read or saved, so check what has changed before you ask again.",
    )
}

/// The saves that failed. They stand in for the store's own texts until it takes them.
#[derive(Default)]
pub(super) struct Unsaved(BTreeMap<&'static str, Option<String>>);

impl Unsaved {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub(super) fn load(&self, store: &dyn Store, key: &str) -> Result<Option<String>, StoreError> {
        self.0.get(key).cloned().map_or_else(|| store.load(key), Ok)
    }

    pub(super) fn save(&mut self, store: &dyn Store, key: &'static str, text: Option<String>) {
        match store.save(key, text.as_deref()) {
            Ok(()) => self.0.remove(key),
            Err(StoreError) => self.0.insert(key, text),
        };
    }

    pub(super) fn retry(&mut self, store: &dyn Store) {
        self.0.retain(|key, text| store.save(key, text.as_deref()).is_err());
    }
}
