//! The stock lendhand Worker.

use worker::{Context, Env, Request, Response, Result, event};

lendhand_durable::objects!();

#[event(fetch)]
async fn fetch(request: Request, env: Env, _: Context) -> Result<Response> {
    lendhand_durable::serve(request, env).await
}
