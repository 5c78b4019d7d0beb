//! Puts a whole response's calls through the gate. A rejected call gets its answer here and is
//! never shown to the browser.

use super::ShownCall;
use super::repeats::Repeats;
use super::response::{Form, Piece, Unchecked};
use crate::ids::Ids;
use crate::limits;
use crate::mend::{ArgumentsError, listed, parse_arguments};
use crate::model::{Answer, Block, Call, Finish, Seal};
use crate::policy::Evidence;
use crate::prompt::{UNANSWERED, portable_name, rejection};
use crate::text::{clip, to_json};
use crate::tools::{Passed, Rejection, ServerTool, Toolbox};
use crate::wire::names::{BULK, FILL, PRESS, QUERY};
use crate::wire::{CallPolicy, InspectedCall};
use serde_json::{Value, json};
use std::rc::Rc;

pub(super) struct Cleared {
    pub call: ShownCall,
    /// Absent for a call that the browser runs.
    pub server: Option<Rc<dyn ServerTool>>,
    /// The model wrote it as text.
    pub is_recovered: bool,
}

#[derive(Default)]
pub(super) struct Step {
    /// With each call as it should have been written.
    pub blocks: Vec<Block>,
    pub passed: Vec<Cleared>,
    /// The id of each, and its tool if there is one of that name.
    pub rejected: Vec<(String, Option<String>)>,
    pub mends: u32,
    pub inspected: Vec<InspectedCall>,
    /// A call was rejected because the model is going round in circles.
    pub looping: bool,
    /// Where in `blocks` the calls are that were written as text.
    written: Vec<usize>,
    /// Gemini signs only a step's first call, and the signature must outlive its rejection.
    orphaned_seal: Option<Seal>,
}

pub(super) struct Gate<'a> {
    pub toolbox: &'a mut Toolbox,
    pub ids: &'a mut Ids,
    pub repeats: Repeats<'a>,
    /// The person's last.
    pub message: &'a str,
    pub evidence: [&'a Evidence; 2],
    /// In an app, a call that is written twice in one response is made once. A plain host may mean both.
    pub is_app: bool,
    pub inspects: bool,
}

impl Gate<'_> {
    pub(super) fn pass(mut self, pieces: Vec<Piece>, finish: Finish) -> Step {
        let mut step = Step::default();
        let last_call = pieces.iter().rposition(|piece| matches!(piece, Piece::Call(_)));
        for (at, piece) in pieces.into_iter().enumerate() {
            match piece {
                Piece::Block(Block::Text(text)) if text.trim().is_empty() => {}
                Piece::Block(block) => step.blocks.push(block),
                Piece::Call(call) => {
                    self.call(call, finish == Finish::Length && Some(at) == last_call, &mut step)
                }
            }
        }
        step
    }

    /// With `at_limit`, the output ran out in or after this call.
    fn call(&mut self, call: Unchecked, at_limit: bool, step: &mut Step) {
        let Unchecked { name: given, arguments, seal, form } = call;
        let sent = self.inspects.then(|| format!("{given} {arguments}"));
        let written = form == Form::Written;
        let known = self.toolbox.resolve(&given).map(str::to_owned);
        let name = known.clone().unwrap_or_else(|| portable_name(&given));
        let (parsed, mut arguments, untidy) = match parse_arguments(&arguments) {
            Ok((arguments, untidy)) => (Ok(()), arguments, untidy),
            Err(reason) => (Err(reason), json!({}), false),
        };
        let as_parsed = arguments.clone();
        // The tools for records take a list as any of its values. For others, two values have no one reading.
        let repeated = listed(&mut arguments).filter(|_| name != QUERY && !BULK.contains(&name.as_str()));
        let parsed = repeated.map_or(parsed, |key| Err(ArgumentsError::Repeated(to_json(&clip(&key, 80)))));
        let verdict = match parsed {
            _ if step.passed.len() + step.rejected.len() >= limits::CALLS => Err(Rejection::TooMany),
            _ if name == PRESS && step.rejected.iter().any(|(_, tool)| tool.as_deref() == Some(FILL)) => {
                Err(Rejection::Unfilled)
            }
            _ if form == Form::Claimed => Err(Rejection::Claimed),
            // Providers send `{}` for arguments that have not started.
            _ if at_limit && arguments == json!({}) => Err(Rejection::CutOff),
            Err(error) => Err(error.into()),
            Ok(()) => {
                let name = known.as_deref().unwrap_or(&given);
                self.toolbox.gate(name, &mut arguments, self.message, &self.evidence)
            }
        };
        let verdict =
            if self.repeats.may_have_run(&name, &arguments) { Err(Rejection::MayHaveRun) } else { verdict };
        let mends = [written, name != portable_name(&given), untidy || arguments != as_parsed];
        step.mends += mends.into_iter().map(u32::from).sum::<u32>();
        if !written && step.take_written(&name, &arguments) {
            return;
        }
        let is_same = |block: &Block| matches!(block, Block::Call(call) if call.name == name && call.arguments == arguments);
        if self.is_app && verdict.is_ok() && step.blocks.iter().any(is_same) {
            step.mends += 1;
            step.orphaned_seal = step.orphaned_seal.take().or(seal);
            return;
        }
        let looping = verdict.is_ok() && self.repeats.would_loop(&name, &arguments);
        step.looping |= looping;
        let id = self.ids.next();
        let verdict = if looping { Err(Rejection::Repeated) } else { verdict };
        let why = verdict.as_ref().err().filter(|_| self.inspects).map(ToString::to_string);
        let result = match verdict {
            Ok(Passed { server, name, input, filters }) => {
                let seal = seal.clone().or(step.orphaned_seal.take());
                let title = server.as_ref().and_then(|tool| tool.title());
                let policy = CallPolicy { filters: filters.map(Box::new), ..CallPolicy::default() };
                let call = ShownCall { id: id.clone(), name, input, seal, title, policy };
                step.passed.push(Cleared { call, server, is_recovered: form != Form::Proper });
                Answer::failure(UNANSWERED)
            }
            Err(reason) => {
                step.rejected.push((id.clone(), known));
                step.orphaned_seal = step.orphaned_seal.take().or(seal.clone());
                rejection(&reason.to_string())
            }
        };
        step.inspected.extend(sent.map(|sent| InspectedCall {
            sent,
            name: name.clone(),
            input: arguments.clone(),
            is_mended: mends.contains(&true),
            rejection: why,
        }));
        step.written.extend((written && step.written.len() < limits::CALLS).then_some(step.blocks.len()));
        step.blocks.push(Block::Call(Call { id, name, arguments, seal, result }));
    }
}

impl Step {
    /// Some servers parse a call out of the text and pass the text on too. Returns whether this is such a copy.
    fn take_written(&mut self, name: &str, arguments: &Value) -> bool {
        let is_same = |at: &usize| matches!(self.blocks.get(*at), Some(Block::Call(call)) if call.name == name && call.arguments == *arguments);
        let Some(found) = self.written.iter().position(is_same) else { return false };
        if let Some(Block::Call(made)) = self.blocks.get(self.written.remove(found)) {
            self.passed.iter_mut().filter(|it| it.call.id == made.id).for_each(|it| it.is_recovered = false);
        }
        true
    }
}
