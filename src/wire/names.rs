//! Names that the server and the client package both know.

pub(crate) const NAVIGATE: &str = "navigate";
pub(crate) const FILTER: &str = "filter";
pub(crate) const SORT: &str = "sort";
pub(crate) const CONTROLS: [&str; 3] = [NAVIGATE, FILTER, SORT];
pub(crate) const GENERATE: &str = "generate";
pub(crate) const REVISE: &str = "revise-proposal";
pub(crate) const FILL: &str = "fill-form";
pub(crate) const PRESS: &str = "press";
pub(crate) const QUERY: &str = "query";
pub(crate) const SEARCH: &str = "search";
/// The client package's tools that change nothing, not even the view.
pub(crate) const READS: [&str; 3] = [QUERY, SEARCH, "point"];
/// Those that change the records of a collection, on any page.
pub(crate) const BULK: [&str; 3] = ["create-records", "update-records", "remove-records"];

/// The key under which a navigation's arguments hold what is for the next page's filters and sort.
pub(crate) const FILTERS: &str = "filters";

/// The key that a control's input gains on its way to the browser: the route it was asked on.
pub(crate) const PIN: &str = "route";
/// The key in a view's `meta` under which a page publishes what can be revised.
pub(crate) const PROPOSAL: &str = "proposal";
/// The key in a proposal that says which revision it is.
pub(crate) const BASE_REVISION: &str = "baseRevision";
/// The name of a `data-ran` part for a change that the person took back.
pub(crate) const UNDO: &str = "undo";
/// The name of the query that lists the collections. Its lines are the app's own names and whole values of
/// fields, and so no stranger's text.
pub(crate) const OVERVIEW: &str = "collections";
