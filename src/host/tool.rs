//! A tool that a Rust host adds.

use super::{Context, Hook, Precondition, Scene, hook};
use crate::failure::Failure;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::rc::Rc;

/// A tool that runs on the server. Its input and output also reach the browser.
///
/// Each call waits for the person to approve it, unless the tool is [`read_only`](Self::read_only) or exempt.
#[must_use]
pub struct Tool {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) schema: fn() -> Value,
    pub(crate) run: Hook<Value, Value>,
    pub(crate) when: Precondition,
    pub(crate) traits: Traits,
}

type InputTest = Rc<dyn Fn(&Value) -> bool>;

#[derive(Clone, Default)]
pub(crate) struct Traits {
    pub title: Option<String>,
    pub is_read_only: bool,
    pub needs_approval: Option<InputTest>,
}

impl Tool {
    /// The model is shown the schema of `In`, and `run` gets only input that has passed it.
    pub fn new<In, Out, F>(name: &str, description: &str, run: impl Fn(Context, In) -> F + 'static) -> Self
    where
        In: JsonSchema + DeserializeOwned,
        Out: Serialize,
        F: Future<Output = Result<Out, Failure>> + 'static,
    {
        let run = hook(move |context, input| {
            let running = serde_json::from_value(input).map(|input| run(context, input));
            async move {
                let running =
                    running.map_err(|error| Failure::declined(format!("The input does not fit: {error}")))?;
                Ok(serde_json::to_value(running.await?)?)
            }
        });
        let (name, description) = (name.to_owned(), description.to_owned());
        Self {
            name,
            description,
            schema: || schemars::schema_for!(In).into(),
            run,
            when: Rc::new(|_| true),
            traits: Traits::default(),
        }
    }

    /// The tool is absent from any step for which this is false.
    pub fn when(self, precondition: impl Fn(&Scene) -> bool + 'static) -> Self {
        Self { when: Rc::new(precondition), ..self }
    }

    /// What the person is shown in place of its name.
    pub fn title(mut self, title: &str) -> Self {
        self.traits.title = Some(title.to_owned());
        self
    }

    /// It changes nothing, so it runs beside a step's other reads, and Stop cancels it.
    pub fn read_only(mut self) -> Self {
        self.traits.is_read_only = true;
        self
    }

    /// A call runs unasked, unless the model wrote it as text or it carries a value from a stranger's text.
    pub fn without_approval(self) -> Self {
        self.needs_approval_if(|_: Value| false)
    }

    /// Every call waits for the person to approve it, even if the tool only reads.
    pub fn needs_approval(self) -> Self {
        self.needs_approval_if(|_: Value| true)
    }

    /// A call waits for the person if `test` is true of its input, or if that cannot be read as an `In`.
    /// Other calls run as [`without_approval`](Self::without_approval) says.
    ///
    /// ```
    /// # use lendhand::{Context, Tool};
    /// #[derive(serde::Deserialize, schemars::JsonSchema)]
    /// struct Refund { cents: u32 }
    ///
    /// let refund = Tool::new("refund", "Pays money back", async |_: Context, it: Refund| Ok(it.cents))
    ///     .title("Issue a refund")
    ///     .needs_approval_if(|it: Refund| it.cents > 5_000);
    /// ```
    pub fn needs_approval_if<In: DeserializeOwned>(mut self, test: impl Fn(In) -> bool + 'static) -> Self {
        self.traits.needs_approval =
            Some(Rc::new(move |input| In::deserialize(input).ok().is_none_or(&test)));
        self
    }
}
