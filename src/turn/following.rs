//! The calls that the server makes by itself: it opens a page that was plainly asked for, where the model only talks,
//! and sets the filters and the sort that a navigation asked for, once its page is open.

use super::agreement::filter_values;
use super::response::{Form, Piece, Unchecked};
use super::{Next, Turn};
use crate::app::path_param;
use crate::model::{Call, Finish, Message};
use crate::prompt::took_effect;
use crate::terms::{names, words};
use crate::text::{clip, to_json};
use crate::tools::{Controls, controls_for};
use crate::wire::names::{FILTER, FILTERS, NAVIGATE, SORT};
use serde_json::{Value, json};
use std::rc::Rc;

/// All that may stand beside a page's title in a plain request for it. Those of other languages than English are model-translated.
const OPENING_WORDS: &str = "open show go take see view display me to the page please \
    öffne öffnen zeig zeige geh gehe mir zu zur zum der die das den seite bitte \
    abre abrir muestra muéstrame ve ir a al el la los las página de por favor \
    ouvre ouvrir montre affiche va moi à au aux le les des apri mostra vai il i gli alla pagina \
    abra mostre vá para o os as を開いて見せて表示してください 打开显示请页面";

fn call_to(name: &str, arguments: &Value) -> Piece {
    let (name, arguments) = (name.to_owned(), arguments.to_string());
    Piece::Call(Unchecked { name, arguments, seal: None, form: Form::Proper })
}

impl Turn {
    /// For a message that asks for another page and for nothing else. It is tried once, since the app may redirect.
    pub(super) fn plain_navigation(&self) -> Option<Piece> {
        let view = self.progress.view().filter(|_| !self.is_answer_only)?;
        let (said, known) = (words(&self.past.typed), words(OPENING_WORDS));
        let mut pages = self.routes().filter(|route| {
            let title = words(&route.title);
            names(&said, &route.title)
                && said.iter().all(|word| title.contains(word) || known.contains(word))
                && route.path.split('/').all(|segment| path_param(segment).is_none())
        });
        let to = &pages.next().filter(|_| pages.next().is_none())?.path;
        let is_tried = self.progress.calls().any(|call| call.arguments.get("to").is_some_and(|it| it == to));
        let is_filter = filter_values(view).iter().any(|value| names(&said, value));
        (*to != view.route && !is_tried && !is_filter).then(|| call_to(NAVIGATE, &json!({ "to": to })))
    }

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
        let pieces = calls.iter().map(|(name, arguments)| call_to(name, arguments));
        (!calls.is_empty()).then(|| self.dispatch(pieces.collect(), Finish::Stop))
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
