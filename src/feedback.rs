//! `POST /api/feedback`: a person's thumbs up or down, which goes to the log and nowhere else.

use crate::auth::{Refusal, User};
use crate::wire::{Feedback, turn_id};
use serde_json::json;

/// Bytes in the request's body.
pub const FEEDBACK_BYTES: usize = 1024;

/// The line to log for a request's body.
pub fn feedback_line(body: &[u8], user: &User) -> Result<String, Refusal> {
    let shape = r#"Feedback is JSON of the form {"turn":"<id>","rating":"up"}, or "down". Its "reason", if any, is "wrong", "not-done", "unsafe" or "other"."#;
    let Feedback { turn, rating, reason } =
        serde_json::from_slice(body).map_err(|_| Refusal::new(400, shape))?;
    let mut line =
        json!({ "event": "feedback", "turn": turn_id(&turn), "rating": rating, "user": user.hash() });
    if let Some((fields, reason)) = line.as_object_mut().zip(reason) {
        fields.insert("reason".to_owned(), json!(reason));
    }
    Ok(line.to_string())
}
