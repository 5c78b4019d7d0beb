//! Text of any length under a key, split over rows that stay below SQLite's 2 MB limit.

use crate::sql::Database;
use serde::Deserialize;
use worker::Result;

pub(crate) const TABLE: &str = "CREATE TABLE kept (key TEXT NOT NULL, part INTEGER NOT NULL, data TEXT NOT NULL, \
    PRIMARY KEY (key, part)) WITHOUT ROWID";

const ROW_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct Row {
    data: String,
}

impl Database {
    pub(crate) fn save(&self, key: &str, text: &str) -> Result<()> {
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

    pub(crate) fn remove(&self, key: &str) -> Result<()> {
        self.change("DELETE FROM kept WHERE key = ?", [key.into()])
    }

    pub(crate) fn text(&self, key: &str) -> Result<Option<String>> {
        let rows: Vec<Row> = self.rows("SELECT data FROM kept WHERE key = ? ORDER BY part", [key.into()])?;
        let parts: Vec<String> = rows.into_iter().map(|row| row.data).collect();
        Ok((!parts.is_empty()).then(|| parts.concat()))
    }
}
