//! What is kept of a turn while the browser holds its calls. These types are a stored format.

use super::event::ShownCall;
use super::tally::Tally;
use crate::app::{Catalog, Page};
use crate::auth::User;
use crate::host::Change;
use crate::limits;
use crate::model::{Answer, Call, Message};
use crate::policy::Evidence;
use crate::prompt::{self, Clock, Screen};
use crate::wire::names::{FILL, NAVIGATE, PRESS};
use crate::wire::{Decision, Json, ToolOutput, ToolResult, View};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::rc::Rc;

/// The part that is fixed by the person's message.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Past {
    pub system: Vec<String>,
    pub messages: Vec<Rc<Message>>,
    pub catalog: Option<Rc<Catalog>>,
    #[serde(default)]
    pub clock: Clock,
    #[serde(default)]
    pub cache_key: Option<String>,
    /// Names the person's message, if that has an id, whenever it is sent.
    #[serde(default)]
    pub message_key: Option<String>,
    /// What had been seen and said when the request came.
    #[serde(default)]
    pub evidence: Evidence,
    /// The start of what the person typed in their last message, without its files.
    #[serde(default)]
    pub typed: String,
    /// Of the view that the turn began on.
    #[serde(default)]
    pub hint: Option<String>,
}

impl Past {
    /// The words of the person's last message.
    pub(super) fn last_message(&self) -> String {
        let last = self.messages.last().filter(|message| matches!(***message, Message::User(_)));
        let texts: Vec<&str> = last.into_iter().flat_map(|message| message.texts()).collect();
        crate::text::cut(&texts.join("\n"), limits::RESULT_CHARS).into_owned()
    }
}

/// The part that grows with each step.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Progress {
    pub(super) steps: Vec<Rc<Message>>,
    /// Present for an app, and absent for a plain host.
    pub(super) page: Option<Page>,
    pub(super) screen: Option<Screen>,
    /// What calls have brought since the request.
    pub(super) evidence: Evidence,
    /// How many of the person's messages have come since that of the last turn to change the page.
    pub(super) turns_unchanged: usize,
    /// Steps that had a rejected call.
    pub(super) strikes: u32,
    /// Steps in a row that ended with neither words nor a call that could be read.
    pub(super) empty_replies: u32,
    /// Replies that were nothing but the server's notes.
    pub(super) echoes: u32,
    /// A reply has been withheld because it made no call.
    pub(super) was_urged: bool,
    /// The provider refuses past calls in a request that lists no tools.
    pub(super) calls_as_words: bool,
    /// A smaller budget, after the provider found a request too long.
    pub(super) context_tokens: Option<usize>,
    pub(super) shrinks: u32,
    /// A budget for the earlier turns, after the provider refused a request for no known reason.
    pub(super) past_tokens: Option<usize>,
    pub(super) guesses: u32,
    /// The names of the tools that an app's last step had.
    pub(super) offered: Vec<String>,
    /// Calls of the last step that the browser has yet to answer.
    pending: Vec<String>,
    /// Those of the last step's calls that need approval, until they are acted on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) approvals: Vec<Approval>,
    /// The browser's tools, while there are such calls. The hook sends none with a decision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) lent: Option<Json>,
    answered: u32,
    /// Whether any result asked the server to continue.
    invited: bool,
    pub tally: Tally,
    /// Present if the host audits changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) audit: Option<Auditing>,
    /// Those that it has yet to be sent.
    #[serde(skip)]
    pub(super) changes: Vec<Change>,
}

/// Who asked for a turn's changes, and in what words.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Auditing {
    pub user: User,
    pub message: String,
}

/// A server call that waits for the person, or has their decision.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Approval {
    pub call: ShownCall,
    pub approved: Option<bool>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Answered {
    /// A late, repeated or unknown result.
    Ignored,
    Partly,
    /// The browser expects the turn to go on.
    Wholly,
    /// The last result is an error, after which the browser expects nothing.
    WithError,
    /// The browser will send a new request itself.
    HandedOver,
}

impl Progress {
    pub(super) fn new(now: u64, steps: Vec<Message>) -> Self {
        let tally =
            Tally { started: now, steps: steps.len().try_into().unwrap_or(u32::MAX / 2), ..Tally::default() };
        Self { steps: steps.into_iter().map(Rc::new).collect(), tally, ..Self::default() }
    }

    /// Has the last result name the tools that it brought, which a model may not look for by itself.
    pub(super) fn offer(&mut self, names: Vec<String>, past: &Past) {
        if self.page.is_none() {
            return;
        }
        let before = std::mem::replace(&mut self.offered, names);
        let was_called =
            |name: &String| self.steps.last().is_some_and(|step| step.calls().any(|call| call.name == *name));
        let new = self.offered.iter().filter(|name| !before.contains(name) && !was_called(name));
        let new: Vec<&str> = new.map(String::as_str).collect();
        let went_well = |step: &Rc<Message>| step.calls().all(|call| prompt::took_effect(&call.result));
        // Where every page has the same tools, no new one shows that a call was only a first step.
        let is_uniform = self.is_page_lent();
        let hint = self.view().and_then(prompt::hint_of).filter(|hint| past.hint.as_ref() != Some(hint));
        if !before.is_empty()
            && self.steps.last().is_some_and(went_well)
            && let Some(call) = self.steps.last_mut().and_then(|step| Rc::make_mut(step).calls_mut().last())
        {
            let is_first_of_several = is_uniform && [NAVIGATE, FILL].contains(&call.name.as_str());
            let is_led = is_uniform && [NAVIGATE, FILL, PRESS].contains(&call.name.as_str());
            let hint = hint.as_deref().filter(|_| is_led);
            prompt::point_onward(call, &new, is_first_of_several, hint, || past.last_message());
        }
    }

    pub(super) fn is_page_lent(&self) -> bool {
        self.view().is_some_and(|view| view.addresses.is_some())
    }

    pub(super) fn calls(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.steps.iter().flat_map(|step| step.calls())
    }

    pub(super) fn view(&self) -> Option<&View> {
        self.page.as_ref()?.view.as_ref()
    }

    pub(super) fn await_calls(&mut self, ids: Vec<String>) {
        (self.pending, self.answered, self.invited) = (ids, 0, false);
    }

    pub(crate) fn awaits(&self, call: &str) -> bool {
        self.pending.iter().any(|id| id == call)
    }

    pub(crate) fn pending(&self) -> &[String] {
        &self.pending
    }

    pub(crate) fn is_partly_answered(&self) -> bool {
        self.answered > 0 && !self.asks_for_approval()
    }

    pub(crate) fn asks_for_approval(&self) -> bool {
        self.approvals.iter().any(|approval| approval.approved.is_none())
    }

    /// Whether the browser is to run this call. A call that needs approval is the server's.
    pub(crate) fn awaits_result(&self, call: &str) -> bool {
        self.awaits(call) && self.approvals.iter().all(|approval| approval.call.id != call)
    }

    /// The first decision on a call wins.
    pub(crate) fn decide(&mut self, decision: &Decision) -> Answered {
        let is_open =
            |approval: &&mut Approval| approval.call.id == decision.call && approval.approved.is_none();
        let Some(approval) = self.approvals.iter_mut().find(is_open) else { return Answered::Ignored };
        approval.approved = Some(decision.approved);
        self.take(&decision.call, decision.tools);
        self.invited = true;
        if self.pending.is_empty() { Answered::Wholly } else { Answered::Partly }
    }

    fn take(&mut self, call: &str, tools: Option<&RawValue>) {
        self.pending.retain(|id| id != call);
        self.answered += 1;
        if let Some(tools) = tools.filter(|_| !self.approvals.is_empty()) {
            self.lent = Some(Json(tools.to_owned()));
        }
    }

    /// Keeps a call of the last step and its result for the policy.
    pub(super) fn witness(&mut self, id: &str, output: &ToolOutput) {
        if let Some(call) = self.steps.last().and_then(|step| step.calls().find(|call| call.id == id)) {
            prompt::witness_call(&mut self.evidence, &call.name, &call.arguments.to_string(), output);
        }
    }

    /// Files the result of a call in the last step.
    pub(super) fn record(&mut self, id: &str, mut answer: Answer) {
        let held = self.steps.iter().flat_map(|step| step.calls()).flat_map(|call| &call.result.files);
        if held.chain(&answer.files).map(|file| file.url.len()).sum::<usize>() > limits::TURN_FILE_BYTES {
            answer.files.clear();
            answer.text.push_str("\n(Its files were left out: this turn already holds too many.)");
        }
        let mut calls = self.steps.last_mut().into_iter().flat_map(|step| Rc::make_mut(step).calls_mut());
        if let Some(call) = calls.find(|call| call.id == id) {
            call.result = answer;
        }
    }

    /// The first result for a call wins.
    pub(super) fn take_result(&mut self, result: &ToolResult) -> Answered {
        if !self.awaits_result(&result.call) {
            return Answered::Ignored;
        }
        self.take(&result.call, result.tools);
        self.invited |= result.auto_continue;
        self.witness(&result.call, &result.output);
        let answer = match &mut self.page {
            Some(page) => {
                let (answer, change) =
                    prompt::app_answer(result.output.clone(), page.view.as_ref(), &mut self.screen);
                page.find(prompt::routes_found(&result.output));
                if let Some(change) = change {
                    self.turns_unchanged = 0;
                    page.change(change);
                }
                answer
            }
            None => prompt::answer(result.output.clone()),
        };
        self.record(&result.call, answer);
        match (self.pending.is_empty(), self.invited, matches!(result.output, ToolOutput::Error(_))) {
            (false, ..) => Answered::Partly,
            (true, true, _) => Answered::Wholly,
            (true, false, true) => Answered::WithError,
            (true, false, false) => Answered::HandedOver,
        }
    }
}
