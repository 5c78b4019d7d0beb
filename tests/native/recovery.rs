//! Turns that outlive a socket or the object's memory.

use crate::rig::*;
use serde_json::{Value, json};

const HOUR: u64 = 3_600_000;

#[test]
fn results_continue_the_turn_across_memory_loss() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    rig.request(tab, json!({ "messages": [user("Hello")], "system": "Be brief.", "clientTools": paint() }));
    rig.respond(vec![red(), red()]);
    for call in rig.calls(tab) {
        rig.forget();
        rig.advance(60_000);
        rig.answer(tab, &call, json!("painted"), Value::Null);
    }
    assert_eq!((&rig.requests[1].system[..1], rig.tool_names()), (&["Be brief.".to_owned()][..], vec![]));
    rig.respond(vec![say("Done.")]);
    assert_eq!((rig.text(tab).as_str(), rig.store.keys().len()), ("Done.", 0));
}

#[test]
fn an_abandoned_turn_expires_and_a_late_result_starts_nothing() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    rig.ask(tab, paint());
    rig.respond(vec![red()]);
    rig.forget();
    rig.advance(HOUR);
    assert_eq!((rig.store.keys().len(), rig.alarm), (0, None));
    rig.answer(tab, &rig.calls(tab)[0], json!("late"), paint());
    assert_eq!(rig.requests.len(), 1);
}

#[test]
fn a_crash_in_a_stream_ends_it_visibly() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    rig.ask(tab, Value::Null);
    rig.emit(vec![say("So")]);
    rig.forget();
    rig.advance(30_000);
    assert!(rig.ends(tab)[0]["body"].as_str().unwrap().contains("interrupted"));
    assert_eq!((rig.requests.len(), rig.store.keys().len()), (1, 0));
}

#[test]
fn a_reply_that_ends_while_the_socket_is_down_is_replayed_to_its_tab_alone() {
    let mut rig = Rig::new(&[]);
    let (tab, other) = (rig.connect("a"), rig.connect("b"));
    rig.ask(tab, Value::Null);
    rig.emit(vec![say("One, ")]);
    rig.disconnect(tab);
    rig.respond(vec![say("two.")]);
    rig.forget();
    rig.resume(other);
    let again = rig.connect("a");
    rig.resume(again);
    assert_eq!((rig.text(again).as_str(), rig.text(other).as_str()), ("One, two.", ""));
    assert_eq!((rig.ends(again).len(), rig.store.keys().len()), (1, 0));
}

#[test]
fn an_error_result_is_continued_without_a_probe() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    rig.ask(tab, paint());
    rig.respond(vec![red()]);
    let id = rig.calls(tab)[0]["toolCallId"].clone();
    let failure =
        json!({ "toolCallId": id, "state": "output-error", "errorText": "no paint", "autoContinue": false });
    rig.frame(tab, "tool_result", failure);
    rig.advance(1000);
    assert!(rig.last_line().ends_with("Error: no paint"));
    assert_eq!(rig.frames(tab, "stream_resuming").len(), 1);
}
