//! The Worker's front door.

use crate::config;
use crate::sockets::Visit;
use lendhand::driver::NAME_BYTES;
use serde_json::json;
use worker::{Env, Headers, Request, RequestInit, Response, Result, Url};

/// Answers lendhand's routes, and 404 for any other.
pub async fn serve(request: Request, env: Env) -> Result<Response> {
    let agent = match config::agent(&env) {
        Ok(agent) => agent,
        Err(error) => return refuse(503, &error),
    };
    let url = request.url()?;
    let path: Vec<&str> = url.path().split('/').filter(|segment| !segment.is_empty()).collect();
    match path.as_slice() {
        ["health"] => match agent.readiness() {
            Ok(()) => Response::from_json(&json!({ "ok": true, "version": env!("CARGO_PKG_VERSION") })),
            Err(error) => refuse(503, &error),
        },
        ["agents", "chat", _, "get-messages"] => Response::from_json(&json!([])),
        ["agents", "chat", thread] if thread.len() > NAME_BYTES => {
            refuse(400, "The thread name is too long.")
        }
        ["agents", "chat", thread] => {
            if !request.headers().get("upgrade")?.is_some_and(|value| value.eq_ignore_ascii_case("websocket"))
            {
                return refuse(426, "This address takes a WebSocket.");
            }
            let tab = url.query_pairs().find(|(key, _)| key == "_pk").map(|(_, tab)| tab.into_owned());
            let visit = Visit { name: (*thread).to_owned(), tab: tab.filter(|tab| tab.len() <= NAME_BYTES) };
            let url =
                Url::parse_with_params("https://object/open", [("visit", serde_json::to_string(&visit)?)])?;
            let headers = Headers::new();
            headers.set("upgrade", "websocket")?;
            let upgrade = Request::new_with_init(url.as_str(), RequestInit::new().with_headers(headers))?;
            env.durable_object("Chat")?.get_by_name(thread)?.fetch_with_request(upgrade).await
        }
        ["agents", "chat", ..] => refuse(404, "There is no such route."),
        ["agents", ..] => refuse(400, "There is no such agent."),
        _ => refuse(404, "There is no such route."),
    }
}

pub(crate) fn visit_of(request: &Request) -> Result<Visit> {
    let url = request.url()?;
    Ok(serde_json::from_str(&url.query_pairs().next().unwrap_or_default().1)?)
}

fn refuse(status: u16, error: &str) -> Result<Response> {
    Ok(Response::from_json(&json!({ "ok": false, "error": error }))?.with_status(status))
}
