//! Tool names as models miswrite them.

/// The one tool that `written` names, as `functions.find:0` or `Find<|channel|>` name `find`.
/// Each tool comes as the model's name for it and the page's.
pub(crate) fn among_debris<'a>(
    written: &str,
    tools: impl Iterator<Item = (&'a str, &'a str)>,
) -> Option<&'a str> {
    if written.len() > 2 * crate::limits::NAME_BYTES {
        return None;
    }
    let folded = |name: &str| name.to_lowercase().replace('-', "_");
    let written = folded(written);
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_in = |name: &str| {
        let name = folded(name);
        written.match_indices(&name).any(|(at, _)| {
            let (before, after) = (written.get(..at), written.get(at + name.len()..));
            let (before, after) = (before.unwrap_or_default(), after.unwrap_or_default());
            let is_prefix = ["functions_", "function_", "tool_"].contains(&before);
            (is_prefix || !before.ends_with(in_word)) && !after.starts_with(in_word)
        })
    };
    let mut found = tools.filter(|(shown, own)| is_in(shown) || is_in(own));
    found.next().filter(|_| found.next().is_none()).map(|(shown, _)| shown)
}
