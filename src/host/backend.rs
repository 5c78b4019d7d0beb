//! Grounds, produces, revises and audits by calling a host's own backend. Its address comes from configuration alone.

use super::{ANY_KIND, Builder, Change, Context, Producer, hook};
use crate::failure::Failure;
use crate::limits;
use crate::platform::{HttpRequest, Via, within};
use crate::settings::{Reader, SettingError};
use crate::text::mend_json;
use serde::Serialize;
use serde_json::{Value, json};
use std::rc::Rc;

const HOOKS: &str = "list some of: audit, ground, produce:<kind>, revise, revise:<kind>";

/// For the log.
#[derive(Debug, thiserror::Error)]
enum BackendError {
    #[error("could not be reached")]
    Unreachable,
    #[error("timed out")]
    TimedOut,
    #[error("answered {0}")]
    Status(u16),
    #[error("broke off, or sent over {} KB", limits::BACKEND_BYTES >> 10)]
    Incomplete,
    #[error("did not answer in JSON")]
    NotJson,
    #[error("answered in the wrong shape")]
    Shape,
}

impl BackendError {
    fn of(self, hook: &str) -> Failure {
        Failure::internal(format!("the backend's /{hook} {self}"))
    }
}

struct Backend {
    url: url::Url,
    via: Via,
    secret: Option<String>,
    timeout_ms: u64,
}

impl Builder {
    /// Fills in, from the `BACKEND_*` variables, what the host has not registered in Rust.
    pub(crate) fn add_backend(&mut self, reader: &Reader) -> Result<(), SettingError> {
        let hooks = reader.text("BACKEND_HOOKS").unwrap_or_default();
        let hooks = hooks.split(':').map(str::trim).collect::<Vec<_>>().join(":");
        let hooks = Reader(&|_| Some(hooks.clone())).list("");
        if hooks.is_empty() {
            return reader.text("BACKEND_URL").map_or(Ok(()), |_| {
                Err(SettingError::invalid("BACKEND_URL is set, so BACKEND_HOOKS", HOOKS))
            });
        }
        let backend = Rc::new(Backend::read(reader)?);
        for entry in hooks {
            let (name, kind) = entry.split_once(':').unwrap_or((&entry, ANY_KIND));
            let (backend, kind) = (backend.clone(), kind.to_owned());
            match (name.to_lowercase().as_str(), kind.as_str()) {
                (_, "") => return Err(SettingError::invalid("BACKEND_HOOKS", HOOKS)),
                ("audit", ANY_KIND) => {
                    self.auditor
                        .get_or_insert(hook(move |context, change| backend.clone().audit(context, change)));
                }
                ("ground", ANY_KIND) => {
                    let ground =
                        move |context, field| backend.clone().ask(context, "ground", field, "/query");
                    self.grounder.get_or_insert(hook(ground));
                }
                ("produce", named) if named != ANY_KIND => {
                    let about = kind.clone();
                    let produce = move |context, request| {
                        let body = json!({ "kind": about, "request": request });
                        backend.clone().ask::<Value>(context, "produce", body, "/value")
                    };
                    self.producers.entry(kind.clone()).or_insert(Producer::new(&kind, produce));
                }
                ("revise", _) => {
                    let revise =
                        move |context, revision| backend.clone().ask(context, "revise", revision, "");
                    self.revisers.entry(kind).or_insert(hook(revise));
                }
                _ => return Err(SettingError::invalid("BACKEND_HOOKS", HOOKS)),
            }
        }
        Ok(())
    }
}

impl Backend {
    fn read(reader: &Reader) -> Result<Self, SettingError> {
        let via =
            if reader.text("BACKEND").is_some() { Via::Service("BACKEND".to_owned()) } else { Via::Internet };
        let url = reader
            .url("BACKEND_URL")?
            .or_else(|| "https://backend/".parse().ok().filter(|_| via != Via::Internet));
        let url = url.ok_or_else(|| {
            SettingError::needs("BACKEND_HOOKS", "BACKEND_URL, or a service binding named BACKEND")
        })?;
        let secret = reader.key("BACKEND_SECRET")?;
        if secret.is_none() && via == Via::Internet {
            return Err(SettingError::needs(
                "BACKEND_URL",
                "BACKEND_SECRET, by which your backend knows this Worker",
            ));
        }
        let timeout_ms =
            reader.number("BACKEND_TIMEOUT_MS", 1..=limits::HOOK_MS as u32)?.unwrap_or(15_000).into();
        Ok(Self { url, via, secret, timeout_ms })
    }

    /// Gives the status, and the body if it came whole.
    async fn post(
        &self,
        context: &Context,
        name: &str,
        input: impl Serialize,
    ) -> Result<(u16, Option<String>), Failure> {
        let mut body = json!({ "user": { "id": context.user.id, "claims": context.user.claims }, "message": context.message() });
        if let (Value::Object(body), Value::Object(input)) = (&mut body, serde_json::to_value(input)?) {
            body.extend(input);
        }
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{name}", self.url.path().trim_end_matches('/')));
        let headers = self
            .secret
            .iter()
            .map(|secret| ("authorization".to_owned(), format!("Bearer {secret}")))
            .collect();
        let request = HttpRequest {
            url: url.into(),
            via: self.via.clone(),
            headers,
            body: Some(body.to_string()),
            reads_headers: &[],
        };
        let platform = &*context.client.platform;
        let exchange = async {
            let mut response = platform.send(request).await.map_err(|_| BackendError::Unreachable)?;
            Ok((response.status, response.text(limits::BACKEND_BYTES).await))
        };
        let answer = within(platform, self.timeout_ms, exchange).await.unwrap_or(Err(BackendError::TimedOut));
        answer.map_err(|fault| fault.of(name))
    }

    async fn audit(self: Rc<Self>, context: Context, change: Change) -> Result<(), Failure> {
        match self.post(&context, "audit", change).await? {
            (200..300, _) => Ok(()),
            (status, _) => Err(BackendError::Status(status).of("audit")),
        }
    }

    /// Posts once and never retries, since the hook may write. `pointer` finds the result in the answer.
    async fn ask<Out: serde::de::DeserializeOwned>(
        self: Rc<Self>,
        context: Context,
        name: &str,
        input: impl Serialize,
        pointer: &str,
    ) -> Result<Out, Failure> {
        let answer = match self.post(&context, name, input).await? {
            (409, _) => Ok(json!({ "stale": true })),
            (200..300, Some(text)) => {
                serde_json::from_str(&mend_json(&text)).map_err(|_| BackendError::NotJson)
            }
            (200..300, None) => Err(BackendError::Incomplete),
            (status, _) => Err(BackendError::Status(status)),
        };
        let answer: Value = answer.map_err(|fault| fault.of(name))?;
        if let Some(reason) = answer.get("declined").and_then(Value::as_str) {
            return Err(Failure::declined(reason));
        }
        if answer.get("stale") == Some(&Value::Bool(true)) {
            return Err(Failure::stale());
        }
        answer
            .pointer(pointer)
            .and_then(|result| Out::deserialize(result).ok())
            .ok_or_else(|| BackendError::Shape.of(name))
    }
}
