//! A hub's storage, in SQLite.

use crate::sql::{Database, logged};
use lendhand::driver::{Status, StoreError, Thread, ThreadStore};
use serde::Deserialize;
use worker::SqlStorageValue;

/// The rank is the row's key, so a page is a range scan. A new row's is above all others.
pub(crate) const TABLE: &str =
    "CREATE TABLE threads (rank INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, data TEXT NOT NULL)";

#[derive(Deserialize)]
struct Row {
    rank: u64,
    data: String,
}

#[derive(Deserialize)]
struct Key {
    key: String,
}

impl Database {
    fn threads<const N: usize>(
        &self,
        query: &str,
        values: [SqlStorageValue; N],
    ) -> Result<Vec<(u64, Thread)>, StoreError> {
        let parse = |row: Row| Ok((row.rank, serde_json::from_str(&row.data)?));
        logged(self.rows(query, values).and_then(|rows| rows.into_iter().map(parse).collect()))
    }

    fn store(&self, query: &str, thread: &Thread) -> Result<(), StoreError> {
        let data = serde_json::to_string(thread).map_err(|_| StoreError)?;
        logged(self.insert(query, [data.into(), thread.id.as_str().into()]))
    }
}

impl ThreadStore for Database {
    fn below(&self, rank: u64, count: usize) -> Result<Vec<(u64, Thread)>, StoreError> {
        let query = "SELECT rank, data FROM threads WHERE rank < ? ORDER BY rank DESC LIMIT ?";
        self.threads(query, [(rank as f64).into(), (count as f64).into()])
    }

    fn keys(&self, prefix: &str, count: usize) -> Result<Vec<String>, StoreError> {
        let query = "SELECT key FROM kept WHERE key >= ? AND key < ? AND part = 0 LIMIT ?";
        let rows =
            self.rows(query, [prefix.into(), format!("{prefix}{}", char::MAX).into(), (count as f64).into()]);
        Ok(logged(rows)?.into_iter().map(|Key { key }| key).collect())
    }

    fn below_with(&self, status: Status, rank: u64, count: usize) -> Result<Vec<(u64, Thread)>, StoreError> {
        let name = if status == Status::Archived { "archived" } else { "regular" };
        let has_it = format!("json_extract(data, '$.status') = '{name}'");
        // An index is no part of the format: SQLite keeps it up to date under any release.
        logged(
            self.change(&format!("CREATE INDEX IF NOT EXISTS {name} ON threads (rank) WHERE {has_it}"), []),
        )?;
        let query = format!(
            "SELECT rank, data FROM threads INDEXED BY {name} WHERE rank < ? AND {has_it} ORDER BY rank DESC LIMIT ?"
        );
        self.threads(&query, [(rank as f64).into(), (count as f64).into()])
    }

    fn get(&self, id: &str) -> Result<Option<Thread>, StoreError> {
        Ok(self
            .threads("SELECT rank, data FROM threads WHERE id = ?", [id.into()])?
            .pop()
            .map(|(_, thread)| thread))
    }

    fn put_first(&self, thread: &Thread) -> Result<(), StoreError> {
        self.store("INSERT OR REPLACE INTO threads (data, id) VALUES (?, ?)", thread)
    }

    fn update(&self, thread: &Thread) -> Result<(), StoreError> {
        self.store("UPDATE threads SET data = ? WHERE id = ?", thread)
    }

    fn delete(&self, id: &str) -> Result<(), StoreError> {
        logged(self.change("DELETE FROM threads WHERE id = ?", [id.into()]))
    }

    fn read(&self, key: &str) -> Result<Option<String>, StoreError> {
        logged(self.text(key))
    }

    fn write(&self, key: &str, text: &str) -> Result<(), StoreError> {
        logged(self.set_text(key, text))
    }
}
