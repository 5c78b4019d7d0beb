//! The `ThreadHub` Durable Object: gives the engine's hub its storage and its sockets.

use crate::platform::{Workerd, now, seed, set_alarm};
use crate::sockets::Sockets;
use crate::sql::Database;
use crate::{config, texts, thread_store};
use lendhand::User;
use lendhand::driver::{Command, Hub, Renewal, Runner, Socket};
use std::cell::OnceCell;
use std::rc::Rc;
use worker::{Env, Method, Request, Response, Result, State, WebSocket};

const MIGRATIONS: [&[&str]; 1] = [&[texts::TABLE, thread_store::TABLE]];

/// One user's threads and account.
pub struct HubObject {
    state: State,
    env: Env,
    configure: config::Configure,
    sockets: Sockets,
    awake: OnceCell<(Runner, Database)>,
}

#[allow(missing_docs)]
impl HubObject {
    pub fn new(state: State, env: Env, configure: config::Configure) -> Self {
        Self { sockets: Sockets::surviving(&state, None).0, state, env, configure, awake: OnceCell::new() }
    }

    fn hub(&self) -> Result<Hub<'_>> {
        let (runner, store) = match self.awake.get() {
            Some(awake) => awake,
            None => {
                let runner = Runner {
                    agent: config::agent(&self.env, self.configure).map_err(|error| error.to_string())?,
                    platform: Rc::new(Workerd(self.env.clone())),
                };
                let database = Database::new(self.state.storage(), &MIGRATIONS);
                database.has_tables()?;
                self.awake.get_or_init(|| (runner, database))
            }
        };
        Ok(Hub { runner, store })
    }

    /// Closes the sockets whose sign-in has run out, and gives the others.
    fn signed_in(&self) -> Vec<Socket> {
        let (expired, live): (Vec<_>, _) =
            self.sockets.all().into_iter().partition(|socket| socket.user.has_expired(now()));
        expired.iter().for_each(|socket| self.sockets.expire(socket.id));
        live
    }

    pub async fn fetch(&self, mut request: Request) -> Result<Response> {
        let hub = self.hub()?;
        if request.method() == Method::Post {
            let json = request.text().await?;
            return match serde_json::from_str(&json) {
                Ok(Command::EraseUser(id)) => self.erase(&hub, &User::new(id)).await,
                _ => Response::ok(hub.query(&json)),
            };
        }
        let (socket, response) = self.sockets.accept(&self.state, &request)?;
        hub.greeting(&socket.thread).iter().for_each(|frame| self.sockets.send(socket.id, frame));
        self.sockets.ask_to_renew(socket.id);
        self.alarm()?;
        Ok(response)
    }

    /// Answers 202 while there is more to erase.
    async fn erase(&self, hub: &Hub<'_>, user: &User) -> Result<Response> {
        if !hub.erase_chats(user).await.map_err(|error| error.to_string())? {
            return Ok(Response::empty()?.with_status(202));
        }
        self.sockets.all().iter().for_each(|socket| self.sockets.expire(socket.id));
        self.state.storage().delete_alarm().await?;
        self.state.storage().delete_all().await?;
        self.awake.get().inspect(|(_, database)| database.erased());
        Ok(Response::empty()?.with_status(204))
    }

    pub async fn message(&self, connection: &WebSocket, text: String) -> Result<()> {
        let id = self.sockets.id(connection);
        let Some(sender) = self.signed_in().into_iter().find(|socket| Some(socket.id) == id) else {
            return Ok(());
        };
        if let Some(renewal) = Renewal::read(&text) {
            self.sockets.renew(sender.id, renewal, self.hub()?.runner).await;
            return Ok(());
        }
        let replies = self.hub()?.frame(&sender.user, &text, seed()).await;
        for socket in self.signed_in() {
            replies.to_all.iter().for_each(|frame| self.sockets.send(socket.id, frame));
        }
        replies.to_sender.iter().for_each(|frame| self.sockets.send(sender.id, frame));
        Ok(())
    }

    pub fn closed(&self, connection: &WebSocket, _clean: bool) -> Result<()> {
        if let Some(id) = self.sockets.id(connection) {
            self.sockets.close(id, 1000, "");
        }
        Ok(())
    }

    pub fn alarm(&self) -> Result<()> {
        if let Some(at) = self.signed_in().iter().filter_map(|socket| socket.user.expires_at).min() {
            set_alarm(&self.state, at);
        }
        Ok(())
    }
}
