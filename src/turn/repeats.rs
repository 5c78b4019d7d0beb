//! Notices a model that makes the same call, and gets the same result, with nothing new in between.

use crate::model::{Call, Message};
use crate::prompt::is_in_doubt;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

const WARNING: &str = "\nYou have made this call before, with the same result. Do not repeat it: do something else, or answer the person.";

type Key<'a> = (&'a str, &'a Value);

#[derive(Default)]
pub(super) struct Repeats<'a> {
    newest: HashMap<Key<'a>, &'a Call>,
    /// Calls that were repeated since the last one that brought anything new.
    fruitless: HashSet<Key<'a>>,
    /// Calls that started, and were never heard of again.
    lost: HashSet<Key<'a>>,
    /// Ids of the repeats.
    ids: HashSet<&'a str>,
}

impl<'a> Repeats<'a> {
    pub(super) fn among(steps: &'a [Rc<Message>]) -> Self {
        let mut repeats = Self::default();
        for call in steps.iter().flat_map(|step| step.calls()) {
            let key = (call.name.as_str(), &call.arguments);
            repeats.lost.extend(is_in_doubt(&call.result).then_some(key));
            if repeats.newest.insert(key, call).is_some_and(|before| before.result == call.result) {
                repeats.fruitless.insert(key);
                repeats.ids.insert(&call.id);
            } else if !repeats.fruitless.is_empty() {
                repeats.fruitless = HashSet::new();
            }
        }
        repeats
    }

    pub(super) fn may_have_run(&self, name: &str, arguments: &Value) -> bool {
        self.lost.contains(&(name, arguments))
    }

    pub(super) fn would_loop(&self, name: &str, arguments: &Value) -> bool {
        self.fruitless.contains(&(name, arguments))
    }
}

/// The steps as the model is shown them: each repeat's result says that it is one.
pub(super) fn with_warnings(steps: &[Rc<Message>]) -> Vec<Rc<Message>> {
    let Repeats { ids, .. } = Repeats::among(steps);
    let is_repeat = |call: &Call| ids.contains(call.id.as_str());
    let mut shown = steps.to_vec();
    for step in shown.iter_mut().filter(|step| step.calls().any(is_repeat)) {
        for call in Rc::make_mut(step).calls_mut().filter(|call| is_repeat(call)) {
            call.result.text.push_str(WARNING);
        }
    }
    shown
}
