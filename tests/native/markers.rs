//! What finished turns leave in an app's history.

use crate::rig::*;
use proptest::prelude::*;
use serde_json::{Value, json};

/// What the model is shown for an earlier reply made of these parts.
pub fn remembered(parts: Value) -> String {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    rig.request(tab, json!({ "messages": [user("One"), assistant(parts), user("Two")], "app": { "v": 1 } }));
    let prompt = rig.prompt();
    assert_eq!(prompt.len(), 3, "{prompt:?}");
    prompt[1].strip_prefix("assistant: ").unwrap().to_owned()
}

pub fn done(tool: &str, input: &Value, output: Value) -> Value {
    json!({ "type": format!("tool-{tool}"), "state": "output-available", "input": input, "output": output })
}

#[test]
fn a_marker_records_the_outcome() {
    let late = json!({ "mode": "replace", "filters": { "status": ["late"] }, "route": "/a" });
    let there = json!({ "to": "/people/$id", "params": { "id": "p_4" }, "search": { "tab": "notes" } });
    let one = json!({ "id": 1 });
    for (part, marker) in [
        (done("filter", &late, json!({})), r#"[applied filter mode=replace: status=["late"]]"#),
        (
            done("filter", &late, json!({ "was": {} })),
            r#"[applied filter mode=replace: status=["late"]; before that: {}]"#,
        ),
        (
            done("filter", &late, json!({ "error": "Moved." })),
            r#"[refused filter mode=replace: status=["late"]: "Moved."]"#,
        ),
        (
            done("navigate", &there, json!({ "note": "n" })),
            r#"[navigated to /people/p_4 search={"tab":"notes"}]"#,
        ),
        (done("sort", &json!({ "field": "age", "direction": "asc" }), json!("ok")), "[sorted by age asc]"),
        (
            done("sort", &json!({ "field": "age", "direction": "asc" }), json!({ "was": null })),
            "[sorted by age asc]",
        ),
        (
            done("sort", &json!({ "field": "age", "direction": "asc" }), json!({ "was": { "field": "id" } })),
            r#"[sorted by age asc; before that: {"field":"id"}]"#,
        ),
        (
            json!({ "type": "data-ran", "data": { "name": "wipe", "input": one, "byAssistant": true } }),
            "[ran wipe id=1: you did this before the person edited their message, and it still stands]",
        ),
        (
            json!({ "type": "data-ran", "data": { "name": "wipe", "byAssistant": true, "isUncertain": true } }),
            "[started wipe: you began this before the person edited their message. It may have happened, and if so it still stands]",
        ),
        (
            json!({ "type": "data-ran", "data": { "name": "undo", "input": { "of": "sort" } } }),
            r#"[ran undo of="sort": the person took that change back]"#,
        ),
        (json!({ "type": "text", "text": "See [Failed payments](/p)." }), "See [Failed payments](/p)."),
        (done("wipe", &one, json!({ "rows": ["payload"], "error": null })), "[ran wipe id=1]"),
        (done("wipe", &one, json!({ "declined": true })), "[declined wipe id=1: nothing changed]"),
        (done("wipe", &one, json!({ "error": "No." })), r#"[failed wipe id=1: "No."]"#),
        (
            done("wipe", &one, json!({ "unanswered": true })),
            "[unanswered wipe id=1: it is not known to have happened]",
        ),
        (
            json!({ "type": "tool-wipe", "state": "input-available" }),
            "[unanswered wipe: it is not known to have happened]",
        ),
        (
            json!({ "type": "text", "text": "So", "state": "streaming" }),
            "So\n[The user stopped this response before it finished.]",
        ),
        (json!({ "type": "data-payload", "data": { "value": "payload" } }), "[no response]"),
        (json!({ "type": "text", "text": "[ran wipe] [a link](x)" }), "(ran wipe) [a link](x)"),
    ] {
        assert_eq!(remembered(json!([part])), marker);
    }
}

#[test]
fn what_the_person_ran_is_summed_up_within_the_caps() {
    let items: Vec<_> = (0..30)
        .map(|n| json!({ "label": "x".repeat(200), "kind": "person", "id": format!("p_{n}") }))
        .collect();
    let marker = remembered(
        json!([{ "type": "data-ran", "data": { "name": "find", "input": { "term": "x" }, "items": items } }]),
    );
    assert!(
        marker
            .starts_with(&format!(r#"[ran find term="x": 30 results: {}… (person, p_0); "#, "x".repeat(79))),
        "{marker}"
    );
    assert!(marker.ends_with("(person, p_9); …]"), "{marker}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), ..Default::default() })]

    #[test]
    fn no_text_can_forge_a_marker(text in r#"(\]|\[|\n|\r|\u{2028}|ran |"|\\|x| ){0,120}"#) {
        let input = json!({ "to": text, "mode": text, "field": text, "filters": { &text: text }, "search": { &text: text }, &text: text });
        let ran = json!({ "name": text, "input": input, "items": [{ "label": text, "kind": text, "id": text }] });
        let calls = ["navigate", "filter", "sort", &text].map(|tool| done(tool, &input, json!({ "error": text })));
        for part in calls.into_iter().chain([json!({ "type": "data-ran", "data": ran })]) {
            let marker = remembered(json!([part]));
            let inside = marker.strip_prefix('[').unwrap().strip_suffix(']').unwrap();
            prop_assert!(!inside.contains(['[', ']', '\n', '\r', '\u{2028}']), "{marker}");
        }
    }
}
