//! Which tool a request calls for, in rules and examples.

use crate::wire::names::{FILTER, GENERATE, NAVIGATE, REVISE, SORT};

const RULES: [(&str, &str); 2] = [
    (GENERATE, "To make, create or draft something, call generate. Do not navigate for that."),
    (
        REVISE,
        "A proposal is on screen. Take any request to change, add or leave out something as a change to it: call revise-proposal.",
    ),
];

const WITH_TOOL: [(&str, &str); 6] = [
    (FILTER, r#""Show the unpaid invoices": one call, to filter."#),
    (FILTER, r#""Put it back", after a filter: one call, to filter with the values from before."#),
    (SORT, r#""Oldest first": one call, to sort."#),
    (
        NAVIGATE,
        r#""Show the overseas suppliers", on the page of invoices: one call, to navigate to the page of suppliers."#,
    ),
    (GENERATE, r#""Make a report of unpaid invoices": one call, to generate."#),
    (REVISE, r#""Put it back", after a revision: one call, to revise-proposal."#),
];

const WITHOUT: [&str; 3] = [
    r#""What is the amount of invoice 12?": no call. Reply: The amount of invoice 12 is 340."#,
    r#""Who sent invoice 15?": no call. Reply: Northwind sent invoice 15."#,
    r#""Print invoice 12", when no tool prints: no call. Reply: I cannot print here."#,
];

/// Only tools that are on offer are named.
pub(super) fn examples(offered: &[String]) -> String {
    let if_offered =
        |(tool, line): (&str, &'static str)| offered.iter().any(|name| name == tool).then_some(line);
    let rules: String = RULES.into_iter().filter_map(if_offered).flat_map(|rule| [rule, "\n\n"]).collect();
    let lines: Vec<&str> = WITH_TOOL.into_iter().filter_map(if_offered).chain(WITHOUT).collect();
    format!("{rules}How to respond, with examples from another app:\n- {}", lines.join("\n- "))
}
