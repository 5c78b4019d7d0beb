//! Fits a request to a budget of tokens: first by dropping whole turns, oldest first, then by
//! shortening the open turn's results.

use crate::limits;
use crate::model::{Block, Content, File, Message, Request};
use crate::text::{cut, to_json};
use std::rc::Rc;

const BYTES_PER_TOKEN: usize = 4;
const MESSAGE_BYTES: usize = 16;
const IMAGE_BYTES: usize = 1_500 * BYTES_PER_TOKEN;
const SHORTEST_RESULT: usize = 400;

/// An estimate, since each model counts in its own way.
pub(crate) fn tokens(request: &Request) -> usize {
    let system: usize = request.system.iter().map(String::len).sum();
    let tools: usize =
        request.tools.iter().map(|tool| tool.description.len() + tool.parameters.get().len()).sum();
    (system + tools + request.messages.iter().map(|message| weight(message)).sum::<usize>()) / BYTES_PER_TOKEN
}

fn weight(message: &Message) -> usize {
    let file = |file: &File| if file.is_image() { IMAGE_BYTES } else { IMAGE_BYTES + file.url.len() / 16 };
    let content = |content: &Content| match content {
        Content::Text(text) => text.len(),
        Content::File(attached) => file(attached),
    };
    let block = |block: &Block| match block {
        Block::Text(text) | Block::Reasoning(text, _) => text.len(),
        Block::TextSeal(_) => 0,
        Block::Call(call) => {
            let files: usize = call.result.files.iter().map(file).sum();
            2 * MESSAGE_BYTES + to_json(&call.arguments).len() + call.result.text.len() + files
        }
    };
    MESSAGE_BYTES
        + match message {
            Message::User(all) => all.iter().map(content).sum::<usize>(),
            Message::Assistant(all) => all.iter().map(block).sum(),
        }
}

/// The person's last message always stays, even if it alone is over the budget. Returns the tokens that remain.
pub(crate) fn fit(request: &mut Request, budget: usize) -> usize {
    let whole = tokens(request);
    let excess = whole.saturating_sub(budget) * BYTES_PER_TOKEN;
    if excess == 0 {
        return whole;
    }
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
