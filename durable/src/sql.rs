//! An object's SQLite database, brought up to this release's format before use.

use serde::de::DeserializeOwned;
use worker::{Error, Result, SqlStorage, SqlStorageValue};

pub(crate) struct Database(SqlStorage);

impl Database {
    /// `migrations[n]` takes the format from version `n` to `n + 1`. Never edit a released one.
    pub(crate) fn open(sql: SqlStorage, migrations: &[&str]) -> Result<Self> {
        let database = Self(sql);
        let version = match database.0.exec("SELECT version FROM format", None) {
            Ok(cursor) => cursor.raw().next().transpose()?.as_deref().and_then(first_integer).unwrap_or(0),
            Err(_) => 0,
        };
        let Some(due) = migrations.get(version..) else {
            return Err(Error::from(format!(
                "this object is in format {version}, from a later release of lendhand"
            )));
        };
        if !due.is_empty() {
            let stamp = format!(
                "CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL); DELETE FROM format; \
                 INSERT INTO format VALUES ({})",
                migrations.len()
            );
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

fn first_integer(row: &[SqlStorageValue]) -> Option<usize> {
    match row.first()? {
        SqlStorageValue::Integer(number) => usize::try_from(*number).ok(),
        _ => None,
    }
}
