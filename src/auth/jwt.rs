//! Checks a JSON Web Token against a shared secret or a key set.

use super::{KeyCache, Refusal, User};
use crate::limits;
use crate::platform::Platform;
use crate::settings::{Reader, SettingError};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{DecodingKey, Validation};
use serde_json::Value;

/// How far an issuer's clock may run ahead of ours.
const SKEW_MS: u64 = 60_000;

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
    issuer: Option<String>,
    audiences: Vec<String>,
}

impl Verifier {
    pub(super) fn read(reader: &Reader) -> Result<Self, SettingError> {
        let secret =
            reader.text("AUTH_JWT_SECRET").and_then(|text| DecodingKey::from_secret(text.as_bytes()).ok());
        let keys = match (secret, reader.url("AUTH_JWKS_URL")?) {
            (Some(secret), None) => Keys::Secret(secret),
            (None, Some(url)) => Keys::At(url.into()),
            _ => {
                return Err(SettingError::needs(
                    "AUTH=jwt",
                    "exactly one of AUTH_JWT_SECRET and AUTH_JWKS_URL",
                ));
            }
        };
        Ok(Self { keys, issuer: reader.text("AUTH_ISSUER"), audiences: reader.list("AUTH_AUDIENCE") })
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
        rules.validate_aud = !self.audiences.is_empty();
        if rules.validate_aud {
            rules.set_audience(&self.audiences);
            rules.required_spec_claims.insert("aud".to_owned());
        }
        if let Some(issuer) = self.issuer.as_deref().map(|issuer| issuer.trim_end_matches('/')) {
            rules.set_issuer(&[issuer.to_owned(), format!("{issuer}/")]);
            rules.required_spec_claims.insert("iss".to_owned());
        }
        match jsonwebtoken::decode(token, key, &rules).map_err(|error| error.into_kind()) {
            Ok(data) => Some(Ok(data.claims)),
            Err(ErrorKind::InvalidAudience) => Some(Err(TokenError::Audience)),
            Err(ErrorKind::InvalidIssuer) => Some(Err(TokenError::Issuer)),
            Err(ErrorKind::MissingRequiredClaim(_)) => Some(Err(TokenError::Unaddressed)),
            Err(_) => None,
        }
    }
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
