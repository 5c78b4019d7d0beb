//! Who is asking, and from where.

mod jwks;
mod jwt;
mod origin;
mod renewal;

pub use jwks::KeyCache;
pub use origin::Trust;
pub use renewal::Renewal;

use crate::failure::{Cause, Failure};
use crate::limits;
use crate::platform::{Platform, within};
use crate::settings::{Reader, SettingError};
use crate::text::sha256;
use futures::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::rc::Rc;

/// A shorter one can be guessed.
const SECRET_BYTES: usize = 32;

pub(crate) type Authenticator = Rc<dyn Fn(Credentials) -> LocalBoxFuture<'static, Result<User, Failure>>>;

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

    /// As the log names them: the first 16 hex digits of their id's SHA-256.
    pub(crate) fn hash(&self) -> Option<String> {
        (!self.id.is_empty()).then(|| self.account().chars().take(16).collect())
    }

    pub(crate) fn thread_hash(&self, thread: &str) -> String {
        sha256(&self.chat_object(thread)).chars().take(16).collect()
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
    pub fn new(status: u16, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }
}

/// What a request offers as proof of who sent it.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Credentials {
    /// From a bearer header or `?token=`.
    pub token: Option<String>,
    /// Every header, with names in lower case.
    pub headers: std::collections::BTreeMap<String, String>,
}

impl Credentials {
    /// Cloudflare Access adds this to each request that has its cookie.
    #[doc(hidden)]
    pub const ACCESS_HEADER: &str = "cf-access-jwt-assertion";

    fn jwt(mut self) -> Option<String> {
        self.token.or_else(|| self.headers.remove(Self::ACCESS_HEADER))
    }
}

enum Method {
    Open,
    Jwt(jwt::Verifier),
    Host(Authenticator),
}

/// The rules of the front door.
pub struct Access {
    method: Method,
    origins: origin::Origins,
    /// The SHA-256 of `ADMIN_TOKEN`. Comparing digests tells a guesser nothing.
    admin: Option<String>,
}

impl Access {
    pub(crate) fn read(reader: &Reader, authenticator: Option<Authenticator>) -> Result<Self, SettingError> {
        let method = match authenticator {
            Some(identify) => Method::Host(identify),
            None => match reader.choice("AUTH", &[("jwt", true), ("none", false)])? {
                Some(true) => Method::Jwt(jwt::Verifier::read(reader)?),
                Some(false) => Method::Open,
                None => return Err(SettingError::NoAuth),
            },
        };
        let admin = reader.key("ADMIN_TOKEN")?;
        if admin.as_ref().is_some_and(|token| token.len() < SECRET_BYTES) {
            return Err(SettingError::invalid(
                "ADMIN_TOKEN",
                format!("have at least {SECRET_BYTES} characters"),
            ));
        }
        Ok(Self { method, origins: origin::Origins::read(reader)?, admin: admin.as_deref().map(sha256) })
    }

    /// Lets in the operator alone.
    pub fn admit_operator(&self, token: Option<&str>) -> Result<(), Refusal> {
        match &self.admin {
            None => Err(Refusal::new(403, "This route is off until ADMIN_TOKEN is set.")),
            Some(known) if token.is_some_and(|token| sha256(token) == *known) => Ok(()),
            Some(_) => Err(Refusal::new(401, "This route takes ADMIN_TOKEN as a bearer token.")),
        }
    }

    pub(crate) fn has_users(&self) -> bool {
        !matches!(self.method, Method::Open)
    }

    /// What a page at `origin` may do with the Worker at `own`.
    pub fn trust(&self, origin: &str, own: &url::Url) -> Trust {
        self.origins.trust(origin, own)
    }

    /// `credentials` is called only if they are needed.
    pub async fn identify(
        &self,
        credentials: impl FnOnce() -> Credentials,
        keys: &KeyCache,
        platform: &dyn Platform,
    ) -> Result<User, Refusal> {
        match &self.method {
            Method::Open => Ok(User::default()),
            Method::Jwt(verifier) => match credentials().jwt() {
                Some(token) => verifier.verify(&token, keys, platform).await,
                None => Err(Refusal::new(401, "Sign in to use the assistant: the request has no token.")),
            },
            Method::Host(identify) => {
                match within(platform, limits::HOOK_MS, identify(credentials())).await {
                    Some(Ok(user)) if !user.id.is_empty() && !user.has_expired(platform.now()) => Ok(user),
                    Some(Ok(_)) => Err(Refusal::new(401, "Sign in to use the assistant.")),
                    Some(Err(Failure(Cause::Declined(reason)))) => Err(Refusal::new(401, reason)),
                    broken => {
                        platform
                            .warn(&format!("The authenticator failed: {:?}", broken.and_then(Result::err)));
                        Err(Refusal::new(503, "Sign-in could not be checked, so please try again."))
                    }
                }
            }
        }
    }
}
