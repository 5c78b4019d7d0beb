//! A deployment's settings, ready for turns to use.

use crate::auth::Access;
use crate::settings::{Reader, Settings, Variables};

/// Everything that is the same for all threads of a deployment.
pub struct Agent {
    /// Who may be served.
    pub access: Access,
    pub(crate) settings: Settings,
}

impl Agent {
    /// The error names the variable at fault, and means that no one may be served.
    pub fn new(variables: Variables) -> Result<Self, String> {
        let reader = Reader(variables);
        let access = Access::read(&reader)?;
        Ok(Self { settings: Settings::read(&reader, access.has_users())?, access })
    }

    /// Whether a turn can run. The error names the variable at fault.
    pub fn readiness(&self) -> Result<(), String> {
        self.settings.endpoints.as_ref().map(drop).map_err(Clone::clone)
    }
}
