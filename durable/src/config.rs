//! Builds the agent from a Worker's variables and secrets.

use lendhand::Builder;
use lendhand::driver::{Agent, BOUND, McpCache, SettingError};
use std::rc::Rc;
use worker::{Env, js_sys};

/// A host's additions to the agent. It is called for each request and each time that an object wakes.
pub type Configure = fn(&Env) -> Builder;

thread_local! {
    static MCP: Rc<McpCache> = Rc::default();
}

pub(crate) fn agent(env: &Env, configure: Configure) -> Result<Rc<Agent>, SettingError> {
    Agent::new(&|name| variable(env, name), configure(env), MCP.with(Rc::clone)).map(Rc::new)
}

/// `wrangler.toml` may hold a number, an array or a table where `.dev.vars` holds text. A binding reads as present.
fn variable(env: &Env, name: &str) -> Option<String> {
    let value = js_sys::Reflect::get(env, &name.into()).ok().filter(|value| !value.is_null_or_undefined())?;
    let can_fetch = || js_sys::Reflect::get(&value, &"fetch".into()).is_ok_and(|fetch| fetch.is_function());
    match name {
        "AI" | "BACKEND" => value.as_string().is_none().then(|| BOUND.to_owned()),
        _ if value.is_object() && can_fetch() => Some(BOUND.to_owned()),
        _ => value.as_string().or_else(|| js_sys::JSON::stringify(&value).ok()?.as_string()),
    }
}
