//! An object's SQLite database, brought up to this release's format before use.

use lendhand::driver::StoreError;
use serde::de::DeserializeOwned;
use worker::{Error, Result, SqlStorage, SqlStorageValue, console_error};

#[derive(serde::Deserialize)]
struct Format {
    version: usize,
}

pub(crate) struct Database(SqlStorage);

impl Database {
    /// `migrations[n]` takes the format from version `n` to `n + 1`. Never edit a released one.
    pub(crate) fn open(sql: SqlStorage, migrations: &[&str]) -> Result<Self> {
        let database = Self(sql);
        let query =
            "CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL); SELECT version FROM format";
        let version = database.rows::<Format, 0>(query, [])?.first().map_or(0, |format| format.version);
        let Some(due) = migrations.get(version..) else {
            return Err(Error::from(format!(
                "this object is in format {version}, from a later release of lendhand"
            )));
        };
        if !due.is_empty() {
            let stamp = format!("DELETE FROM format; INSERT INTO format VALUES ({})", migrations.len());
            // Writes with no await between them commit together.
            database.run(&format!("{}; {stamp}", due.join(";")), [])?;
        }
        Ok(database)
    }

    pub(crate) fn run<const N: usize>(&self, query: &str, values: [SqlStorageValue; N]) -> Result<()> {
        self.0.exec(query, values.into_iter().collect::<Vec<_>>()).map(drop)
    }

    pub(crate) fn rows<T: DeserializeOwned, const N: usize>(
        &self,
        query: &str,
        values: [SqlStorageValue; N],
    ) -> Result<Vec<T>> {
        self.0.exec(query, values.into_iter().collect::<Vec<_>>())?.to_array()
    }
}

/// A store error ends here: its text is for the log alone.
pub(crate) fn logged<T>(result: Result<T>) -> Result<T, StoreError> {
    result.inspect_err(|error| console_error!("lendhand: storage failed: {error}")).map_err(|_| StoreError)
}
