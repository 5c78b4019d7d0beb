//! With `HISTORY=server`: when the transcript is written, and which tabs are sent it.

use super::effect::{Effect, Socket, Store};
use super::transcript::Transcript;
use super::{Chat, Open, State};
use crate::limits;
use crate::wire::{Body, Chunk, RequestError, ToolResult};
use serde_json::value::RawValue;

/// A stream that has ended.
pub(super) struct Ended {
    owner: String,
    chunks: Vec<Chunk>,
}

fn frame(messages: &str, on_connect: bool) -> String {
    format!(r#"{{"type":"cf_agent_chat_messages","connect":{on_connect},"messages":{messages}}}"#)
}

impl Chat {
    /// The answer to `get-messages`.
    pub fn transcript(store: &dyn Store) -> String {
        Transcript::json(store)
    }

    fn kept(&self, store: &dyn Store) -> Option<Transcript> {
        self.agent.keeps_history().then(|| Transcript::load(&self.out.over(store)))
    }

    /// The transcript with a request's messages in it, not yet saved. The error is for the person.
    pub(super) fn merged(
        &mut self,
        body: &Body,
        store: &dyn Store,
    ) -> Result<Option<Transcript>, RequestError> {
        // The tab that is asking has a new message, which a transcript sent now would take from it.
        self.record_replies(store, false);
        let Some(mut transcript) = self.kept(store) else { return Ok(None) };
        transcript.take_request(&body.messages, &body.removed());
        if is_too_large(&transcript) { Err(RequestError::TooLarge) } else { Ok(Some(transcript)) }
    }

    pub(super) fn record_messages(&mut self, messages: &RawValue, store: &dyn Store) {
        // An open turn's own messages are recorded from its stream and its results.
        let Some(mut transcript) = self.open.is_none().then(|| self.kept(store)).flatten() else { return };
        transcript.merge(&serde_json::from_str::<Vec<&RawValue>>(messages.get()).unwrap_or_default());
        if !is_too_large(&transcript) {
            transcript.save(&mut self.out);
        }
    }

    pub(super) fn record_result(&mut self, result: &ToolResult, store: &dyn Store) {
        if matches!(&self.open, Some(Open { state: State::Waiting(progress), .. }) if progress.awaits(&result.call))
            && let Some(mut transcript) = self.kept(store)
        {
            transcript.take_result(result);
            transcript.save(&mut self.out);
        }
    }

    pub(super) fn note_stream_end(&mut self) {
        if let Some(open) = self.open.as_ref().filter(|_| self.agent.keeps_history()) {
            self.unrecorded.push(Ended { owner: open.owner.clone(), chunks: open.stream.log.clone() });
        }
    }

    /// The tab that asked has built the same messages from its stream, and may be holding a call.
    pub(super) fn record_replies(&mut self, store: &dyn Store, tell_others: bool) {
        for Ended { owner, chunks } in std::mem::take(&mut self.unrecorded) {
            let Some(mut transcript) = self.kept(store) else { return };
            transcript.take_reply(&chunks);
            transcript.save(&mut self.out);
            let others = self.sockets.iter().filter(|socket| tell_others && socket.tab != owner);
            for socket in others {
                let messages = Transcript::json(&self.out.over(store));
                self.out.push(Effect::Send(socket.id, frame(&messages, false)));
            }
        }
    }

    pub(super) fn catch_up(&mut self, socket: &Socket, store: &dyn Store) {
        if self.agent.keeps_history() && self.open.as_ref().is_none_or(|open| open.owner != socket.tab) {
            // An empty transcript would wipe a conversation that began in browser mode.
            let messages = Some(Transcript::json(store)).filter(|messages| messages != "[]");
            messages
                .into_iter()
                .for_each(|messages| self.out.push(Effect::Send(socket.id, frame(&messages, true))));
        }
    }

    pub(super) fn forget_transcript(&mut self) {
        self.unrecorded.clear();
        Transcript::erase(&mut self.out);
    }
}

fn is_too_large(transcript: &Transcript) -> bool {
    transcript.messages().iter().map(|message| message.get().len()).sum::<usize>() > limits::FRAME_BYTES
}
