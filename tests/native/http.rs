//! `POST /api/chat`.

use crate::rig::*;
use crate::world::World;
use futures::channel::oneshot;
use lendhand::driver::{HttpTurn, Runner};
use lendhand::{Builder, Context, Tool};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[test]
fn a_hang_up_during_a_write_lets_it_finish_and_starts_no_other() {
    let (hang_up, gone) = oneshot::channel::<()>();
    let (hang_up, writes) = (Cell::new(Some(hang_up)), Rc::new(Cell::new(0)));
    let count = writes.clone();
    let write = Tool::new("write", "Writes", move |_: Context, _: serde_json::Map<String, Value>| {
        hang_up.take();
        std::future::ready(Ok(count.replace(count.get() + 1)))
    });
    let world = Rc::new(World::default());
    let calls = (0..4).map(|n| json!({ "index": n, "id": n.to_string(), "function": { "name": "write", "arguments": format!(r#"{{"n":{n}}}"#) } }));
    let chunk = json!({ "choices": [{ "delta": { "tool_calls": calls.collect::<Value>() }, "finish_reason": "tool_calls" }] });
    world.answers(200, format!("data: {chunk}\n\n"));
    let runner = Runner {
        agent: Rc::new(agent(&[], Builder::new().tool(write.without_approval())).unwrap()),
        platform: world.clone(),
    };
    let sent = RefCell::new(String::new());
    world.run(async {
        let body = json!({ "messages": [user("Go")] }).to_string();
        let turn = HttpTurn::admit(runner, Default::default(), 1, body).await.unwrap();
        turn.stream(|text| sent.borrow_mut().push_str(&text), gone).await
    });
    let sent = |kind: &str| sent.borrow().matches(kind).count();
    assert_eq!((writes.get(), sent("tool-output-available")), (1, 1));
    assert!(sent("data-started") > 0);
    assert_eq!(world.requests.borrow().len(), 1);
}
