//! What to leave out of a request that the provider refused.
//!
//! Every message carries the whole conversation, so whatever fails one message would fail all later
//! ones. Providers word their refusals freely, so the likely causes are tried in turn.

use super::{Progress, Turn};
use crate::model::{Fault, Request};
use crate::prompt;
use crate::tokens::tokens;

/// Halvings after an overflow, which take the largest budget down to the smallest context.
const MOST_SHRINKS: u32 = 8;
/// What the earlier turns are divided by after each refusal whose cause is unknown. The last leaves none.
const GUESSES: [usize; 3] = [2, 4, usize::MAX];
/// Halvings after those, in case it is this turn's own results that are too long.
const GUESSED_SHRINKS: u32 = 2;

impl Turn {
    /// Returns whether the next request will differ, and so is worth making.
    pub(super) fn recover(&mut self, fault: Fault, refused_tokens: usize) -> bool {
        let remedy = match fault {
            Fault::TooLong => self.halve(refused_tokens, MOST_SHRINKS).or_else(|| self.withhold_files()),
            Fault::Rejected | Fault::ServerError => self
                .tell_calls_in_words(fault)
                .or_else(|| self.withhold_files())
                .or_else(|| self.drop_turns(refused_tokens))
                .or_else(|| self.halve(refused_tokens, GUESSED_SHRINKS)),
            _ => None,
        };
        let Some(remedy) = remedy else { return false };
        self.warnings.push(format!("The model refused a request ({fault:?}), so it is sent again {remedy}."));
        self.progress.tally.steps = self.progress.tally.steps.saturating_sub(1);
        self.after_server_error = fault == Fault::ServerError;
        true
    }

    fn tell_calls_in_words(&mut self, fault: Fault) -> Option<&'static str> {
        let applies = fault == Fault::Rejected && self.request().0.has_unlisted_calls();
        self.progress.calls_as_words |= applies;
        applies.then_some("with its past calls told in words")
    }

    /// Those of earlier messages go first, so that one bad file does not cost every later one.
    fn withhold_files(&mut self) -> Option<&'static str> {
        let (newest, earlier) = self.past.messages.split_last_mut()?;
        if prompt::withhold_files(earlier) {
            return Some("without the files of earlier messages");
        }
        let found = prompt::withhold_files(std::slice::from_mut(newest))
            | prompt::withhold_files(&mut self.progress.steps);
        found.then_some("without its files")
    }

    fn drop_turns(&mut self, refused_tokens: usize) -> Option<&'static str> {
        let past = Request { messages: self.past_messages(), ..Request::default() };
        let budget = tokens(&past) / GUESSES.get(self.progress.guesses as usize)?;
        self.tighten(|progress| &mut progress.past_tokens, budget, refused_tokens)?;
        self.progress.guesses += 1;
        Some("with fewer of the earlier messages")
    }

    fn halve(&mut self, refused_tokens: usize, most: u32) -> Option<&'static str> {
        if self.progress.shrinks >= most {
            return None;
        }
        self.tighten(|progress| &mut progress.context_tokens, refused_tokens / 2, refused_tokens)?;
        self.progress.shrinks += 1;
        Some("at half its length; MODEL_CONTEXT_TOKENS may be more than the model takes")
    }

    /// Sets a budget, unless the request would be no shorter for it.
    fn tighten(
        &mut self,
        budget: fn(&mut Progress) -> &mut Option<usize>,
        tokens: usize,
        refused_tokens: usize,
    ) -> Option<()> {
        let before = budget(&mut self.progress).replace(tokens);
        let is_shorter = self.request().1 < refused_tokens;
        if !is_shorter {
            *budget(&mut self.progress) = before;
        }
        is_shorter.then_some(())
    }
}
