//! The orders example's Worker: the stock agent, and the three things that know the domain.

mod amount;
mod dashboard;
mod query;
mod store;
mod tiers;

use lendhand::{Builder, Failure, Producer};
use worker::{Context, Env, Request, Response, Result, event};

fn configure(env: &Env) -> Builder {
    let env = env.clone();
    Builder::new()
        .grounder(|_, field| async move { query::check(&field.query).map_err(Failure::declined) })
        .producer(Producer::new("dashboard", dashboard::compose))
        .reviser("tiers", move |context, revision| tiers::revise(env.clone(), context, revision))
}

lendhand_durable::objects!(configure);

#[event(fetch)]
async fn fetch(request: Request, env: Env, context: Context) -> Result<Response> {
    if !["/api/tiers", "/api/query"].contains(&request.path().as_str()) {
        return lendhand_durable::serve(request, env, context, configure).await;
    }
    // Everyone who can sign in works in the one shop. With several, choose it by the user.
    lendhand_durable::signed_in(request, &env, configure, async |request, _user| shop(request, &env).await)
        .await
}

/// The app's own routes. An error's body is a sentence for the person.
async fn shop(mut request: Request, env: &Env) -> Result<Response> {
    let body = request.text().await?;
    if request.path() == "/api/query" {
        return match query::check(&body) {
            Ok(query) => Response::from_json(&query),
            Err(objection) => Response::error(objection, 422),
        };
    }
    match if body.is_empty() { Ok(None) } else { serde_json::from_str(&body) } {
        Ok(write) => Response::from_json(&store::send(env, write).await?),
        Err(error) => Response::error(format!("The body could not be read: {error}"), 400),
    }
}
