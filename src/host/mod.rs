//! What a Rust host can add to the agent.

mod audit;
mod backend;
mod context;
mod tool;

pub use audit::{Audit, CallOutcome, Change, Side};
pub use context::{Context, Scene};
pub use tool::Tool;
pub(crate) use tool::Traits;

use crate::auth::{Authenticator, Credentials, User};
use crate::failure::Failure;
use crate::model::Model;
use futures::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::rc::Rc;

pub(crate) type Hook<In, Out> = Rc<dyn Fn(Context, In) -> LocalBoxFuture<'static, Result<Out, Failure>>>;
type Instructions = Rc<dyn Fn(&Scene) -> String>;
type Precondition = Rc<dyn Fn(&Scene) -> bool>;

/// A reviser under this kind takes every proposal that no other does.
const ANY_KIND: &str = "*";

fn hook<In, Out, F>(work: impl Fn(Context, In) -> F + 'static) -> Hook<In, Out>
where
    F: Future<Output = Result<Out, Failure>> + 'static,
{
    Rc::new(move |context, input| Box::pin(work(context, input)))
}

/// Everything that a host adds. A later entry replaces an earlier one of the same name or kind.
///
/// ```
/// use lendhand::{Builder, Context, Tool};
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Renewal {
///     weeks: u8,
/// }
///
/// let renew = Tool::new("renew", "Renews the loan on screen", |context: Context, Renewal { weeks }| async move {
///     Ok(format!("Renewed for {} by {weeks} weeks.", context.user().id))
/// });
/// let builder = Builder::new().tool(renew.when(|scene| scene.route() == Some("/loans/$id")));
/// ```
#[derive(Default)]
#[must_use]
pub struct Builder {
    pub(crate) tools: BTreeMap<String, Tool>,
    pub(crate) producers: BTreeMap<String, Producer>,
    pub(crate) grounder: Option<Hook<QueryField, String>>,
    revisers: BTreeMap<String, Hook<Revision, Revised>>,
    pub(crate) auditor: Option<Hook<Change, ()>>,
    pub(crate) authenticator: Option<Authenticator>,
    pub(crate) system: Option<Instructions>,
    pub(crate) model: Option<Rc<dyn Model>>,
}

impl Builder {
    /// The stock agent.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a tool that runs on the server. No lent tool can take its name.
    pub fn tool(mut self, tool: Tool) -> Self {
        self.tools.insert(tool.name.clone(), tool);
        self
    }

    /// Has one kind of payload made by the host instead of written by the model.
    ///
    /// ```
    /// use lendhand::{Builder, Producer};
    ///
    /// let memo = Producer::new("memo", |_, request| async move { Ok(serde_json::json!({ "text": request })) });
    /// let builder = Builder::new().producer(memo);
    /// ```
    pub fn producer(mut self, producer: Producer) -> Self {
        self.producers.insert(producer.kind.clone(), producer);
        self
    }

    /// Checks each `format: "query"` field against real data, and gives the text to use.
    /// A refusal goes back to the model, so it should name what is allowed.
    ///
    /// ```
    /// use lendhand::{Builder, Failure};
    ///
    /// let builder = Builder::new().grounder(|_, field| async move {
    ///     match field.query.split_whitespace().next() {
    ///         Some("author" | "year") => Ok(field.query),
    ///         _ => Err(Failure::declined("A query starts with author or year.")),
    ///     }
    /// });
    /// ```
    pub fn grounder<F>(mut self, ground: impl Fn(Context, QueryField) -> F + 'static) -> Self
    where
        F: Future<Output = Result<String, Failure>> + 'static,
    {
        self.grounder = Some(hook(ground));
        self
    }

    /// Owns proposals whose `kind` is this one, or any kind for `"*"`.
    ///
    /// ```
    /// use lendhand::{Builder, Failure, Revised};
    /// # let stored_revision = || 1;
    ///
    /// let builder = Builder::new().reviser("memo", move |_, revision| async move {
    ///     if revision.if_revision != stored_revision() {
    ///         return Err(Failure::stale());
    ///     }
    ///     let proposal = serde_json::json!({ "baseRevision": stored_revision() + 1, "text": revision.request });
    ///     Ok(Revised::new(proposal, "The memo is rewritten."))
    /// });
    /// ```
    pub fn reviser<F>(mut self, kind: &str, revise: impl Fn(Context, Revision) -> F + 'static) -> Self
    where
        F: Future<Output = Result<Revised, Failure>> + 'static,
    {
        self.revisers.insert(kind.to_owned(), hook(revise));
        self
    }

    /// Is given each change, with its values, after it is made. If it fails, it is tried twice more.
    ///
    /// ```
    /// # async fn keep(_: &str, _: &lendhand::Change) -> Result<(), std::io::Error> { Ok(()) }
    /// let builder = lendhand::Builder::new().auditor(|context, change| async move {
    ///     Ok(keep(&context.user().id, &change).await?)
    /// });
    /// ```
    pub fn auditor<F>(mut self, keep: impl Fn(Context, Change) -> F + 'static) -> Self
    where
        F: Future<Output = Result<(), Failure>> + 'static,
    {
        self.auditor = Some(hook(keep));
        self
    }

    /// Decides who is asking, in place of `AUTH`. A refusal is a 401 with its reason.
    ///
    /// ```
    /// use lendhand::{Builder, Failure, User};
    /// # async fn user_of_session(_: &str) -> Option<String> { None }
    ///
    /// let builder = Builder::new().authenticator(|credentials| async move {
    ///     let id = user_of_session(&credentials.token.unwrap_or_default()).await;
    ///     id.map(User::new).ok_or_else(|| Failure::declined("Sign in first."))
    /// });
    /// ```
    pub fn authenticator<F>(mut self, identify: impl Fn(Credentials) -> F + 'static) -> Self
    where
        F: Future<Output = Result<User, Failure>> + 'static,
    {
        self.authenticator = Some(Rc::new(move |credentials| Box::pin(identify(credentials))));
        self
    }

    /// Adds instructions after `SYSTEM_PROMPT`, for each step. Text that changes costs the provider's cache.
    ///
    /// ```
    /// let builder = lendhand::Builder::new().system(|scene| match scene.route() {
    ///     Some("/loans") => "Loans last three weeks.".to_owned(),
    ///     _ => String::new(),
    /// });
    /// ```
    pub fn system(mut self, instructions: impl Fn(&Scene) -> String + 'static) -> Self {
        self.system = Some(Rc::new(instructions));
        self
    }

    /// Answers in place of `MODEL_PROVIDER`.
    pub fn model(mut self, model: impl Model + 'static) -> Self {
        self.model = Some(Rc::new(model));
        self
    }

    pub(crate) fn reviser_of(&self, proposal: &Value) -> Option<&Hook<Revision, Revised>> {
        let kind = proposal.get("kind").and_then(Value::as_str).unwrap_or(ANY_KIND);
        self.revisers.get(kind).or(self.revisers.get(ANY_KIND))
    }
}

/// Makes one kind of payload. What it makes is grounded and checked like the model's own.
#[must_use]
pub struct Producer {
    kind: String,
    pub(crate) run: Hook<String, Value>,
    pub(crate) when: Precondition,
}

impl Producer {
    /// `produce` is given what was asked for, in words.
    pub fn new<Out, F>(kind: &str, produce: impl Fn(Context, String) -> F + 'static) -> Self
    where
        Out: Serialize,
        F: Future<Output = Result<Out, Failure>> + 'static,
    {
        let run = hook(move |context, request| {
            let producing = produce(context, request);
            async move { Ok(serde_json::to_value(producing.await?)?) }
        });
        Self { kind: kind.to_owned(), run, when: Rc::new(|_| true) }
    }

    /// The kind cannot be made in any step for which this is false.
    pub fn when(self, precondition: impl Fn(&Scene) -> bool + 'static) -> Self {
        Self { when: Rc::new(precondition), ..self }
    }
}

/// A field to ground.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct QueryField {
    /// The kind of payload that it is in.
    pub kind: String,
    /// Where in the payload, as a JSON Pointer.
    pub path: String,
    /// What the model wrote.
    pub query: String,
}

/// A change to make to a proposal.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Revision {
    /// One change, as the model passed it on. [`Context::message`] has the person's whole message.
    pub request: String,
    /// As on screen, hand edits included. It comes from the browser, so check it.
    pub proposal: Value,
    /// The proposal's `baseRevision`. Write only if that is still current, and else fail with [`Failure::stale`].
    pub if_revision: Value,
}

/// A change that was written.
#[derive(Debug, Clone, Deserialize)]
#[non_exhaustive]
pub struct Revised {
    /// The whole proposal, with its new `baseRevision`.
    pub proposal: Value,
    /// What changed, in a sentence.
    pub summary: String,
}

impl Revised {
    /// `proposal` must hold the new `baseRevision`.
    pub fn new(proposal: Value, summary: impl Into<String>) -> Self {
        Self { proposal, summary: summary.into() }
    }
}
