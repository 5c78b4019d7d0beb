//! What each provider is sent.

use crate::rig::*;
use serde_json::{Value, json};

fn sse(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

/// A step that thinks and calls `paint`, then memory loss, an image as the result and other tools.
/// Gives the rig, in which request 1 is the continuation.
fn round_trip(before: &[(&str, &str)], after: &[(&str, &str)], first: &[Value]) -> Rig {
    let mut rig = Rig::new(before);
    let tab = rig.connect("a");
    rig.request(tab, json!({ "messages": [user("Hello")], "system": "Be brief.", "clientTools": paint() }));
    rig.world.answers(200, sse(first));
    rig.consult();
    let mut later = Rig::new(after);
    (later.store, later.sockets, later.world) =
        (std::mem::take(&mut rig.store), rig.sockets.clone(), rig.world.clone());
    let image =
        json!({ "__aui_modelContent": [{ "text": "Done" }, { "data": "QUJD", "mediaType": "image/png" }] });
    let tools = json!([{ "name": "erase", "parameters": { "$schema": "x", "type": "object", "properties": { "a": { "const": "b" } } } }]);
    later.answer(tab, &rig.calls(tab)[0], image, tools);
    later.world.answers(401, "");
    later.consult();
    later
}

fn header(rig: &Rig, name: &str) -> Option<String> {
    rig.world.requests.borrow()[1].headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.clone())
}

fn anthropic_step() -> Vec<Value> {
    let start = |block: Value| json!({ "type": "content_block_start", "content_block": block });
    let delta = |delta: Value| json!({ "type": "content_block_delta", "delta": delta });
    let stop = json!({ "type": "content_block_stop" });
    vec![
        json!({ "type": "message_start", "message": { "usage": { "input_tokens": 3, "cache_read_input_tokens": 90 } } }),
        start(json!({ "type": "thinking" })),
        delta(json!({ "thinking": "Hm. " })),
        delta(json!({ "signature": "one" })),
        stop.clone(),
        start(json!({ "type": "thinking" })),
        delta(json!({ "signature": "two" })),
        stop.clone(),
        start(json!({ "type": "redacted_thinking", "data": "three" })),
        stop.clone(),
        start(json!({ "type": "tool_use", "name": "paint", "input": {} })),
        delta(json!({ "partial_json": r#"{"colour":"red"}"# })),
        stop,
        json!({ "type": "message_delta", "delta": { "stop_reason": "tool_use" }, "usage": { "output_tokens": 7 } }),
    ]
}

#[test]
fn anthropic_gets_its_thinking_back_and_is_asked_to_cache() {
    let settings = [("MODEL_PROVIDER", "anthropic"), ("MODEL_API_KEY", "k"), ("MODEL_BASE_URL", "")];
    let rig = round_trip(&settings, &settings, &anthropic_step());
    let body = rig.world.body(1);
    let (said, result) =
        (body["messages"][1]["content"].as_array().unwrap(), &body["messages"][2]["content"][0]);
    let thinking =
        |text: &str, signature: &str| json!({ "type": "thinking", "thinking": text, "signature": signature });
    assert_eq!(
        said[..3],
        [
            thinking("Hm. ", "one"),
            thinking("", "two"),
            json!({ "type": "redacted_thinking", "data": "three" })
        ]
    );
    assert_eq!(
        (&result["tool_use_id"], &result["content"][1]["source"]["data"]),
        (&said[3]["id"], &json!("QUJD"))
    );
    assert!(result["cache_control"].is_object() && body["system"][1]["cache_control"].is_object());
    assert_eq!(
        body["thinking"],
        json!({ "type": "adaptive", "block_binding": { "prefix_mismatch_behavior": "drop_block" } })
    );
    assert_eq!(rig.world.body(0).get("thinking"), None);
    assert_eq!((header(&rig, "x-api-key"), header(&rig, "authorization")), (Some("k".to_owned()), None));
    assert!(
        header(&rig, "anthropic-beta").is_some()
            && rig.world.requests.borrow()[1].url == "https://api.anthropic.com/v1/messages"
    );
    assert_eq!(rig.logs[0]["cachedTokens"], 90);
    assert_eq!((&rig.logs[0]["inputTokens"], &rig.logs[0]["outputTokens"]), (&json!(93), &json!(7)));
}

#[test]
fn reasoning_goes_to_no_one_but_its_issuer() {
    for provider in ["anthropic", "openai-chat", "openai-responses"] {
        let after = [("MODEL_PROVIDER", provider), ("MODEL_NAME", "deepseek-other")];
        let body = round_trip(&[("MODEL_PROVIDER", "anthropic")], &after, &anthropic_step())
            .world
            .body(1)
            .to_string();
        assert!(!["Hm.", "signature", "three"].iter().any(|mark| body.contains(mark)), "{body}");
    }
}

#[test]
fn responses_gets_its_encrypted_reasoning_back_and_stores_nothing() {
    let settings =
        [("MODEL_PROVIDER", "openai-responses"), ("MODEL_OPTIONS", r#"{"reasoning":{"effort":"low"}}"#)];
    let reasoning =
        json!({ "type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed" });
    let call = json!({ "type": "function_call", "name": "paint", "arguments": r#"{"colour":"red"}"# });
    let done = |item: &Value| json!({ "type": "response.output_item.done", "item": item });
    let body = round_trip(
        &settings,
        &settings,
        &[done(&reasoning), done(&call), json!({ "type": "response.completed" })],
    )
    .world
    .body(1);
    assert_eq!((&body["input"][1], &body["input"][2]["call_id"]), (&reasoning, &body["input"][3]["call_id"]));
    assert_eq!(body["input"][3]["output"][1]["image_url"], "data:image/png;base64,QUJD");
    let fields = ["store", "include", "reasoning"].map(|key| &body[key]);
    assert_eq!(json!(fields), json!([false, ["reasoning.encrypted_content"], { "effort": "low" }]));
    assert!(body["instructions"].as_str().unwrap().starts_with("Be brief."));
    assert_eq!(body["tools"][0]["strict"], false);
}

fn chat(url: &str, name: &str, mut delta: Value, extra: Value) -> Value {
    let settings = [("MODEL_BASE_URL", url), ("MODEL_NAME", name)];
    delta["tool_calls"] = json!([{ "function": { "name": "paint", "arguments": r#"{"colour":"red"}"# }, "extra_content": extra }]);
    round_trip(&settings, &settings, &[json!({ "choices": [{ "delta": delta, "finish_reason": "stop" }] })])
        .world
        .body(1)
}

#[test]
fn each_dialect_of_chat_completions_gets_what_it_needs() {
    let (nothing, signed) = (|| json!({}), json!({ "google": { "thought_signature": "sig" } }));
    let gateway = "https://gateway.test/v1/account/name/compat";
    let gemini = chat(gateway, "google-ai-studio/gemini-3-pro", nothing(), signed.clone());
    assert_eq!(gemini["messages"][2]["tool_calls"][0]["extra_content"], signed);
    assert_eq!(
        gemini["tools"][0]["function"]["parameters"],
        json!({ "type": "object", "properties": { "a": { "enum": ["b"] } } })
    );
    assert!(
        chat(gateway, "gemini-3-pro", nothing(), Value::Null)
            .to_string()
            .contains("skip_thought_signature_validator")
    );

    let mistral = chat("https://api.mistral.ai/v1", "mistral-large", nothing(), Value::Null);
    let roles: Vec<_> =
        mistral["messages"].as_array().unwrap().iter().map(|message| &message["role"]).collect();
    assert_eq!(
        (json!(roles[3..]), mistral.get("stream_options")),
        (json!(["tool", "assistant", "user"]), None)
    );

    let thought = |delta| {
        chat("https://api.deepseek.com", "deepseek-v4", delta, Value::Null)["messages"][2]["reasoning_content"].take()
    };
    assert_eq!([thought(json!({ "reasoning_content": "Hm." })), thought(nothing())], ["Hm.", ""]);
    let groq = chat("https://api.groq.com/openai/v1", "qwen", json!({ "reasoning": "Hm." }), Value::Null);
    assert_eq!(
        (&groq["messages"][2]["reasoning"], groq["messages"][2].get("reasoning_content")),
        (&json!("Hm."), None)
    );

    let details = json!([{ "type": "reasoning.encrypted", "data": "sealed" }]);
    let router = chat(
        "https://openrouter.ai/api/v1",
        "anthropic/claude",
        json!({ "reasoning_details": details }),
        Value::Null,
    );
    assert!(router["messages"][2]["reasoning_details"] == details && router["cache_control"].is_object());
}

/// The body of the first request for `messages`.
fn sent(url: &str, name: &str, messages: Value) -> Value {
    let mut rig = Rig::new(&[("MODEL_BASE_URL", url), ("MODEL_NAME", name)]);
    let tab = rig.connect("a");
    rig.request(tab, json!({ "messages": messages, "clientTools": paint() }));
    rig.world.says("Yes.");
    rig.consult();
    rig.world.body(0)
}

#[test]
fn deepseek_v4_gets_reasoning_content_on_every_assistant_message() {
    let messages = json!([user("One"), assistant(json!([{ "type": "text", "text": "Yes." }])), user("Two")]);
    for (name, has_it) in [
        ("deepseek-v4-pro", true),
        ("deepseek-ai/DeepSeek-V4", true),
        ("deepseek-r1", false),
        ("other", false),
    ] {
        let body = sent("https://model.test", name, messages.clone());
        assert_eq!(body["messages"][2].get("reasoning_content").is_some(), has_it, "{name}");
    }
}

#[test]
fn kimi_gets_its_own_call_ids_back_and_others_in_its_form() {
    let settings = [("MODEL_NAME", "moonshotai/Kimi-K2")];
    let call =
        json!({ "id": "paint:7", "function": { "name": "paint", "arguments": r#"{"colour":"red"}"# } });
    let step = json!({ "choices": [{ "delta": { "tool_calls": [call] }, "finish_reason": "stop" }] });
    let messages = round_trip(&settings, &settings, &[step]).world.body(1)["messages"].take();
    assert_eq!([&messages[2]["tool_calls"][0]["id"], &messages[3]["tool_call_id"]], ["paint:7"; 2]);
    assert_eq!(messages[2]["tool_calls"][0].get("extra_content"), None);

    let part = json!({ "type": "tool-paint", "state": "output-available", "output": 1 });
    let body = sent(
        "https://model.test",
        "kimi-k2",
        json!([user("One"), assistant(json!([part, part])), user("Two")]),
    );
    assert_eq!(
        [3, 4].map(|at| body["messages"][at]["tool_call_id"].clone()),
        ["functions.paint:0", "functions.paint:1"]
    );
}

#[test]
fn a_pdf_goes_in_the_form_that_each_server_takes() {
    let url = "data:application/pdf;base64,QUJD";
    for (address, name, part) in [
        ("https://model.test", "gemini-3-pro", json!({ "type": "image_url", "image_url": { "url": url } })),
        (
            "https://api.mistral.ai/v1",
            "mistral-large",
            json!({ "type": "document_url", "document_url": url }),
        ),
    ] {
        let body =
            sent(address, name, json!([{ "role": "user", "parts": [{ "type": "file", "url": url }] }]));
        assert_eq!(body["messages"][1]["content"][0], part);
    }
}

#[test]
fn responses_gets_each_message_back_with_its_type_and_phase() {
    let settings = [("MODEL_PROVIDER", "openai-responses")];
    let done = |item: Value| json!({ "type": "response.output_item.done", "item": item });
    let step = [
        json!({ "type": "response.output_text.delta", "delta": "Painting." }),
        done(json!({ "type": "message", "phase": "commentary" })),
        done(json!({ "type": "function_call", "name": "paint", "arguments": r#"{"colour":"red"}"# })),
        json!({ "type": "response.completed" }),
    ];
    let remark =
        json!({ "type": "message", "role": "assistant", "content": "Painting.", "phase": "commentary" });
    let input = round_trip(&settings, &settings, &step).world.body(1)["input"].take();
    assert_eq!((&input[0]["type"], &input[1]), (&json!("message"), &remark));

    // In a later turn it comes back through the browser.
    let mut rig = Rig::new(&settings);
    let tab = rig.connect("a");
    rig.ask(tab, paint());
    rig.world.answers(200, sse(&step));
    rig.consult();
    let part = json!({ "type": "text", "text": "Painting.", "providerMetadata": rig.chunks(tab, "text-end")[0]["providerMetadata"] });
    rig.request(tab, json!({ "messages": [user("One"), assistant(json!([part])), user("Two")] }));
    rig.world.answers(401, "");
    rig.consult();
    assert_eq!(rig.world.body(1)["input"][1], remark);
}

#[test]
fn an_awkward_tool_is_reshaped_and_mapped_back_and_an_unusable_one_is_reported() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    let name = format!("9 my.tool {}", "x".repeat(80));
    let union = json!({ "oneOf": [{ "required": ["a"] }, { "required": ["b"] }] });
    rig.ask(tab, json!([{ "name": name, "parameters": union }, { "name": "broken", "parameters": { "type": "thing" } }]));
    let shown = rig.tool_names().concat();
    rig.respond(vec![
        call(&shown, json!({ "input": { "a": 1, "b": 2 } })),
        call(&shown, json!({ "input": { "a": 1 } })),
    ]);
    let calls: Vec<_> = rig.calls(tab).iter().map(|call| json!([call["toolName"], call["input"]])).collect();
    assert_eq!(calls, [json!([name, { "a": 1 }])]);
    assert!(rig.frames(tab, "warning")[0]["message"].as_str().unwrap().contains("\"broken\" was left out"));
}

#[test]
fn a_wrong_model_setting_is_named() {
    for (name, value, told) in [
        ("MODEL_PROVIDER", "workers-ai", "binding named AI"),
        ("MODEL_OPTIONS", "{", "MODEL_OPTIONS must be"),
        ("MODEL_OPTIONS", r#"{"stream":false}"#, "may not set"),
        ("MODEL_HEADERS", r#"{"a":"b\nc"}"#, "MODEL_HEADERS"),
        ("MODEL_FALLBACK_BASE_URL", "https://other.test", "MODEL_FALLBACK_PROVIDER"),
    ] {
        assert!(
            agent(&[(name, value)], lendhand::Builder::new())
                .unwrap()
                .readiness()
                .unwrap_err()
                .to_string()
                .contains(told),
            "{name}"
        );
    }
}

#[test]
fn the_last_step_keeps_its_tools_and_its_cache_key_where_the_provider_takes_them() {
    for (provider, url, name, choice, has_key) in [
        ("anthropic", "", "claude", json!({ "type": "none" }), false),
        ("openai-responses", "", "gpt-5", json!("none"), true),
        ("openai-chat", "https://api.openai.com/v1", "gpt-5", json!("none"), true),
        ("openai-chat", "https://openrouter.ai/api/v1", "anthropic/claude", json!("none"), false),
        ("openai-chat", "https://model.test", "small", Value::Null, false),
    ] {
        let mut rig = Rig::new(&[
            ("MODEL_PROVIDER", provider),
            ("MODEL_BASE_URL", url),
            ("MODEL_NAME", name),
            ("MAX_STEPS", "1"),
        ]);
        let tab = rig.connect("a");
        let said = assistant(json!([{ "type": "text", "text": "Yes." }]));
        let app = json!({ "v": 1, "view": { "route": "/" } });
        rig.request(
            tab,
            json!({ "messages": [user("One"), said, user("Two")], "clientTools": paint(), "app": app }),
        );
        rig.world.answers(401, "");
        rig.consult();
        let body = rig.world.body(0);
        assert_eq!(
            (body.get("tools").is_some(), &body["tool_choice"]),
            (!choice.is_null(), &choice),
            "{name}"
        );
        assert_eq!(body.get("prompt_cache_key").is_some(), has_key, "{name}");
        let breakpoints = body.to_string().matches("cache_control").count();
        assert_eq!(breakpoints, if name.contains("claude") { 4 } else { 0 }, "{name}");
    }
}

#[test]
fn cached_and_reasoning_tokens_are_logged_apart() {
    let usage = json!({
        "prompt_tokens": 50, "completion_tokens": 9,
        "prompt_tokens_details": { "cached_tokens": 32 }, "completion_tokens_details": { "reasoning_tokens": 4 },
    });
    let call = json!({ "function": { "name": "paint", "arguments": r#"{"colour":"red"}"# } });
    let step = json!({ "choices": [{ "delta": { "tool_calls": [call] }, "finish_reason": "stop" }], "usage": usage });
    let log = round_trip(&[], &[], &[step]).logs.remove(0);
    assert_eq!(
        ["inputTokens", "cachedTokens", "outputTokens", "reasoningTokens"].map(|key| log[key].clone()),
        [50, 32, 9, 4]
    );
}

#[test]
fn a_named_dialect_corrects_the_guess_for_each_model() {
    let has_usage_option = |settings: &[(&str, &str)]| {
        let mut rig = Rig::new(&[settings, &[("MODEL_FALLBACK_NAME", "second")]].concat());
        let tab = rig.connect("a");
        rig.ask(tab, Value::Null);
        rig.world.answers(401, "");
        rig.world.says("Hi.");
        rig.consult();
        [0, 1].map(|index| rig.world.body(index).get("stream_options").is_some())
    };
    let misleading = ("MODEL_BASE_URL", "http://mistral-wind.test/v1");
    assert_eq!(has_usage_option(&[misleading]), [false, false]);
    assert_eq!(has_usage_option(&[misleading, ("MODEL_DIALECT", "plain")]), [true, true]);
    assert_eq!(
        has_usage_option(&[("MODEL_DIALECT", " Groq "), ("MODEL_FALLBACK_DIALECT", "openai")]),
        [false, true]
    );
    let wrong =
        agent(&[("MODEL_TITLE_NAME", "small"), ("MODEL_TITLE_DIALECT", "french")], Default::default());
    assert!(
        wrong
            .unwrap()
            .readiness()
            .unwrap_err()
            .to_string()
            .starts_with("MODEL_TITLE_DIALECT must be one of: plain")
    );
}
