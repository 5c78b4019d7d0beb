//! A store that cannot be read or written.

use crate::once::{message, paying};
use crate::rig::*;
use lendhand::driver::{Chat, SocketId};
use serde_json::json;

fn is_told(rig: &Rig, tab: SocketId) -> bool {
    rig.frames(tab, "chat_response")
        .iter()
        .any(|frame| frame["body"].as_str().unwrap().contains("conversation could not be read"))
}

#[test]
fn a_failed_read_fails_the_turn_and_nothing_is_written_over() {
    for key in ["transcript", "removed", "writes", "turn", "replies"] {
        let mut rig = Rig::new(&[("HISTORY", "server")]);
        let tab = rig.connect("a");
        rig.request(tab, json!({ "messages": [message("m1", "First")] }));
        rig.respond(vec![say("One.")]);
        let stored = rig.store.get("transcript");
        rig.forget();
        rig.store.unreadable = Some(key);
        rig.request(tab, json!({ "messages": [message("m2", "Second")] }));
        assert!(is_told(&rig, tab) && rig.model_job().is_none(), "{key}");
        assert_eq!(
            (rig.store.get("transcript"), Chat::transcript(&rig.store).is_err()),
            (stored, key == "transcript")
        );
        rig.store.unreadable = None;
        rig.request(tab, json!({ "messages": [message("m2", "Second")] }));
        assert_eq!(rig.prompt(), ["user: First", "assistant: One.", "user: Second"]);
    }
}

#[test]
fn a_result_that_finds_the_store_unreadable_gets_a_sentence() {
    for key in ["turn", "past"] {
        let mut rig = Rig::new(&[]);
        let tab = rig.connect("a");
        rig.ask(tab, paint());
        rig.respond(vec![red()]);
        rig.forget();
        rig.store.unreadable = Some(key);
        rig.answer(tab, &rig.calls(tab)[0], json!("Painted."), paint());
        assert!(is_told(&rig, tab) && rig.model_job().is_none(), "{key}");
    }
}

#[test]
fn no_write_starts_unless_its_record_was_saved_and_its_message_may_try_again() {
    for amount in [5, 50] {
        let (mut rig, paid) = paying(&[]);
        let tab = rig.connect("a");
        for unwritable in [Some("writes"), None] {
            rig.store.unwritable = unwritable;
            rig.request(tab, json!({ "messages": [message("m", "Pay")] }));
            rig.respond(vec![call("pay", json!({ "amount": amount }))]);
            if let Some(asked) = rig.chunks(tab, "tool-approval-request").pop() {
                rig.frame(
                    tab,
                    "tool_approval",
                    json!({ "toolCallId": asked["toolCallId"], "approved": true }),
                );
                rig.resume(tab);
            }
            rig.serve();
            assert_eq!((is_told(&rig, tab), paid.borrow().len()), (true, usize::from(unwritable.is_none())));
        }
    }
}

#[test]
fn a_failed_save_fails_the_turn_and_is_made_once_the_store_is_back() {
    let mut rig = Rig::new(&[("HISTORY", "server")]);
    let tab = rig.connect("a");
    rig.request(tab, json!({ "messages": [message("m", "Hello")] }));
    rig.store.unwritable = Some("");
    rig.respond(vec![say("Hi there.")]);
    assert!(is_told(&rig, tab));
    rig.store.unwritable = None;
    rig.advance(2_000);
    assert!(rig.store.get("transcript").unwrap().contains("Hi there.") && rig.store.get("turn").is_none());
}

#[test]
fn neither_the_model_nor_the_page_is_set_to_work_by_a_turn_that_cannot_be_saved() {
    for key in ["turn", "past"] {
        let mut rig = Rig::new(&[]);
        let tab = rig.connect("a");
        rig.store.unwritable = Some(key);
        rig.ask(tab, paint());
        if key == "past" {
            rig.respond(vec![red()]);
        }
        assert!(is_told(&rig, tab) && rig.model_job().is_none() && rig.calls(tab).is_empty(), "{key}");
        rig.advance(3_600_000);
        assert!(rig.jobs.is_empty());
    }
}
