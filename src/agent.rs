//! A deployment's settings, ready for turns to use.

use crate::auth::Access;
use crate::host::Builder;
use crate::provider::Endpoint;
use crate::settings::{Reader, Settings, Variables};
use crate::tool::Screened;
use std::rc::Rc;

/// Everything that is the same for all threads of a deployment.
pub struct Agent {
    /// Who may be served.
    pub access: Access,
    pub(crate) settings: Settings,
    /// The model and its fallback, less what the host has supplied itself.
    pub(crate) endpoints: Vec<Endpoint>,
    pub(crate) host: Builder,
    pub(crate) screened: Rc<Screened>,
    /// A wrong setting that stops turns and nothing else.
    fault: Option<String>,
}

impl Agent {
    /// The error names the variable at fault, and means that no one may be served.
    pub fn new(variables: Variables, mut host: Builder) -> Result<Self, String> {
        let reader = Reader(variables);
        let access = Access::read(&reader, host.authenticator.take())?;
        let (settings, fault) = Settings::read(&reader, access.has_users())?;
        let endpoints = Endpoint::read_all(&reader, host.model.is_some());
        let fault = fault.or(endpoints.as_ref().err().cloned()).or(host.add_backend(&reader).err());
        Ok(Self {
            access,
            settings,
            endpoints: endpoints.unwrap_or_default(),
            host,
            screened: Rc::default(),
            fault,
        })
    }

    /// Whether chats keep their transcripts.
    pub fn keeps_history(&self) -> bool {
        self.settings.keeps_history
    }

    /// Whether a turn can run. The error names the variable at fault.
    pub fn readiness(&self) -> Result<(), String> {
        self.fault.clone().map_or(Ok(()), Err)
    }
}
