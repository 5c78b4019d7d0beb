use super::*;
use serde_json::{Value, json};
use std::path::Path;

/// What a stream amounts to, in the form of the recordings' `expected.json`.
fn decode<'a>(api: Api, pieces: impl IntoIterator<Item = &'a [u8]>) -> (Value, Result<Finish, Fault>) {
    let mut decoder = Decoder::new(api, "issuer".to_owned(), false);
    let mut events = Vec::new();
    let fed = pieces.into_iter().try_for_each(|piece| decoder.feed(piece, &mut events).map(drop));
    let ending = fed.and_then(|()| decoder.close(&mut events)).map_err(|failure| failure.fault);
    let (mut text, mut reasoning, mut calls) = (String::new(), String::new(), Vec::new());
    for event in events {
        match event {
            Event::Text(more) => text += &more,
            Event::Reasoning(more) => reasoning += &more,
            Event::Call { name, arguments, .. } => {
                let arguments = if arguments.is_empty() { "{}" } else { &arguments };
                calls.push(json!({ "name": name, "input": serde_json::from_str(arguments).unwrap_or(json!(arguments)) }));
            }
            _ => {}
        }
    }
    (json!({ "text": text, "reasoning": reasoning, "calls": calls }), ending)
}

fn sse(events: impl IntoIterator<Item = impl std::fmt::Display>) -> Vec<u8> {
    events.into_iter().map(|event| format!("data: {event}\n\n")).collect::<String>().into_bytes()
}

fn chat_calls(fragments: &[Value]) -> Value {
    let chunks = fragments.iter().map(|call| json!({ "choices": [{ "delta": { "tool_calls": [call] } }] }));
    let stream = sse(chunks.chain([json!({ "choices": [{ "finish_reason": "stop" }] })]));
    decode(Api::OpenAiChat, [&stream[..]]).0["calls"].take()
}

#[test]
#[ignore = "needs LENDHAND_SHARED"]
fn recorded_streams_decode_wherever_they_are_split() {
    let shared = std::env::var_os("LENDHAND_SHARED").expect("LENDHAND_SHARED is not set");
    let folder = Path::new(&shared).join("provider-streams");
    let expected: serde_json::Map<String, Value> =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let mut random = fastrand::Rng::with_seed(7);
    let mut checked = 0;
    for (file, expected) in expected {
        let api = match file.split('/').next().unwrap() {
            "openai-chat" => Api::OpenAiChat,
            "openai-responses" => Api::OpenAiResponses,
            _ => Api::Anthropic,
        };
        let bytes = sse(std::fs::read_to_string(folder.join(&file)).unwrap().lines());
        for size in [1, 2, 3, 7, 64, bytes.len()] {
            assert_eq!(
                decode(api, bytes.chunks(size)),
                (expected.clone(), Ok(Finish::Stop)),
                "{file} by {size}"
            );
        }
        for _ in 0..20 {
            let (head, tail) = bytes.split_at(random.usize(..bytes.len()));
            assert_eq!(decode(api, [head, tail]).0, expected, "{file} at {}", head.len());
        }
        checked += 1;
    }
    assert_eq!(checked, 22);
}

#[test]
fn calls_are_told_apart_whatever_identifies_them() {
    let call = |index: Value, id: &str, name: &str, arguments: &str| json!({ "index": index, "id": id, "function": { "name": name, "arguments": arguments } });
    let (none, zero, one) = (|| Value::Null, || json!(0), || json!(1));
    let both = json!([{ "name": "a", "input": { "n": 1 } }, { "name": "a", "input": { "n": 2 } }]);
    let (first, second) = (r#"{"n":1}"#, r#"{"n":2}"#);
    for fragments in [
        vec![call(none(), "x", "a", first), call(none(), "y", "a", second)],
        vec![call(none(), "", "a", first), call(none(), "", "a", second)],
        vec![call(none(), "x", "a", first), call(none(), "x", "a", ""), call(none(), "", "", second)],
        vec![call(zero(), "x", "a", first), call(zero(), "y", "a", second)],
        vec![call(zero(), "x", "a", first), call(zero(), "x", "a", second)],
        vec![call(zero(), "x", "a", first), call(one(), "x", "a", second), call(one(), "x", "a", "")],
        vec![call(zero(), "x", "a", "{\"n\""), call(one(), "y", "a", second), call(zero(), "", "", ":1}")],
        vec![call(zero(), "x", "a", "{\"n\""), call(zero(), "x", "a", ":1}"), call(one(), "y", "a", second)],
        vec![call(zero(), "x", "a", "{\"n\""), call(zero(), "z", "", ":1}"), call(one(), "y", "a", second)],
        vec![call(zero(), "x", "", ""), call(zero(), "", "a", first), call(one(), "y", "a", second)],
    ] {
        assert_eq!(chat_calls(&fragments), both, "{fragments:?}");
    }
}

#[test]
fn a_placeholder_of_empty_arguments_is_no_call_of_its_own() {
    let call = |id: &str, name: &str, arguments: &str| json!({ "index": 0, "id": id, "function": { "name": name, "arguments": arguments } });
    for (id, name) in [("", ""), ("x", "a"), ("", "a")] {
        let calls = chat_calls(&[call("x", "a", "{}"), call(id, name, r#"{"n":1}"#)]);
        let read = |call: &Value| crate::mend::parse_arguments(call["input"].as_str().unwrap()).unwrap().0;
        assert_eq!(calls.as_array().unwrap().iter().map(read).collect::<Vec<_>>(), [json!({ "n": 1 })]);
    }
}

#[test]
fn reasoning_in_two_fields_is_read_once() {
    let delta = json!({ "reasoning": "hm", "reasoning_content": "hm", "content": "yes" });
    let stream = sse([json!({ "choices": [{ "delta": delta, "finish_reason": "stop" }] })]);
    assert_eq!(
        decode(Api::OpenAiChat, [&stream[..]]).0,
        json!({ "text": "yes", "reasoning": "hm", "calls": [] })
    );
}

#[test]
fn a_stream_that_just_stops_is_cut_off_and_yields_no_call() {
    let call = json!({ "index": 0, "id": "x", "function": { "name": "a", "arguments": "{}" } });
    let stream = sse([json!({ "choices": [{ "delta": { "content": "so", "tool_calls": [call] } }] })]);
    assert_eq!(
        decode(Api::OpenAiChat, [&stream[..]]),
        (json!({ "text": "so", "reasoning": "", "calls": [] }), Err(Fault::CutOff))
    );
}

#[test]
fn workers_ai_is_read_in_both_its_shapes_and_once_when_it_sends_both() {
    let call = json!({ "name": "a", "arguments": { "n": 1 } });
    let end_of_call = json!({ "id": null, "type": null, "function": { "name": null, "arguments": "" } });
    let events = [
        json!({ "response": "It is " }),
        json!({ "response": 4 }),
        json!({ "response": ".", "choices": [{ "delta": { "content": "." } }] }),
        json!({ "response": null, "tool_calls": [call], "choices": [{ "delta": { "tool_calls": [call] } }] }),
        json!({ "tool_calls": [end_of_call] }),
    ];
    let stream = sse(events.iter().map(Value::to_string).chain(["[DONE]".to_owned()]));
    let expected =
        json!({ "text": "It is 4.", "reasoning": "", "calls": [{ "name": "a", "input": { "n": 1 } }] });
    assert_eq!(decode(Api::WorkersAi, [&stream[..]]), (expected, Ok(Finish::Stop)));
}

#[test]
fn each_api_says_how_it_ended() {
    let stopped = |reason: &str| json!({ "type": "message_delta", "delta": { "stop_reason": reason } });
    let incomplete = |reason: &str| json!({ "type": "response.incomplete", "response": { "incomplete_details": { "reason": reason } } });
    let failed = |code: &str| json!({ "type": "response.failed", "response": { "error": { "code": code } } });
    for (api, event, ending) in [
        (Api::Anthropic, stopped("refusal"), Ok(Finish::Refused)),
        (Api::Anthropic, stopped("max_tokens"), Ok(Finish::Length)),
        (
            Api::Anthropic,
            json!({ "type": "error", "error": { "type": "overloaded_error" } }),
            Err(Fault::Busy(None)),
        ),
        (Api::Anthropic, json!({ "type": "message_start" }), Err(Fault::CutOff)),
        (Api::OpenAiResponses, incomplete("content_filter"), Ok(Finish::Refused)),
        (Api::OpenAiResponses, incomplete("max_output_tokens"), Ok(Finish::Length)),
        (
            Api::OpenAiResponses,
            json!({ "type": "error", "error": { "code": "insufficient_quota" } }),
            Err(Fault::Denied),
        ),
        (Api::OpenAiResponses, json!({ "type": "response.failed" }), Err(Fault::ServerError)),
        (Api::OpenAiResponses, failed("server_error"), Err(Fault::ServerError)),
        (Api::OpenAiResponses, failed("rate_limit_exceeded"), Err(Fault::Busy(None))),
        (Api::OpenAiResponses, failed("context_length_exceeded"), Err(Fault::TooLong)),
        (Api::OpenAiResponses, failed("invalid_prompt"), Err(Fault::Rejected)),
        (Api::OpenAiResponses, failed("failed_to_download_image"), Err(Fault::Rejected)),
        (Api::OpenAiResponses, failed("bio_policy"), Err(Fault::Rejected)),
        (Api::OpenAiChat, json!({ "choices": [{ "finish_reason": "MAX_TOKENS" }] }), Ok(Finish::Length)),
        (
            Api::OpenAiChat,
            json!({ "error": { "code": 400, "message": "tool_use_failed" } }),
            Err(Fault::MalformedCall),
        ),
    ] {
        assert_eq!(decode(api, [&sse([&event])[..]]).1, ending, "{event}");
    }
}

proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn any_text_survives_any_split_in_each_api(deltas in proptest::collection::vec(".{0,6}", 0..8), size in 1usize..40) {
        type Delta = fn(&str) -> Value;
        let shapes: [(Api, Delta, Value); 3] = [
            (Api::OpenAiChat, |text| json!({ "choices": [{ "delta": { "content": text } }] }), json!({ "choices": [{ "finish_reason": "stop" }] })),
            (Api::Anthropic, |text| json!({ "type": "content_block_delta", "delta": { "text": text } }), json!({ "type": "message_stop" })),
            (Api::OpenAiResponses, |text| json!({ "type": "response.output_text.delta", "delta": text }), json!({ "type": "response.completed" })),
        ];
        for (api, delta, end) in shapes {
            let stream = sse(deltas.iter().map(|text| delta(text)).chain([end]));
            let (decoded, ending) = decode(api, stream.chunks(size));
            proptest::prop_assert_eq!((&decoded["text"], ending), (&json!(deltas.concat()), Ok(Finish::Stop)));
        }
    }
}
