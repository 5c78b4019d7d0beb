//! Erases every chat that a user has had a turn in, whether or not it is in their list.

use super::{Hub, SIZE, VISITED};
use crate::auth::User;
use crate::platform::{Class, Command, StoreError};
use crate::text::to_json;

/// Of each kind, at one call.
const BATCH: usize = 100;

impl Hub<'_> {
    /// Returns whether none is left. A chat goes before its name does, so a failure can be tried again.
    pub async fn erase_chats(&self, user: &User) -> Result<bool, StoreError> {
        let mut names: Vec<String> =
            self.store.below(u64::MAX, BATCH)?.into_iter().map(|(_, it)| it.id).collect();
        for prefix in [SIZE, VISITED] {
            names.extend(
                self.store
                    .keys(prefix, BATCH)?
                    .iter()
                    .filter_map(|key| Some(key.strip_prefix(prefix)?.to_owned())),
            );
        }
        for name in &names {
            let erased =
                self.runner.platform.call(Class::Chat, &user.chat_object(name), to_json(&Command::Erase));
            erased.await.map_err(|_| StoreError)?;
            self.store.delete(name)?;
            [SIZE, VISITED].iter().try_for_each(|prefix| self.store.write(&format!("{prefix}{name}"), ""))?;
        }
        Ok(names.is_empty())
    }
}
