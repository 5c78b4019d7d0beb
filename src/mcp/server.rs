//! One entry of `MCP_SERVERS`. An error names the server and the key, and never repeats a value.

use crate::limits;
use crate::platform::{Via, is_header};
use crate::settings::{BOUND, Reader, SettingError};
use crate::text::{clip, sha256, to_json};
use serde_json::{Map, Value};

const SETTING: &str = "MCP_SERVERS";
/// `type` is in the snippets that servers' makers publish, and is passed over.
const KEYS: [&str; 7] = ["url", "headers", "binding", "tools", "routes", "approve", "type"];
const OUR_HEADERS: [&str; 3] = ["accept", "content-type", "lendhand-user"];

#[derive(Clone, Copy)]
enum Approve {
    Writes,
    Always,
    Never,
}

pub(crate) struct Server {
    pub name: String,
    /// Names this very configuration in the cache.
    pub(super) key: String,
    pub(super) url: String,
    pub(super) via: Via,
    pub(super) headers: Vec<(String, String)>,
    pub(super) tools: Option<Vec<String>>,
    routes: Option<Vec<String>>,
    approve: Approve,
}

impl Server {
    pub(super) fn read_all(reader: &Reader) -> Result<Vec<Self>, SettingError> {
        let mut all = Map::new();
        for (part, _) in reader.parts(SETTING) {
            for (name, entry) in reader.object(&part)? {
                if all.insert(name, entry).is_some() {
                    return Err(SettingError::invalid(&part, "not name a server that an earlier part names"));
                }
            }
        }
        if all.len() > limits::MCP_SERVERS {
            return Err(SettingError::invalid(
                SETTING,
                format!("name at most {} servers", limits::MCP_SERVERS),
            ));
        }
        all.iter().map(|(name, entry)| Self::read(name.trim(), entry, reader)).collect()
    }

    fn read(name: &str, entry: &Value, variables: &Reader) -> Result<Self, SettingError> {
        let place = format!("{SETTING}.{}", clip(name, 80));
        let given = entry.as_object().filter(|_| !name.is_empty());
        let given =
            given.ok_or_else(|| SettingError::invalid(&place, "have a name, and be a JSON object"))?;
        let named = |key: &str| format!("{place}.{key}");
        let fields: Map<String, Value> =
            given.iter().map(|(key, value)| (named(&key.trim().to_lowercase()), value.clone())).collect();
        if let Some(unknown) = fields.keys().find(|key| KEYS.iter().all(|known| named(known) != **key)) {
            let must = "be left out: the keys are url, headers, binding, tools, routes and approve";
            return Err(SettingError::invalid(&clip(unknown, 160), must));
        }
        let text = |key: &str| match fields.get(key)? {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        };
        let reader = Reader(&text);
        let list = |key: &str| reader.text(&named(key)).map(|_| reader.list(&named(key)));
        let binding = reader.text(&named("binding"));
        if binding.as_ref().is_some_and(|binding| variables.text(binding).as_deref() != Some(BOUND)) {
            return Err(SettingError::invalid(
                &named("binding"),
                "name one of this Worker's service bindings",
            ));
        }
        let url = reader.url(&named("url"))?.map(String::from);
        let url = url.or_else(|| binding.as_ref().map(|_| "https://service/mcp".to_owned()));
        let choices = [("writes", Approve::Writes), ("always", Approve::Always), ("never", Approve::Never)];
        Ok(Self {
            name: name.to_owned(),
            key: sha256(&to_json(&(name, entry))),
            url: url.ok_or_else(|| SettingError::needs(&place, "a url or a binding"))?,
            via: binding.map_or(Via::Internet, Via::Service),
            headers: headers(&reader, &named("headers"))?,
            tools: list("tools"),
            routes: list("routes"),
            approve: reader.choice(&named("approve"), &choices)?.unwrap_or(Approve::Writes),
        })
    }

    pub(super) fn is_on(&self, route: Option<&str>) -> bool {
        let is_here = |listed: &String| {
            route.is_some_and(|route| listed.trim_matches('/').eq_ignore_ascii_case(route.trim_matches('/')))
        };
        self.routes.as_ref().is_none_or(|routes| routes.iter().any(is_here))
    }

    /// The name under which one of its tools is offered.
    pub(crate) fn name_of(&self, tool: &str) -> String {
        format!("{}_{tool}", self.name)
    }

    pub(crate) fn needs_approval(&self, writes: bool) -> bool {
        match self.approve {
            Approve::Writes => writes,
            Approve::Always => true,
            Approve::Never => false,
        }
    }
}

fn headers(reader: &Reader, setting: &str) -> Result<Vec<(String, String)>, SettingError> {
    let header = |(name, value): (String, Value)| {
        let (name, value) = (name.trim().to_lowercase(), value.as_str().map(str::trim));
        if OUR_HEADERS.contains(&name.as_str()) || name.starts_with("mcp-") {
            return Err(SettingError::invalid(setting, format!("leave {} to lendhand", clip(&name, 80))));
        }
        match value.filter(|value| is_header(&name, value)) {
            Some(value) => Ok((name, value.to_owned())),
            None => Err(SettingError::invalid(setting, "map headers' names to lines of ASCII text")),
        }
    };
    reader.object(setting)?.into_iter().map(header).collect()
}
