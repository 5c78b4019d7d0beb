//! What small models really write, and what the page and the person get of it.

use crate::rig::*;
use lendhand::model::{Event, Fault, Finish};
use serde_json::{Value, json};

fn tools() -> Value {
    let properties = json!({ "limit": { "type": "integer" }, "term": { "type": "string" } });
    json!([{ "name": "find", "parameters": { "type": "object", "properties": properties } }, { "name": "new-note" }])
}

fn asked() -> (Rig, lendhand::driver::SocketId) {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    rig.ask(tab, tools());
    (rig, tab)
}

fn raw(name: &str, arguments: &str) -> Event {
    Event::Call { name: name.to_owned(), arguments: arguments.to_owned(), seal: None }
}

/// The words, reasoning and calls that reach the browser when `text` comes in pieces of `size` characters.
fn streamed(text: &str, size: usize) -> (String, String, Value) {
    let (mut rig, tab) = asked();
    for piece in text.chars().collect::<Vec<_>>().chunks(size) {
        rig.emit(vec![say(&piece.iter().collect::<String>())]);
    }
    rig.end(Ok(Finish::Stop));
    let reasoning =
        rig.chunks(tab, "reasoning-delta").iter().map(|chunk| chunk["delta"].as_str().unwrap()).collect();
    (
        rig.text(tab),
        reasoning,
        rig.calls(tab).iter().map(|call| json!([call["toolName"], call["input"]])).collect(),
    )
}

const CALL: &str = r#"{"name": "find", "arguments": {"limit": 5}}"#;

#[test]
fn a_reply_that_ends_in_a_written_call_is_that_call() {
    for markup in [
        CALL.to_owned(),
        format!("```json\n{CALL}\n```\n"),
        format!("```\n{CALL}"),
        format!("<tools>{CALL}</tools>"),
        format!("<tool_call>\n{CALL}}}\n</tools>"),
        format!("<|python_tag|>{CALL}"),
        format!("[TOOL_CALLS] [{CALL}]"),
        format!("```xml\n<tool_call>{CALL}</tool_call>\n```"),
        format!(r#"{{"tool_calls": [{{"id": "1", "type": "function", "function": {CALL}}}]}}"#),
        r#"<tool_call>{"name": "find", "arguments": {"limit": 5}</tool_call>"#.to_owned(),
        r#"{"parameters": "{\"limit\": \"5\"}", "name": "functions.find"}"#.to_owned(),
        r#"<function=find>{"limit": 5}</function>"#.to_owned(),
        r#"<find>{"limit": 5}</find>"#.to_owned(),
        r#"[TOOL_CALLS]find[ARGS]{"limit": 5}"#.to_owned(),
        "<tool_call>\n<function=find>\n<parameter=limit>\n5\n</parameter>\n</function>\n</tool_call>"
            .to_owned(),
    ] {
        for words in ["", "Let me look. ", "In {a} or [b], 1 < 2:\n"] {
            for size in [1, 3, 1_000] {
                let expected = (words.to_owned(), String::new(), json!([["find", { "limit": 5 }]]));
                assert_eq!(
                    streamed(&format!("{words}{markup}"), size),
                    expected,
                    "{words}{markup} by {size}"
                );
            }
        }
    }
    let two = format!("<tool_call>{CALL}</tool_call>\n<tool_call>{{\"name\": \"new-note\"}}</tool_call>");
    assert_eq!(streamed(&two, 2).2, json!([["find", { "limit": 5 }], ["new-note", {}]]));
}

#[test]
fn a_tagged_call_between_sentences_is_a_call_and_the_words_made_up_after_it_are_dropped() {
    for words in ["", "Let me look.\n\n"] {
        for after in
            ["\nThere are five.", "\n\n{\"rows\": 5}\nThere are <b>five</b>.", "\nThere", "\n| a | b"]
        {
            for size in [1, 3, 1_000] {
                let expected = (words.to_owned(), String::new(), json!([["find", { "limit": 5 }]]));
                let text = format!("{words}<tools>\n{CALL}\n</tools>{after}");
                assert_eq!(streamed(&text, size), expected, "{text} by {size}");
            }
        }
    }
}

#[test]
fn what_is_not_a_call_at_the_end_stays_words() {
    for text in [
        format!("A call is written\n<tool_call>{CALL}</tool_call>\nand then it runs."),
        format!("<tool_call>{CALL}</tool_call> is how one is written."),
        format!("This is one.\n```\n<tool_call>{CALL}</tool_call>\n```\nIt finds five."),
        format!("You could send {CALL} to do that."),
        format!("It looks like {CALL}."),
        format!("Write <tool_call>{CALL}</tool_call> and it runs."),
        format!("It is written `{CALL}`"),
        format!("It is written `{CALL}`\n"),
        format!("```js\nconst call = {CALL}\n```\n"),
        format!(r#"{{"example": {CALL}}}"#),
        format!(r#"[{{"name": "Ada"}}, {CALL}]"#),
        r#"{"name": "launch", "arguments": {}}"#.to_owned(),
        r#"{"name": "find", "description": "Finds", "parameters": {}}"#.to_owned(),
        r#"{"id": 7, "name": "find"}"#.to_owned(),
        "```xml\n<toolbar><find></find></toolbar>\n```".to_owned(),
        "The tag is <think>, or <tool_call>".to_owned(),
        "<thin ice> {".to_owned(),
    ] {
        for size in [1, 4, 1_000] {
            assert_eq!(streamed(&text, size), (text.clone(), String::new(), json!([])), "by {size}");
        }
    }
}

#[test]
fn ordinary_text_is_not_held_back() {
    for text in
        ["Hello", "a < b", "See [the", "{\"total\": 1", "```json\n{\"name\": \"Ada\"", "<b>Bold", "`find` is"]
    {
        let (mut rig, tab) = asked();
        rig.emit(vec![say(text)]);
        assert_eq!(rig.text(tab), text);
    }
}

#[test]
fn a_written_call_is_gated_and_its_markup_is_never_shown() {
    for (text, told) in [
        (r#"{"name": "find", "arguments": {"limit": "many"}}"#, "at /limit"),
        (r#"<tool_call>{"name": "launch", "arguments": {}}</tool_call>"#, "There is no tool"),
        (r#"{"name": "find", "arguments": {"term": "a"#, "not valid JSON"),
    ] {
        let (mut rig, tab) = asked();
        rig.respond(vec![say(text)]);
        assert!(rig.last_line().contains(told), "{}", rig.last_line());
        assert_eq!((rig.text(tab), rig.calls(tab)), (String::new(), vec![]));
    }
}

#[test]
fn a_call_that_comes_both_as_text_and_parsed_runs_once() {
    let (mut rig, tab) = asked();
    rig.respond(vec![say(CALL), call("find", json!({ "limit": 5 }))]);
    assert_eq!((rig.text(tab).as_str(), rig.calls(tab).len()), ("", 1));
}

#[test]
fn think_tags_become_reasoning_wherever_they_are_split() {
    for size in 1..12 {
        for (text, words, reasoning) in [
            ("<think>1 < 2 </thin</think>Three.", "Three.", "1 < 2 </thin"),
            ("\n<think>\n\n</think>\n\nThree.", "Three.", ""),
            ("</think>Three.", "Three.", ""),
            ("◁think▷é◁/think▷ Three.", "Three.", "é"),
            (&format!("<think>{CALL}</think>Three."), "Three.", CALL),
        ] {
            assert_eq!(streamed(text, size), (words.to_owned(), reasoning.to_owned(), json!([])));
        }
    }
}

#[test]
fn the_history_shows_a_mended_call_as_it_should_have_been() {
    for (name, arguments, mends) in [
        ("find", r#"{"limit":5}"#, 0),
        ("find", r#"{"limit":"5","term":null}"#, 1),
        ("find", r#""{\"limit\":5}""#, 1),
        ("find", r#"{}{"limit":5}"#, 1),
        ("find", r#"{"limit":5}{"limit":5}</tool_call>"#, 1),
        ("find", r#"{"name":"find","arguments":{"limit":5}}"#, 1),
        ("functions.find:0", r#"{"limit":5}"#, 1),
        (" Find<|channel|>commentary", r#"{"limit":"5"}"#, 2),
    ] {
        let (mut rig, tab) = asked();
        rig.respond(vec![raw(name, arguments)]);
        assert_eq!(rig.calls(tab)[0]["input"], json!({ "limit": 5 }), "{name} {arguments}");
        rig.answer(tab, &rig.calls(tab)[0], json!("ok"), tools());
        assert_eq!(rig.last_line(), r#"call: find {"limit":5} -> ok"#);
        rig.respond(vec![say("Done.")]);
        assert_eq!(rig.logs[0]["mends"], mends, "{name} {arguments}");
    }
}

#[test]
fn what_has_two_readings_is_rejected() {
    for (name, arguments) in
        [("find_all", "{}"), ("find.new-note", "{}"), ("find", r#"{"limit":1}{"limit":2}"#)]
    {
        let (mut rig, tab) = asked();
        rig.respond(vec![raw(name, arguments)]);
        assert!(rig.calls(tab).is_empty() && rig.last_line().contains("rejected"), "{name}");
    }
}

#[test]
fn a_call_that_the_output_limit_cut_off_does_not_run() {
    for cut in [raw("find", ""), raw("find", "{}"), raw("find", r#"{"limit":"#), say("<function=find>")] {
        let (mut rig, tab) = asked();
        rig.emit(vec![call("find", json!({ "limit": 1 })), cut]);
        rig.end(Ok(Finish::Length));
        let calls = rig.calls(tab);
        assert_eq!(calls.iter().map(|call| &call["input"]).collect::<Vec<_>>(), [&json!({ "limit": 1 })]);
        rig.answer(tab, &calls[0], json!("ok"), tools());
        assert!(rig.last_line().contains("output limit"));
    }
}

/// Plays calls by their limit, each with its result, and gives how many the page ran.
fn runs(script: &[(u32, &str)]) -> (Rig, usize) {
    let (mut rig, tab) = asked();
    for (limit, result) in script {
        let before = rig.calls(tab).len();
        rig.respond(vec![call("find", json!({ "limit": limit }))]);
        if let Some(call) = rig.calls(tab).get(before) {
            rig.forget();
            rig.answer(tab, call, json!(result), tools());
        }
    }
    let count = rig.calls(tab).len();
    (rig, count)
}

#[test]
fn a_call_that_brings_nothing_new_is_warned_of_and_then_stopped() {
    assert!(runs(&[(1, "a"); 2]).0.last_line().contains("same result"));
    for (script, ran) in [(&[(1, "a"); 3][..], 2), (&[(1, "a"), (2, "b"), (1, "a"), (2, "b"), (1, "a")], 4)] {
        let (rig, count) = runs(script);
        assert_eq!((count, rig.tool_names()), (ran, vec![]));
    }
}

#[test]
fn a_call_may_repeat_while_something_changes() {
    assert_eq!(runs(&[(1, "a"), (1, "b"), (1, "c"), (1, "d")]).1, 4);
    assert_eq!(runs(&[(1, "a"), (2, "b"), (1, "a"), (3, "b"), (1, "a"), (4, "b")]).1, 6);
}

#[test]
fn an_empty_or_malformed_reply_is_asked_for_again_with_its_tools() {
    for ending in [Ok(Finish::Stop), Err(Fault::MalformedCall)] {
        for events in [vec![], vec![Event::Reasoning("Hm.".to_owned())], vec![say("<think>Hm.</think>\n")]] {
            let (mut rig, tab) = asked();
            rig.emit(events);
            rig.end(ending);
            assert_eq!(rig.tool_names(), ["find", "new-note"]);
            rig.respond(vec![call("find", json!({}))]);
            assert_eq!(rig.calls(tab).len(), 1);
        }
        let (mut rig, tab) = asked();
        (0..3).for_each(|_| rig.end(ending));
        assert!(rig.tool_names().is_empty() && rig.ends(tab)[0]["error"] == true);
    }
}

proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig { cases: 1_000, rng_seed: proptest::test_runner::RngSeed::Fixed(10), ..Default::default() })]

    #[test]
    fn a_reply_reads_the_same_wherever_it_is_split_and_no_words_are_lost(
        pieces in proptest::collection::vec(proptest::sample::select(&[
            CALL, "{", "}", "[", "]", "<", ">", "`", "```", "\n", " ", "é", "\"", "\"name\":", "\"find\"", "find", "json", ",",
            "<tools>", "</tools>", "<find>", "<function=find>", "<parameter=term>", "</parameter>", "[TOOL_CALLS]", "<think>", "</think>",
        ][..]), 0..10),
        size in 1usize..6,
    ) {
        let text = pieces.concat();
        let whole = streamed(&text, 10_000);
        proptest::prop_assert_eq!(&streamed(&text, size), &whole);
        if !["find", "think", "tool", "TOOL"].iter().any(|word| text.contains(word)) && !text.trim().is_empty() {
            proptest::prop_assert_eq!(whole.0, text);
        }
    }
}

#[test]
fn a_call_on_a_look_alike_of_a_record_that_the_tool_does_not_take_is_refused() {
    let id = json!({ "enum": ["b_7", "b_12", "shelf3"] });
    let properties =
        json!({ "id": id, "ids": { "type": "array", "items": id }, "note": { "type": "string" } });
    let tools = json!([{ "name": "withdraw", "parameters": { "type": "object", "properties": properties } }]);
    for (message, input, runs) in [
        ("Withdraw b_9.", json!({ "id": "b_7" }), false),
        ("Withdraw B_9 and b_12", json!({ "ids": ["b_12", "b_7"] }), false),
        ("Withdraw b_9 and B_12", json!({ "id": "b_12" }), true),
        ("Withdraw the one before B_12", json!({ "id": "b_7" }), true),
        ("Withdraw the shelf that b_9 is on", json!({ "id": "shelf3" }), true),
        ("Withdraw 9 of the oldest", json!({ "id": "b_7" }), true),
        ("Note the sequel to b_9", json!({ "note": "b_10" }), true),
    ] {
        let mut rig = Rig::new(&[]);
        let tab = rig.connect("a");
        rig.request(tab, json!({ "messages": [user(message)], "clientTools": tools }));
        rig.respond(vec![call("withdraw", input)]);
        assert_eq!(rig.calls(tab).len(), usize::from(runs), "{message}");
        assert!(runs || rig.last_line().contains("which this tool does not take, and not b_7"));
    }
}
