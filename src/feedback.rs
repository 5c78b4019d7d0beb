//! `POST /api/feedback`: a person's thumbs up or down, which goes to the log and nowhere else.

use crate::auth::{Refusal, User};
use crate::wire::{Feedback, turn_id};
use serde_json::json;

/// Bytes in the request's body.
pub const FEEDBACK_BYTES: usize = 1024;

/// The line to log for a request's body.
pub fn feedback_line(body: &[u8], user: &User) -> Result<String, Refusal> {
    let shape = r#"Feedback is JSON of the form {"turn":"<id>","rating":"up"}, or "down"."#;
    let Feedback { turn, rating } = serde_json::from_slice(body).map_err(|_| Refusal::new(400, shape))?;
    Ok(json!({ "event": "feedback", "turn": turn_id(&turn), "rating": rating, "user": user.hash() })
        .to_string())
}
