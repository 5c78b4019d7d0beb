//! An object's SQLite database, brought up to this release's format before use.
//!
//! Its tables are made by the first write, since an object that has any is stored for good.

use lendhand::driver::StoreError;
use serde::de::{DeserializeOwned, IgnoredAny};
use std::cell::Cell;
use worker::{Error, Result, SqlCursor, SqlStorage, SqlStorageValue, console_error};

#[derive(serde::Deserialize)]
struct Format {
    version: usize,
}

/// Entry `n` takes the format from version `n` to `n + 1`. Never edit a released one.
type Migrations = &'static [&'static [&'static str]];

pub(crate) struct Database {
    sql: SqlStorage,
    migrations: Migrations,
    has_tables: Cell<bool>,
}

impl Database {
    pub(crate) fn open(sql: SqlStorage, migrations: Migrations) -> Result<Self> {
        let found: Vec<IgnoredAny> =
            sql.exec("SELECT name FROM sqlite_master WHERE name = 'format'", None)?.to_array()?;
        let database = Self { sql, migrations, has_tables: Cell::new(!found.is_empty()) };
        if let Some(Format { version }) = database.rows("SELECT version FROM format", [])?.pop() {
            database.migrate(version)?;
        }
        Ok(database)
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
            // Writes with no await between them commit together.
            self.sql.exec(&format!("{}; {stamp}", due.concat().join(";")), None)?;
        }
        self.has_tables.set(true);
        Ok(())
    }

    /// The object's storage has been deleted.
    pub(crate) fn erased(&self) {
        self.has_tables.set(false);
    }

    pub(crate) fn insert<const N: usize>(&self, query: &str, values: [SqlStorageValue; N]) -> Result<()> {
        if !self.has_tables.get() {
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
        self.has_tables.get().then(|| self.sql.exec(query, Vec::from(values))).transpose()
    }
}

/// A store error ends here: its text is for the log alone.
pub(crate) fn logged<T>(result: Result<T>) -> Result<T, StoreError> {
    result.inspect_err(|error| console_error!("lendhand: storage failed: {error}")).map_err(|_| StoreError)
}
