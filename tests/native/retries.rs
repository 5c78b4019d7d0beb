//! Retries, the fallback and the idle timeout, on a manual clock.

use crate::rig::*;
use crate::world::PAUSE;
use futures::future::LocalBoxFuture;
use lendhand::model::{Event, Fault, Finish, Model, Request};
use serde_json::Value;

/// Gives what the person saw: the text, and the sentence of a failure.
fn turn(rig: &mut Rig) -> (String, String) {
    let tab = rig.connect("a");
    rig.ask(tab, Value::Null);
    rig.consult();
    assert!(rig.world.script.borrow().is_empty());
    (rig.text(tab), rig.ends(tab)[0]["body"].as_str().unwrap().to_owned())
}

#[test]
fn a_named_wait_is_kept_and_backoff_grows() {
    let mut rig = Rig::new(&[]);
    rig.world.script.borrow_mut().push_back((
        429,
        vec![("retry-after".to_owned(), "7".to_owned())],
        String::new(),
    ));
    rig.world.answers(500, "");
    rig.world.says("At last.");
    assert_eq!(turn(&mut rig).0, "At last.");
    assert!((7_800..8_200).contains(&rig.world.clock.get()));
}

#[test]
fn nothing_is_retried_once_output_has_been_shown() {
    let mut rig = Rig::new(&[("MODEL_FALLBACK_NAME", "spare")]);
    rig.world.answers(200, "data: {\"choices\":[{\"delta\":{\"content\":\"So\"}}]}\n\n");
    let (text, sentence) = turn(&mut rig);
    assert!(text == "So" && sentence.contains("cut off"));
}

#[test]
fn a_fallback_takes_over_and_gets_the_key_only_at_the_same_address() {
    let elsewhere =
        [("MODEL_FALLBACK_PROVIDER", "openai-chat"), ("MODEL_FALLBACK_BASE_URL", "https://other.test")];
    for (more, status, keys) in [(&[][..], 0, 1), (&elsewhere[..], 401, 0)] {
        let mut rig = Rig::new(&[&[("MODEL_API_KEY", "k"), ("MODEL_FALLBACK_NAME", "spare")], more].concat());
        rig.world.answers(status, "");
        rig.world.says("Spare.");
        assert_eq!((turn(&mut rig).0.as_str(), &rig.world.body(1)["model"]), ("Spare.", &"spare".into()));
        assert_eq!(rig.world.requests.borrow()[1].headers.len(), keys);
    }
}

#[test]
fn a_wait_that_is_too_long_is_not_kept() {
    let mut rig = Rig::new(&[]);
    rig.world.answers(429, r#"[{"error":{"details":[{"retryDelay":"3600s"}]}}]"#);
    assert!(turn(&mut rig).1.contains("too busy") && rig.world.clock.get() == 0);
}

#[test]
fn keep_alives_hold_a_stream_open_for_ten_idle_timeouts() {
    for (provider, keep_alive, answer) in [
        (
            "openai-chat",
            ": thinking\n\n",
            r#"{"choices":[{"delta":{"content":"Late."},"finish_reason":"stop"}]}"#,
        ),
        (
            "openai-chat",
            "event: ping\ndata: 12:00\n\n",
            r#"{"choices":[{"delta":{"content":"Late."},"finish_reason":"stop"}]}"#,
        ),
        (
            "anthropic",
            "data: {\"type\":\"ping\"}\n\n",
            r#"{"type":"content_block_delta","delta":{"text":"Late."}}"#,
        ),
        (
            "openai-responses",
            "data: {\"type\":\"keepalive\"}\n\n",
            r#"{"type":"response.output_text.delta","delta":"Late."}"#,
        ),
    ] {
        for (seconds, text) in [(19, "Late."), (60, "")] {
            let mut rig = Rig::new(&[("MODEL_PROVIDER", provider), ("MODEL_IDLE_TIMEOUT_MS", "2000")]);
            rig.world.answers(
                200,
                format!("{}data: {answer}\n\n", format!("{keep_alive}{PAUSE}").repeat(seconds)),
            );
            let (shown, sentence) = turn(&mut rig);
            assert_eq!(
                (shown.as_str(), sentence.contains("too long")),
                (text, text.is_empty()),
                "{keep_alive}"
            );
            assert!(rig.world.clock.get() <= 20_000);
        }
    }
}

struct Flaky(std::cell::Cell<bool>);

impl Model for Flaky {
    fn respond<'a>(
        &'a self,
        _: &'a Request,
        emit: &'a dyn Fn(Vec<Event>),
    ) -> LocalBoxFuture<'a, Result<Finish, Fault>> {
        Box::pin(async move {
            self.0
                .replace(true)
                .then(|| emit(vec![say("Mine.")]))
                .map(|()| Finish::Stop)
                .ok_or(Fault::Unavailable)
        })
    }
}

#[test]
fn a_hosts_own_model_needs_no_settings_and_is_retried_too() {
    let host = lendhand::Builder::new().model(Flaky(false.into()));
    assert_eq!(turn(&mut Rig::of(agent(&[("MODEL_PROVIDER", "")], host).unwrap())).0, "Mine.");
}
