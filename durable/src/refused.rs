//! Why a request is turned away.

use lendhand::driver::Refusal;
use worker::console_error;

/// A refusal, or a platform error that has been logged and made into one.
pub(crate) struct Refused(pub Refusal);

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl From<worker::Error> for Refused {
    fn from(error: worker::Error) -> Self {
        console_error!("lendhand: {error}");
        Self(Refusal::new(500, "The assistant could not be reached, so please try again."))
    }
}
