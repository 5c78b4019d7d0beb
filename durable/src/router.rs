//! lendhand's routes. No object is reached before the origin and the user are known.

use crate::door::{Visitor, admit, parameter};
use crate::platform::{object, post};
use crate::refused::Refused;
use crate::{config, http, sockets};
use lendhand::User;
use lendhand::driver::{Class, Command, NAME_BYTES, Refusal};
use serde_json::json;
use worker::{Context, Env, Headers, Method, Request, Response, Result, Url, js_sys};

const ERASE_ROUNDS: usize = 40;

enum Route {
    Health,
    Post,
    Feedback,
    Changes,
    Socket(Class, String),
    Messages(String),
    User(String),
}

impl Route {
    /// A route is known by the end of its path, so the Worker can be mounted under any prefix.
    fn of(url: &Url) -> Result<Self, Refusal> {
        let path: Vec<&str> = url.path().split('/').filter(|segment| !segment.is_empty()).collect();
        let found = (0..path.len()).find_map(|start| Self::at(path.get(start..)?).transpose());
        found.unwrap_or_else(|| match path.as_slice() {
            ["agents", agent, ..] if !matches!(*agent, "chat" | "thread-hub") => {
                Err(Refusal::new(400, "There is no such agent. The agents are Chat and ThreadHub."))
            }
            _ => Err(Refusal::new(404, "There is no such route.")),
        })
    }

    fn at(path: &[&str]) -> Result<Option<Self>, Refusal> {
        let decoded = |segment: &str| {
            js_sys::decode_uri_component(segment).map_or_else(|_| segment.to_owned(), String::from)
        };
        let name = |segment: &str| {
            let too_long = || Refusal::new(400, format!("A name may have at most {NAME_BYTES} bytes."));
            Some(decoded(segment)).filter(|name| name.len() <= NAME_BYTES).ok_or_else(too_long)
        };
        Ok(Some(match path {
            ["health"] => Self::Health,
            ["api", "chat"] => Self::Post,
            ["api", "feedback"] => Self::Feedback,
            ["api", "changes"] => Self::Changes,
            ["api", "users", id] => Self::User(decoded(id)),
            ["agents", "chat", thread] => Self::Socket(Class::Chat, name(thread)?),
            ["agents", "chat", thread, "get-messages"] => Self::Messages(name(thread)?),
            ["agents", "thread-hub", hub] => Self::Socket(Class::Hub, name(hub)?),
            _ => return Ok(None),
        }))
    }
}

/// The hub erases a few of the user's chats at each request, since a request may make only so many others.
async fn erase(env: &Env, user: &User) -> Result<Response, Refused> {
    let again = || Refusal::new(503, "Not all of it has been erased yet. Send the request again.");
    for _ in 0..ERASE_ROUNDS {
        let asked = post(
            object(env, Class::Hub, &user.hub_object("")),
            json!(Command::EraseUser(user.id.clone())).to_string(),
        );
        match asked.await.map_err(|_| again())?.status_code() {
            204 => return Ok(Response::empty()?.with_status(204)),
            202 => {}
            _ => break,
        }
    }
    Err(again().into())
}

/// Answers lendhand's routes, and 404 for any other.
pub async fn serve(
    request: Request,
    env: Env,
    context: Context,
    configure: config::Configure,
) -> Result<Response> {
    let route = Route::of(&request.url()?);
    // The AI SDK shows a failed response's body to the person as it is.
    let as_text = matches!(route, Ok(Route::Post));
    let answer = async |visitor, route| answer(visitor, route, &env, &context).await;
    admit(request, &env, configure, route, as_text, answer).await
}

async fn answer(visitor: Visitor, route: Route, env: &Env, context: &Context) -> Result<Response, Refused> {
    let user = match &route {
        Route::Health => User::default(),
        Route::User(id) => visitor.as_operator().map(|()| User::new(id))?,
        _ => visitor.user().await?,
    };
    let Visitor { request, url, runner, .. } = visitor;
    match route {
        Route::Health => {
            runner.agent.readiness().map_err(|error| Refusal::new(503, error))?;
            Ok(Response::from_json(&json!({ "ok": true, "version": env!("CARGO_PKG_VERSION") }))?)
        }
        Route::Post | Route::Feedback | Route::Changes if request.method() != Method::Post => {
            Err(Refusal::new(405, "This address takes a POST.").into())
        }
        Route::Post => http::answer(request, runner, user, context).await,
        Route::Feedback => http::feedback(request, &runner, &user).await,
        Route::Changes => http::changes(request, &runner, user).await,
        Route::User(_) if request.method() != Method::Delete => {
            Err(Refusal::new(405, "This address takes a DELETE.").into())
        }
        Route::User(_) => erase(env, &user).await,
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
            let tab = parameter(&url, "_pk").filter(|tab| tab.len() <= NAME_BYTES);
            Ok(object(env, class, &target)?.fetch_with_request(sockets::upgrade(name, tab, user)?).await?)
        }
    }
}
