//! Text of any length under a key, split over rows that stay below SQLite's 2 MB limit.

use crate::sql::Database;
use serde::Deserialize;
use worker::{Result, SqlCursor};

pub(crate) const TABLE: &str = "CREATE TABLE kept (key TEXT NOT NULL, part INTEGER NOT NULL, data TEXT NOT NULL, \
    PRIMARY KEY (key, part)) WITHOUT ROWID";

const ROW_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct Row {
    data: String,
    /// In all rows of the key.
    bytes: usize,
}

impl Database {
    /// Empty text removes the key.
    pub(crate) fn set_text(&self, key: &str, text: &str) -> Result<()> {
        self.atomically(|| self.set_rows(key, text))
    }

    fn set_rows(&self, key: &str, text: &str) -> Result<()> {
        let (mut part, mut rest) = (0, text);
        while let Some((data, after)) = rest.split_at_checked(rest.floor_char_boundary(ROW_BYTES))
            && !data.is_empty()
        {
            self.insert(
                "INSERT OR REPLACE INTO kept VALUES (?, ?, ?)",
                [key.into(), part.into(), data.into()],
            )?;
            (part, rest) = (part + 1, after);
        }
        self.change("DELETE FROM kept WHERE key = ? AND part >= ?", [key.into(), part.into()])
    }

    pub(crate) fn text(&self, key: &str) -> Result<Option<String>> {
        let mut all: Option<String> = None;
        let query = "SELECT data, (SELECT sum(octet_length(data)) FROM kept WHERE key = ?) AS bytes \
            FROM kept WHERE key = ? ORDER BY part";
        // One row at a time, into a buffer that never has to grow.
        for row in self.cursor(query, [key.into(), key.into()])?.iter().flat_map(SqlCursor::next::<Row>) {
            let Row { data, bytes } = row?;
            all.get_or_insert_with(|| String::with_capacity(bytes)).push_str(&data);
        }
        Ok(all)
    }
}
