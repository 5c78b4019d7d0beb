//! A number of dollars or percent.

use serde::{Deserialize, Serialize, Serializer};

/// A whole one is written as `3`, and not as `3.0`.
#[derive(Clone, Copy, PartialEq, PartialOrd, Deserialize)]
pub(crate) struct Amount(pub f64);

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 { to.serialize_i64(whole) } else { to.serialize_f64(self.0) }
    }
}
