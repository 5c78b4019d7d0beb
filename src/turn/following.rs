//! Sets the filters and the sort that a navigation asked for, once its page is open. The model is not asked.

use super::response::{Form, Piece, Unchecked};
use super::{Next, Turn};
use crate::model::{Call, Finish, Message};
use crate::prompt::took_effect;
use crate::text::{clip, to_json};
use crate::tools::{Controls, controls_for};
use crate::wire::names::{FILTER, FILTERS, NAVIGATE, SORT};
use std::rc::Rc;

impl Turn {
    /// For a step whose last navigation has brought the page that is on screen.
    fn controls_after(&self, step: &Message) -> Option<Controls> {
        let went =
            step.calls().rfind(|call| call.name == NAVIGATE).filter(|call| took_effect(&call.result))?;
        let (to, view) = (went.arguments.get("to")?.as_str()?, self.progress.view()?);
        let wanted = went.arguments.get(FILTERS)?.as_object()?;
        let unset = || Controls { calls: Vec::new(), unknown: wanted.keys().cloned().collect() };
        Some(if to.split('?').next() == Some(&view.route) { controls_for(wanted, view) } else { unset() })
    }

    pub(super) fn follow_navigation(&mut self) -> Option<Next> {
        let Controls { calls, .. } =
            self.controls_after(self.progress.steps.last()?).filter(|_| !self.is_answer_only)?;
        let piece = |(name, arguments): (&str, serde_json::Value)| {
            let (name, arguments) = (name.to_owned(), arguments.to_string());
            Piece::Call(Unchecked { name, arguments, seal: None, form: Form::Proper })
        };
        (!calls.is_empty()).then(|| self.dispatch(calls.into_iter().map(piece).collect(), Finish::Stop))
    }

    /// So that the model does not say that it was.
    pub(super) fn tell_what_was_not_set(&mut self) {
        let is_control = |call: &Call| [FILTER, SORT].contains(&call.name.as_str());
        let mut steps =
            self.progress.steps.iter().rev().take(2).skip_while(|step| step.calls().all(is_control));
        let unknown =
            steps.next().and_then(|step| self.controls_after(step)).map(|it| it.unknown).unwrap_or_default();
        let last = self.progress.steps.last_mut().filter(|_| !unknown.is_empty());
        if let Some(call) = last.and_then(|step| Rc::make_mut(step).calls_mut().last()) {
            let keys = to_json(&unknown);
            call.result.text.push_str(&format!(
                "\nThe page has no filter for {}, so that was not applied.",
                clip(&keys, 200)
            ));
        }
    }
}
