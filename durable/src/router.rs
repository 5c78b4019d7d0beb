//! The Worker's front door. No object is reached before the origin and the user are known.

use crate::platform::{Workerd, object, post};
use crate::refused::Refused;
use crate::{config, http, sockets};
use lendhand::driver::{Class, Code, Command, KeyCache, NAME_BYTES, Refusal, Runner, Trust};
use lendhand::{Credentials, User};
use serde_json::json;
use std::rc::Rc;
use worker::{Context, Env, Headers, Method, Request, Response, Result, Url, js_sys};

thread_local! {
    static KEYS: Rc<KeyCache> = Rc::default();
}

enum Route {
    Health,
    Post,
    Socket(Class, String),
    Messages(String),
}

impl Route {
    fn of(url: &Url) -> Result<Self, Refusal> {
        let name = |segment: &str| {
            let decoded =
                js_sys::decode_uri_component(segment).map_or_else(|_| segment.to_owned(), String::from);
            let too_long = || Refusal::new(400, format!("A name may have at most {NAME_BYTES} bytes."));
            Some(decoded).filter(|name| name.len() <= NAME_BYTES).ok_or_else(too_long)
        };
        let path: Vec<&str> = url.path().split('/').filter(|segment| !segment.is_empty()).collect();
        match path.as_slice() {
            ["health"] => Ok(Self::Health),
            ["api", "chat"] => Ok(Self::Post),
            ["agents", "chat", thread] => Ok(Self::Socket(Class::Chat, name(thread)?)),
            ["agents", "chat", thread, "get-messages"] => Ok(Self::Messages(name(thread)?)),
            ["agents", "thread-hub", hub] => Ok(Self::Socket(Class::Hub, name(hub)?)),
            ["agents", agent, ..] if !matches!(*agent, "chat" | "thread-hub") => {
                Err(Refusal::new(400, "There is no such agent. The agents are Chat and ThreadHub."))
            }
            _ => Err(Refusal::new(404, "There is no such route.")),
        }
    }
}

/// Answers lendhand's routes, and 404 for any other.
pub async fn serve(
    request: Request,
    env: Env,
    context: Context,
    configure: config::Configure,
) -> Result<Response> {
    let url = request.url()?;
    let route = Route::of(&url);
    // The AI SDK shows a failed response's body to the person as it is.
    let as_text = matches!(route, Ok(Route::Post));
    let agent = config::agent(&env, configure);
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
            answer(route, request, &url, trust, runner, &env, &context).await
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

async fn answer(
    route: Route,
    request: Request,
    url: &Url,
    trust: Option<Trust>,
    runner: Runner,
    env: &Env,
    context: &Context,
) -> Result<Response, Refused> {
    let user = match route {
        Route::Health => User::default(),
        _ => {
            runner
                .agent
                .access
                .identify(|| credentials(&request, url, trust), &KEYS.with(Rc::clone), &*runner.platform)
                .await?
        }
    };
    match route {
        Route::Health => {
            runner.agent.readiness().map_err(|error| Refusal::new(503, error))?;
            Ok(Response::from_json(&json!({ "ok": true, "version": env!("CARGO_PKG_VERSION") }))?)
        }
        Route::Post if request.method() != Method::Post => {
            Err(Refusal::new(405, "This address takes a POST.").into())
        }
        Route::Post => http::answer(request, runner, user, context).await,
        Route::Messages(thread) => {
            let headers =
                Headers::from_iter([("content-type", "application/json"), ("cache-control", "no-store")]);
            if !runner.agent.keeps_history() {
                return Ok(Response::ok("[]")?.with_headers(headers));
            }
            // The body is passed on unread, since it may be 16 MB.
            let asked = post(
                object(env, Class::Chat, &user.chat_object(&thread)),
                json!(Command::Messages).to_string(),
            );
            let messages = asked.await.ok().filter(|response| response.status_code() == 200);
            let (_, body) = messages
                .ok_or_else(|| Refusal::new(503, "The conversation could not be read."))?
                .into_parts();
            Ok(Response::from_body(body)?.with_headers(headers))
        }
        Route::Socket(class, name) => {
            if !request.headers().get("upgrade")?.is_some_and(|value| value.eq_ignore_ascii_case("websocket"))
            {
                return Err(Refusal::new(426, "This address takes a WebSocket.").into());
            }
            let target = if class == Class::Chat { user.chat_object(&name) } else { user.hub_object(&name) };
            let tab = parameter(url, "_pk").filter(|tab| tab.len() <= NAME_BYTES);
            Ok(object(env, class, &target)?.fetch_with_request(sockets::upgrade(name, tab, user)?).await?)
        }
    }
}

fn credentials(request: &Request, url: &Url, trust: Option<Trust>) -> Credentials {
    let mut credentials = Credentials::default();
    credentials.headers = request.headers().entries().collect();
    if trust == Some(Trust::Anyone) {
        // CORS does not govern a socket, which any site can open with the person's cookies.
        credentials.headers.remove("cookie");
    }
    let header = credentials.headers.get("authorization").and_then(|header| header.split_once(' '));
    let bearer =
        header.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.to_owned());
    let token = bearer.or_else(|| parameter(url, "token"));
    credentials.token = token.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
    credentials
}

fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}
