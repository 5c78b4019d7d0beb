//! Bracketed lines that stand in the history for what was done, or left undone, without words.

pub(super) const START: &str = "[The conversation starts here.]";
pub(super) const GO_ON: &str = "[Continue.]";
pub(super) const NO_RESPONSE: &str = "[no response]";
pub(super) const STOPPED: &str = "[The user stopped this response before it finished.]";
