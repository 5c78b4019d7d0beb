//! What every request passes first: the settings, the page's origin, CORS and sign-in.

use crate::config;
use crate::platform::Workerd;
use crate::refused::Refused;
use lendhand::driver::{Code, KeyCache, Refusal, Runner, Trust};
use lendhand::{Credentials, User};
use serde_json::json;
use std::rc::Rc;
use worker::{Env, Method, Request, Response, Result, Url};

thread_local! {
    pub(crate) static KEYS: Rc<KeyCache> = Rc::default();
}

/// A request from an origin that is allowed. Who sent it is not known yet.
pub(crate) struct Visitor {
    pub request: Request,
    pub url: Url,
    pub runner: Runner,
    trust: Option<Trust>,
}

impl Visitor {
    /// The token is not taken from the URL, which logs keep.
    pub(crate) fn as_operator(&self) -> Result<(), Refusal> {
        let header = self.request.headers().get("authorization").ok().flatten();
        self.runner.agent.access.admit_operator(header.as_deref().and_then(bearer))
    }

    pub(crate) async fn user(&self) -> Result<User, Refusal> {
        let Self { request, url, runner, trust } = self;
        let keys = KEYS.with(Rc::clone);
        runner.agent.access.identify(|| credentials(request, url, *trust), &keys, &*runner.platform).await
    }
}

/// Puts a route of the host's own behind lendhand's sign-in and `ALLOWED_ORIGINS`. `answer` is called only
/// for a request that passes both.
pub async fn signed_in(
    request: Request,
    env: &Env,
    configure: config::Configure,
    answer: impl AsyncFnOnce(Request, User) -> Result<Response>,
) -> Result<Response> {
    let identified = async |visitor: Visitor, ()| {
        let user = visitor.user().await?;
        Ok(answer(visitor.request, user).await?)
    };
    admit(request, env, configure, Ok(()), false, identified).await
}

/// With `as_text`, a refusal's body is its sentence alone.
pub(crate) async fn admit<Route>(
    request: Request,
    env: &Env,
    configure: config::Configure,
    route: Result<Route, Refusal>,
    as_text: bool,
    answer: impl AsyncFnOnce(Visitor, Route) -> Result<Response, Refused>,
) -> Result<Response> {
    let url = request.url()?;
    let agent = config::agent(env, configure);
    let origin = request.headers().get("origin")?;
    let trust = origin.as_ref().map(|origin| match &agent {
        Ok(agent) => agent.access.trust(origin, &url),
        // Any page may read which setting is wrong.
        Err(_) => Trust::Anyone,
    });
    let outcome = match (agent, route) {
        (Err(error), _) => Err(Refusal::new(503, error).into()),
        _ if trust == Some(Trust::None) => {
            Err(Refusal::new(403, "This page's origin is not in ALLOWED_ORIGINS.").into())
        }
        (_, Err(refusal)) => Err(refusal.into()),
        _ if request.method() == Method::Options => Ok(preflight(&request)?),
        (Ok(agent), Ok(route)) => {
            let runner = Runner { agent, platform: Rc::new(Workerd(env.clone())) };
            answer(Visitor { request, url, runner, trust }, route).await
        }
    };
    let mut response = match outcome {
        Ok(response) => response,
        Err(Refused(refusal)) => refused(refusal, as_text)?,
    };
    if let Some(origin) = origin.filter(|_| trust != Some(Trust::None) && response.status_code() != 101) {
        let headers = response.headers_mut();
        headers.set("vary", "origin")?;
        if trust == Some(Trust::Named) {
            headers.set("access-control-allow-origin", &origin)?;
            headers.set("access-control-allow-credentials", "true")?;
        } else {
            headers.set("access-control-allow-origin", "*")?;
        }
    }
    Ok(response)
}

fn refused(Refusal { status, message }: Refusal, as_text: bool) -> Result<Response> {
    let code = json!(Code::of_status(status));
    let body = json!({ "ok": false, "error": message, "code": code });
    let mut response =
        if as_text { Response::ok(message) } else { Response::from_json(&body) }?.with_status(status);
    response.headers_mut().set("lendhand-code", code.as_str().unwrap_or_default())?;
    response.headers_mut().set("access-control-expose-headers", "lendhand-code")?;
    Ok(response)
}

fn preflight(request: &Request) -> Result<Response> {
    let mut response = Response::empty()?.with_status(204);
    let asked = request.headers().get("access-control-request-headers")?;
    let headers = response.headers_mut();
    headers.set("access-control-allow-methods", "GET, POST")?;
    headers.set("access-control-allow-headers", asked.as_deref().unwrap_or("authorization, content-type"))?;
    headers.set("access-control-max-age", "7200")?;
    Ok(response)
}

fn credentials(request: &Request, url: &Url, trust: Option<Trust>) -> Credentials {
    let mut credentials = Credentials::default();
    credentials.headers = request.headers().entries().collect();
    if trust == Some(Trust::Anyone) {
        // CORS does not govern a socket, which any site can open with the person's cookies.
        credentials.headers.remove("cookie");
        credentials.headers.remove(Credentials::ACCESS_HEADER);
    }
    let header = credentials.headers.get("authorization").and_then(|header| bearer(header));
    let token = header.map(str::to_owned).or_else(|| parameter(url, "token"));
    credentials.token = token.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
    credentials
}

fn bearer(header: &str) -> Option<&str> {
    header
        .split_once(' ')
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| token.trim())
}

pub(crate) fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}
