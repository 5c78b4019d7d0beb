//! Assembles streamed fragments into whole calls.
//!
//! Providers differ on what identifies a call: the index may be missing or always 0, and the
//! id may be missing, empty, repeated on each fragment or shared by several calls.

use crate::limits;
use crate::model::{Event, Fault, Seal};

#[derive(Debug, Default)]
pub(super) struct Fragment {
    pub index: Option<u64>,
    pub id: String,
    pub name: String,
    pub arguments: String,
    pub seal: Option<Seal>,
}

#[derive(Debug, Default)]
pub(super) struct Calls {
    calls: Vec<Fragment>,
    bytes: usize,
}

impl Calls {
    pub(super) fn add(&mut self, fragment: Fragment) -> Result<(), Fault> {
        self.bytes += fragment.arguments.len();
        if self.bytes > limits::RESPONSE_BYTES || self.calls.len() > 8 * limits::CALLS {
            return Err(Fault::CutOff);
        }
        let same_index = |call: &Fragment| fragment.index.is_none() || call.index == fragment.index;
        let same_id = |call: &Fragment| fragment.id.is_empty() || call.id == fragment.id;
        let position = (self.calls.iter().rposition(|call| same_index(call) && same_id(call)))
            .or_else(|| self.calls.iter().rposition(|call| same_index(call) && fragment.name.is_empty()));
        match position.and_then(|at| self.calls.get_mut(at)).filter(|call| !begins_another(call, &fragment)) {
            Some(call) => {
                if call.name.is_empty() {
                    call.name = fragment.name;
                }
                call.arguments.push_str(&fragment.arguments);
                call.seal = call.seal.take().or(fragment.seal);
            }
            None if fragment.name.is_empty() && fragment.arguments.is_empty() && fragment.id.is_empty() => {}
            None => self.calls.push(fragment),
        }
        Ok(())
    }

    pub(super) fn drain(&mut self) -> impl Iterator<Item = Event> {
        self.calls.drain(..).map(|call| Event::Call {
            name: call.name,
            arguments: call.arguments,
            seal: call.seal,
        })
    }
}

fn begins_another(call: &Fragment, fragment: &Fragment) -> bool {
    if fragment.name.is_empty() || call.name.is_empty() {
        return false;
    }
    let complete = || {
        call.arguments.trim_end().ends_with('}')
            && serde_json::from_str::<serde::de::IgnoredAny>(&call.arguments).is_ok()
    };
    // An indexed call may repeat its name on a closing fragment that has nothing else.
    let has_more = fragment.index.is_none() || !fragment.arguments.is_empty();
    // Some servers open a call with `{}`, and then send it again with its arguments.
    let is_placeholder = call.arguments == "{}" && (fragment.index.is_some() || !fragment.id.is_empty());
    call.name != fragment.name || (has_more && !is_placeholder && complete())
}
