//! The one policy for calls: which run at once, which wait for the person, and what their card says.
//!
//! A value comes from a stranger's text when it, or an address inside it, stands in the middle of a longer
//! text on the page, in a file or in a result, and is neither in the person's own messages nor the whole
//! value of a field. A model that paraphrases is not caught, which is why asking is the default.

mod address;
mod evidence;
mod fields;
mod fold;
mod suspects;

pub(crate) use evidence::{Evidence, Origin};
pub(crate) use fields::each as each_field;

use crate::wire::{CallPolicy, Caution};
use serde_json::Value;

/// Values that a card names.
const SHOWN_VALUES: usize = 5;

/// What a tool does, as far as the policy is concerned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    /// It moves the view, which can be taken back.
    Control,
    /// The page runs it, and alone knows whether it changes anything or is exempt.
    Lent,
    /// It makes something that is not saved.
    Draft,
    /// With `is_open_world`, any of its input may leave for a place that the operator does not control.
    Read {
        is_open_world: bool,
    },
    Write,
}

/// A call that has passed the gate.
pub(crate) struct Proposed<'a> {
    pub effect: Effect,
    /// The host wants the person asked, whatever the input came from.
    pub needs_approval: bool,
    /// The model wrote it as text, and did not make it.
    pub is_recovered: bool,
    pub input: &'a Value,
    /// The tool's JSON Schema.
    pub schema: &'a str,
}

pub(crate) struct Ruling {
    /// The server holds the call until the person has said yes.
    pub asks: bool,
    pub policy: CallPolicy,
}

/// `evidence` is in the order in which it came.
pub(crate) fn rule(call: &Proposed, evidence: &[&Evidence]) -> Ruling {
    let caution = match call.effect {
        Effect::Control | Effect::Draft => None,
        Effect::Lent | Effect::Read { .. } | Effect::Write => caution(call, evidence),
    };
    let asks = call.needs_approval
        || caution.as_ref().is_some_and(|caution| match call.effect {
            Effect::Write => true,
            Effect::Read { is_open_world } => {
                caution.reaches_outside || is_open_world && !caution.values.is_empty()
            }
            Effect::Control | Effect::Lent | Effect::Draft => false,
        });
    let is_read = matches!(call.effect, Effect::Draft | Effect::Read { .. });
    let caution = caution.filter(|_| asks || call.effect == Effect::Lent);
    Ruling { asks, policy: CallPolicy { is_read, caution, ..CallPolicy::default() } }
}

fn caution(call: &Proposed, evidence: &[&Evidence]) -> Option<Caution> {
    let (values, reaches_outside) = suspects::strangers(call.input, call.schema, evidence, SHOWN_VALUES);
    (call.is_recovered || !values.is_empty()).then_some(Caution {
        is_recovered: call.is_recovered,
        reaches_outside,
        values,
    })
}
