//! Which tool a request calls for, in rules and examples. They name nothing that could pass for an app's data.

use crate::wire::names::{FILTER, GENERATE, NAVIGATE, QUERY, REVISE, SEARCH, SORT};

const RULES: [(&str, &str); 2] = [
    (GENERATE, "To make, create or draft something, call generate. Do not navigate for that."),
    (
        REVISE,
        "A proposal is on screen. Take any request to change, add or leave out something as a change to it: call revise-proposal.",
    ),
];

const WITH_TOOL: [(&str, &str); 8] = [
    (FILTER, r#""Show the … ones", or "Can you show only …?": one call, to filter."#),
    (FILTER, r#""Put it back", after a filter: one call, to filter with the values from before."#),
    (SORT, r#""Highest … first", or "Could you order them by …?": one call, to sort."#),
    (
        NAVIGATE,
        r#""Show the …", when they are on another page: one call, to navigate, with any filter in search."#,
    ),
    (QUERY, r#""How many …?", "What do they add up to?", "Which has the most …?": one call, to query."#),
    (GENERATE, r#""Make a …": one call, to generate."#),
    (REVISE, r#""Put it back", after a revision: one call, to revise-proposal."#),
    (SEARCH, r#""How do I …?", "Where is …?": one call, to search."#),
];

const WITHOUT: &str = r#""What is the … of this one?", when the page shows it: no call."#;

/// Only tools that are on offer are named.
pub(super) fn examples(offered: &[String]) -> String {
    let if_offered =
        |(tool, line): (&str, &'static str)| offered.iter().any(|name| name == tool).then_some(line);
    let rules: String = RULES.into_iter().filter_map(if_offered).flat_map(|rule| [rule, "\n\n"]).collect();
    let lines: Vec<&str> = WITH_TOOL.into_iter().filter_map(if_offered).chain([WITHOUT]).collect();
    format!("{rules}How to respond:\n- {}", lines.join("\n- "))
}
