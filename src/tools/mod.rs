//! Where tools come from, and the gate in front of them.

mod arrival;
mod generate;
mod host;
mod mcp;
mod navigate;
mod page;
mod revise;
mod row_ids;
mod schema_cache;
mod source;
mod substitute;
mod task;
mod toolbox;

pub(crate) use arrival::{Controls, controls_for};
pub use source::Outcome;
pub(crate) use source::{Scope, ServerTool};
pub use task::Task;
pub(crate) use toolbox::{Passed, Rejection, Toolbox};

use crate::host::Builder;
use crate::mcp::Mcp;
use schema_cache::SchemaCache;
use source::Source;
use std::rc::Rc;

pub(crate) struct Sources {
    all: Vec<Box<dyn Source>>,
    cache: SchemaCache,
    pub mcp: Rc<Mcp>,
}

impl Sources {
    /// Nothing lent can stand in for a server's tool, and no MCP server can crowd the page's tools out.
    pub(crate) fn new(builder: &Rc<Builder>, mcp: Rc<Mcp>) -> Self {
        let all: Vec<Box<dyn Source>> = vec![
            Box::new(host::HostTools(builder.clone())),
            Box::new(generate::Generate(builder.clone())),
            Box::new(revise::Revise(builder.clone())),
            Box::new(page::Controls),
            Box::new(page::Lent(builder.clone(), mcp::McpTools(mcp.clone()))),
            Box::new(mcp::McpTools(mcp.clone())),
        ];
        Self { all, cache: SchemaCache::default(), mcp }
    }

    pub(crate) fn toolbox(&self, scope: &Scope) -> Toolbox {
        Toolbox::of(self.all.iter().flat_map(|source| source.list(scope)), &self.cache)
    }
}
