//! An issuer's public keys, fetched when they are old or none of them fits.

use super::Refusal;
use crate::platform::{HttpRequest, Platform, Via, within};
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{AlgorithmFamily, DecodingKey};
use serde_json::Value;
use std::cell::RefCell;

const FRESH_MS: u64 = 10 * 60_000;
/// Keys outlast an outage of the issuer by this long.
const USABLE_MS: u64 = 24 * 60 * 60_000;
/// Forged tokens, or an issuer that is down, cause at most one fetch in this time.
const COOLDOWN_MS: u64 = 5_000;
const FETCH_MS: u64 = 5_000;
const SET_BYTES: usize = 256 * 1024;

#[derive(Default)]
struct Cached {
    url: String,
    keys: Vec<(Option<String>, DecodingKey)>,
    fetched_at: u64,
    quiet_until: u64,
}

/// Holds only data, so one may serve a whole isolate.
#[derive(Default)]
pub struct KeyCache(RefCell<Cached>);

impl KeyCache {
    /// What `check` makes of the first key that it accepts.
    pub(super) async fn try_keys<T>(
        &self,
        url: &str,
        id: Option<&str>,
        platform: &dyn Platform,
        check: impl Fn(&DecodingKey) -> Option<T>,
    ) -> Result<Option<T>, Refusal> {
        let now = platform.now();
        if self.0.borrow().url != url || now > self.0.borrow().fetched_at + USABLE_MS && !self.is_empty() {
            self.0.replace(Cached { url: url.to_owned(), ..Cached::default() });
        }
        let attempt = || {
            let cached = self.0.borrow();
            let named = cached
                .keys
                .iter()
                .filter(|(name, _)| id.is_none() || name.is_none() || name.as_deref() == id);
            named.map(|(_, key)| key).find_map(&check)
        };
        let fresh = now < self.0.borrow().fetched_at + FRESH_MS;
        if fresh && let Some(found) = attempt() {
            return Ok(Some(found));
        }
        if now >= self.0.borrow().quiet_until {
            // Only when the fetch is over, so that requests with a new key are not refused during it.
            let fetched = within(platform, FETCH_MS, fetch(url, platform)).await.flatten();
            let mut cached = self.0.borrow_mut();
            if fresh || fetched.is_none() {
                cached.quiet_until = platform.now() + COOLDOWN_MS;
            }
            match fetched {
                Some(keys) => (cached.keys, cached.fetched_at) = (keys, now),
                None => platform.warn("No keys could be read from AUTH_JWKS_URL."),
            }
        }
        if self.is_empty() {
            return Err(Refusal::new(
                503,
                "Sign-in cannot be checked: no keys could be read from AUTH_JWKS_URL.",
            ));
        }
        Ok(attempt())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.borrow().keys.is_empty()
    }
}

/// Keys of a kind that we cannot use are passed over, and so is any shared secret.
async fn fetch(url: &str, platform: &dyn Platform) -> Option<Vec<(Option<String>, DecodingKey)>> {
    let request = HttpRequest {
        url: url.to_owned(),
        via: Via::Internet,
        headers: Vec::new(),
        body: None,
        reads_headers: &[],
    };
    let mut response = platform.send(request).await.ok().filter(|response| response.status == 200)?;
    let set: Value = serde_json::from_str(&response.text(SET_BYTES).await?).ok()?;
    let keys = set.get("keys")?.as_array()?.iter().filter_map(|entry| {
        let jwk: Jwk = serde_json::from_value(entry.clone()).ok()?;
        let key = DecodingKey::from_jwk(&jwk).ok().filter(|key| key.family() != AlgorithmFamily::Hmac)?;
        Some((jwk.common.key_id, key))
    });
    Some(keys.collect::<Vec<_>>()).filter(|keys| !keys.is_empty())
}
