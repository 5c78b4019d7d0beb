//! The engine's clock, timers, network and log, on workerd.

use futures::future::{LocalBoxFuture, select};
use lendhand::driver::{Class, HttpBody, HttpRequest, HttpResponse, Platform, Unreachable, Via};
use std::time::Duration;
use wasm_bindgen::prelude::*;
use worker::js_sys::{Date, Function, Promise, Reflect, Uint8Array};
use worker::wasm_bindgen_futures::{JsFuture, spawn_local};
use worker::{
    Env, Headers, Method, ObjectNamespace, Request, RequestInit, Stub, console_error, console_log,
    console_warn, web_sys,
};

const NOTIFY_MS: u64 = 5_000;
/// workerd sends none, and many firewalls refuse a request without one.
const USER_AGENT: &str = concat!("lendhand/", env!("CARGO_PKG_VERSION"));

#[wasm_bindgen(module = "/src/exchange.js")]
extern "C" {
    type Exchange;
    #[wasm_bindgen(constructor)]
    fn new() -> Exchange;
    #[wasm_bindgen(method)]
    fn send(this: &Exchange, binding: &JsValue, url: &str, headers: &str, body: Option<&[u8]>) -> Promise;
    #[wasm_bindgen(method)]
    fn run(
        this: &Exchange,
        ai: &JsValue,
        model: &str,
        headers: &str,
        input: &str,
        gateway: Option<&str>,
    ) -> Promise;
    #[wasm_bindgen(method)]
    fn next(this: &Exchange, gather: bool) -> Promise;
    #[wasm_bindgen(method)]
    fn close(this: &Exchange);
}

#[wasm_bindgen]
extern "C" {
    /// workers-rs offers a jurisdiction only for ids that have no name.
    type Namespace;
    #[wasm_bindgen(method, catch)]
    fn jurisdiction(this: &Namespace, name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_random(bytes: &mut [u8]);
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, ms: f64) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(handle: &JsValue);
}

pub(crate) fn seed() -> u64 {
    let mut bytes = [0; 8];
    fill_random(&mut bytes);
    u64::from_le_bytes(bytes)
}

pub(crate) fn now() -> u64 {
    Date::now() as u64
}

/// `worker::Delay` takes a timer's handle for a number, and panics under Node compatibility,
/// where it is an object.
struct Timer {
    promise: Promise,
    pending: Option<(JsValue, Function)>,
}

impl Timer {
    fn start(ms: u64) -> Self {
        let mut pending = None;
        let promise =
            Promise::new(&mut |resolve, _| pending = Some((set_timeout(&resolve, ms as f64), resolve)));
        Self { promise, pending }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        if let Some((handle, resolve)) = &self.pending {
            clear_timeout(handle);
            // A promise that never settles would hold its Rust callbacks for good.
            drop(resolve.call0(&JsValue::UNDEFINED));
        }
    }
}

/// Aborts its request when dropped.
struct Connection(Exchange);

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl HttpBody for Connection {
    fn next(&mut self, gather: bool) -> LocalBoxFuture<'_, Result<Option<Vec<u8>>, Unreachable>> {
        Box::pin(async move {
            let bytes = JsFuture::from(self.0.next(gather)).await.map_err(|_| Unreachable)?;
            Ok((!bytes.is_undefined()).then(|| bytes.unchecked_into::<Uint8Array>().to_vec()))
        })
    }
}

pub(crate) fn object(env: &Env, class: Class, name: &str) -> worker::Result<Stub> {
    let binding = if class == Class::Chat { "Chat" } else { "ThreadHub" };
    let keyword = |setting: &str| {
        let text = Reflect::get(env, &setting.into()).ok().and_then(|value| value.as_string());
        text.unwrap_or_default().trim().to_lowercase().replace('_', "-")
    };
    let namespace = match keyword("JURISDICTION").as_str() {
        "" => env.durable_object(binding)?,
        place => {
            let within =
                Reflect::get(env, &binding.into())?.unchecked_into::<Namespace>().jurisdiction(place)?;
            within.unchecked_into::<ObjectNamespace>()
        }
    };
    match keyword("LOCATION_HINT").as_str() {
        "" => namespace.get_by_name(name),
        location => namespace.get_by_name_with_location_hint(name, location),
    }
}

pub(crate) async fn post(object: worker::Result<Stub>, json: String) -> worker::Result<worker::Response> {
    let mut init = RequestInit::new();
    init.with_method(Method::Post).with_body(Some(json.into()));
    object?.fetch_with_request(Request::new_with_init("https://object/", &init)?).await
}

pub(crate) struct Workerd(pub Env);

impl Platform for Workerd {
    fn now(&self) -> u64 {
        now()
    }

    fn sleep(&self, ms: u64) -> LocalBoxFuture<'static, ()> {
        let timer = Timer::start(ms);
        Box::pin(async move {
            drop(JsFuture::from(timer.promise.clone()).await);
            drop(timer);
        })
    }

    fn send(&self, mut request: HttpRequest) -> LocalBoxFuture<'static, Result<HttpResponse, Unreachable>> {
        if !matches!(request.via, Via::Ai(_)) {
            let kind = request.body.as_ref().map(|_| ("content-type", "application/json"));
            for (name, value) in kind.into_iter().chain([("user-agent", USER_AGENT)]) {
                if request.headers.iter().all(|(given, _)| given != name) {
                    request.headers.push((name.to_owned(), value.to_owned()));
                }
            }
        }
        let connection = Connection(Exchange::new());
        let headers = serde_json::to_string(&request.headers).unwrap_or_default();
        let binding = |name: &str| Reflect::get(&self.0, &name.into()).unwrap_or_default();
        let (url, body) = (&request.url, request.body.as_deref());
        let sent = match &request.via {
            Via::Internet => connection.0.send(&JsValue::UNDEFINED, url, &headers, body.map(str::as_bytes)),
            Via::Service(name) => connection.0.send(&binding(name), url, &headers, body.map(str::as_bytes)),
            Via::Ai(gateway) => {
                connection.0.run(&binding("AI"), url, &headers, body.unwrap_or_default(), gateway.as_deref())
            }
        };
        Box::pin(async move {
            let response: web_sys::Response =
                JsFuture::from(sent).await.map_err(|_| Unreachable)?.unchecked_into();
            let all = Headers(response.headers());
            let wanted = |name: &&str| Some(((*name).to_owned(), all.get(name).ok()??));
            let headers = if response.ok() {
                request.reads_headers.iter().filter_map(wanted).collect()
            } else {
                all.entries().collect()
            };
            Ok(HttpResponse { status: response.status(), headers, body: Box::new(connection) })
        })
    }

    fn notify(&self, request: HttpRequest) {
        let (sent, patience) = (self.send(request), self.sleep(NOTIFY_MS));
        spawn_local(async { drop(select(sent, patience).await) });
    }

    fn call(
        &self,
        class: Class,
        name: &str,
        json: String,
    ) -> LocalBoxFuture<'static, Result<String, Unreachable>> {
        let stub = object(&self.0, class, name);
        let exchange = async move { post(stub, json).await?.text().await };
        Box::pin(async move {
            exchange
                .await
                .inspect_err(|error| console_error!("lendhand: a {class:?} failed: {error}"))
                .map_err(|_| Unreachable)
        })
    }

    fn log(&self, json: &str) {
        console_log!("{json}");
    }

    fn warn(&self, text: &str) {
        console_warn!("lendhand: {text}");
    }
}

/// A token may expire later than any date can say. An object that wakes early sets its alarm again.
const LONGEST_ALARM_MS: u64 = 30 * 24 * 60 * 60 * 1000;

/// `at` is in milliseconds since the Unix epoch.
pub(crate) fn set_alarm(state: &worker::State, at: u64) {
    let storage = state.storage();
    state.wait_until(async move {
        if let Err(error) =
            storage.set_alarm(Duration::from_millis(at.saturating_sub(now()).min(LONGEST_ALARM_MS))).await
        {
            console_error!("lendhand: the alarm could not be set: {error}");
        }
    });
}
