//! Who is asking, and from where.

mod jwks;
mod jwt;
mod origin;

pub use jwks::KeyCache;

use crate::platform::Platform;
use crate::settings::Reader;
use crate::text::sha256;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The person behind a request.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct User {
    /// A token's `sub`. Empty under `AUTH=none`, where everyone is the same user.
    pub id: String,
    /// All of a token's claims.
    pub claims: Value,
    /// When their open sockets stop working, in milliseconds since the Unix epoch.
    pub expires_at: Option<u64>,
}

impl User {
    /// A user whose sign-in does not expire.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    #[doc(hidden)]
    pub fn has_expired(&self, now: u64) -> bool {
        self.expires_at.is_some_and(|at| at <= now)
    }

    /// The object that counts this user's spending. Object names are a stored format.
    pub(crate) fn account(&self) -> String {
        if self.id.is_empty() { "anyone".to_owned() } else { sha256(&self.id) }
    }

    #[doc(hidden)]
    pub fn chat_object(&self, thread: &str) -> String {
        format!("{}/{thread}", self.account())
    }

    /// A signed-in user has one list. Without sign-in, the name picks one.
    #[doc(hidden)]
    pub fn hub_object(&self, name: &str) -> String {
        if self.id.is_empty() { self.chat_object(name) } else { self.account() }
    }
}

/// A request that is turned away.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    /// An HTTP status.
    pub status: u16,
    /// Safe to show.
    pub message: String,
}

impl Refusal {
    /// `message` must be safe to show.
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }
}

/// The rules of the front door.
pub struct Access {
    jwt: Option<jwt::Verifier>,
    origins: origin::Origins,
}

impl Access {
    pub(crate) fn read(reader: &Reader) -> Result<Self, String> {
        let by_token = reader
            .choice("AUTH", &[("jwt", true), ("none", false)])?
            .ok_or("AUTH is not set, so everyone is refused. Set AUTH=jwt, or AUTH=none to let anyone in.")?;
        let jwt = by_token.then(|| jwt::Verifier::read(reader)).transpose()?;
        Ok(Self { jwt, origins: origin::Origins::read(reader)? })
    }

    pub(crate) fn has_users(&self) -> bool {
        self.jwt.is_some()
    }

    /// Whether a page at `origin` may use the Worker at `own`.
    pub fn allows(&self, origin: &str, own: &url::Url) -> bool {
        self.origins.allow(origin, own)
    }

    /// Checks a bearer token, where one is needed.
    pub async fn identify(
        &self,
        token: Option<&str>,
        keys: &KeyCache,
        platform: &dyn Platform,
    ) -> Result<User, Refusal> {
        match (&self.jwt, token.map(str::trim).filter(|token| !token.is_empty())) {
            (None, _) => Ok(User::default()),
            (Some(_), None) => {
                Err(Refusal::new(401, "Sign in to use the assistant: the request has no token."))
            }
            (Some(verifier), Some(token)) => verifier.verify(token, keys, platform).await,
        }
    }
}
