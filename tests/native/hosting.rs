//! Server tools and revisers.

use crate::rig::*;
use lendhand::driver::SocketId;
use lendhand::{Builder, Context, Failure, Revised, Tool};
use serde_json::{Value, json};
use std::cell::Cell;
use std::rc::Rc;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Add {
    amount: u8,
}

/// `add` adds to the counter, and exists on every page but `/closed`.
pub fn counting(total: &Rc<Cell<u32>>) -> Builder {
    let total = total.clone();
    let add = move |_: Context, Add { amount }| {
        total.set(total.get() + u32::from(amount));
        std::future::ready(Ok(total.get()))
    };
    Builder::new()
        .tool(Tool::new("add", "Adds", add).without_approval().when(|scene| scene.route() != Some("/closed")))
}

#[test]
fn a_server_tool_is_gated_runs_before_the_browsers_and_cannot_be_shadowed() {
    let total = Rc::default();
    let mut rig = Rig::of(agent(&[], counting(&total)).unwrap());
    let tab = rig.connect("a");
    let lent = json!([{ "name": "add" }, { "name": "paint" }]);
    rig.ask(tab, lent.clone());
    rig.respond(vec![red(), call("add", json!({ "amount": 900 })), call("add", json!({ "amount": 2 }))]);
    assert_eq!(rig.calls(tab), Vec::<Value>::new());
    rig.serve();
    assert_eq!(rig.calls(tab).iter().map(|call| &call["toolName"]).collect::<Vec<_>>(), ["add", "paint"]);
    assert_eq!((total.get(), rig.chunks(tab, "tool-output-available")[0]["output"].clone()), (2, json!(2)));

    rig.request(tab, json!({ "messages": [user("Go")], "clientTools": lent, "app": { "v": 1, "view": { "route": "/closed" } } }));
    assert_eq!(rig.tool_names(), ["paint"]);
}

#[test]
fn a_text_that_was_shown_in_part_is_not_written_back() {
    for (text, is_run) in [
        ("Dear Kim… (cut: 900 more bytes not shown)", false),
        ("(cut: 2400 characters)", false),
        ("Oak (cut: 2 m)", true),
    ] {
        let total = Rc::default();
        let mut rig = Rig::of(agent(&[], counting(&total)).unwrap());
        let tab = rig.connect("a");
        rig.ask(tab, json!([]));
        rig.respond(vec![call("add", json!({ "amount": 2, "note": text }))]);
        if is_run {
            rig.serve();
        }
        assert_eq!((total.get() == 2, rig.last_line().contains("only a part")), (is_run, !is_run), "{text}");
    }
}

pub fn view(revision: u64) -> Value {
    json!({ "route": "/", "meta": { "proposal": { "kind": "list", "baseRevision": revision, "items": ["by hand"] } } })
}

/// A store at revision 1, whose reviser appends each request to the list.
fn revising(shown: u64) -> (Rig, SocketId) {
    revising_with(&[], shown)
}

pub fn revising_with(variables: &[(&str, &str)], shown: u64) -> (Rig, SocketId) {
    let current = Rc::new(Cell::new(1));
    let host = Builder::new().reviser("list", move |_, revision| {
        let current = current.clone();
        async move {
            match revision.request.as_str() {
                "forbidden" => return Err(Failure::declined("Lists cannot hold that.")),
                "crash" => return Err(Failure::internal("no such table: secret_lists")),
                "hang" => std::future::pending().await,
                _ if revision.if_revision != current.get() => return Err(Failure::stale()),
                _ => current.set(current.get() + 1),
            }
            let mut items = revision.proposal["items"].as_array().unwrap().clone();
            items.push(revision.request.into());
            Ok(Revised::new(json!({ "baseRevision": current.get(), "items": items }), "Added."))
        }
    });
    let mut rig = Rig::of(agent(variables, host).unwrap());
    let tab = rig.connect("a");
    rig.request(
        tab,
        json!({ "messages": [user("Go")], "clientTools": paint(), "app": { "v": 1, "view": view(shown) } }),
    );
    (rig, tab)
}

pub fn revise(request: &str) -> lendhand::model::Event {
    call("revise-proposal", json!({ "request": request }))
}

#[test]
fn revisions_chain_across_memory_loss_and_a_screen_that_lags() {
    let (mut rig, tab) = revising(1);
    rig.respond(vec![revise("a"), revise("b"), red()]);
    rig.serve();
    rig.forget();
    rig.answer(tab, &rig.calls(tab)[2], json!({ "app": { "view": view(1) } }), paint());
    rig.respond(vec![revise("c")]);
    rig.serve();
    let last = rig.chunks(tab, "data-proposal").pop().unwrap();
    assert_eq!(
        last["data"]["proposal"],
        json!({ "kind": "list", "baseRevision": 4, "items": ["by hand", "a", "b", "c"] })
    );
    assert!(!format!("{:?}", rig.requests).contains("by hand"));
}

#[test]
fn a_refusal_is_relayed_and_a_store_error_is_not() {
    for (shown, request, told) in [
        (0, "a", "This changed while you were looking at it. Reload and ask again."),
        (1, "forbidden", "Lists cannot hold that."),
        (1, "crash", "Something went wrong"),
        (1, "hang", "Something went wrong"),
    ] {
        let (mut rig, tab) = revising(shown);
        rig.respond(vec![revise(request)]);
        rig.serve();
        assert!(
            rig.last_line().contains(told) && rig.chunks(tab, "data-proposal").is_empty(),
            "{}",
            rig.last_line()
        );
        assert!(!format!("{:?}{:?}", rig.sent, rig.requests).contains("secret_lists"));
    }
}

#[test]
fn a_figure_that_is_stated_beside_a_proposal_is_led_to_its_revision() {
    for (said, is_led) in [("Pie should be 8", true), ("Thanks", false), ("Is it 8?", false)] {
        let (mut rig, tab) = revising(1);
        rig.respond(vec![say("Yes.")]);
        rig.request(tab, json!({ "messages": [user(said)], "app": { "v": 1, "view": view(1) } }));
        assert_eq!(rig.last_line().ends_with("call to revise-proposal.)"), is_led, "{said}");
    }
}

#[test]
fn a_change_that_is_only_claimed_beside_a_proposal_is_led_to_its_revision() {
    let (mut rig, tab) = revising(1);
    rig.respond(vec![say("Yes.")]);
    rig.request(tab, json!({ "messages": [user("Leave out pastry")], "app": { "v": 1, "view": view(1) } }));
    rig.respond(vec![say("I have removed the pastry.")]);
    assert!(rig.last_line().contains("(Call revise-proposal for") && !rig.text(tab).contains("pastry"));
}

#[test]
fn there_is_no_revise_tool_without_a_proposal_that_has_a_reviser() {
    let (mut rig, tab) = revising(1);
    assert_eq!(rig.tool_names(), ["paint", "revise-proposal"]);
    for meta in [json!({}), json!({ "proposal": null }), json!({ "proposal": { "kind": "other" } })] {
        rig.request(
            tab,
            json!({ "messages": [user("Go")], "app": { "v": 1, "view": { "route": "/", "meta": meta } } }),
        );
        assert_eq!(rig.tool_names(), Vec::<&str>::new());
    }
}

#[test]
fn a_wrong_backend_setting_is_named() {
    let url = ("BACKEND_URL", "https://backend.test");
    let fault = |variables: &[(&str, &str)]| {
        agent(variables, Builder::new())
            .unwrap()
            .readiness()
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
    };
    assert!(fault(&[url]).contains("BACKEND_HOOKS"));
    assert!(fault(&[("BACKEND_HOOKS", "ground")]).contains("BACKEND_URL"));
    assert!(fault(&[url, ("BACKEND_HOOKS", "ground")]).contains("BACKEND_SECRET"));
    assert!(fault(&[url, ("BACKEND_SECRET", "s"), ("BACKEND_HOOKS", "produce")]).contains("produce:<kind>"));
    assert_eq!(
        fault(&[url, ("BACKEND_SECRET", "s"), ("BACKEND_HOOKS", " Ground,produce : memo  revise,")]),
        ""
    );
}
