//! `POST /api/chat`: one stream of a turn as server-sent events, with nothing stored.

use crate::auth::{Refusal, User};
use crate::ids::Ids;
use crate::job::{Runner, Work};
use crate::text::{mend_json, to_json};
use crate::turn::{Ending, Next, Reply, Turn};
use crate::wire::{Body, Chunk};
use futures::channel::mpsc;
use futures::future::{Either, pending, select};
use futures::{FutureExt, StreamExt};
use std::pin::pin;

/// A request that has been let in.
pub struct HttpTurn {
    runner: Runner,
    turn: Turn,
    reply: Reply,
}

impl HttpTurn {
    /// Does all that can still end in an HTTP error. `seed` must be random.
    pub async fn admit(runner: Runner, user: User, seed: u64, body: &str) -> Result<(Self, Work), Refusal> {
        runner.agent.readiness().map_err(|error| Refusal::new(503, error))?;
        let (turn, reply, mut next) = Body::parse(&mend_json(body))
            .and_then(|body| {
                Turn::open(runner.agent.clone(), user, Ids::new(seed), runner.platform.now(), body, None)
            })
            .map_err(|error| Refusal::new(400, error))?;
        let mut post = Self { runner, turn, reply };
        loop {
            for errand in post.turn.take_errands() {
                post.runner.run(errand, &drop).await;
            }
            next = match next {
                _ if post.turn.missing_catalog().is_some() => {
                    return Err(Refusal::new(
                        409,
                        "The catalog's hash is not known. Send the request again with its routes.",
                    ));
                }
                Next::Run(work @ Work::Account(..)) => post.run(work, &drop).await,
                Next::Run(work) => return Ok((post, work)),
                Next::End(ending) => {
                    let status = if post.turn.cause() == Some("limit") { 429 } else { 503 };
                    post.close(ending.outcome()).await;
                    return Err(Refusal::new(status, ending.sentence().unwrap_or_default()));
                }
            };
        }
    }

    /// Runs the turn from `work` until its stream ends, or until `gone` says that no one is reading.
    pub async fn stream(mut self, work: Work, send: impl Fn(String), gone: impl Future) {
        let write = |chunks: Vec<Chunk>| {
            if !chunks.is_empty() {
                send(chunks.iter().map(|chunk| format!("data: {}\n\n", to_json(chunk))).collect());
            }
        };
        let (mut next, mut gone) = (Next::Run(work), pin!(gone));
        let ending = loop {
            next = match next {
                Next::End(ending) => break Some(ending),
                Next::Run(work) if self.turn.may_be_writing() => self.run(work, &write).await,
                Next::Run(work) => match select(gone.as_mut(), pin!(self.run(work, &write))).await {
                    Either::Left(_) => break None,
                    Either::Right((next, _)) => next,
                },
            };
        };
        if let Some(sentence) = ending.as_ref().and_then(Ending::sentence) {
            write(vec![Chunk::Error { error_text: sentence.to_owned() }]);
        }
        // Tokens are counted before the end is sent, so that the next request finds them counted.
        self.close(ending.as_ref().map_or("stopped", Ending::outcome)).await;
        send("data: [DONE]\n\n".to_owned());
    }

    async fn run(&mut self, work: Work, write: &dyn Fn(Vec<Chunk>)) -> Next {
        let Self { runner, turn, reply } = self;
        let (sender, mut reports) = mpsc::unbounded();
        let relay = |report| drop(sender.unbounded_send(report));
        let job = runner.run(work, &relay).then(|()| pending());
        let steer = async {
            loop {
                let next = turn.report(runner.platform.now(), reports.select_next_some().await, reply);
                write(reply.take());
                turn.take_warnings().iter().for_each(|warning| runner.platform.warn(warning));
                if let Some(next) = next {
                    return next;
                }
            }
        };
        select(pin!(job), pin!(steer)).await.factor_first().0
    }

    async fn close(self, outcome: &str) {
        let (progress, bill) = self.turn.close();
        self.runner.platform.log(&progress.tally.log_line(outcome, self.runner.platform.now()));
        if let Some(work) = bill {
            self.runner.run(work, &drop).await;
        }
    }
}
