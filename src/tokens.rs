//! Estimates how many tokens a request holds.

use crate::model::{Block, Content, File, Message, Request};
use crate::text::to_json;

pub(crate) const BYTES_PER_TOKEN: usize = 4;
const MESSAGE_BYTES: usize = 16;
const IMAGE_BYTES: usize = 1_500 * BYTES_PER_TOKEN;

/// An estimate, since each model counts in its own way.
pub(crate) fn tokens(request: &Request) -> usize {
    let system: usize = request.system.iter().map(String::len).sum();
    let tools: usize =
        request.tools.iter().map(|tool| tool.description.len() + tool.parameters.get().len()).sum();
    (system + tools + request.messages.iter().map(|message| weight(message)).sum::<usize>()) / BYTES_PER_TOKEN
}

/// In bytes of text.
pub(crate) fn weight(message: &Message) -> usize {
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
