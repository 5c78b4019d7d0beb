//! Whatever bytes arrive, as frames or from a provider, the turn ends and the next one works.
//! The fuzz target runs [`exercise`] too.

use crate::rig::*;
use lendhand::driver::Input;
use serde_json::{Value, json};

/// The first byte picks what the rest is taken for.
pub fn exercise(bytes: &[u8]) {
    let Some((choice, rest)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(rest).into_owned();
    let provider = ["openai-chat", "anthropic", "openai-responses"][usize::from(choice % 3)];
    let mut rig = Rig::new(&[
        ("MODEL_PROVIDER", provider),
        ("HISTORY", if choice % 16 < 8 { "browser" } else { "server" }),
    ]);
    let tab = rig.connect("a");
    rig.request(tab, json!({ "messages": [user("Hello")], "clientTools": paint(), "app": { "v": 1 } }));
    match choice % 8 {
        0..3 => {
            rig.world.answers(200, text);
            (0..3).for_each(|_| rig.world.answers(401, ""));
            rig.consult();
            assert_eq!(rig.ends(tab).len(), 1);
        }
        kind => {
            rig.respond(vec![red()]);
            let call = &rig.calls(tab)[0]["toolCallId"];
            let request = |body: String| {
                json!({ "type": "cf_agent_use_chat_request", "id": "x", "init": { "body": body } })
                    .to_string()
            };
            let text = match kind {
                3 => text,
                4 => format!(r#"{{"type":"cf_agent_tool_result","toolCallId":{call},"output":{text}}}"#),
                5 => request(text),
                6 => request(format!(
                    r#"{{"app":{{"v":1}},"messages":[{},{{"role":"assistant","parts":[{text}]}},{}]}}"#,
                    user("a"),
                    user("b")
                )),
                _ => request(format!(
                    r#"{{"messages":[{}],"clientTools":[{{"name":"paint","parameters":{text}}}]}}"#,
                    user("a")
                )),
            };
            rig.input(Input::Frame { socket: tab, text });
            if rig.model_job().is_some() {
                rig.respond(vec![red()]);
            }
        }
    }
    rig.forget();
    let id = rig.ask(tab, Value::Null);
    rig.respond(vec![say("Fine.")]);
    assert!(rig.ends(tab).iter().any(|end| end["id"] == id && end["outcome"] == "completed"));
}

#[cfg(test)]
mod properties {
    use proptest::prelude::*;
    use serde_json::Value;

    const WORDS: &str = include_str!("../../fuzz/words.txt");

    fn any_json() -> impl Strategy<Value = Value> {
        let word =
            || prop::sample::select(WORDS.split_whitespace().collect::<Vec<_>>()).prop_map(str::to_owned);
        let leaf = prop_oneof![4 => word().prop_map(Value::from), 1 => ".{0,4}".prop_map(Value::from), 1 => any::<i64>().prop_map(Value::from), 1 => any::<Option<bool>>().prop_map(Value::from)];
        leaf.prop_recursive(5, 60, 6, move |inner| {
            prop_oneof![
                1 => prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                3 => prop::collection::vec((word(), inner), 0..9).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: proptest::test_runner::RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn any_json_in_the_protocols_words_is_survived(choice in 0u8..48, value in any_json(), cut in 0usize..2_000) {
            let mut text = if choice % 8 < 3 { format!("data: {value}\n\ndata: [DONE]\n\n") } else { value.to_string() }.into_bytes();
            text.truncate(cut);
            super::exercise(&[&[choice], &text[..]].concat());
        }
    }
}
