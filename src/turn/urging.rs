//! Where a request names one of the app's own words and no call has dealt with it, a reply without a call is
//! withheld once, and the model is asked again.

use super::Turn;
use super::agreement::{filter_values, sort_fields};
use crate::app::path_param;
use crate::mend::{asks_only_to_undo, last_claim};
use crate::model::ToolSpec;
use crate::prompt::{JUST_CALL, Screen, took_effect, word};
use crate::terms::{names, stems, words};
use crate::text::{head, is_question, to_json};
use crate::wire::names::{BULK, FILTER, NAVIGATE, REVISE, SORT};
use crate::wire::{Json, Route, View};

const ABOUT_RECORDS: &str = "(Nothing has been done. If the request asks to change, add or remove records, call that tool now. \
    If it asks about them, call query. Otherwise answer.)";
const NOT_DONE: &str =
    "(Nothing has been done. If you have no tool for this, say only that you cannot do it here.)";
const AFTER_A_MOVE: &str = "(Do not write out rows. To find or show only some of them, call a tool. \
    If the person wanted this page and no more, say that it is open.)";
/// A claim stands in so much of a reply's start.
pub(super) const OPENING_CHARS: usize = 160;

/// These lists only spare the model a second request. Their words of other languages than English are model-translated.
const THANKS: &str = "thanks thank danke gracias merci grazie obrigado obrigada ありがとう 谢谢 감사";
const DENIALS: &str = "not no cannot unable t nicht kein keine pas non não ません ない 不 无 없 않";

fn has_any(said: &[String], list: &str) -> bool {
    list.split(' ').map(words).any(|cue| said.windows(cue.len()).any(|run| run == cue))
}

fn needs_input(tool: &ToolSpec) -> bool {
    let schema: serde_json::Value = serde_json::from_str(tool.parameters.get()).unwrap_or_default();
    schema.pointer("/required/0").is_some()
}

impl Turn {
    fn may_urge(&self) -> bool {
        let has_only_moved =
            self.progress.calls().all(|call| call.name == NAVIGATE && took_effect(&call.result));
        has_only_moved && !self.progress.was_urged && !self.is_last_step()
    }

    /// The headings under which this step's reply may not go on.
    pub(super) fn barred_headings(&self) -> impl Iterator<Item = &str> {
        let is_barred = self.may_urge() && !self.toolbox.is_empty();
        self.progress.screen.iter().filter(move |_| is_barred).flat_map(Screen::headings)
    }

    /// For a reply that began to write out one of the page's tables, whose rows it would choose and change by itself.
    pub(super) fn after_rows(&self) -> String {
        match self.progress.steps.is_empty() {
            true => format!("(Do not write out rows. Call the tool that does this. {JUST_CALL})"),
            false => AFTER_A_MOVE.to_owned(),
        }
    }

    /// What to tell a model that answers this step with no call. Before there is a `reply`, what it may have to be told.
    pub(super) fn call_expected(&self, reply: Option<&str>) -> Option<String> {
        let may_urge = self.may_urge();
        // A hint means that the message names the app's own values.
        let has_bulk = BULK.iter().any(|tool| self.progress.offered.iter().any(|name| name == tool));
        if may_urge && has_bulk && self.past.hint.is_some() && self.progress.steps.is_empty() {
            return Some(ABOUT_RECORDS.to_owned());
        }
        let view = self.progress.view().filter(|_| may_urge && !is_question(&self.past.typed))?;
        if let Some(urge) = self.undoing(view) {
            return Some(urge);
        }
        let said = words(&self.past.typed);
        // "A reminder for loans", on the page of reminders.
        let is_about = |here: &Route, other: &Route| {
            let own = stems(&here.title);
            !own.is_subset(&stems(&other.title)) && own.is_subset(&stems(&self.past.typed))
        };
        let is_elsewhere = |route: &&Route| {
            let here = self.routes().find(|route| route.path == view.route);
            !view.route.starts_with(&route.path)
                && here.is_none_or(|here| !names(&said, &here.title) && !is_about(here, route))
                && route.path.split('/').all(|segment| path_param(segment).is_none())
        };
        // Once a page has been opened, it may be the right one for a request that names more than a page.
        let is_wanted = |route: &&Route| {
            self.progress.steps.is_empty()
                || stems(&self.past.typed).difference(&stems(&route.title)).count() <= 1
        };
        let page = || {
            self.routes().find(|route| names(&said, &route.title) && is_elsewhere(route) && is_wanted(route))
        };
        let (named, wish, tool) = if let Some(value) = filter_values(view).iter().find(|it| names(&said, it))
        {
            (format!("the filter value {}", word(value)), "see only those rows", FILTER)
        } else if let Some(field) = sort_fields(view).find(|field| names(&said, field)) {
            (format!("the field {}", word(field)), "put the rows in order", SORT)
        } else if let Some(page) = page() {
            if !self.progress.steps.is_empty() {
                let to = to_json(&page.path);
                return Some(format!(
                    r#"(This is another page. Call {NAVIGATE}, with "to": {to}. {JUST_CALL})"#
                ));
            }
            (format!("the page {}", word(&page.path)), "see that page or its rows", NAVIGATE)
        } else {
            return self.after_claim(reply);
        };
        Some(format!(
            "(The request names {named}, and nothing has been done about that. If it asks to {wish}, call {tool} now. \
            Otherwise call the tool that fits, or say what you cannot do.)"
        ))
    }

    /// For a request to undo the filter or the sort of the last reply, whose marker has the values from before.
    /// The person may have gone Back since, or changed it by hand.
    fn undoing(&self, view: &View) -> Option<String> {
        let is_asked = self.progress.steps.is_empty() && asks_only_to_undo(&self.past.typed);
        let last = self.past_words().next_back().filter(|_| is_asked).and_then(last_claim)?;
        let (tool, arguments) = (self.toolbox.resolve(last.tool.as_ref()?)?, last.reversal()?);
        let now = match tool {
            FILTER => view.filters.as_ref()?.values.as_ref(),
            _ => view.sort.as_ref()?.current.as_ref(),
        };
        last.stands_in(&now.map(Json::value).unwrap_or_default())
            .then(|| format!("(Nothing is undone yet. Call {tool} with {arguments}. {JUST_CALL})"))
    }

    /// A claim says the message back, and neither denies nor asks. The model is told to make a call only where that
    /// can be taken back, or leaves it no record to choose.
    fn after_claim(&self, reply: Option<&str>) -> Option<String> {
        let (typed, screen) = (&self.past.typed, self.progress.screen.as_ref()?);
        let opening = reply.map(|reply| head(reply, OPENING_CHARS).unwrap_or(reply));
        let is_no_claim = |text: &str| text.contains(['?', '？']) || has_any(&words(text), DENIALS);
        let (said, asked, answered) = (words(typed), stems(typed), stems(opening.unwrap_or(typed)));
        let unsaid = asked.difference(&answered).count();
        let says_it_back = unsaid <= 1 && unsaid < asked.len() && !opening.is_some_and(is_no_claim);
        if !says_it_back || !self.progress.steps.is_empty() || has_any(&said, THANKS) {
            return None;
        }
        let tools = self.toolbox.specs();
        let is_named = |tool: &&ToolSpec| {
            let own = stems(&tool.name);
            !own.is_empty() && own.is_subset(&asked) && !self.is_read(&tool.name)
        };
        let named: Vec<&ToolSpec> = tools.iter().filter(is_named).collect();
        let sure = match named.as_slice() {
            [] => tools.iter().find(|tool| tool.name == REVISE),
            [only] => Some(*only).filter(|it| [FILTER, SORT].contains(&it.name.as_str()) || !needs_input(it)),
            _ => None,
        };
        if let Some(ToolSpec { name, .. }) = sure {
            return Some(format!("(Call {name} for this. {JUST_CALL})"));
        }
        let is_about_the_app = || !named.is_empty() || screen.values().any(|value| names(&said, value));
        (unsaid == 0 && is_about_the_app()).then(|| NOT_DONE.to_owned())
    }
}
