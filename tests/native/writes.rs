//! No write goes untold, to the page or to the model.

use crate::hosting::{counting, revise, revising_with, view};
use crate::rig::*;
use lendhand::driver::{Query, SocketId, Work};
use lendhand::model::Fault;
use serde_json::{Value, json};
use std::cell::Cell;
use std::rc::Rc;

/// A revision is under way, and the id is its request's.
fn writing(variables: &[(&str, &str)]) -> (Rig, SocketId, Value) {
    let (mut rig, tab) = revising_with(variables, 1);
    rig.respond(vec![say("On it."), revise("a")]);
    let id = rig.frames(tab, "chat_response")[0]["id"].clone();
    (rig, tab, id)
}

/// A second message from a page that has heard nothing of the first.
fn ask_again(rig: &mut Rig, tab: SocketId) {
    rig.request(tab, json!({ "messages": [user("Go"), user("More")], "app": { "v": 1, "view": view(1) } }));
}

fn revisions(rig: &Rig, tab: SocketId) -> Vec<Value> {
    rig.chunks(tab, "data-proposal")
        .iter()
        .map(|chunk| chunk["data"]["proposal"]["baseRevision"].clone())
        .collect()
}

#[test]
fn a_write_is_stored_before_it_starts_and_gone_once_both_sides_know() {
    let (mut rig, tab, _) = writing(&[]);
    assert!(rig.store.get("writes").unwrap().contains("running"));
    rig.serve();
    rig.respond(vec![say("Added.")]);
    assert!(rig.store.get("writes").is_some());
    rig.frame(tab, "lendhand_received", json!({ "id": rig.ends(tab)[0]["id"] }));
    assert_eq!((rig.store.keys().len(), rig.notes.len()), (0, 0));
}

#[test]
fn after_stop_the_page_is_pushed_the_outcome_and_the_next_request_has_it() {
    for history in ["browser", "server"] {
        let (mut rig, tab, id) = writing(&[("HISTORY", history)]);
        rig.frame(tab, "chat_request_cancel", json!({ "id": id }));
        rig.serve();
        assert_eq!((revisions(&rig, tab), rig.requests.len(), rig.logs.len()), (vec![json!(2)], 1, 1));
        rig.forget();
        ask_again(&mut rig, tab);
        assert!(rig.prompt().concat().contains(r#"[revised the proposal: "Added."]"#), "{:?}", rig.prompt());
        rig.respond(vec![revise("b")]);
        rig.serve();
        assert_eq!((revisions(&rig, tab).pop(), rig.calls(tab).len()), (Some(json!(3)), 2));
    }
}

#[test]
fn a_new_message_waits_for_the_write_and_its_reply_starts_with_the_outcome() {
    let (mut rig, tab, _) = writing(&[]);
    ask_again(&mut rig, tab);
    assert_eq!(rig.requests.len(), 1);
    rig.serve();
    assert_eq!(
        rig.prompt()[3..],
        ["user: Go", r#"assistant: [revised the proposal: "Added."]"#, "user: More"]
    );
    rig.respond(vec![revise("b")]);
    rig.serve();
    assert_eq!((revisions(&rig, tab), rig.calls(tab).len()), (vec![json!(2), json!(3)], 2));
}

#[test]
fn stop_that_crosses_an_outcome_has_the_whole_message_pushed() {
    let (mut rig, tab, id) = writing(&[]);
    rig.serve();
    rig.sent.clear();
    rig.frame(tab, "chat_request_cancel", json!({ "id": id }));
    assert_eq!((rig.text(tab).as_str(), revisions(&rig, tab)), ("On it.", vec![json!(2)]));
}

#[test]
fn a_write_that_a_crash_cut_off_is_told_as_unknown_and_never_run_again() {
    let total = Rc::new(Cell::new(0));
    let mut rig = Rig::of(agent(&[], counting(&total)).unwrap());
    let tab = rig.connect("a");
    rig.ask(tab, Value::Null);
    rig.respond(vec![call("add", json!({ "amount": 1 }))]);
    rig.forget();
    rig.advance(30_000);
    assert!(rig.ends(tab)[0]["body"].as_str().unwrap().contains("interrupted"));
    assert_eq!(rig.chunks(tab, "tool-output-available")[0]["output"]["unanswered"], true);
    rig.request(tab, json!({ "messages": [user("Hello"), user("Well?")] }));
    rig.serve();
    assert!(rig.prompt()[1].contains("may well have taken effect") && total.get() == 0);
}

#[test]
fn tokens_that_a_stopped_server_call_has_spent_are_counted() {
    let mut rig = Rig::new(&[("TOKENS_PER_DAY", "1000000")]);
    let tab = rig.connect("a");
    let memo =
        json!({ "name": "memo", "v": 1, "schema": { "type": "object", "description": "x".repeat(80_000) } });
    let id = rig.request(tab, json!({ "messages": [user("Go")], "app": { "v": 1, "payloads": [memo] } }));
    rig.grant();
    rig.respond(vec![call("generate", json!({ "kind": "memo", "request": "any" }))]);
    rig.world.answers(0, "");
    rig.begin(rig.job(|work| matches!(work, Work::Serve(_))).unwrap());
    rig.frame(tab, "chat_request_cancel", json!({ "id": id }));
    assert!(rig.job(|work| matches!(work, Work::Account(_, Query::Spend(20_000..)))).is_some());
}

#[test]
fn a_failure_after_an_action_says_that_it_was_done() {
    let done =
        r#"The assistant could not be reached. The action "paint" was done, so do not ask for it again."#;
    let plain = "The assistant could not be reached, so please try again.";
    for app in [Value::Null, json!({ "v": 1, "view": { "route": "/" } })] {
        for (output, sentence) in [
            (json!({ "done": true }), done),
            (json!("painted"), done),
            (json!({ "declined": true }), plain),
            (json!({ "error": "No paint." }), plain),
            (json!({ "unanswered": true }), plain),
        ] {
            let mut rig = Rig::new(&[]);
            let tab = rig.connect("a");
            rig.request(tab, json!({ "messages": [user("Go")], "clientTools": paint(), "app": app }));
            rig.respond(vec![red()]);
            rig.answer(tab, &rig.calls(tab)[0], output.clone(), paint());
            rig.end(Err(Fault::Unavailable));
            assert_eq!(rig.ends(tab)[1]["body"], sentence, "{output}");
        }
    }
}

#[test]
fn a_write_that_was_announced_and_never_shown_may_have_happened() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    let started = json!({ "type": "data-started", "data": { "toolName": "add", "input": { "amount": 1 } } });
    let shown =
        json!({ "type": "tool-add", "state": "output-available", "input": { "amount": 1 }, "output": 1 });
    let messages = json!([user("Go"), assistant(json!([started, shown, started])), user("Well?")]);
    rig.request(tab, json!({ "messages": messages, "app": { "v": 1 } }));
    assert_eq!(
        rig.prompt()[1],
        "assistant: [ran add amount=1]\n[started add amount=1: it was interrupted, and may well have happened]"
    );
}

#[test]
fn a_marker_in_place_of_a_revision_passes_on_the_persons_words() {
    let revised = json!({ "type": "tool-revise-proposal", "state": "output-available", "input": {}, "output": { "revised": "Added." } });
    let painted = json!({ "type": "tool-paint", "state": "output-available", "input": {}, "output": {} });
    for (earlier, text, written) in [
        (json!([revised]), "[reversed the last change: \"Added.\"]\nIt is undone.", true),
        (json!([painted]), "[revised the proposal: \"Removed.\"]", true),
        (json!([revised]), "[revised the proposal: \"Added.\"]", false),
        (json!([revised, painted]), "[reversed the last change]", false),
    ] {
        let (mut rig, tab) = revising_with(&[], 1);
        let messages = [user("Go"), assistant(earlier), user("Take it back")];
        rig.request(
            tab,
            json!({ "messages": messages, "clientTools": paint(), "app": { "v": 1, "view": view(1) } }),
        );
        rig.respond(vec![say(text)]);
        if written {
            let asked = rig.chunks(tab, "tool-approval-request").remove(0);
            assert_eq!(asked["approvalDescriptor"]["caution"]["isRecovered"], true);
            rig.frame(tab, "tool_approval", json!({ "toolCallId": asked["toolCallId"], "approved": true }));
            rig.resume(tab);
            rig.serve();
            assert_eq!(rig.chunks(tab, "data-proposal")[0]["data"]["base"], view(1)["meta"]["proposal"]);
        }
        let inputs: Vec<Value> = rig.calls(tab).iter().map(|call| call["input"].clone()).collect();
        assert_eq!(inputs, Vec::from_iter(written.then(|| json!({ "request": "Take it back" }))), "{text}");
        assert!(rig.text(tab).is_empty() && (written || rig.last_line().contains("You wrote a marker")));
    }
}
