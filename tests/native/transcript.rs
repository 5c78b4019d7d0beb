//! `HISTORY=server`.

use crate::rig::*;
use lendhand::driver::Chat;
use serde_json::{Value, json};

fn said(id: &str) -> Value {
    json!({ "id": id, "role": "user", "parts": [{ "type": "text", "text": id }] })
}

fn kept(rig: &Rig) -> Vec<Value> {
    serde_json::from_str(&Chat::transcript(&rig.store).unwrap()).unwrap()
}

fn texts(rig: &Rig) -> Vec<Value> {
    kept(rig)
        .iter()
        .map(|message| message["parts"].as_array().unwrap().last().unwrap()["text"].clone())
        .collect()
}

#[test]
fn a_tab_that_is_behind_loses_nothing_and_regenerating_or_removing_does() {
    let mut rig = Rig::new(&[("HISTORY", "Server")]);
    let tab = rig.connect("a");
    let turn = |rig: &mut Rig, body: Value, reply: &str| {
        rig.request(tab, body);
        rig.respond(vec![say(reply)]);
    };
    turn(&mut rig, json!({ "messages": [said("one")] }), "1");
    turn(&mut rig, json!({ "messages": [said("two")] }), "2");
    assert_eq!(rig.prompt(), ["user: one", "assistant: 1", "user: two"]);
    turn(&mut rig, json!({ "messages": [said("one"), said("two")] }), "2 again");
    assert_eq!(texts(&rig), ["one", "1", "two", "2 again"]);
    let removed = json!(["two", kept(&rig)[3]["id"]]);
    turn(&mut rig, json!({ "messages": [said("one"), said("edited")], "removed": removed }), "3");
    assert_eq!(texts(&rig), ["one", "1", "edited", "3"]);
    rig.frame(tab, "chat_clear", json!({}));
    assert_eq!(rig.store.keys().len(), 0);
}

#[test]
fn an_open_call_is_served_as_unanswered_until_its_result_and_a_stopped_reply_is_kept() {
    let mut rig = Rig::new(&[("HISTORY", "server")]);
    let (tab, other) = (rig.connect("a"), rig.connect("b"));
    rig.request(tab, json!({ "messages": [said("one")], "clientTools": paint() }));
    rig.respond(vec![red()]);
    assert_eq!(kept(&rig)[1]["parts"][1]["output"], json!({ "unanswered": true }));
    assert_eq!((rig.frames(tab, "chat_messages").len(), rig.frames(other, "chat_messages").len()), (0, 1));
    rig.forget();
    rig.answer(tab, &rig.calls(tab)[0], json!("painted"), paint());
    rig.emit(vec![say("So")]);
    rig.request(other, json!({ "messages": [said("two")] }));
    let kept = kept(&rig);
    assert_eq!(
        (&kept[1]["parts"][1]["output"], &kept[2]["parts"][1]["text"], &kept[3]["id"]),
        (&json!("painted"), &json!("So"), &json!("two"))
    );
}

#[test]
fn large_results_are_cut_oldest_first_and_the_tab_that_holds_them_is_told() {
    let mut rig = Rig::new(&[("HISTORY", "server")]);
    let tab = rig.connect("a");
    rig.request(tab, json!({ "messages": [said("one")], "clientTools": paint() }));
    for n in 0..4 {
        rig.respond(vec![red()]);
        rig.forget();
        rig.answer(tab, &rig.calls(tab)[n], json!(n.to_string().repeat(8_000_000)), paint());
        assert!(rig.store.get("transcript").unwrap().len() < 10 << 20);
    }
    rig.respond(vec![say("Done.")]);
    let held = rig.frames(tab, "chat_messages").pop().unwrap()["messages"].clone();
    let sizes = (1..5).map(|n| held[n]["parts"][1]["output"].as_str().unwrap().len() / 1_000);
    assert_eq!(sizes.collect::<Vec<_>>(), [4, 4, 4, 8_000]);
    let messages = [held.as_array().unwrap().clone(), vec![said("two")]].concat();
    rig.request(tab, json!({ "messages": messages }));
    assert_eq!(rig.last_line(), "user: two");
}

#[test]
fn a_continued_message_gains_its_new_parts() {
    let mut rig = Rig::new(&[("HISTORY", "server")]);
    let tab = rig.connect("a");
    let open = json!({ "type": "tool-paint", "toolCallId": "c", "state": "input-available", "input": {} });
    rig.request(
        tab,
        json!({ "messages": [said("one"), { "parts": [open, 7], "id": "m", "role": "assistant" }] }),
    );
    rig.respond(vec![say("Done.")]);
    let kept = kept(&rig);
    assert_eq!((kept.len(), &kept[1]["parts"][0]["output"]), (2, &json!({ "unanswered": true })));
    assert_eq!((&kept[1]["parts"][1], &kept[1]["parts"][3]["text"]), (&json!(7), &json!("Done.")));
}

#[test]
fn a_request_that_names_its_removals_drops_no_other_and_other_tabs_are_told_of_them() {
    let mut rig = Rig::new(&[("HISTORY", "server")]);
    let (tab, other) = (rig.connect("a"), rig.connect("b"));
    let mut turn = |messages: Value, removed: Value| {
        rig.request(tab, json!({ "messages": messages, "removed": removed, "trigger": "submit-message" }));
        rig.respond(vec![say("Yes.")]);
        let frame = rig.frames(other, "chat_messages").pop().unwrap();
        (kept(&rig).iter().any(|message| message["id"] == "two"), frame["removed"].clone())
    };
    turn(json!([said("one"), said("two")]), json!([]));
    assert_eq!(turn(json!([said("one")]), json!([])), (true, Value::Null));
    assert_eq!(turn(json!([said("three")]), json!(["two", "unknown"])), (false, json!(["two"])));
    assert_eq!(turn(json!([said("two")]), json!([])), (true, Value::Null));
}

#[test]
fn edits_and_deletions_with_no_message_after_them_are_stored() {
    let mut rig = Rig::new(&[("HISTORY", "server")]);
    let (tab, other) = (rig.connect("a"), rig.connect("b"));
    rig.frame(tab, "chat_messages", json!({ "messages": [crate::once::message("1", "One"), crate::once::message("2", "Two"), crate::once::message("3", "Three")] }));
    rig.frame(
        tab,
        "chat_messages",
        json!({ "messages": [crate::once::message("1", "Edited")], "removed": ["2"] }),
    );
    rig.frame(tab, "chat_messages", json!({ "messages": [], "removed": ["3"] }));
    let told = rig.frames(other, "chat_messages").pop().unwrap();
    let stored: Value = serde_json::from_str(&Chat::transcript(&rig.store).unwrap()).unwrap();
    assert_eq!(
        [&stored, &told["messages"], &told["removed"]],
        [&json!([crate::once::message("1", "Edited")]), &stored, &json!(["2", "3"])]
    );
}
