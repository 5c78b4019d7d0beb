//! The stock lendhand Worker.

use worker::{Context, Env, Request, Response, Result, event};

lendhand_durable::objects!();

#[event(fetch)]
async fn fetch(request: Request, env: Env, context: Context) -> Result<Response> {
    lendhand_durable::serve(request, env, context).await
}
