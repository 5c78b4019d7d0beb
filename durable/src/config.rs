//! Builds the agent from a Worker's variables and secrets.

use lendhand::driver::Agent;
use std::rc::Rc;
use worker::{Env, js_sys};

/// The error names the variable at fault.
pub(crate) fn agent(env: &Env) -> Result<Rc<Agent>, String> {
    Agent::new(&|name| variable(env, name)).map(Rc::new)
}

/// `wrangler.toml` may hold a number or an array where `.dev.vars` holds text.
fn variable(env: &Env, name: &str) -> Option<String> {
    let value = js_sys::Reflect::get(env, &name.into()).ok().filter(|value| !value.is_null_or_undefined())?;
    value.as_string().or_else(|| js_sys::Array::of1(&value).join("").as_string())
}
