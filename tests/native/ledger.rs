//! What the operator is told of calls: a line for each, and each change in full if they ask.

use crate::rig::*;
use lendhand::driver::{SocketId, report_change};
use lendhand::{Builder, Failure, Tool, User};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::rc::Rc;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Renewal {
    weeks: u8,
}

/// A host with a server tool that writes, and the changes that it has been given.
fn audited() -> (Rig, SocketId, Rc<RefCell<Vec<Value>>>) {
    let kept = Rc::new(RefCell::new(Vec::new()));
    let list = kept.clone();
    let renew = Tool::new("renew", "", |_, Renewal { weeks }| async move {
        if weeks > 3 { Err(Failure::declined("Too long.")) } else { Ok("Renewed.") }
    });
    let host = Builder::new().tool(renew).auditor(move |context, change| {
        let mut record = json!(change);
        record["by"] = json!([context.user().id, context.message()]);
        list.borrow_mut().push(record);
        async { Ok(()) }
    });
    let mut rig = Rig::of(agent(&[], host).unwrap());
    rig.user = User::new("ada");
    let tab = rig.connect("a");
    (rig, tab, kept)
}

fn columns(lines: &[Value], keys: &[&str]) -> Value {
    lines.iter().map(|line| keys.iter().map(|key| line[key].clone()).collect::<Value>()).collect()
}

#[test]
fn a_page_call_has_one_line_with_no_values_and_a_change_has_its_record() {
    for (output, handled, line, turn, is_audited) in [
        (json!({ "done": true }), json!({}), json!([false, "done"]), "answered", true),
        (
            json!({ "done": true }),
            json!({ "isConfirmed": true }),
            json!([true, "confirmed"]),
            "answered",
            true,
        ),
        (json!("Found."), json!({ "isHarmless": true }), json!([false, "done"]), "answered", false),
        (json!({ "declined": true }), json!(7), json!([true, "declined"]), "answered", false),
        (
            json!({ "error": "Moved.", "refused": true }),
            json!({}),
            json!([false, "refused"]),
            "call-failed",
            false,
        ),
        (
            json!({ "error": "Wet." }),
            json!({ "isConfirmed": true }),
            json!([true, "failed"]),
            "call-failed",
            true,
        ),
    ] {
        let (mut rig, tab, kept) = audited();
        rig.ask(tab, paint());
        rig.respond(vec![red()]);
        rig.forget();
        let id = rig.calls(tab)[0]["toolCallId"].clone();
        rig.frame(tab, "tool_result", json!({ "toolCallId": id, "output": output, "handled": handled }));
        rig.audit();
        rig.respond(vec![say("So.")]);
        assert_eq!(columns(&rig.call_logs, &["asked", "outcome"]), json!([line]));
        assert_eq!(
            (&rig.call_logs[0]["user"], &rig.logs[0]["outcome"]),
            (&rig.logs[0]["user"], &json!(turn))
        );
        assert!(!rig.call_logs[0].to_string().contains("colour"));
        let record = json!([id, "paint", { "colour": "red" }, output, ["ada", "Hello"]]);
        let records = Value::from_iter(is_audited.then_some(record));
        assert_eq!(columns(&kept.borrow(), &["call", "tool", "input", "result", "by"]), records);
    }
}

#[test]
fn a_server_call_is_entered_however_it_ends() {
    for (weeks, approved, stops, outcome, records) in [
        (1, true, false, "confirmed", 1),
        (1, true, true, "confirmed", 1),
        (9, true, false, "refused", 0),
        (1, false, false, "declined", 0),
    ] {
        let (mut rig, tab, kept) = audited();
        rig.ask(tab, json!([]));
        rig.respond(vec![call("renew", json!({ "weeks": weeks })), call("my secret", json!({}))]);
        rig.frame(
            tab,
            "tool_approval",
            json!({ "toolCallId": rig.calls(tab)[0]["toolCallId"], "approved": approved }),
        );
        if stops {
            rig.ask(tab, json!([]));
        }
        rig.serve();
        rig.audit();
        rig.respond(vec![say("So.")]);
        let lines = json!([[null, false, "rejected"], ["renew", true, outcome]]);
        assert_eq!(columns(&rig.call_logs, &["tool", "asked", "outcome"]), lines);
        assert_eq!(
            columns(&kept.borrow(), &["side", "result"]),
            json!(vec![["server", "Renewed."]; records])
        );
    }
}

#[test]
fn a_call_that_the_page_holds_when_its_turn_ends_is_entered_as_unanswered() {
    let (mut rig, tab, kept) = audited();
    rig.ask(tab, paint());
    rig.respond(vec![red()]);
    rig.ask(tab, paint());
    rig.audit();
    assert_eq!([&rig.call_logs[0]["outcome"], &kept.borrow()[0]["outcome"]], ["unanswered"; 2]);
}

#[test]
fn over_http_a_call_is_entered_once_by_the_request_that_answers_it() {
    let (rig, _, kept) = audited();
    rig.world.calls(&[("paint", r#"{"colour":"red"}"#)]);
    let chunks = rig.post(&json!({ "messages": [user("Go")], "clientTools": paint() }), None);
    let made = chunks.iter().find(|chunk| chunk["type"] == "tool-input-available").unwrap();
    assert_eq!(made["providerMetadata"]["policy"]["isAudited"], true);
    let part = |id: &Value, output: Value| json!({ "type": "tool-paint", "toolCallId": id, "state": "output-available", "input": made["input"], "output": output });
    let parts = json!([part(&json!("earlier"), json!(1)), { "type": "step-start" }, part(&made["toolCallId"], json!({ "error": "Wet." }))]);
    rig.world.says("No.");
    rig.post(&json!({ "messages": [user("Go"), assistant(parts)], "clientTools": paint() }), None);
    let lines = json!([["turn", "paused"], ["turn", "call-failed"], ["call", "failed"]]);
    assert_eq!(columns(&rig.world.logs.borrow(), &["event", "outcome"]), lines);
    assert_eq!(columns(&kept.borrow(), &["input"]), json!([[{ "colour": "red" }]]));
}

#[test]
fn an_undo_is_logged_once_and_the_backend_is_tried_until_it_has_the_records() {
    let variables =
        [("BACKEND_HOOKS", "audit"), ("BACKEND_URL", "https://app.test/hooks"), ("BACKEND_SECRET", "s")];
    let rig = Rig::new(&variables);
    let report = |body: Value| {
        rig.world.run(report_change(&rig.runner(), User::new("ada"), body.to_string().as_bytes()))
    };
    let undo = |offset: u32| json!({ "kind": "undo", "call": "c1", "tool": "update-records", "input": {}, "records": [{ "id": 7 }], "offset": offset });
    [500, 204, 500, 500, 500].into_iter().for_each(|status| rig.world.answers(status, ""));
    assert!(
        report(undo(0)).is_ok() && report(undo(1)).is_err() && report(json!({ "kind": "redo" })).is_err()
    );
    assert_eq!(
        columns(&rig.world.logs.borrow(), &["tool", "outcome"]),
        json!([["update-records", "undone"]])
    );
    assert_eq!(rig.world.requests.borrow()[1].url, "https://app.test/hooks/audit");
    let sent = rig.world.body(1);
    assert_eq!(
        [&sent["user"]["id"], &sent["outcome"], &sent["records"]],
        [&json!("ada"), &json!("undone"), &json!([{ "id": 7 }])]
    );
    assert_eq!(rig.world.warnings.borrow().len(), 1);
}
