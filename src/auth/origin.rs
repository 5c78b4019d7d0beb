//! Which pages may use the Worker.

use crate::settings::{Reader, SettingError};
use url::{Host, Origin, Url};

/// What a page may do with the Worker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// Nothing.
    None,
    /// What any page may: use it with a token, but not with the browser's cookies.
    Anyone,
    /// Use it, with cookies too.
    Named,
}

pub(super) enum Origins {
    /// The Worker's own, and any on this machine while the Worker is on it too.
    Local,
    /// The Worker's own, and these.
    Listed(Vec<Origin>),
    Any,
}

impl Origins {
    pub(super) fn read(reader: &Reader) -> Result<Self, SettingError> {
        let entries = reader.list("ALLOWED_ORIGINS");
        if entries.iter().any(|entry| entry == "*") {
            return Ok(Self::Any);
        }
        let origin = |entry: &String| {
            let url = Url::parse(entry).ok().filter(|url| url.origin().is_tuple() && !entry.contains('*'));
            url.map(|url| url.origin()).ok_or_else(|| {
                SettingError::invalid(
                    "ALLOWED_ORIGINS",
                    "be * or a list of whole origins, such as https://app.example.com",
                )
            })
        };
        let listed = entries.iter().map(origin).collect::<Result<Vec<_>, _>>()?;
        Ok(if listed.is_empty() { Self::Local } else { Self::Listed(listed) })
    }

    pub(super) fn trust(&self, origin: &str, own: &Url) -> Trust {
        match (self, Url::parse(origin)) {
            (_, Ok(page)) if page.origin() == own.origin() => Trust::Named,
            (Self::Listed(listed), Ok(page)) if listed.contains(&page.origin()) => Trust::Named,
            (Self::Local, Ok(page)) if is_loopback(&page) && is_loopback(own) => Trust::Named,
            (Self::Any, _) => Trust::Anyone,
            _ => Trust::None,
        }
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
