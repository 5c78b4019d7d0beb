//! Tells Markdown's links from other text in square brackets.

use std::collections::BTreeSet;

/// Where the links and images in `text` open: inline ones, references, and their definitions.
/// `is_label` says whether brackets straight after others, given from inside, can name a definition.
pub(super) fn link_starts(text: &str, is_label: impl Fn(&str) -> bool) -> BTreeSet<usize> {
    let defined: BTreeSet<String> = text.lines().filter_map(definition).map(str::to_lowercase).collect();
    let (mut starts, mut open, mut is_escaped) = (BTreeSet::new(), Vec::new(), false);
    // The brackets that closed last, and the place after them.
    let mut previous = None;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'[' => open.push(at),
            b']' => {
                let Some(start) = open.pop() else { continue };
                let label = text.get(start + 1..at).unwrap_or_default();
                let is_innermost = previous.is_none_or(|(before, _)| before < start);
                let is_defined =
                    is_innermost && !defined.is_empty() && defined.contains(&label.to_lowercase());
                if is_defined || text.as_bytes().get(at + 1) == Some(&b'(') {
                    starts.insert(start);
                }
                let named = previous.filter(|(_, end)| *end == start && (is_defined || is_label(label)));
                starts.extend(named.map(|(before, _)| before));
                previous = Some((start, at + 1));
            }
            _ => {}
        }
    }
    starts
}

/// The label of a line such as `[plan]: /p "The plan"`.
fn definition(line: &str) -> Option<&str> {
    let (label, rest) = line.trim_start().strip_prefix('[')?.split_once("]:")?;
    let mut words = rest.split_whitespace();
    let is_address = words.next()?.contains(['/', '#', ':']);
    (is_address && words.next().is_none_or(|title| title.starts_with(['"', '\'', '(']))).then_some(label)
}
