//! What providers, collectors and the platform do that their plainest use does not show.

use crate::rig::*;
use serde_json::{Value, json};

/// A second message on an app's page, to a model that gives `answer`.
fn asked(settings: &[(&str, &str)], status: u16, answer: &Value) -> (Rig, lendhand::driver::SocketId) {
    let mut rig = Rig::new(settings);
    let tab = rig.connect("a");
    let messages = [user("One"), assistant(json!([{ "type": "text", "text": "Yes." }])), user("Two")];
    let app = json!({ "v": 1, "view": { "route": "/" } });
    rig.request(tab, json!({ "messages": messages, "clientTools": paint(), "app": app }));
    rig.world.answers(status, format!("{answer:#}"));
    rig.consult();
    (rig, tab)
}

fn sent(settings: &[(&str, &str)]) -> Value {
    asked(settings, 401, &Value::Null).0.world.body(0)
}

#[test]
fn anthropics_thinking_always_has_a_type() {
    for (options, thinking) in [
        (r#"{"thinking":{"display":"omitted"}}"#, json!({ "display": "omitted", "type": "adaptive" })),
        (r#"{"thinking":{"type":"disabled"}}"#, json!({ "type": "disabled" })),
        ("", Value::Null),
    ] {
        assert_eq!(
            sent(&[("MODEL_PROVIDER", "anthropic"), ("MODEL_OPTIONS", options)])["thinking"],
            thinking
        );
    }
}

#[test]
fn openai_gets_breakpoints_from_gpt_5_6_and_older_models_get_none() {
    let (own, router) = ("https://api.openai.com/v1", "https://openrouter.ai/api/v1");
    for (url, name, options, is_marked) in [
        (own, "gpt-5.6", "", true),
        (own, "GPT-5.10-mini", "", true),
        (own, "gpt-6-luna-2026-10-01", "", true),
        (router, "openai/gpt-6.2-astra", "", true),
        (own, "our-deployment", r#"{"prompt_cache_options":{}}"#, true),
        (own, "gpt-6", r#"{"prompt_cache_options":null}"#, false),
        (own, "gpt-5.5", "", false),
        (own, "gpt-5", "", false),
        (own, "gpt-4o", "", false),
        (own, "gpt-35-turbo", "", false),
        (router, "openai/gpt-oss-120b", "", false),
    ] {
        for (provider, list) in [("openai-responses", "input"), ("openai-chat", "messages")] {
            let body = sent(&[
                ("MODEL_PROVIDER", provider),
                ("MODEL_BASE_URL", url),
                ("MODEL_NAME", name),
                ("MODEL_OPTIONS", options),
            ]);
            let has_mark = |entry: &&Value| entry.to_string().contains(r#"_breakpoint":{"mode":"explicit"}"#);
            let marked: Value =
                body[list].as_array().unwrap().iter().filter(has_mark).map(|it| it["role"].clone()).collect();
            let wanted = if is_marked { json!(["developer", "user", "user"]) } else { json!([]) };
            assert_eq!(marked, wanted, "{provider} {name}");
            assert_eq!(body.get("instructions").is_some(), list == "input" && !is_marked, "{name}");
            assert!(!body.to_string().contains("cache_control"));
        }
    }
}

#[test]
fn an_answer_in_plain_json_is_read_in_any_apis_shape() {
    let (red, long) = (json!({ "colour": "red" }), "Word. ".repeat(20_000));
    let function = json!({ "name": "paint", "arguments": red.to_string() });
    let chat = json!({ "content": long, "tool_calls": [{ "id": "c", "function": function }] });
    let output = json!([
        { "type": "reasoning", "content": [{ "type": "reasoning_text", "text": "Hm." }] },
        { "type": "message", "content": [{ "type": "output_text", "text": long }] },
        { "type": "function_call", "name": "paint", "arguments": red.to_string() },
    ]);
    let content =
        json!([{ "type": "text", "text": long }, { "type": "tool_use", "name": "paint", "input": red }]);
    for (provider, answer) in [
        ("workers-ai", json!({ "response": long, "tool_calls": [{ "name": "paint", "arguments": red }] })),
        ("workers-ai", json!({ "choices": [{ "message": chat, "finish_reason": "tool_calls" }] })),
        ("workers-ai", json!({ "output": output })),
        ("openai-chat", json!({ "choices": [{ "message": chat }] })),
        ("openai-responses", json!({ "output": output, "error": null })),
        ("anthropic", json!({ "content": content, "stop_reason": "tool_use" })),
    ] {
        let (rig, tab) = asked(&[("MODEL_PROVIDER", provider), ("AI", "bound")], 200, &answer);
        let inputs: Vec<Value> = rig.calls(tab).iter().map(|call| call["input"].clone()).collect();
        assert!(rig.text(tab).trim() == long.trim() && inputs == [red.clone()], "{provider}: {inputs:?}");
    }
}

#[test]
fn a_blocked_region_is_named_and_not_tried_again() {
    for (status, error) in [
        (403, json!({ "error": { "code": "unsupported_country_region_territory" } })),
        (403, json!({ "error": { "type": "forbidden", "message": "Request not allowed" } })),
        (400, json!([{ "error": { "message": "User location is not supported for the API use." } }])),
        (451, Value::Null),
    ] {
        let (rig, tab) = asked(&[], status, &error);
        let log = rig.world.warnings.borrow().concat();
        assert!(rig.ends(tab)[0]["body"].as_str().unwrap().contains("region"), "{error}");
        assert!(log.contains("LOCATION_HINT") && !log.contains("MODEL_API_KEY"), "{log}");
    }
}

#[test]
fn a_long_setting_goes_on_in_numbered_variables() {
    let parts = [("SYSTEM_PROMPT_10", "Four."), ("SYSTEM_PROMPT_4", "Three."), ("SYSTEM_PROMPT_2", "Two.")];
    let body = sent(&[&parts[..], &[("SYSTEM_PROMPT", "One.")]].concat());
    assert!(
        body["messages"][0]["content"].as_str().unwrap().starts_with("One.\n\nTwo.\n\nThree.\n\nFour.\n")
    );
    let shop = r#"{"shop":{"url":"https://shop.test"}}"#;
    for (second, told) in
        [("{", "MCP_SERVERS_2 must be a JSON object"), (shop, "MCP_SERVERS_2 must not name")]
    {
        let agent = agent(&[("MCP_SERVERS", shop), ("MCP_SERVERS_2", second)], Default::default()).unwrap();
        assert!(agent.readiness().unwrap_err().to_string().starts_with(told));
    }
}

#[test]
fn opentelemetrys_own_values_are_understood() {
    let capture = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT";
    for (name, value, exported) in [
        (capture, "SPAN_ONLY", Some((true, "all"))),
        (capture, "span_and_event", Some((true, "all"))),
        (capture, "EVENT_ONLY", Some((false, "all"))),
        (capture, "NO_CONTENT", Some((false, "all"))),
        ("OTEL_EXPORTER_OTLP_TRACES_HEADERS", "key=own", Some((false, "own"))),
        ("OTEL_SDK_DISABLED", "TRUE", None),
        ("OTEL_TRACES_EXPORTER", "none", None),
    ] {
        let settings = [
            ("OTEL_EXPORTER_OTLP_ENDPOINT", "https://collector.test"),
            ("OTEL_EXPORTER_OTLP_HEADERS", "key=all"),
            (name, value),
        ];
        let (rig, _) = asked(&settings, 200, &json!({ "response": "Private." }));
        let export = rig.jobs.values().find_map(|(_, work)| match work {
            lendhand::driver::Work::Export(it) => {
                Some((it.body.as_ref()?.contains("Private."), &*it.headers[0].1))
            }
            _ => None,
        });
        assert_eq!(export, exported, "{value}");
    }
}
