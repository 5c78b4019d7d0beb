//! A record of each attempt at a model request, for the log and for traces.

use std::cell::RefCell;
use std::rc::Rc;

#[derive(Debug, Clone, Default)]
pub(crate) struct Attempt {
    pub started: u64,
    /// Absent for one that was aborted.
    pub ended: Option<u64>,
    /// These three are absent for a host's own model.
    pub provider: Option<&'static str>,
    pub model: Option<String>,
    pub request_id: Option<String>,
    /// Input and output, where the provider counted them.
    pub tokens: Option<(u64, u64)>,
    pub fault: Option<String>,
}

/// Its clones share one record.
#[derive(Debug, Clone, Default)]
pub(crate) struct Journal(Rc<RefCell<Vec<Attempt>>>);

impl Journal {
    pub(crate) fn add(&self, attempts: impl IntoIterator<Item = Attempt>) {
        self.0.borrow_mut().extend(attempts);
    }

    pub(crate) fn amend_last(&self, change: impl FnOnce(&mut Attempt)) {
        self.0.borrow_mut().last_mut().map(change);
    }

    pub(crate) fn take(&self) -> Vec<Attempt> {
        self.0.take()
    }
}
