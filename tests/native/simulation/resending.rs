//! A browser over HTTP whose answers are lost, and which sends its requests again.

use crate::once::{approved, message, paying};
use serde_json::{Value, json};

/// Gives how many requests were sent again after their message had made a write.
fn simulate(seed: u64) -> usize {
    let mut random = fastrand::Rng::with_seed(seed);
    let (rig, paid) = paying(&[]);
    let mut resent = 0;
    for id in ["m1", "m2"] {
        let (opening, before) = (message(id, "Pay"), paid.borrow().len());
        let mut messages = vec![opening.clone()];
        for _ in 0..5 {
            // The model words its one write anew each time, and may try again once it has been refused.
            rig.world.script.borrow_mut().clear();
            if messages.len() == 1 {
                rig.world.calls(&[("pay", &json!({ "amount": random.u64(0..20) }).to_string())]);
            }
            if paid.borrow().len() > before && random.bool() {
                rig.world.calls(&[("pay", &json!({ "amount": random.u64(1..10) }).to_string())]);
            }
            rig.world.says("Over.");
            rig.world.hub.is_broken.set(random.u8(..10) == 0);
            resent += usize::from(paid.borrow().len() > before);
            let until =
                random.choice([None, None, Some("data-started"), Some("tool-output"), Some("text-delta")]);
            let chunks = rig.post(&json!({ "id": "thread", "messages": messages }), until.unwrap());
            let asks =
                messages.len() == 1 && chunks.iter().any(|chunk| chunk["type"] == "tool-approval-request");
            match random.u8(..3) {
                0 => {}
                _ if asks => messages.push(approved(&chunks)),
                _ => messages = Vec::<Value>::from([opening.clone()]),
            }
            assert!(paid.borrow().len() <= before + 1, "seed {seed}: {id} paid {:?}", paid.borrow());
        }
    }
    resent
}

#[test]
fn no_lost_answer_has_a_message_write_twice() {
    let seeds = super::seeds().step_by(20);
    assert!(seeds.clone().map(simulate).sum::<usize>() > seeds.count());
}
