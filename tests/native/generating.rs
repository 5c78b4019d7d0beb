//! The `generate` tool.

use crate::rig::*;
use lendhand::{Builder, Failure, Producer};
use serde_json::{Value, json};

fn memo() -> Value {
    json!({ "type": "object", "properties": { "name": { "type": "string" }, "size": { "enum": ["s", "l"] } } })
}

/// Gives the rig, and the values that reached the browser.
fn generate(host: Builder, schema: Value, replies: &[&str]) -> (Rig, Vec<Value>) {
    let mut rig = Rig::of(agent(&[], host).unwrap());
    replies.iter().for_each(|reply| rig.world.says(reply));
    let values = make(&mut rig, schema);
    (rig, values)
}

fn make(rig: &mut Rig, schema: Value) -> Vec<Value> {
    let tab = rig.connect("a");
    let payloads =
        json!([{ "name": "memo", "v": 2, "title": "Memo", "description": "A memo", "schema": schema }]);
    rig.request(tab, json!({ "messages": [user("Make one")], "app": { "v": 1, "payloads": payloads } }));
    rig.respond(vec![call("generate", json!({ "kind": "memo", "request": "a memo" }))]);
    rig.serve();
    assert!(rig.world.script.borrow().is_empty());
    rig.chunks(tab, "data-payload").iter().map(|chunk| chunk["data"]["value"].clone()).collect()
}

#[test]
fn each_api_is_asked_for_structured_output_and_then_without_if_it_refuses() {
    let closed =
        json!({ "type": "object", "properties": memo()["properties"], "additionalProperties": false });
    for (provider, options, pointer, schema) in [
        ("openai-chat", "{}", "/response_format/json_schema/schema", memo()),
        ("openai-responses", r#"{"text":{"verbosity":"low"}}"#, "/text/format/schema", memo()),
        ("anthropic", r#"{"output_config":{"effort":"low"}}"#, "/output_config/format/schema", closed),
    ] {
        let mut rig = Rig::new(&[("MODEL_PROVIDER", provider), ("MODEL_OPTIONS", options)]);
        (0..2).for_each(|_| rig.world.answers(400, ""));
        make(&mut rig, memo());
        assert_eq!(
            [rig.world.body(0).pointer(pointer), rig.world.body(1).pointer(pointer)],
            [Some(&schema), None]
        );
        assert_eq!(rig.world.body(0).to_string().contains("\"low\""), options != "{}");
    }
}

#[test]
fn a_value_that_is_no_object_is_asked_for_in_one() {
    for reply in [r#"{"input":["1"]}"#, "[1]"] {
        let (rig, values) =
            generate(Builder::new(), json!({ "type": "array", "items": { "type": "integer" } }), &[reply]);
        assert_eq!(values, [json!([1])]);
        assert_eq!(rig.world.body(0)["response_format"]["json_schema"]["schema"]["type"], "object");
    }
}

#[test]
fn a_value_that_was_cut_off_is_never_used() {
    let mut rig = Rig::new(&[]);
    let chunk = json!({ "choices": [{ "delta": { "content": r#"Like {"name":"sample"}, yours is"# }, "finish_reason": "length" }] });
    (0..3).for_each(|_| rig.world.answers(200, format!("data: {chunk}\n\n")));
    assert_eq!(make(&mut rig, memo()), Vec::<Value>::new());
    assert!(rig.world.body(1).to_string().contains("cut off") && rig.last_line().contains("output limit"));
}

#[test]
fn the_value_is_found_in_what_models_really_write() {
    let good = r#"{"name":"a } \" b"}"#;
    for reply in [
        good.to_owned(),
        format!("```json\n{good}\n```"),
        format!("Sure [1], {{as asked}}:\n```\n{good}\n```\nAnything else? :-["),
        format!("The schema is {} so: {good}", memo()),
        format!("<think>{{\"name\": oops</think>{good}"),
        format!(r#"First {{"name":1}}, or rather {good}"#),
    ] {
        assert_eq!(generate(Builder::new(), memo(), &[&reply]).1, [json!({ "name": "a } \" b" })], "{reply}");
    }
}

#[test]
fn each_kind_of_bad_answer_is_explained_and_repaired() {
    for (reply, told) in [
        (memo().to_string().as_str(), "schema itself"),
        (r#"{"size":"m"}"#, r#"Allowed values: [\"s\",\"l\"]"#),
        (r#"{"other":{"name":"x"}, "cut": "#, "not valid JSON"),
        (r#"{"memo":{"name":"x"}}"#, "no JSON with"),
        ("", "no JSON"),
    ] {
        let (rig, values) = generate(Builder::new(), memo(), &[reply, r#"{"size":"s"}"#]);
        assert!(rig.world.body(1)["messages"][3].to_string().contains(told), "{}", rig.world.body(1));
        assert_eq!(values, [json!({ "size": "s" })]);
    }
}

#[test]
fn giving_up_sends_nothing_and_says_so() {
    let (rig, values) = generate(Builder::new(), memo(), &["no", "no", r#"{"size":1}"#]);
    assert_eq!(values, Vec::<Value>::new());
    assert!(
        rig.last_line().ends_with("Error: I could not make a valid memo from that, so nothing was made.")
    );
}

#[test]
fn queries_are_grounded_at_any_depth_and_only_on_the_branch_taken() {
    let branch =
        |kind: &str, text: Value| json!({ "properties": { "kind": { "const": kind }, "a/b": text } });
    let rule = json!({ "oneOf": [branch("q", json!({ "$ref": "#/$defs/q" })), branch("plain", json!({}))] });
    let schema = json!({ "properties": { "rules": { "items": rule } }, "$defs": { "q": { "format": "query", "maxLength": 20 } } });
    let host = Builder::new().grounder(|_, field| async move {
        if field.query == "bad" { Err(Failure::declined("Use good.")) } else { Ok(field.query + &field.path) }
    });
    let reply =
        |query: &str| json!({ "rules": [{ "kind": "plain", "a/b": "bad" }, { "kind": "q", "a/b": query }] });
    let (rig, values) = generate(
        host,
        schema,
        &[&reply("bad").to_string(), &reply("long once grounded").to_string(), &reply("good").to_string()],
    );
    assert!(rig.world.body(1).to_string().contains("at /rules/1/a~1b: Use good."));
    assert_eq!(values, [reply("good/rules/1/a~1b")]);
}

#[test]
fn a_producer_replaces_the_model_and_is_checked_too() {
    let making = |size: &'static str| {
        Builder::new().producer(Producer::new("memo", move |_, _| async move { Ok(json!({ "size": size })) }))
    };
    assert_eq!(generate(making("l"), memo(), &[]).1, [json!({ "size": "l" })]);
    assert_eq!(generate(making("xl"), memo(), &[]).1, Vec::<Value>::new());
}

#[test]
fn the_kinds_are_exactly_those_that_can_be_made_now() {
    let never = Producer::new("b", |_, _| async { Ok(0) }).when(|scene| scene.route() == Some("/b"));
    let mut rig = Rig::of(agent(&[], Builder::new().producer(never)).unwrap());
    let tab = rig.connect("a");
    let shape = |name: &str, schema: Value| json!({ "name": name, "v": 1, "schema": schema });
    let mut kinds = |payloads: Value| {
        rig.request(tab, json!({ "messages": [user("Go")], "app": { "v": 1, "payloads": payloads } }));
        let schema = rig.requests.last().unwrap().tools.first().map(|tool| tool.parameters.get().to_owned());
        schema.map(|schema| {
            serde_json::from_str::<Value>(&schema).unwrap()["properties"]["kind"]["enum"].take()
        })
    };
    assert_eq!(
        kinds(json!([shape("a", memo()), shape("b", memo()), shape("c", json!(7))])),
        Some(json!(["a"]))
    );
    assert_eq!(kinds(json!([shape("b", memo())])), None);
}

#[test]
fn a_marker_that_shows_a_changed_draft_is_a_call_with_the_persons_words() {
    for (written, is_call) in [
        (r#"[updated memo "Monday": {"size":"l"}]"#, true),
        (r#"[made memo: {"size":"l"}]"#, true),
        (r#"[made poem: {"size":"l"}]"#, false),
        (r#"[deleted memo "Monday"]"#, false),
    ] {
        let mut rig = Rig::new(&[]);
        let tab = rig.connect("a");
        let output = json!({ "made": "memo", "label": "Monday", "value": { "size": "s" } });
        let earlier = json!([{ "type": "tool-generate", "state": "output-available", "output": output }]);
        let app = json!({ "v": 1, "payloads": [{ "name": "memo", "v": 1, "title": "Memo", "description": "A memo", "schema": memo() }] });
        rig.request(
            tab,
            json!({ "messages": [user("A memo"), assistant(earlier), user("Larger")], "app": app }),
        );
        rig.world.says(r#"{"size":"l"}"#);
        rig.respond(vec![lendhand::model::Event::Text(written.to_owned())]);
        rig.serve();
        let inputs: Vec<Value> = rig.calls(tab).iter().map(|call| call["input"].clone()).collect();
        assert_eq!(
            inputs,
            Vec::from_iter(is_call.then(|| json!({ "kind": "memo", "request": "Larger" }))),
            "{written}"
        );
    }
}

#[test]
fn a_drafts_arguments_among_the_words_are_its_call() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    let payloads = json!([{ "name": "memo", "v": 1, "schema": memo() }]);
    rig.request(tab, json!({ "messages": [user("Make one")], "app": { "v": 1, "payloads": payloads } }));
    rig.respond(vec![say("Here it is:\n\n{\"kind\": \"memo\", \"request\": \"short\"}\n\nIs that right?")]);
    rig.world.says(r#"{"size":"s"}"#);
    rig.serve();
    assert_eq!((rig.text(tab).trim(), rig.chunks(tab, "data-payload").len()), ("Here it is:", 1));
}
