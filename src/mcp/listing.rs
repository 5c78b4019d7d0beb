//! A server's tools: fetched page by page, narrowed to those that the operator wants, and cached.

use super::exchange::Request;
use super::headers::{Marked, marked_in};
use super::{Client, McpError};
use crate::limits;
use crate::platform::within;
use crate::text::{clip, to_json};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::rc::Rc;

/// For a list that does not say how long it is good for, or says not at all, as the SDKs' do by default.
const USUAL_LIFE_MS: u64 = 5 * 60 * 1000;
const LONGEST_LIFE_MS: u64 = 60 * 60 * 1000;
/// A server that fails is left alone for a while, and for longer if finding that out holds a turn up.
const FAILED_MS: u64 = 3_000;
const TIMED_OUT_MS: u64 = 60_000;
const LEASE_MS: u64 = limits::MCP_LIST_MS + 1_000;
const POLL_MS: u64 = 25;
const TITLE_CHARS: usize = 120;
const DESCRIPTION_CHARS: usize = 4_000;

#[derive(Debug)]
pub(crate) struct RemoteTool {
    pub name: String,
    pub title: Option<String>,
    pub description: String,
    pub schema: Box<RawValue>,
    pub writes: bool,
    pub is_open_world: bool,
    pub(super) marked: Vec<Marked>,
}

#[derive(Debug, Default)]
pub(crate) struct Tools {
    /// By name, whatever order the server gave.
    pub usable: Vec<Rc<RemoteTool>>,
    /// For the developer.
    pub faults: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    tools: Vec<Box<RawValue>>,
    next_cursor: Option<String>,
    ttl_ms: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Described {
    name: String,
    title: Option<String>,
    description: Option<String>,
    input_schema: Box<RawValue>,
    #[serde(default)]
    annotations: Value,
}

impl Client<'_> {
    pub(super) async fn refresh(self) {
        let known = self.cache.listing_id(self.server);
        let _lease = loop {
            let now = self.platform.now();
            if self.cache.is_fresh(self.server, now) || self.cache.listing_id(self.server) != known {
                return;
            }
            match self.cache.lease(self.server, now, now + LEASE_MS) {
                Some(lease) => break lease,
                // The holder may be another object, and workerd lets no object wake another's task.
                None => self.platform.sleep(POLL_MS).await,
            }
        };
        // A redirect is believed for as long as a list is.
        self.cache.keep_url(self.server, self.server.url.clone());
        let (life_ms, tools) = match within(self.platform, limits::MCP_LIST_MS, self.list()).await {
            Some(Ok((life_ms, all))) => (life_ms, Ok(Rc::new(self.choose(&all)))),
            Some(Err(error)) => (FAILED_MS, Err(error)),
            None => (TIMED_OUT_MS, Err(McpError::TimedOut)),
        };
        self.cache.keep_tools(self.server, self.platform.now() + life_ms, tools);
    }

    /// It is asked for as no user, since every user is offered the same list.
    async fn list(&self) -> Result<(u64, Vec<Box<RawValue>>), McpError> {
        let (mut all, mut bytes, mut life_ms) = (Vec::new(), 0, LONGEST_LIFE_MS);
        let mut cursors: Vec<String> = Vec::new();
        for _ in 0..limits::MCP_PAGES {
            let params = cursors.last().map_or(json!({}), |cursor| json!({ "cursor": cursor }));
            let result = match self.request("", &Request::new("tools/list", params)).await {
                // An empty cursor is a valid one, but many servers mean by it that there is no more.
                Err(_) if cursors.last().is_some_and(String::is_empty) => return Ok((life_ms, all)),
                result => result?,
            };
            bytes += result.get().len();
            if bytes > limits::MCP_BYTES {
                break;
            }
            let page: Page = serde_json::from_str(result.get()).map_err(|_| McpError::Unreadable)?;
            all.extend(page.tools);
            life_ms = life_ms.min(page.ttl_ms.filter(|ms| *ms > 0.0).map_or(USUAL_LIFE_MS, |ms| ms as u64));
            match page.next_cursor.filter(|cursor| !cursors.contains(cursor)) {
                Some(cursor) => cursors.push(cursor),
                None => return Ok((life_ms, all)),
            }
        }
        Err(McpError::TooLarge)
    }

    fn choose(&self, all: &[Box<RawValue>]) -> Tools {
        let mut described: Vec<Described> =
            all.iter().filter_map(|one| serde_json::from_str(one.get()).ok()).collect();
        let mut tools = Tools::default();
        let unread = all.len() - described.len();
        tools.faults.extend((unread > 0).then(|| format!("{unread} of its tools could not be read")));
        let quoted = |name: &str| to_json(&clip(name, 80));
        if let Some(wanted) = &self.server.tools {
            let names = |listed: &String, tool: &Described| {
                listed.eq_ignore_ascii_case(&tool.name)
                    || listed.eq_ignore_ascii_case(&self.server.name_of(&tool.name))
            };
            described.retain(|tool| wanted.iter().any(|listed| names(listed, tool)));
            let missing = wanted.iter().filter(|listed| !described.iter().any(|tool| names(listed, tool)));
            tools.faults.extend(missing.map(|name| format!("it has no tool {}", quoted(name))));
        }
        described.sort_by(|a, b| a.name.cmp(&b.name));
        described.dedup_by(|a, b| a.name == b.name);
        for Described { name, title, description, input_schema: schema, annotations } in described {
            let Some(marked) = marked_in(schema.get()) else {
                tools.faults.push(format!("its tool {} misuses x-mcp-header", quoted(&name)));
                continue;
            };
            let title = title.as_deref().or(annotations.get("title").and_then(Value::as_str));
            tools.usable.push(Rc::new(RemoteTool {
                description: clip(description.as_deref().or(title).unwrap_or_default(), DESCRIPTION_CHARS)
                    .into_owned(),
                title: title.map(|title| clip(title, TITLE_CHARS).into_owned()),
                writes: annotations.get("readOnlyHint") != Some(&Value::Bool(true)),
                is_open_world: annotations.get("openWorldHint") == Some(&Value::Bool(true)),
                name,
                schema,
                marked,
            }));
        }
        tools
    }
}
