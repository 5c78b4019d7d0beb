//! What the person is told when a turn fails, or its model has no words of its own.

use super::{Ending, Next, Turn};
use crate::model::Call;
use crate::prompt;
use crate::text::{clip, to_json};
use crate::wire::names::{FILTER, GENERATE, NAVIGATE, READS, SORT};
use crate::wire::{Code, Reason};
use std::collections::BTreeSet;

const NAMED_ACTIONS: usize = 5;

impl Turn {
    /// The sentence is a fault, and then perhaps ", so" and advice. After an action, the advice would have it done twice.
    pub(super) fn fail(&mut self, cause: &str, why: Reason) -> Next {
        self.progress.tally.cause = Some(cause.to_owned());
        let sentence = why.sentence.as_str();
        let fault = sentence.split_once(", so ").map_or(sentence, |(fault, _)| fault).trim_end_matches('.');
        let done = match self.actions_done().as_slice() {
            [] => return Next::End(Ending::Failed(why)),
            [one] => format!("The action {one} was done, so do not ask for it again."),
            all => format!("The actions {} were done, so do not ask for them again.", all.join(", ")),
        };
        Next::End(Ending::Failed(Reason::new(Code::AfterAction, format!("{fault}. {done}"))))
    }

    /// A reply made by code, for a model that has none of its own. Nothing if no call took effect.
    pub(super) fn what_was_done(&self) -> Option<String> {
        let sentence = |call: &Call| match call.name.as_str() {
            _ if prompt::did_nothing(&call.result) || !prompt::took_effect(&call.result) => None,
            NAVIGATE => Some("I opened the page.".to_owned()),
            FILTER => Some("I set the filters.".to_owned()),
            SORT => Some("I sorted the rows.".to_owned()),
            GENERATE => Some("I made a draft, which is not saved.".to_owned()),
            name => {
                let title = self.toolbox.server_tool(name).and_then(|tool| tool.title());
                Some(format!("I ran {}.", to_json(&clip(title.as_deref().unwrap_or(name), 80))))
            }
        };
        let mut sentences: Vec<String> = self.progress.calls().filter_map(sentence).collect();
        sentences.dedup();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    fn actions_done(&self) -> Vec<String> {
        let calls = self.progress.calls();
        let done = calls.filter(|call| prompt::took_effect(&call.result)).map(|call| call.name.as_str());
        // Only the page knows which of its own tools change anything.
        let title = |name: &str| match self.toolbox.server_tool(name) {
            Some(tool) => tool.writes().then(|| tool.title().unwrap_or_else(|| name.to_owned())),
            None => (![NAVIGATE, FILTER, SORT, GENERATE].contains(&name) && !READS.contains(&name))
                .then(|| name.to_owned()),
        };
        let titles: BTreeSet<String> = done.filter_map(title).collect();
        titles.iter().take(NAMED_ACTIONS).map(|title| to_json(&clip(title, 80))).collect()
    }
}
