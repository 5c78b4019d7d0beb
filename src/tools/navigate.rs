//! The tool that opens one of the app's routes, or an address that its view lists.

use super::arrival::{controls_for, flattened};
use super::source::{InputRule, Listed, Runs, Scope, choice, object, text_in};
use crate::app::Catalog;
use crate::limits;
use crate::schema::Refusal;
use crate::text::{clip, json_line, to_json};
use crate::wire::names::{FILTER, FILTERS, NAVIGATE, SORT};
use crate::wire::{Address, View};
use serde_json::{Map, Value, json};
use std::rc::Rc;

const ABOUT: &str = "Opens a page of the app.";
const ABOUT_TO: &str = "A path, exactly as a list of pages or the page itself gives it.";
const ABOUT_PARAMS: &str = "The id, for the page of one record. Otherwise leave it out.";
const ABOUT_SEARCH: &str =
    "The filters or sort that the person asked for on that page. Otherwise leave it out.";

pub(super) fn navigate(scope: &Scope) -> Option<Listed> {
    let view = scope.scene.view.as_ref();
    let mut catalog = scope.catalog.cloned().unwrap_or_default();
    // Where a view can add to the catalog, `to` lists nothing, so that the tool is the same on every page.
    let to = match view.is_some_and(|view| view.routes.is_some() || view.addresses.is_some()) {
        true => json!({ "type": "string", "description": ABOUT_TO }),
        false if catalog.routes.is_empty() => return None,
        false => choice(Vec::from_iter(catalog.routes.iter().map(|route| &route.path))),
    };
    let listed = view.and_then(|view| view.routes.as_ref()).into_iter().flatten().take(limits::MORE_ROUTES);
    for route in listed.chain(scope.found) {
        if catalog.route(&route.path).is_none() {
            Rc::make_mut(&mut catalog).routes.push(route.clone());
        }
    }
    // Each route's own schemas are checked second, which spares the model a union of every route.
    let open = |about: &str| json!({ "type": "object", "description": about, "additionalProperties": true });
    let schema =
        object(json!({ "to": to, "params": open(ABOUT_PARAMS), "search": open(ABOUT_SEARCH) }), &["to"]);
    let runs = Runs::InBrowser(Some(Box::new(Destination { catalog, here: view.cloned() })));
    Some(Listed::new(NAVIGATE, ABOUT, &schema, runs))
}

struct Destination {
    catalog: Rc<Catalog>,
    here: Option<View>,
}

impl InputRule for Destination {
    fn mend(&self, input: &mut Value) {
        let address = self.address_meant(text_in(input, "to")).map(|address| address.path.as_str());
        let mut read = input.clone();
        if let Some((to, path)) = read.get_mut("to").zip(address) {
            *to = path.into();
        }
        let literal = read.clone();
        self.catalog.read_address(&mut read);
        // A route wins, unless it would lose a part of the address.
        let is_route = |path: &str| {
            let mut bare = json!({ "to": path });
            self.catalog.read_address(&mut bare);
            self.passes(&bare)
        };
        *input = if address.is_none_or(is_route) { read } else { literal };
    }

    fn set_aside(&self, input: &mut Value) -> Option<Value> {
        let mut call = input.as_object()?.clone();
        let to = text_in(input, "to");
        let (mut rest, mut search) = (Map::new(), Map::new());
        let beside: Map<_, _> =
            [FILTERS, FILTER, SORT].into_iter().filter_map(|key| call.shift_remove_entry(key)).collect();
        let given = match call.shift_remove("search") {
            Some(Value::String(json)) => serde_json::from_str(&json).ok()?,
            Some(Value::Object(given)) => given,
            _ => Map::new(),
        };
        let route = self.catalog.route(to);
        let is_here = self.here.as_ref().filter(|here| here.route == to);
        let can_go_bare = self.passes(&json!({ "to": to })) || route.is_none() && self.is_listed(to);
        if can_go_bare && is_here.is_none() && !self.passes(&call.clone().into()) {
            call.shift_remove("params");
        }
        let with = |search: &Map<String, Value>| {
            let mut call = call.clone();
            call.extend((!search.is_empty()).then(|| ("search".to_owned(), search.clone().into())));
            Value::from(call)
        };
        if beside.is_empty() && self.passes(&with(&given)) || route.is_none() && !can_go_bare {
            return None;
        }
        let declared =
            route.and_then(|route| route.search.as_ref()).map(|json| json.value()).unwrap_or_default();
        let is_declared = |key: &str| declared.get("properties").is_some_and(|keys| keys.get(key).is_some());
        for (key, value) in
            flattened(given.into_iter().chain(beside), is_declared).into_iter().take(limits::CALLS)
        {
            // A wrong value for a key of the route's own goes back to the model, unless the page may take it.
            let alone = Map::from_iter([(key.clone(), value.clone())]);
            let stays =
                is_declared(&key) && (!can_go_bare || is_here.is_some() || self.passes(&with(&alone)));
            if stays { &mut search } else { &mut rest }.insert(key, value);
        }
        if is_here.is_some_and(|here| !rest.is_empty() && controls_for(&rest, here).calls.is_empty()) {
            return None;
        }
        *input = with(&search);
        (!rest.is_empty()).then(|| rest.into())
    }

    fn check(&self, input: &mut Value) -> Result<(), Refusal> {
        let to = text_in(input, "to");
        // A page that lists only some of its routes checks the others itself.
        let has_more = self.here.as_ref().is_some_and(|here| here.routes.is_some());
        if self.catalog.route(to).is_none() && !self.is_listed(to) && !has_more {
            let to = to_json(&clip(to, limits::NAME_BYTES));
            return Err(Refusal::Invalid(format!(
                "No page {to} can be opened from here. Give a path that you were shown."
            )));
        }
        self.catalog.check(input).map_err(|refusal| match refusal {
            Refusal::Invalid(faults) => Refusal::Invalid(format!("{faults}\n{}", self.advice(input))),
            unusable => unusable,
        })
    }
}

impl Destination {
    fn passes(&self, call: &Value) -> bool {
        self.catalog.route(text_in(call, "to")).is_some() && self.catalog.check(&mut call.clone()).is_ok()
    }

    fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.here.iter().flat_map(|here| here.addresses.iter().flatten()).take(limits::ADDRESSES)
    }

    fn is_listed(&self, to: &str) -> bool {
        self.addresses().any(|address| address.path == to)
    }

    /// The one address that `to` is, less its origin, or loosely, or by its title.
    fn address_meant(&self, to: &str) -> Option<&Address> {
        if self.catalog.route(to).is_some() {
            return None;
        }
        let url = url::Url::parse(to).ok().filter(url::Url::has_host);
        let path = url.as_ref().map_or(to, |url| &url[url::Position::BeforePath..]);
        let loose = |text: &str| {
            let text = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
            text.trim().trim_matches('/').to_lowercase()
        };
        let only = |fits: &dyn Fn(&Address) -> bool| {
            let mut found = self.addresses().filter(|address| fits(address));
            found.next().filter(|first| found.all(|other| other.path == first.path))
        };
        let wanted = loose(path);
        only(&|address| address.path == path)
            .or_else(|| only(&|address| loose(&address.path) == wanted))
            .or_else(|| only(&|address| address.title.as_deref().is_some_and(|title| loose(title) == wanted)))
    }

    /// Spells out a call that would pass, since a small model told only of its fault makes it again.
    fn advice(&self, input: &Value) -> String {
        let to = text_in(input, "to");
        let here = self.here.as_ref().filter(|here| here.route == to);
        if here.is_some() && self.passes(&json!({ "to": to })) {
            return "That page is open already. Call another tool for the request.".to_owned();
        }
        let lacks_params = input.get("params").is_none_or(|params| *params == json!({}));
        let on_screen = here.and_then(|here| here.params.as_ref()).filter(|_| lacks_params).map(|params| {
            let search = input.get("search").cloned().unwrap_or_else(|| json!({}));
            json!({ "to": to, "params": params.value(), "search": search })
        });
        match on_screen.filter(|call| self.passes(call)) {
            Some(call) => {
                format!("If you mean the record on screen, call it again with {}", json_line(&call))
            }
            None => "Put that right and call it again, or tell the person that you cannot.".to_owned(),
        }
    }
}
