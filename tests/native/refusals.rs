//! Providers that refuse a request: the thread goes on, and the log says why.

use crate::rig::*;
use serde_json::{Value, json};

const KEY: &str = "sk-test-0123456789";

/// Sends `messages` to a provider that gives `refusal` for each request that `refuses`. Gives the request that it took.
fn against(
    messages: Vec<Value>,
    status: u16,
    refuses: impl Fn(&str) -> bool + 'static,
) -> (Rig, Option<String>) {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    let refusal = json!({ "error": { "message": "Nein." } }).to_string();
    rig.world.refusal.replace(Some(Box::new(move |body| refuses(body).then(|| (status, refusal.clone())))));
    rig.world.says("Here.");
    rig.request(tab, json!({ "messages": messages }));
    rig.consult();
    assert_eq!(rig.ends(tab).len(), 1);
    let taken = rig.world.requests.borrow().last().and_then(|request| request.body.clone());
    let taken = taken.filter(|_| rig.text(tab) == "Here.");
    (rig, taken)
}

fn image(data: &str) -> Value {
    json!({ "role": "user", "parts": [{ "type": "file", "url": format!("data:image/png;base64,{data}") }] })
}

fn long_thread() -> Vec<Value> {
    (0..100).map(|number| user(&format!("message {number}. {}", "x".repeat(2_000)))).collect()
}

#[test]
fn a_refusal_in_any_words_is_recovered_from() {
    for status in [400, 404, 422, 500] {
        let taken = |messages, refuses: fn(&str) -> bool| against(messages, status, refuses).1.unwrap();
        assert!(taken(vec![image("QUJD")], |body| body.contains("image_url")).contains("cannot read it"));
        assert!(taken(vec![image("QkFE"), image("QUJD")], |body| body.contains("QkFE")).contains("QUJD"));
        assert!(taken(long_thread(), |body| body.len() > 32_000).contains("message 95."));
        assert!(taken(long_thread(), |body| body.contains("message 98.")).contains("message 99."));
    }
}

#[test]
fn a_provider_that_is_down_costs_no_history_and_one_that_refuses_all_is_soon_given_up_on() {
    for (status, requests) in [(503, 3), (401, 1), (400, 4), (500, 6)] {
        let (rig, taken) = against(long_thread(), status, |_| true);
        assert_eq!((rig.world.requests.borrow().len(), taken), (requests, None), "{status}");
    }
}

#[test]
fn a_known_overflow_is_halved_down_to_a_small_context() {
    for message in ["This model's maximum prompt length is 8000", "Input is too long for requested model."] {
        let mut rig = Rig::new(&[]);
        let tab = rig.connect("a");
        rig.world
            .refusal
            .replace(Some(Box::new(move |body| (body.len() > 9_000).then(|| (400, message.to_owned())))));
        rig.world.says("Here.");
        rig.request(tab, json!({ "messages": long_thread() }));
        rig.consult();
        assert!(rig.text(tab) == "Here." && rig.prompt().len() > 1);
    }
}

#[test]
fn past_calls_are_told_in_words_to_a_gateway_that_wants_tools_with_them() {
    let call = json!({ "type": "tool-paint", "state": "output-available", "input": { "n": 1 }, "output": "painted" });
    let messages = vec![user("Go"), assistant(json!([call]))];
    let (_, taken) = against(messages.clone(), 400, |body| body.contains("tool_calls"));
    assert!(taken.unwrap().contains("painted"));

    let mut rig = Rig::new(&[("MODEL_NAME", "us.anthropic.claude")]);
    let tab = rig.connect("a");
    rig.world.says("Here.");
    rig.request(tab, json!({ "messages": messages }));
    rig.consult();
    let body = rig.world.body(0).to_string();
    assert!(body.contains("painted") && !body.contains("tool_calls"));
}

#[test]
fn the_log_names_the_cause_and_holds_no_text_or_key() {
    let error = json!({ "message": "private words", "type": "invalid_request_error", "code": "bad_value", "param": "tools[0].name" });
    let labels = "type=invalid_request_error code=bad_value param=tools[0].name";
    for (status, body, told) in [
        (400, json!({ "error": error }).to_string(), format!("400 (Rejected) {labels}")),
        (422, error.to_string(), labels.to_owned()),
        (
            400,
            json!([{ "error": { "code": 400, "status": "INVALID_ARGUMENT" } }]).to_string(),
            "type=INVALID_ARGUMENT code=400".to_owned(),
        ),
        (
            401,
            json!({ "error": { "type": "private words", "code": KEY } }).to_string(),
            "type=(withheld) code=(withheld)".to_owned(),
        ),
        (
            200,
            format!("data: {}\n\n", json!({ "error": error })),
            format!("then sent an error (Rejected) {labels}"),
        ),
        (200, json!({ "error": error }).to_string(), format!("not a stream (Rejected) {labels}")),
        (200, json!({ "choices": ["private words"] }).to_string(), "200 with JSON, not a stream".to_owned()),
        (200, "<html>private words</html>".to_owned(), "200 with HTML, not a stream".to_owned()),
    ] {
        let mut rig = Rig::new(&[("MODEL_API_KEY", KEY)]);
        let tab = rig.connect("a");
        (0..3).for_each(|_| rig.world.answers(status, &body));
        rig.ask(tab, Value::Null);
        rig.consult();
        let log = rig.world.warnings.borrow().join("\n");
        assert!(log.contains(&told) && !log.contains("private") && !log.contains(KEY), "{log}");
        assert!(!format!("{:?}", rig.sent).contains("bad_value"));
    }
}

#[test]
fn gemini_and_groq_get_another_try_at_a_call_after_reasoning() {
    let thought = json!({ "choices": [{ "delta": { "reasoning": "Hm." } }] });
    for ending in [
        json!({ "choices": [{ "finish_reason": "function_call_filter: MALFORMED_FUNCTION_CALL" }] }),
        json!({ "error": { "code": "tool_use_failed", "type": "invalid_request_error", "status_code": 400 } }),
    ] {
        let mut rig = Rig::new(&[]);
        let tab = rig.connect("a");
        rig.world.answers(200, format!("data: {thought}\n\ndata: {ending}\n\n"));
        rig.world.says("Here.");
        rig.ask(tab, paint());
        rig.consult();
        assert!(rig.text(tab) == "Here." && rig.world.body(1)["tools"].is_array());
    }
}
