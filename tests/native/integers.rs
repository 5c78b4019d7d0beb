//! Whole numbers that JavaScript would round.

use crate::once::{approved, message, of_type, paying};
use crate::rig::*;
use lendhand::model::Event;
use serde_json::{Value, json};

const ID: u64 = 9_007_199_254_746_789;

#[test]
fn a_server_call_is_shown_and_run_as_it_was_written() {
    for written in [format!("{ID}"), format!("{ID}.0"), format!("\"{ID}\"")] {
        let (rig, paid) = paying(&[]);
        let opening = message("m", "Pay");
        rig.world.calls(&[("pay", &format!(r#"{{"amount":{written}}}"#))]);
        let reply = approved(&rig.post(&json!({ "messages": [opening] }), None));
        assert_eq!(reply["parts"][0]["input"], json!({ "amount": ID.to_string() }));
        let mut rounded = reply.clone();
        rounded["parts"][0]["input"]["amount"] = json!((ID - 1).to_string());
        let chunks = [rounded, reply].map(|reply| {
            rig.world.says("Over.");
            rig.post(&json!({ "messages": [opening, reply] }), None)
        });
        assert_eq!(*paid.borrow(), [ID]);
        assert_eq!(of_type(&chunks[1], "tool-output-available")["output"], json!({ "paid": ID.to_string() }));
    }
}

#[test]
fn over_the_socket_too() {
    let (mut rig, paid) = paying(&[]);
    let tab = rig.connect("a");
    rig.ask(tab, Value::Null);
    rig.respond(vec![call("pay", json!({ "amount": ID }))]);
    rig.forget();
    rig.frame(
        tab,
        "tool_approval",
        json!({ "toolCallId": rig.calls(tab)[0]["toolCallId"], "approved": true }),
    );
    rig.serve();
    let part = rig.frames(tab, "message_updated").pop().unwrap()["message"]["parts"][1].clone();
    assert_eq!([&part["input"]["amount"], &part["output"]["paid"]], [&json!(ID.to_string()); 2]);
    assert_eq!(*paid.borrow(), [ID]);
}

#[test]
fn the_page_gets_the_digits_where_it_takes_a_string_and_otherwise_no_call() {
    let huge = "123456789012345678901234567890";
    for (schema, written, sent) in [
        (json!({ "type": "string" }), ID.to_string(), Some(json!(ID.to_string()))),
        (json!({ "type": ["integer", "string"] }), format!("-{ID}"), Some(json!(format!("-{ID}")))),
        (json!({}), huge.to_owned(), Some(json!(huge))),
        (json!({ "type": "integer" }), "9007199254740991".to_owned(), Some(json!(9_007_199_254_740_991_u64))),
        (json!({ "type": "number" }), "1e30".to_owned(), Some(json!(1e30))),
        (json!({ "type": "integer" }), ID.to_string(), None),
        (json!({ "type": "integer" }), format!("\"{ID}\""), None),
        (json!({ "type": "number" }), huge.to_owned(), None),
    ] {
        let arguments = format!(r#"{{"id":{written}}}"#);
        let as_text = say(&format!(r#"<tool_call>{{"name":"open","arguments":{arguments}}}</tool_call>"#));
        for event in [Event::Call { name: "open".to_owned(), arguments, seal: None }, as_text] {
            let mut rig = Rig::new(&[]);
            let tab = rig.connect("a");
            rig.ask(tab, json!([{ "name": "open", "parameters": { "type": "object", "properties": { "id": schema } } }]));
            rig.respond(vec![event]);
            assert_eq!(
                rig.calls(tab).first().map(|call| &call["input"]["id"]),
                sent.as_ref(),
                "{schema} {written}"
            );
            assert!(sent.is_some() || rig.last_line().contains("rejected"));
        }
    }
}
