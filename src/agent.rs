//! A deployment's settings, ready for turns to use.

use crate::auth::Access;
use crate::host::Builder;
use crate::mcp::{Mcp, McpCache};
use crate::provider::Endpoint;
use crate::settings::{Reader, SettingError, Settings, Variables};
use crate::tools::Sources;
use crate::trace::Exporter;
use std::rc::Rc;

/// Everything that is the same for all threads of a deployment.
pub struct Agent {
    /// Who may be served.
    pub access: Access,
    pub(crate) settings: Settings,
    /// The model and its fallback, less what the host has supplied itself.
    pub(crate) endpoints: Vec<Endpoint>,
    /// A model for titles alone.
    pub(crate) titler: Option<Endpoint>,
    pub(crate) host: Rc<Builder>,
    pub(crate) sources: Sources,
    pub(crate) exporter: Option<Exporter>,
    /// A wrong setting that stops turns and nothing else.
    fault: Option<SettingError>,
}

impl Agent {
    /// An error means that no one may be served. `cache` should outlive the agent, which is made for each request.
    pub fn new(variables: Variables, mut host: Builder, cache: Rc<McpCache>) -> Result<Self, SettingError> {
        let reader = Reader(variables);
        let access = Access::read(&reader, host.authenticator.take())?;
        let (settings, fault) = Settings::read(&reader, access.has_users())?;
        let endpoints = Endpoint::read_all(&reader, host.model.is_some());
        let main = endpoints.iter().flatten().next().filter(|_| host.model.is_none());
        let titler = Endpoint::read_other(&reader, "MODEL_TITLE", main);
        let mcp = Mcp::read(&reader, cache);
        let exporter = Exporter::read(&reader);
        let fault = fault
            .or(exporter.as_ref().err().cloned())
            .or(mcp.as_ref().err().cloned())
            .or(endpoints.as_ref().err().cloned())
            .or(titler.as_ref().err().cloned())
            .or(host.add_backend(&reader).err());
        let host = Rc::new(host);
        let sources = Sources::new(&host, Rc::new(mcp.unwrap_or_default()));
        let (endpoints, titler) = (endpoints.unwrap_or_default(), titler.unwrap_or_default());
        Ok(Self {
            access,
            settings,
            endpoints,
            titler,
            host,
            sources,
            exporter: exporter.unwrap_or_default(),
            fault,
        })
    }

    /// Whether chats keep their transcripts.
    pub fn keeps_history(&self) -> bool {
        self.settings.keeps_history
    }

    /// Whether a turn can run.
    pub fn readiness(&self) -> Result<(), SettingError> {
        self.fault.clone().map_or(Ok(()), Err)
    }
}
