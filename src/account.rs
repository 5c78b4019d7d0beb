//! What a user's turns share across threads and routes. It lives in the user's hub.

use crate::platform::{Class, Platform, within};
use crate::settings::Settings;
use crate::text::to_json;
use serde::{Deserialize, Serialize};

const MINUTE_MS: u64 = 60_000;
const DAY_MS: u64 = 24 * 60 * MINUTE_MS;
const CALL_MS: u64 = 10_000;

/// What is about to be spent on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// A person's message.
    Turn,
    /// Results that arrive as a request of their own.
    Continuation,
    /// A thread's title.
    Title,
    /// Messages that a browser has set, with no turn.
    Sync,
}

/// A request to an account.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Query {
    /// Count one more, unless a limit has been reached.
    Admit(Purpose),
    /// Note that this thread may store something, so that it can be erased. With a purpose, `Admit` first.
    Visit(String, Option<Purpose>),
    /// Like `Admit`, and then note a thread's new size, unless that would take the user past their storage.
    Reserve(Purpose, ThreadSize),
    /// Note a thread's size.
    Stored(ThreadSize),
    /// Count these tokens.
    Spend(u64),
    /// The routes with this hash, if they are cached.
    Catalog(String),
    /// Cache these routes.
    KeepCatalog(String),
    /// Calls with these signatures now wait for approval.
    OpenApprovals(Vec<String>),
    /// Close those of them that are open, and say which of these calls have started.
    CloseApprovals(Vec<String>, Vec<String>),
    /// Note that a write starts, unless its message has started one that is not among these calls.
    Claim(Start, Vec<String>),
    /// Forget that this call started.
    Release(String),
}

/// A write that a message has started. A stored format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// A digest of the thread, and of the message's id and text.
    pub(crate) message: String,
    pub(crate) call: String,
    /// As the person knows it.
    pub(crate) tool: String,
}

/// How much a thread's transcript holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ThreadSize {
    pub(crate) thread: String,
    pub(crate) bytes: u64,
}

/// An account's answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    /// Go on.
    Granted,
    /// A sentence for the person.
    Denied(String),
    /// The routes that were asked for.
    Catalog(String),
    /// The approvals that were open until now, and the calls that have started.
    Closed(Vec<String>, Vec<String>),
    /// The message has started a write with this tool before.
    Started(String),
    /// The account could not be reached or read, or does not have what was asked for.
    Unavailable,
}

pub(crate) async fn ask(platform: &dyn Platform, account: &str, query: &Query) -> Verdict {
    let answer = within(platform, CALL_MS, platform.call(Class::Hub, account, to_json(query))).await;
    answer.and_then(|answer| serde_json::from_str(&answer.ok()?).ok()).unwrap_or(Verdict::Unavailable)
}

/// For the person.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LimitError {
    #[error("You have reached today's limit for the assistant, which resets at midnight UTC.")]
    Tokens,
    #[error("You have reached the limit of messages a minute, so try again in {seconds} seconds.")]
    Messages { seconds: u64 },
    #[error("Your conversations have reached the limit of {megabytes} MB, so delete a thread to go on.")]
    Storage { megabytes: u32 },
}

/// Counts toward the limits. A stored format.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Meter {
    turns: Window,
    continuations: Window,
    titles: Window,
    syncs: Window,
    tokens: Window,
    /// Over all of the user's transcripts.
    stored_bytes: u64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Window {
    ends: u64,
    count: u64,
}

impl Window {
    fn renewed(&mut self, now: u64, ends: u64) -> &mut Self {
        if now >= self.ends {
            *self = Self { ends, count: 0 };
        }
        self
    }

    fn check(&self, now: u64, most: u64) -> Result<(), LimitError> {
        let seconds = self.ends.saturating_sub(now).div_ceil(1000).max(2);
        if self.count < most { Ok(()) } else { Err(LimitError::Messages { seconds }) }
    }
}

impl Meter {
    fn today(&mut self, now: u64) -> &mut Window {
        self.tokens.renewed(now, now - now % DAY_MS + DAY_MS)
    }

    pub(crate) fn spend(&mut self, now: u64, tokens: u64) {
        let today = self.today(now);
        today.count = today.count.saturating_add(tokens);
    }

    /// Whether a transcript may go from `before` to `after` bytes. It may always shrink.
    pub(crate) fn has_room(&self, before: u64, after: u64, settings: &Settings) -> Result<(), LimitError> {
        let total = self.stored_bytes.saturating_sub(before).saturating_add(after);
        match settings.storage_mb {
            Some(megabytes) if after > before && total > u64::from(megabytes) << 20 => {
                Err(LimitError::Storage { megabytes })
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn resize(&mut self, before: u64, after: u64) {
        self.stored_bytes = self.stored_bytes.saturating_sub(before).saturating_add(after);
    }

    pub(crate) fn admit(
        &mut self,
        now: u64,
        purpose: Purpose,
        settings: &Settings,
    ) -> Result<(), LimitError> {
        if settings.tokens_per_day.is_some_and(|most| self.today(now).count >= most.into()) {
            return Err(LimitError::Tokens);
        }
        let Some(turns) = settings.turns_per_minute.map(u64::from) else { return Ok(()) };
        let steps = turns * u64::from(settings.max_steps);
        let (window, most) = match purpose {
            Purpose::Turn => (&mut self.turns, turns),
            Purpose::Continuation => (&mut self.continuations, steps),
            Purpose::Title => (&mut self.titles, turns),
            Purpose::Sync => {
                // What could not be sent as a message is not taken this way either.
                if now < self.turns.ends {
                    self.turns.check(now, turns)?;
                }
                (&mut self.syncs, steps)
            }
        };
        window.renewed(now, now + MINUTE_MS).check(now, most)?;
        window.count += 1;
        Ok(())
    }
}
