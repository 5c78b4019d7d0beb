//! An object's SQLite database, brought up to this release's format before use.
//!
//! Its tables are made by the first write, since an object that has any is stored for good.

use lendhand::driver::StoreError;
use serde::de::{DeserializeOwned, IgnoredAny};
use std::cell::Cell;
use wasm_bindgen::prelude::*;
use worker::{Error, Result, SqlCursor, SqlStorage, SqlStorageValue, Storage, console_error};

#[derive(serde::Deserialize)]
struct Format {
    version: usize,
}

/// Entry `n` takes the format from version `n` to `n + 1`. Never edit a released one.
type Migrations = &'static [&'static [&'static str]];

#[wasm_bindgen]
extern "C" {
    /// workers-rs offers only transactions that are awaited.
    type Transactions;
    #[wasm_bindgen(method, catch, js_name = transactionSync)]
    fn atomically(this: &Transactions, work: &mut dyn FnMut() -> Result<(), JsValue>) -> Result<(), JsValue>;
}

pub(crate) struct Database {
    storage: Storage,
    sql: SqlStorage,
    migrations: Migrations,
    /// Unknown until it has been looked up.
    has_tables: Cell<Option<bool>>,
}

impl Database {
    pub(crate) fn new(storage: Storage, migrations: Migrations) -> Self {
        Self { sql: storage.sql(), storage, migrations, has_tables: Cell::default() }
    }

    /// The first answer brings them up to date.
    pub(crate) fn has_tables(&self) -> Result<bool> {
        if let Some(known) = self.has_tables.get() {
            return Ok(known);
        }
        let found: Vec<IgnoredAny> =
            self.sql.exec("SELECT name FROM sqlite_master WHERE name = 'format'", None)?.to_array()?;
        if found.is_empty() {
            self.erased();
            return Ok(false);
        }
        let formats: Vec<Format> = self.sql.exec("SELECT version FROM format", None)?.to_array()?;
        self.migrate(formats.last().map_or(self.migrations.len(), |format| format.version))?;
        Ok(true)
    }

    /// Takes back all of `work`'s statements if one fails.
    pub(crate) fn atomically(&self, work: impl Fn() -> Result<()>) -> Result<()> {
        let done = self.storage.as_raw().unchecked_ref::<Transactions>().atomically(&mut || Ok(work()?));
        // The tables may have been made in it.
        Ok(done.inspect_err(|_| self.has_tables.set(None))?)
    }

    fn migrate(&self, version: usize) -> Result<()> {
        let Some(due) = self.migrations.get(version..) else {
            return Err(Error::from(format!(
                "this object is in format {version}, from a later release of lendhand"
            )));
        };
        if !due.is_empty() {
            let stamp = format!(
                "CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL); DELETE FROM format; INSERT INTO format VALUES ({})",
                self.migrations.len()
            );
            self.atomically(|| {
                self.sql.exec(&format!("{}; {stamp}", due.concat().join(";")), None).map(drop)
            })?;
        }
        self.has_tables.set(Some(true));
        Ok(())
    }

    /// The object's storage has been deleted.
    pub(crate) fn erased(&self) {
        self.has_tables.set(Some(false));
    }

    pub(crate) fn insert<const N: usize>(&self, query: &str, values: [SqlStorageValue; N]) -> Result<()> {
        if !self.has_tables()? {
            self.migrate(0)?;
        }
        self.change(query, values)
    }

    /// Updates or deletes.
    pub(crate) fn change<const N: usize>(&self, query: &str, values: [SqlStorageValue; N]) -> Result<()> {
        self.cursor(query, values).map(drop)
    }

    pub(crate) fn rows<T: DeserializeOwned, const N: usize>(
        &self,
        query: &str,
        values: [SqlStorageValue; N],
    ) -> Result<Vec<T>> {
        self.cursor(query, values)?.map_or(Ok(Vec::new()), |cursor| cursor.to_array())
    }

    /// `None` while there are no tables.
    pub(crate) fn cursor<const N: usize>(
        &self,
        query: &str,
        values: [SqlStorageValue; N],
    ) -> Result<Option<SqlCursor>> {
        self.has_tables()?.then(|| self.sql.exec(query, Vec::from(values))).transpose()
    }
}

/// A store error ends here: its text is for the log alone.
pub(crate) fn logged<T>(result: Result<T>) -> Result<T, StoreError> {
    result.inspect_err(|error| console_error!("lendhand: storage failed: {error}")).map_err(|_| StoreError)
}
