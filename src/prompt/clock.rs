//! The person's date and time. The date is in the system text, and the time goes with their last
//! message, so that a request's opening bytes change only at midnight.

use crate::wire;
use chrono::{DateTime, FixedOffset, TimeDelta};
use serde::{Deserialize, Serialize};

pub(super) const LANGUAGE: &str = "Unless told otherwise, reply in the language that they write in.";
const NAME_BYTES: usize = 64;
const NAMED_DAYS: usize = 20;

/// A stored format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub date: String,
    /// The time, if the browser gave it, and the dates of the days that the message names.
    pub time: Option<String>,
}

/// For the developer.
#[derive(Debug, thiserror::Error)]
#[error(
    "The request's \"clock\" was ignored: it needs \"now\" in RFC 3339, such as 2031-03-04T09:30:00+01:00."
)]
pub(crate) struct ClockError;

impl Clock {
    /// `now` is the server's own time, in milliseconds since the Unix epoch.
    pub(crate) fn of_server(now: u64) -> Self {
        let now =
            DateTime::from_timestamp_millis(now.try_into().unwrap_or_default()).unwrap_or_default().into();
        Self {
            date: format!("{} The person's time zone is not known, so these dates are in UTC.", days(now)),
            time: None,
        }
    }

    pub(crate) fn of_person(json: &str) -> Result<Self, ClockError> {
        let wire::Clock { now, time_zone, locale, days: named } =
            serde_json::from_str(json).map_err(|_| ClockError)?;
        let now = DateTime::parse_from_rfc3339(now.trim()).map_err(|_| ClockError)?;
        let zone = time_zone.as_deref().and_then(name).map(|zone| format!("{zone}, ")).unwrap_or_default();
        let locale = locale.as_deref().and_then(name).map(|locale| format!(", and their locale is {locale}"));
        let date = format!(
            "{} The person's time zone is {zone}UTC{}{}. {LANGUAGE}",
            days(now),
            now.offset(),
            locale.unwrap_or_default()
        );
        let named = days_named(now, &named.unwrap_or_default());
        Ok(Self { date, time: Some(format!("(Sent at {}.{named})", now.format("%H:%M"))) })
    }
}

fn after(now: DateTime<FixedOffset>, days: i32) -> DateTime<FixedOffset> {
    now.checked_add_signed(TimeDelta::days(days.into())).unwrap_or(now)
}

/// A small model picks the wrong date from the week in the system text. Each sentence is made from the date
/// alone, so it is true whichever day the person means, and holds no word of the browser's.
fn days_named(now: DateTime<FixedOffset>, named: &[wire::Day]) -> String {
    let named = named.get(..NAMED_DAYS).unwrap_or(named);
    let sentence = |wire::Day { name, offset }: &wire::Day| {
        let is_weekday =
            named.iter().any(|it| it.name == *name && matches!(it.offset.abs_diff(*offset), 7 | 14));
        let wording = match offset {
            1..=7 if is_weekday => "The coming %A is".to_owned(),
            -7..=-1 if is_weekday => "Last %A was".to_owned(),
            1 => "Tomorrow is".to_owned(),
            -1 => "Yesterday was".to_owned(),
            2..=366 => format!("In {offset} days it is"),
            -366..=-2 => format!("{} days ago it was", -offset),
            _ => return None,
        };
        Some(after(now, *offset).format(&format!(" {wording} %Y-%m-%d.")).to_string())
    };
    let mut told = std::collections::BTreeSet::new();
    named.iter().filter_map(sentence).filter(|sentence| told.insert(sentence.clone())).collect()
}

/// Models miscount days, so the coming week is spelled out.
fn days(now: DateTime<FixedOffset>) -> String {
    let day = |ahead| after(now, ahead).format("%A %Y-%m-%d").to_string();
    let coming: Vec<String> = (2..=7).map(day).collect();
    format!("Today is {}. Tomorrow is {}, and then come {}.", day(0), day(1), coming.join(", "))
}

/// The browser's word goes into the system text, so it may be nothing but a name.
fn name(text: &str) -> Option<&str> {
    let is_name =
        |text: &&str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/_+-".contains(&byte));
    Some(text.trim()).filter(|text| (1..=NAME_BYTES).contains(&text.len())).filter(is_name)
}
