//! Where tools come from, and the gate in front of them.

mod generate;
mod host;
mod navigate;
mod page;
mod revise;
mod schema_cache;
mod source;
mod substitute;
mod task;
mod toolbox;

pub use source::Outcome;
pub(crate) use source::{Scope, ServerTool};
pub use task::Task;
pub(crate) use toolbox::{Passed, Rejection, Toolbox};

use crate::host::Builder;
use schema_cache::SchemaCache;
use source::Source;
use std::rc::Rc;

pub(crate) struct Sources {
    all: Vec<Box<dyn Source>>,
    cache: SchemaCache,
}

impl Sources {
    /// The page's own come last, so that nothing lent can stand in for one of ours.
    pub(crate) fn new(builder: &Rc<Builder>) -> Self {
        let all: Vec<Box<dyn Source>> = vec![
            Box::new(host::HostTools(builder.clone())),
            Box::new(generate::Generate(builder.clone())),
            Box::new(revise::Revise(builder.clone())),
            Box::new(page::Controls),
            Box::new(page::Lent(builder.clone())),
        ];
        Self { all, cache: SchemaCache::default() }
    }

    pub(crate) fn toolbox(&self, scope: &Scope) -> Toolbox {
        Toolbox::of(self.all.iter().flat_map(|source| source.list(scope)), &self.cache)
    }
}
