//! Turns in which nothing but the model goes wrong.

use crate::rig::*;
use lendhand::model::{Fault, Finish};
use serde_json::{Value, json};

#[test]
fn a_streamed_reply_writes_once_and_leaves_nothing() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    let id = rig.ask(tab, Value::Null);
    (0..500).for_each(|_| rig.emit(vec![say("x")]));
    rig.end(Ok(Finish::Stop));
    assert_eq!(rig.text(tab), "x".repeat(500));
    assert_eq!(rig.ends(tab).iter().map(|end| &end["id"]).collect::<Vec<_>>(), [&json!(id)]);
    assert_eq!((rig.store.writes.get(), rig.store.keys().len()), (1, 0));
}

#[test]
fn a_bad_call_is_explained_to_the_model_and_never_sent() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    rig.ask(tab, paint());
    rig.respond(vec![call("paint", json!({ "colour": "green" }))]);
    assert!(
        rig.last_line().contains(r#"at /colour: "green" is not allowed. Allowed values: ["red","blue"]"#)
    );
    rig.respond(vec![red()]);
    assert_eq!(
        rig.calls(tab).iter().map(|call| &call["input"]).collect::<Vec<_>>(),
        [&json!({ "colour": "red" })]
    );
}

#[test]
fn endless_bad_calls_end_in_a_sentence() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    rig.ask(tab, paint());
    while rig.model_job().is_some() {
        rig.respond(vec![call("invented", json!({}))]);
    }
    assert_eq!((rig.requests.len(), rig.tool_names(), rig.calls(tab)), (4, vec![], vec![]));
    assert!(rig.ends(tab)[0]["body"].as_str().unwrap().contains("could not come up with an answer"));
}

#[test]
fn parallel_calls_continue_once_with_the_newest_tools() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    rig.ask(tab, paint());
    rig.respond(vec![red(), red()]);
    let calls = rig.calls(tab);
    rig.answer(tab, &calls[1], json!("second"), paint());
    rig.answer(tab, &calls[1], json!("repeated"), paint());
    assert_eq!(rig.requests.len(), 1);
    rig.answer(tab, &calls[0], json!("first"), json!([{ "name": "erase" }]));
    assert_eq!((rig.requests.len(), rig.tool_names()), (2, vec!["erase"]));
    let results: Vec<_> =
        rig.prompt()[1..].iter().map(|line| line.rsplit(' ').next().unwrap().to_owned()).collect();
    assert_eq!(results, ["first", "second"]);
}

#[test]
fn the_last_step_has_no_tools() {
    let mut rig = Rig::new(&[("MAX_STEPS", "2")]);
    let tab = rig.connect("a");
    rig.ask(tab, paint());
    rig.respond(vec![red()]);
    rig.answer(tab, &rig.calls(tab)[0], json!("done"), paint());
    assert_eq!(rig.tool_names(), Vec::<&str>::new());
}

#[test]
fn stop_aborts_the_model_and_its_late_output_is_dropped() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    let id = rig.ask(tab, paint());
    let job = rig.model_job().unwrap();
    rig.frame(tab, "chat_request_cancel", json!({ "id": id }));
    assert_eq!((rig.model_job(), rig.store.keys().len()), (None, 0));
    rig.finish(job, lendhand::driver::Report::Events(vec![say("late")]));
    assert_eq!((rig.text(tab), rig.ends(tab)[0]["outcome"].as_str()), (String::new(), Some("aborted")));
}

#[test]
fn an_empty_response_is_asked_again_and_a_long_request_is_halved() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    let long = |role: &str| json!({ "role": role, "parts": [{ "type": "text", "text": "x".repeat(4000) }] });
    let messages: Vec<_> = ["user", "assistant"].iter().cycle().take(21).map(|role| long(role)).collect();
    rig.request(tab, json!({ "messages": messages }));
    rig.end(Err(Fault::TooLong));
    assert_eq!(rig.prompt().len(), 5);
    rig.end(Ok(Finish::Stop));
    rig.respond(vec![say("Here.")]);
    assert_eq!((rig.text(tab).as_str(), rig.logs[0]["outcome"].as_str()), ("Here.", Some("answered")));
}

#[test]
fn a_broken_history_is_repaired() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    let orphan =
        json!({ "type": "tool-a.b", "toolCallId": "", "state": "input-available", "input": "{half" });
    let messages = json!([
        assistant(json!([{ "type": "text", "text": "Welcome" }])),
        user("one"), 7, { "role": "robot" }, user("two"),
        assistant(json!([orphan, orphan, { "type": "hologram" }, null])),
        user("three"),
    ]);
    rig.request(tab, json!({ "messages": messages }));
    let prompt = rig.prompt();
    assert_eq!(prompt[2..5], ["user: one", "assistant: [no response]", "user: two"]);
    assert!(prompt[5].contains("never answered") && prompt[6].contains("never answered"), "{prompt:?}");
}

#[test]
fn a_text_file_is_read_whatever_its_type_or_the_model_is_told_why_not() {
    let (utf8, with_bom, latin, utf16, xls) =
        ("Y2Fmw6k=", "77u/Y2Fmw6k=", "Y2Fm6Q==", "//5jAGEAZgDpAA==", "0M8R4KGxGuEAAA==");
    for (kind, name, data, told) in [
        ("application/vnd.ms-excel", "a.csv", utf8, ":\ncafé"),
        ("application/octet-stream", "A.CSV", with_bom, ":\ncafé"),
        ("", "export", utf8, ":\ncafé"),
        ("text/csv", "a.csv", latin, ":\ncafé"),
        ("application/vnd.ms-excel", "a.csv", utf16, ":\ncafé"),
        ("text/csv", "a.csv", "/v8AYwBhAGYA6Q==", ":\ncafé"),
        ("application/vnd.ms-excel", "export", "TfxsbGVyOzEyLDUwIIANCng=", ":\nMüller;12,50 €\nx"),
        ("text/csv", "a.csv", "bmFtZSxjaXR5CkFkYQAsTG9uZG9uCg==", ":\nname,city\nAda,London"),
        ("text/csv", "shift-jis.csv", "jlKTY4FA", "save it as UTF-8"),
        ("application/octet-stream", "a.bin", latin, "and you cannot read it.)"),
        ("text/plain", "a", "YwBhAA==", "save it as UTF-8"),
        ("application/vnd.ms-excel", "a.xls", xls, "and you cannot read it.)"),
    ] {
        let mut rig = Rig::new(&[]);
        let tab = rig.connect("a");
        let file = json!({ "type": "file", "mediaType": kind, "filename": name, "url": format!("data:{kind};base64,{data}") });
        rig.request(tab, json!({ "messages": [{ "role": "user", "parts": [file] }] }));
        assert!(rig.last_line().contains(told), "{}", rig.last_line());
    }
}

#[test]
fn a_schema_that_was_seen_before_still_gates_and_a_changed_one_takes_over() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    let no_red: Value = serde_json::from_str(&paint().to_string().replace("\"red\",", "")).unwrap();
    for (tools, delivered) in [(no_red.clone(), 0), (paint(), 1), (no_red, 1), (paint(), 2)] {
        rig.ask(tab, tools);
        rig.respond(vec![red()]);
        assert_eq!(rig.calls(tab).len(), delivered);
    }
}

#[test]
fn a_picture_or_a_pdf_goes_by_its_bytes() {
    let (jpeg, pdf, bitmap) = ("/9j/4AAQSkZJRg==", "JVBERi0xLjc=", "Qk0AAAAAAAA=");
    for (declared, data, found) in [
        ("image/png", jpeg, Some("image/jpeg")),
        ("application/octet-stream", pdf, Some("application/pdf")),
        ("text/plain", jpeg, Some("image/jpeg")),
        ("image/png", bitmap, None),
    ] {
        let mut rig = Rig::new(&[]);
        let tab = rig.connect("a");
        let file =
            json!({ "type": "file", "mediaType": declared, "url": format!("data:{declared};base64,{data}") });
        rig.request(tab, json!({ "messages": [{ "role": "user", "parts": [file] }] }));
        let sent = serde_json::to_value(&rig.requests[0].messages[0]).unwrap()["user"][0]["file"].clone();
        let expected = found.map(
            |kind| json!({ "media_type": kind, "url": format!("data:{kind};base64,{data}"), "name": null }),
        );
        assert_eq!(sent, json!(expected), "{declared}");
    }
}
