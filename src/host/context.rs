//! What a host's code is told, and what it can ask for.

use super::{Hook, QueryField};
use crate::auth::User;
use crate::failure::Failure;
use crate::fill::{Filler, Ground};
use crate::limits;
use crate::platform::within;
use crate::provider::{ModelClient, Spent};
use crate::schema::Schema;
use crate::wire::{Json, View};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::rc::Rc;

/// Who is asking, and from which page. All but the user is the browser's own word.
#[derive(Debug, Clone)]
pub struct Scene {
    pub(crate) user: User,
    pub(crate) view: Option<View>,
}

impl Scene {
    /// The signed-in user.
    pub fn user(&self) -> &User {
        &self.user
    }

    /// The page's route, with its params unfilled.
    pub fn route(&self) -> Option<&str> {
        self.view.as_ref().map(|view| view.route.as_str())
    }

    /// What the page has published with `usePublishMeta`.
    pub fn meta(&self, key: &str) -> Option<Value> {
        self.view.as_ref()?.meta.as_ref()?.get(key).map(Json::value).filter(|value| !value.is_null())
    }
}

/// One run of a server tool. It dereferences to its [`Scene`].
#[derive(Clone)]
pub struct Context {
    pub(crate) client: ModelClient,
    pub(crate) grounder: Option<Hook<QueryField, String>>,
    pub(crate) scene: Rc<Scene>,
    pub(crate) message: Rc<str>,
    /// For a model that fills a schema in.
    pub(crate) background: Rc<str>,
    pub(crate) spent: Spent,
}

impl std::ops::Deref for Context {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}

impl Context {
    /// The text of the person's last message, as they wrote it.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Has the model write a `T` for `request`, with repairs. The tokens count toward the user's limit.
    pub async fn fill<T: JsonSchema + DeserializeOwned>(
        &self,
        about: &str,
        request: &str,
    ) -> Result<T, Failure> {
        let schema = Schema::new(schemars::schema_for!(T).into()).map_err(Failure::internal)?;
        Ok(serde_json::from_value(self.filler(&T::schema_name(), &schema).write(about, request).await?)?)
    }

    pub(crate) fn filler<'a>(&'a self, kind: &'a str, schema: &'a Schema) -> Filler<'a> {
        let ground = self.grounder.as_ref().map(|grounder| -> Ground {
            Box::new(move |path, query| {
                Box::pin(self.call(grounder, QueryField { kind: kind.to_owned(), path, query }))
            })
        });
        Filler {
            client: &self.client,
            spent: &self.spent,
            ground,
            message: &self.message,
            background: &self.background,
            kind,
            schema,
        }
    }

    /// Runs a host's code, for a limited time.
    pub(crate) async fn call<In, Out>(&self, hook: &Hook<In, Out>, input: In) -> Result<Out, Failure> {
        let outcome = within(&*self.client.platform, limits::HOOK_MS, hook(self.clone(), input)).await;
        outcome.unwrap_or_else(|| Err(Failure::internal("it did not finish in time")))
    }
}
