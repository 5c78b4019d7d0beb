//! Reads a deployment's variables. An error names the variable and never repeats its value.

use std::ops::RangeInclusive;

/// Looks a variable up by name.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// What a binding reads as.
pub const BOUND: &str = "(a binding)";

const LOCATIONS: [&str; 11] =
    ["wnam", "enam", "sam", "weur", "eeur", "apac", "apac-ne", "apac-se", "oc", "afr", "me"];
/// Up to this number, a setting's parts may skip one.
const SPARSE_PARTS: u32 = 9;

/// A variable that is missing or wrong.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum SettingError {
    #[error("{0} is not set.")]
    Unset(String),
    #[error("{name} is not set; it must be one of: {choices}.")]
    NotChosen { name: String, choices: String },
    #[error("{name} must {must}.")]
    Invalid { name: String, must: String },
    #[error("{0} holds a space, a line break or a character outside ASCII.")]
    NotHeaderText(String),
    #[error("{name} may not set \"{key}\".")]
    Reserved { name: String, key: &'static str },
    #[error("{setting} needs {needs}.")]
    Needs { setting: String, needs: &'static str },
    #[error("AUTH is not set, so everyone is refused. Set AUTH=jwt, or AUTH=none to let anyone in.")]
    NoAuth,
}

impl SettingError {
    pub(crate) fn invalid(name: &str, must: impl Into<String>) -> Self {
        Self::Invalid { name: name.to_owned(), must: must.into() }
    }

    pub(crate) fn needs(setting: &str, needs: &'static str) -> Self {
        Self::Needs { setting: setting.to_owned(), needs }
    }
}

pub(crate) struct Settings {
    pub idle_ms: u64,
    pub context_tokens: usize,
    pub max_steps: u32,
    pub turns_per_minute: Option<u32>,
    pub tokens_per_day: Option<u32>,
    pub keeps_history: bool,
    pub system_prompt: Option<String>,
    /// Whether the browser may add to the system text.
    pub takes_client_system: bool,
    /// Whether the asking tab is told what the model was sent.
    pub inspects: bool,
    /// Absent too where no history is kept.
    pub storage_mb: Option<u32>,
}

impl Settings {
    /// Also gives the fault in a setting that only turns depend on.
    pub(crate) fn read(
        reader: &Reader,
        has_users: bool,
    ) -> Result<(Self, Option<SettingError>), SettingError> {
        let mut fault = None;
        let mut number = |name, range, default| {
            reader
                .number(name, range)
                .unwrap_or_else(|error| fault.replace(error).and(None))
                .unwrap_or(default)
        };
        let idle_ms = number("MODEL_IDLE_TIMEOUT_MS", 1..=900_000, 60_000).into();
        let context_tokens = number("MODEL_CONTEXT_TOKENS", 100..=100_000_000, 120_000) as usize;
        let max_steps = number("MAX_STEPS", 1..=100, 12);
        let keeps_history =
            reader.choice("HISTORY", &[("browser", false), ("server", true)])?.unwrap_or(false);
        let takes_client_system =
            reader.choice("CLIENT_SYSTEM", &[("allow", true), ("ignore", false)])?.unwrap_or(true);
        let inspects = reader.choice("INSPECT", &[("off", false), ("on", true)])?.unwrap_or(false);
        reader.choice("JURISDICTION", &[("eu", ()), ("us", ()), ("fedramp", ())])?;
        reader.choice("LOCATION_HINT", &LOCATIONS.map(|location| (location, ())))?;
        let turns_per_minute = reader.limit("TURNS_PER_MINUTE", has_users.then_some(60))?;
        let tokens_per_day = reader.limit("TOKENS_PER_DAY", None)?;
        let storage_mb = reader.limit("STORAGE_MB", has_users.then_some(500))?.filter(|_| keeps_history);
        Ok((
            Self {
                idle_ms,
                context_tokens,
                max_steps,
                turns_per_minute,
                tokens_per_day,
                keeps_history,
                system_prompt: (reader.parts("SYSTEM_PROMPT").into_iter().map(|(_, text)| text))
                    .reduce(|all, more| all + "\n\n" + &more),
                takes_client_system,
                inspects,
                storage_mb,
            },
            fault,
        ))
    }

    /// Whether a transcript needs the account's leave to grow.
    pub(crate) fn counts_transcripts(&self) -> bool {
        self.keeps_history && (self.has_limits() || self.storage_mb.is_some())
    }

    pub(crate) fn has_limits(&self) -> bool {
        self.turns_per_minute.is_some() || self.tokens_per_day.is_some()
    }
}

pub(crate) struct Reader<'a>(pub Variables<'a>);

impl Reader<'_> {
    /// A blank variable counts as unset.
    pub(crate) fn text(&self, name: &str) -> Option<String> {
        (self.0)(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    /// A variable holds 5 KB, so a longer setting goes on in `NAME_2` and so forth. Gives each name with its text.
    pub(crate) fn parts(&self, name: &str) -> Vec<(String, String)> {
        let mut parts = Vec::new();
        for number in 0.. {
            let part = if number == 0 { name.to_owned() } else { format!("{name}_{number}") };
            match self.text(&part) {
                Some(text) => parts.push((part, text)),
                None if number > SPARSE_PARTS => break,
                None => {}
            }
        }
        parts
    }

    pub(crate) fn choice<T: Copy>(
        &self,
        name: &str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, SettingError> {
        let Some(value) = self.text(name).map(|value| value.replace('_', "-")) else { return Ok(None) };
        match choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&value)) {
            Some((_, choice)) => Ok(Some(*choice)),
            None => {
                let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
                Err(SettingError::invalid(name, format!("be one of: {}", words.join(", "))))
            }
        }
    }

    pub(crate) fn number(&self, name: &str, range: RangeInclusive<u32>) -> Result<Option<u32>, SettingError> {
        let Some(value) = self.text(name) else { return Ok(None) };
        let mut groups = value.split([',', '_', ' ']);
        let grouped_by_thousands = groups.next().is_some() && groups.all(|group| group.len() == 3);
        match value.replace([',', '_', ' '], "").parse() {
            Ok(number) if grouped_by_thousands && range.contains(&number) => Ok(Some(number)),
            _ => Err(SettingError::invalid(
                name,
                format!("be a whole number from {} to {}", range.start(), range.end()),
            )),
        }
    }

    fn limit(&self, name: &str, default: Option<u32>) -> Result<Option<u32>, SettingError> {
        if self.text(name).is_some_and(|value| value.eq_ignore_ascii_case("off")) {
            return Ok(None);
        }
        Ok(self
            .number(name, 1..=u32::MAX)
            .map_err(|_| SettingError::invalid(name, "be a whole number above 0, or off"))?
            .or(default))
    }

    /// Entries are split by commas or spaces. A JSON array reads the same.
    pub(crate) fn list(&self, name: &str) -> Vec<String> {
        let text = self.text(name).unwrap_or_default();
        let entries = text.trim_start_matches('[').split(|c: char| c == ',' || c.is_whitespace());
        let bare = entries.map(|entry| entry.trim_end_matches("\"]").trim_matches(['"', '\'']));
        bare.filter(|entry| !matches!(*entry, "" | "]")).map(str::to_owned).collect()
    }

    pub(crate) fn url(&self, name: &str) -> Result<Option<url::Url>, SettingError> {
        let Some(value) = self.text(name) else { return Ok(None) };
        match url::Url::parse(&value) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(Some(url)),
            _ => Err(SettingError::invalid(name, "be a URL that starts with https:// or http://")),
        }
    }

    /// A value that will be sent in a header.
    pub(crate) fn key(&self, name: &str) -> Result<Option<String>, SettingError> {
        match self.text(name) {
            Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Err(SettingError::NotHeaderText(name.to_owned()))
            }
            key => Ok(key),
        }
    }

    pub(crate) fn object(
        &self,
        name: &str,
    ) -> Result<serde_json::Map<String, serde_json::Value>, SettingError> {
        serde_json::from_str(self.text(name).as_deref().unwrap_or("{}"))
            .map_err(|_| SettingError::invalid(name, "be a JSON object"))
    }
}
