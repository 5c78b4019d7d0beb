//! What an app publishes under the request's `app` key.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// JSON of the app's own, kept as text so that no depth of nesting can make a checkpoint unreadable.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "unknown"))]
pub(crate) struct Json(pub Box<RawValue>);

impl Json {
    pub(crate) fn of(value: &serde_json::Value) -> Self {
        Self(serde_json::value::to_raw_value(value).unwrap_or_default())
    }

    pub(crate) fn text(&self) -> &str {
        self.0.get()
    }

    /// `null` if it is nested too deeply to read.
    pub(crate) fn value(&self) -> serde_json::Value {
        serde_json::from_str(self.text()).unwrap_or_default()
    }
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Published", optional_fields))]
pub(crate) struct App {
    pub v: u32,
    pub catalog: Option<CatalogRef>,
    pub view: Option<View>,
    /// In a request that continues a turn whose calls have changed the page: the view that the turn began on.
    pub began: Option<View>,
    pub payloads: Option<Vec<Shape>>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct CatalogRef {
    /// The SHA-256 of the routes' JSON, in hex.
    pub hash: String,
    #[cfg_attr(test, ts(as = "Option<Vec<Route>>"))]
    pub routes: Option<Json>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct Route {
    /// A segment that starts with `$` or `:` is a param.
    pub path: String,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub purpose: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub params: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<Json>,
    /// The schema of the filters that its page lends, where `search` does not hold them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filters: Option<Json>,
    /// The fields that its page sorts by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sort: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub makes: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starters: Option<Vec<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct View {
    /// A route's `path`.
    pub route: String,
    pub params: Option<Json>,
    pub search: Option<Json>,
    pub filters: Option<Filters>,
    pub sort: Option<Sort>,
    pub queries: Option<Vec<ScreenQuery>>,
    pub meta: Option<BTreeMap<String, Json>>,
    /// Routes beyond the catalog. An app that ever has some sends the key with every view.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub routes: Option<Vec<Route>>,
    /// Places that can be opened from here, and that the queries show. The same goes for this key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub addresses: Option<Vec<Address>>,
    /// What the app makes of the person's last message. It is no part of the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct Address {
    /// With any query. No segment of it is a param.
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

impl View {
    /// The route and its params, which tell one page from another.
    pub(crate) fn place(&self) -> (String, Option<serde_json::Value>) {
        (self.route.clone(), self.params.as_ref().map(Json::value))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct Filters {
    pub schema: Json,
    pub values: Option<Json>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct Sort {
    pub fields: Vec<String>,
    pub current: Option<Json>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct ScreenQuery {
    pub name: String,
    pub data: Option<Json>,
}

/// Something that the app can create.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "PayloadShape"))]
pub(crate) struct Shape {
    pub name: String,
    pub v: u32,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub description: String,
    pub schema: Json,
}

/// The `app` key of a result that changed the page. Payloads that are left out are unchanged.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct PageChange {
    pub view: View,
    pub payloads: Option<Vec<Shape>>,
}

/// The data of a `data-ran` part: a tool that was run outside the turns that the messages hold.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Ran {
    pub name: String,
    pub input: Option<Json>,
    pub items: Option<Vec<RanItem>>,
    /// How many there were, if more than `items` holds.
    pub total: Option<usize>,
    /// What it changed, as that was before.
    pub was: Option<Json>,
    /// What came of it, in sentences.
    pub told: Option<String>,
    /// It was not the person who ran it, but the assistant, in a turn that an edit has dropped.
    pub by_assistant: Option<bool>,
    /// It was started, and its outcome is not known.
    pub is_uncertain: Option<bool>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct RanItem {
    pub label: String,
    pub kind: Option<String>,
    pub id: Option<String>,
}

/// The data of a `data-payload` part: something that was generated.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Payload {
    pub kind: String,
    pub v: u32,
    pub value: Json,
}

/// The data of a transient `data-proposal` chunk.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct RevisedProposal {
    pub proposal: Json,
    /// The proposal as the reviser was given it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<Json>,
}

/// The `clock` key of a request.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Clock {
    /// RFC 3339, with the person's offset.
    pub now: String,
    pub time_zone: Option<String>,
    pub locale: Option<String>,
    /// The days that the person's message names. A weekday is there twice: the last one and the coming one.
    pub days: Option<Vec<Day>>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "NamedDay"))]
pub(crate) struct Day {
    /// The word in the message.
    pub name: String,
    /// Days from today.
    pub offset: i32,
}
