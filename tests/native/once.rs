//! A message starts a write once, and the model hears of a write once, on either transport.

use crate::rig::*;
use lendhand::driver::Work;
use lendhand::{Builder, Context, Failure, Tool};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::rc::Rc;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Pay {
    amount: u64,
}

/// `pay` asks for over 10, and declines 0. Also gives the amounts that were paid.
pub fn paying(settings: &[(&str, &str)]) -> (Rig, Rc<RefCell<Vec<u64>>>) {
    let paid = Rc::new(RefCell::new(Vec::new()));
    let ledger = paid.clone();
    let pay = Tool::new("pay", "Pays", move |_: Context, Pay { amount }| {
        ledger.borrow_mut().extend((amount > 0).then_some(amount));
        std::future::ready(if amount > 0 {
            Ok(json!({ "paid": amount }))
        } else {
            Err(Failure::declined("Too little."))
        })
    });
    (
        Rig::of(
            agent(settings, Builder::new().tool(pay.needs_approval_if(|it: Pay| it.amount > 10))).unwrap(),
        ),
        paid,
    )
}

pub fn message(id: &str, text: &str) -> Value {
    json!({ "id": id, "role": "user", "parts": [{ "type": "text", "text": text }] })
}

pub fn of_type<'a>(chunks: &'a [Value], kind: &str) -> &'a Value {
    chunks.iter().find(|chunk| chunk["type"] == kind).unwrap_or_else(|| panic!("no {kind} in {chunks:?}"))
}

/// The message that asked, as a browser holds it after a yes.
pub fn approved(chunks: &[Value]) -> Value {
    let (call, asked) = (of_type(chunks, "tool-input-available"), of_type(chunks, "tool-approval-request"));
    let approval = json!({ "id": asked["approvalId"], "signature": asked["signature"], "approved": true });
    let part = json!({ "type": "tool-pay", "toolCallId": call["toolCallId"], "input": call["input"], "state": "approval-responded", "approval": approval });
    json!({ "id": "reply", "role": "assistant", "parts": [part] })
}

#[test]
fn a_message_that_is_sent_again_starts_no_write_however_the_model_words_it() {
    for is_http in [true, false] {
        let (mut rig, paid) = paying(&[]);
        let tab = rig.connect("a");
        let mut send = |id: &str, text: &str, amounts: &[u64]| {
            let body = json!({ "id": "thread", "messages": [message(id, text)] });
            amounts
                .iter()
                .for_each(|amount| rig.world.calls(&[("pay", &json!({ "amount": amount }).to_string())]));
            rig.world.says("Over.");
            if is_http {
                rig.post(&body, None);
            } else {
                rig.request(tab, body);
                while rig.model_job().is_some() {
                    rig.consult();
                    rig.serve();
                }
                rig.resume(tab);
                rig.forget();
            }
            let last = rig.world.requests.borrow().len() - 1;
            rig.world.body(last).to_string()
        };
        send("m1", "Pay", &[0]);
        send("m1", "Pay", &[1, 2]);
        assert!(send("m1", "Pay", &[3]).contains("This message has already started"));
        send("m1", "Pay more", &[4]);
        send("m2", "Pay", &[5]);
        assert_eq!(*paid.borrow(), [1, 2, 4, 5]);
    }
}

#[test]
fn no_write_starts_unless_the_hub_has_noted_it() {
    let (rig, paid) = paying(&[]);
    rig.world.hub.is_broken.set(true);
    rig.world.calls(&[("pay", r#"{"amount":1}"#)]);
    let chunks = rig.post(&json!({ "messages": [message("m", "Pay")] }), None);
    assert_eq!((&of_type(&chunks, "error")["code"], paid.borrow().len()), (&json!("unavailable"), 0));
}

#[test]
fn an_approved_write_whose_outcome_was_lost_is_told_once_and_in_the_same_words() {
    let mut tellings = std::collections::BTreeSet::new();
    let lost = json!({ "state": "output-available", "output": { "unanswered": true } });
    for (transport, history) in [("http", "browser"), ("socket", "browser"), ("socket", "server")] {
        for (fields, is_announced, app, follows) in (0..16).map(|n| {
            (
                [json!({}), lost.clone()][n & 1].clone(),
                n & 2 > 0,
                [Value::Null, json!({ "v": 1 })][n >> 2 & 1].clone(),
                n & 8 > 0,
            )
        }) {
            let (mut rig, paid) = paying(&[("HISTORY", history)]);
            let (tab, opening) = (rig.connect("a"), message("m", "Pay"));
            rig.world.calls(&[("pay", r#"{"amount":50}"#)]);
            let mut reply = if transport == "http" {
                let reply = approved(&rig.post(&json!({ "messages": [opening] }), None));
                rig.post(&json!({ "messages": [opening, reply] }), Some("tool-output-available"));
                reply
            } else {
                rig.request(tab, json!({ "messages": [opening] }));
                rig.consult();
                let mut reply =
                    approved(&[rig.calls(tab), rig.chunks(tab, "tool-approval-request")].concat());
                reply["id"] = rig.chunks(tab, "start")[0]["messageId"].clone();
                rig.frame(
                    tab,
                    "tool_approval",
                    json!({ "toolCallId": reply["parts"][0]["toolCallId"], "approved": true }),
                );
                rig.run_unheard(rig.job(|work| matches!(work, Work::Serve(_))).unwrap());
                rig.forget();
                reply
            };
            reply["parts"][0].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
            let data = json!({ "toolName": "pay", "input": { "amount": 50 } });
            let notice =
                json!({ "type": "data-started", "id": reply["parts"][0]["toolCallId"], "data": data });
            reply["parts"].as_array_mut().unwrap().extend(is_announced.then_some(notice));
            let messages: Vec<Value> =
                [opening, reply].into_iter().chain(follows.then(|| message("n", "Well?"))).collect();
            let body = json!({ "messages": messages, "app": app });
            rig.world.says("Check it.");
            if transport == "http" {
                rig.post(&body, None);
            } else {
                rig.request(tab, body);
                rig.consult();
            }
            let sent = rig.world.body(rig.world.requests.borrow().len() - 1)["messages"].clone();
            let told: Vec<&str> = sent
                .as_array()
                .unwrap()
                .iter()
                .filter_map(|it| it["content"].as_str())
                .filter(|it| it.contains("may well"))
                .collect();
            let times = ["amount=50", r#"amount\":50"#]
                .iter()
                .map(|call| sent.to_string().matches(call).count())
                .sum::<usize>();
            assert_eq!((told.len(), times, paid.borrow().len()), (1, 1, 1), "{transport} {history} {sent}");
            tellings.insert(told[0].lines().next().unwrap().to_owned());
        }
    }
    assert_eq!(tellings.len(), 2, "a result and a marker: {tellings:?}");
}
