//! A connection dies, and for a while no one knows.

use crate::rig::*;
use lendhand::driver::{SocketId, Store};
use serde_json::{Value, json};

fn asked(tools: Value) -> (Rig, SocketId) {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    rig.ask(tab, tools);
    (rig, tab)
}

fn reconnect(rig: &mut Rig, after_ms: u64) -> SocketId {
    rig.forget();
    rig.advance(after_ms);
    let again = rig.connect("a");
    rig.resume(again);
    again
}

#[test]
fn calls_are_sent_again_to_their_own_tab_and_then_a_sentence_if_nothing_comes_of_it() {
    let (mut rig, dead) = asked(paint());
    rig.respond(vec![red()]);
    let other = rig.connect("b");
    rig.resume(other);
    let again = reconnect(&mut rig, 3_000);
    assert_eq!(
        (rig.calls(again), rig.calls(other), rig.text(again)),
        (rig.calls(dead), vec![], String::new())
    );
    rig.advance(15_000);
    assert!(rig.text(again).starts_with("The connection was lost"));
    rig.answer(again, &rig.calls(again)[0], json!("painted"), paint());
    assert_eq!(rig.requests.len(), 2);
}

#[test]
fn calls_that_the_browser_is_known_to_have_are_not_sent_again() {
    for by_receipt in [true, false] {
        let (mut rig, first) = asked(paint());
        rig.respond(vec![red()]);
        rig.close(first, !by_receipt);
        rig.forget();
        let again = rig.connect("a");
        if by_receipt {
            rig.frame(again, "lendhand_received", json!({ "id": rig.ends(first)[0]["id"] }));
        }
        rig.resume(again);
        rig.advance(60_000);
        assert_eq!(rig.frames(again, "chat_response"), Vec::<Value>::new());
    }
}

#[test]
fn a_reply_of_any_size_comes_whole_whether_or_not_the_close_was_noticed() {
    for words in ["Two.".to_owned(), "é".repeat(5_000), "x".repeat(50_000)] {
        for (is_noticed, after_ms) in [(false, 15_000), (true, 15_000), (false, 600_000), (true, 600_000)] {
            let (mut rig, dead) = asked(Value::Null);
            rig.respond(vec![say(&words)]);
            assert!(rig.notes.values().all(|note| note.len() < 8_000));
            rig.forget();
            if is_noticed {
                rig.disconnect(dead);
            }
            let again = reconnect(&mut rig, after_ms);
            assert!(rig.text(again) == words);
            rig.close(again, true);
            assert_eq!((rig.store.keys().len(), rig.notes.len()), (0, 0));
        }
    }
}

#[test]
fn a_failure_that_went_into_a_dead_line_is_told_later() {
    let (mut rig, _) = asked(Value::Null);
    rig.end(Err(lendhand::model::Fault::Stalled));
    let again = reconnect(&mut rig, 600_000);
    assert!(rig.text(again).contains("took too long"));
}

#[test]
fn a_reply_outlives_its_token_even_if_the_new_socket_is_a_stranger_that_never_probes() {
    let mut rig = Rig::new(&[]);
    rig.user.expires_at = Some(rig.now + 1_000);
    let first = rig.connect("a");
    rig.ask(first, Value::Null);
    rig.advance(1_000);
    assert_eq!(rig.ends(first)[0]["outcome"], "recovering");
    rig.user.expires_at = None;
    let renewed = rig.connect("a2");
    rig.respond(vec![say("Here.")]);
    rig.advance(1_000);
    rig.frame(renewed, "stream_resume_ack", json!({ "id": rig.frames(renewed, "stream_resuming")[0]["id"] }));
    assert_eq!(
        (rig.text(renewed).as_str(), rig.chunks(renewed, "start")),
        ("Here.", rig.chunks(first, "start"))
    );
}

#[test]
fn a_reply_that_another_tab_stops_says_so() {
    let mut rig = Rig::new(&[]);
    let (tab, other) = (rig.connect("a"), rig.connect("b"));
    rig.ask(tab, Value::Null);
    rig.ask(other, Value::Null);
    assert_eq!(rig.text(tab), "This reply was stopped by a message from another tab.");
}

#[test]
fn a_request_that_arrives_late_on_a_socket_that_was_given_up_starts_nothing() {
    let mut rig = Rig::new(&[]);
    let (old, new) = (rig.connect("a"), rig.connect("a"));
    let body = json!({ "messages": [user("Hello")] }).to_string();
    for socket in [new, old] {
        rig.frame(socket, "use_chat_request", json!({ "id": "same", "init": { "body": body } }));
    }
    rig.respond(vec![say("Once.")]);
    assert_eq!((rig.requests.len(), rig.text(new).as_str()), (1, "Once."));
}

#[test]
fn a_tab_hears_that_its_call_has_expired_at_once_or_on_asking() {
    for by_time in [true, false] {
        let (mut rig, tab) = asked(paint());
        rig.respond(vec![red()]);
        let ask = json!({ "id": rig.calls(tab)[0]["toolCallId"] });
        rig.frame(tab, "lendhand_awaited", ask.clone());
        assert!(rig.frames(tab, "lendhand_expired").is_empty());
        if by_time {
            rig.advance(60 * 60 * 1000);
        } else {
            let other = rig.connect("b");
            rig.ask(other, paint());
        }
        rig.frame(tab, "lendhand_awaited", ask.clone());
        let told: Vec<Value> =
            rig.frames(tab, "lendhand_expired").iter().map(|frame| frame["id"].clone()).collect();
        assert_eq!(told, [ask["id"].clone(), ask["id"].clone()]);
    }
}

#[test]
fn a_failure_keeps_its_code_until_it_is_delivered_and_one_stored_without_a_code_opens() {
    for (stored, code) in [(None, "model-denied"), (Some(r#""failed":"It failed.""#), "unavailable")] {
        let (mut rig, tab) = asked(paint());
        rig.close(tab, false);
        rig.end(Err(lendhand::model::Fault::Denied));
        if let Some(bare) = stored {
            let turn = rig.store.get("turn").unwrap();
            let (before, after) = turn.split_once(r#""failed":"#).unwrap();
            rig.store.save("turn", Some(&[before, bare, after.split_once('}').unwrap().1].concat())).unwrap();
        }
        let again = reconnect(&mut rig, 1_000);
        assert_eq!(rig.ends(again)[0]["code"], code);
    }
}
