//! The orders example's Worker: the stock agent, and the three things that know the domain.

mod dashboard;
mod query;
mod store;
mod tiers;

use lendhand::{Builder, Producer};
use worker::{Context, Cors, Env, Request, Response, Result, event};

fn configure(env: &Env) -> Builder {
    let env = env.clone();
    Builder::new()
        .grounder(|_, field| async move { query::ground(&field.query) })
        .producer(Producer::new("dashboard", dashboard::compose))
        .reviser("tiers", move |context, revision| tiers::revise(env.clone(), context, revision))
}

lendhand_durable::objects!(configure);

#[event(fetch)]
async fn fetch(mut request: Request, env: Env, context: Context) -> Result<Response> {
    if request.path() != "/api/tiers" {
        return lendhand_durable::serve(request, env, context, configure).await;
    }
    let body = request.text().await?;
    let write = if body.is_empty() { Ok(None) } else { serde_json::from_str(&body) };
    let response = match write {
        Ok(write) => Response::from_json(&store::send(&env, write).await?)?,
        Err(error) => Response::error(format!("The body could not be read: {error}"), 400)?,
    };
    response.with_cors(&Cors::new().with_origins(["*"]))
}
