//! Renews a socket's sign-in before it expires, so that the socket stays open.

use super::{Access, Credentials, KeyCache, User};
use crate::limits;
use crate::platform::Platform;
use crate::text::to_json;
use crate::wire::Notice;
use serde::Deserialize;

/// Known by its first bytes, so that no other frame is parsed twice.
const OPENING: &str = r#"{"type":"lendhand_token""#;
/// Providers' SDKs give out the old token until about this long before its end.
const LEAD_MS: u64 = 30_000;
/// With less time left, the socket is left to expire.
const LEAST_MS: u64 = 500;
/// A browser's timer cannot run much longer than 24 days.
const LONGEST_WAIT_MS: u64 = 24 * 60 * 60 * 1000;

/// A frame with a fresh token.
#[derive(Default, Deserialize)]
pub struct Renewal {
    token: Option<String>,
}

impl Renewal {
    /// `None` for any other frame.
    pub fn read(frame: &str) -> Option<Self> {
        let readable = Some(frame).filter(|frame| frame.len() <= 2 * limits::TOKEN_BYTES);
        frame
            .starts_with(OPENING)
            .then(|| readable.and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default())
    }

    /// The frame that asks for one. If the answer brings no more time, it is asked for again, nearer the end.
    pub fn request(user: &User, now: u64) -> Option<String> {
        let left = user.expires_at?.checked_sub(now).filter(|left| *left >= LEAST_MS)?;
        let wait = left - LEAD_MS.min(left / 3);
        Some(to_json(&Notice::Renew { ms: wait.min(LONGEST_WAIT_MS) as u32 }))
    }

    /// The user as the token has them, if it is theirs and lasts longer than their sign-in does.
    pub async fn of(
        self,
        user: &User,
        access: &Access,
        keys: &KeyCache,
        platform: &dyn Platform,
    ) -> Option<User> {
        let (token, until) = self.token.zip(user.expires_at)?;
        let credentials = || Credentials { token: Some(token.trim().to_owned()), ..Credentials::default() };
        let renewed = access.identify(credentials, keys, platform).await.ok()?;
        (renewed.id == user.id && !renewed.has_expired(until)).then_some(renewed)
    }
}
