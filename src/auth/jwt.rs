//! Checks a JSON Web Token against a shared secret or a key set.

use super::{KeyCache, Refusal, SECRET_BYTES, User};
use crate::limits;
use crate::platform::Platform;
use crate::settings::{Reader, SettingError};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{DecodingKey, Validation};
use serde_json::Value;

/// How far an issuer's clock may run ahead of ours.
const SKEW_MS: u64 = 60_000;

/// Their keys sign the tokens of all their tenants.
const SHARED_KEY_HOSTS: [&str; 5] = [
    "googleapis.com",
    "login.microsoftonline.com",
    "login.windows.net",
    "ciamlogin.com",
    "appleid.apple.com",
];

/// A user pool issues under either, as it is set to.
const COGNITO: [&str; 2] = ["https://cognito-idp.", "https://issuer-cognito-idp."];

#[derive(Debug, thiserror::Error)]
enum TokenError {
    #[error("is not valid")]
    NotValid,
    #[error("is too long")]
    TooLong,
    #[error("is for another audience")]
    Audience,
    #[error("is from another issuer")]
    Issuer,
    #[error("names no issuer or no audience")]
    Unaddressed,
    #[error("has no expiry")]
    NoExpiry,
    #[error("has expired")]
    Expired,
    #[error("is not valid yet")]
    Early,
    #[error("names no user")]
    NoUser,
}

enum Keys {
    Secret(DecodingKey),
    At(String),
}

pub(super) struct Verifier {
    keys: Keys,
    issuers: Vec<String>,
    audiences: Vec<String>,
}

impl Verifier {
    pub(super) fn read(reader: &Reader) -> Result<Self, SettingError> {
        let secret = reader.text("AUTH_JWT_SECRET");
        if secret.as_ref().is_some_and(|secret| secret.len() < SECRET_BYTES) {
            return Err(SettingError::invalid(
                "AUTH_JWT_SECRET",
                format!("have at least {SECRET_BYTES} characters"),
            ));
        }
        let secret = secret.and_then(|text| DecodingKey::from_secret(text.as_bytes()).ok());
        let (issuers, audiences) = (issuers(reader), reader.list("AUTH_AUDIENCE"));
        let is_shared = |url: &url::Url| {
            let host = format!(".{}", url.host_str().unwrap_or_default().trim_end_matches('.'));
            SHARED_KEY_HOSTS.iter().any(|shared| host.ends_with(&format!(".{shared}")))
        };
        let keys = match (secret, reader.url("AUTH_JWKS_URL")?) {
            (None, Some(url)) if is_shared(&url) && (issuers.is_empty() || audiences.is_empty()) => {
                let needs = "AUTH_ISSUER and AUTH_AUDIENCE, since that provider signs for all its tenants with the same keys";
                return Err(SettingError::needs("AUTH_JWKS_URL", needs));
            }
            (None, Some(_)) if audiences.is_empty() => {
                let needs =
                    "AUTH_AUDIENCE, or tokens that were made for the issuer's other apps would be let in";
                return Err(SettingError::needs("AUTH_JWKS_URL", needs));
            }
            (Some(secret), None) => Keys::Secret(secret),
            (None, Some(url)) => Keys::At(url.into()),
            _ => {
                return Err(SettingError::needs(
                    "AUTH=jwt",
                    "exactly one of AUTH_JWT_SECRET and AUTH_JWKS_URL",
                ));
            }
        };
        Ok(Self { keys, issuers, audiences })
    }

    pub(super) async fn verify(
        &self,
        token: &str,
        cache: &KeyCache,
        platform: &dyn Platform,
    ) -> Result<User, Refusal> {
        let refuse = |fault: TokenError| {
            Refusal::new(401, format!("Sign in again to use the assistant: the token {fault}."))
        };
        if token.len() > limits::TOKEN_BYTES {
            return Err(refuse(TokenError::TooLong));
        }
        let header = jsonwebtoken::decode_header(token).map_err(|_| refuse(TokenError::NotValid))?;
        let claims = match &self.keys {
            Keys::Secret(secret) => self.claims(token, secret),
            Keys::At(url) => {
                cache.try_keys(url, header.kid.as_deref(), platform, |key| self.claims(token, key)).await?
            }
        };
        claims
            .unwrap_or(Err(TokenError::NotValid))
            .and_then(|claims| user(claims, platform.now()))
            .map_err(refuse)
    }

    /// `None` when this key did not sign the token. The key decides the algorithm's family.
    fn claims(&self, token: &str, key: &DecodingKey) -> Option<Result<Value, TokenError>> {
        let mut rules = Validation::new_for_family(key.family());
        // The library would read the system clock.
        rules.validate_exp = false;
        rules.required_spec_claims.clear();
        rules.validate_aud = false;
        if !self.issuers.is_empty() {
            rules.set_issuer(&self.issuers);
            rules.required_spec_claims.insert("iss".to_owned());
        }
        match jsonwebtoken::decode(token, key, &rules).map_err(|error| error.into_kind()) {
            Ok(data) => Some(self.addressed(data.claims)),
            Err(ErrorKind::InvalidIssuer) => Some(Err(TokenError::Issuer)),
            Err(ErrorKind::MissingRequiredClaim(_)) => Some(Err(TokenError::Unaddressed)),
            Err(_) => None,
        }
    }

    /// A token with no `aud` names its app in `azp`, as Clerk's do, or in `client_id`, as Cognito's do.
    fn addressed(&self, claims: Value) -> Result<Value, TokenError> {
        if self.audiences.is_empty() {
            return Ok(claims);
        }
        let named = ["aud", "azp", "client_id"]
            .iter()
            .find_map(|claim| claims.get(claim))
            .ok_or(TokenError::Unaddressed)?;
        let mut names = named
            .as_array()
            .map_or(std::slice::from_ref(named), Vec::as_slice)
            .iter()
            .filter_map(Value::as_str);
        let is_ours = |name: &str| {
            self.audiences.iter().any(|ours| ours.trim_end_matches('/') == name.trim_end_matches('/'))
        };
        if names.any(is_ours) { Ok(claims) } else { Err(TokenError::Audience) }
    }
}

/// Every spelling that is let in. A name that is no address may hold spaces, and so is not a list.
fn issuers(reader: &Reader) -> Vec<String> {
    let mut named = match reader.text("AUTH_ISSUER") {
        Some(text) if text.contains("://") => reader.list("AUTH_ISSUER"),
        text => Vec::from_iter(text),
    };
    let pool = |issuer: &String| Some(COGNITO.iter().find_map(|host| issuer.strip_prefix(host))?.to_owned());
    let pools: Vec<String> = named.iter().filter_map(pool).collect();
    named.extend(pools.iter().flat_map(|pool| COGNITO.map(|host| format!("{host}{pool}"))));
    let bare = named.iter().map(|issuer| issuer.trim_end_matches('/'));
    bare.flat_map(|issuer| [issuer.to_owned(), format!("{issuer}/")]).collect()
}

fn user(claims: Value, now: u64) -> Result<User, TokenError> {
    let time = |claim: &str| claims.get(claim)?.as_f64().map(|seconds| (seconds * 1000.0) as u64);
    let expires_at = time("exp").ok_or(TokenError::NoExpiry)?;
    if expires_at <= now {
        return Err(TokenError::Expired);
    }
    if time("nbf").is_some_and(|start| start > now + SKEW_MS) {
        return Err(TokenError::Early);
    }
    let id = match claims.get("sub") {
        Some(Value::String(id)) if !id.is_empty() => id.clone(),
        Some(Value::Number(id)) => id.to_string(),
        _ => return Err(TokenError::NoUser),
    };
    Ok(User { id, claims, expires_at: Some(expires_at) })
}
