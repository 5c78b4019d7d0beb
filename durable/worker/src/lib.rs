//! The stock lendhand Worker. A Rust host copies this, and adds to the builder.

use lendhand::Builder;
use worker::{Context, Env, Request, Response, Result, event};

fn configure(_: &Env) -> Builder {
    Builder::new()
}

lendhand_durable::objects!(configure);

#[event(fetch)]
async fn fetch(request: Request, env: Env, context: Context) -> Result<Response> {
    lendhand_durable::serve(request, env, context, configure).await
}
