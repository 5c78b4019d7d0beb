//! Fits a request to a budget of tokens: first by dropping whole turns, oldest first, then by
//! shortening the open turn's results.
//!
//! Turns are dropped a large part at a time, so that many requests in a row start with the same one.

use crate::limits;
use crate::model::{Message, Request};
use crate::text::cut;
use crate::tokens::{BYTES_PER_TOKEN, tokens, weight};
use std::rc::Rc;

/// Turns are dropped in multiples of the budget divided by this.
const PARTS: usize = 3;
const SHORTEST_RESULT: usize = 400;

/// The person's last message always stays, even if it alone is over the budget. Returns the tokens that remain.
pub(crate) fn fit(request: &mut Request, budget: usize) -> usize {
    let whole = tokens(request);
    let excess = whole.saturating_sub(budget) * BYTES_PER_TOKEN;
    if excess == 0 {
        return whole;
    }
    let excess = excess.next_multiple_of((budget * BYTES_PER_TOKEN / PARTS).max(1));
    let (mut start, mut dropped) = (0, 0);
    for (at, message) in request.messages.iter().enumerate() {
        if matches!(**message, Message::User(_)) {
            start = at;
            if dropped >= excess {
                break;
            }
        }
        dropped += weight(message);
    }
    request.messages.drain(..start);
    let mut most = limits::RESULT_CHARS;
    let mut remaining = tokens(request);
    while remaining > budget && most > SHORTEST_RESULT {
        most /= 2;
        for message in &mut request.messages {
            if message.calls().any(|call| call.result.text.len() > most) {
                for call in Rc::make_mut(message).calls_mut() {
                    call.result.text = cut(&call.result.text, most).into_owned();
                }
            }
        }
        remaining = tokens(request);
    }
    remaining
}
