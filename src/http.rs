//! `POST /api/chat`: one stream of a turn as server-sent events, with nothing stored.

use crate::auth::{Refusal, User};
use crate::ids::Ids;
use crate::job::{Runner, Work};
use crate::reply::Reply;
use crate::text::{into_mended, to_json};
use crate::turn::{Driver, Ending, Event, Labels};
use crate::wire::{Body, Chunk, RequestError};
use futures::channel::mpsc;
use futures::future::{Either, join_all, pending, select};
use futures::{FutureExt, StreamExt};
use std::collections::VecDeque;
use std::pin::pin;

/// A connection that the browser has closed may go unnoticed until something is sent over it.
const KEEP_ALIVE_MS: u64 = 500;
/// How long that then takes, which is waited before each write.
const BOUNCE_MS: u64 = 25;

/// A request that has been let in.
pub struct HttpTurn {
    runner: Runner,
    driver: Driver,
    reply: Reply,
    /// Those that have yet to be acted on.
    events: VecDeque<Event>,
    /// Jobs for after the response, which must not wait for the host's audit.
    later: Vec<Work>,
}

impl HttpTurn {
    /// Does all that can still end in an HTTP error. `seed` must be random.
    pub async fn admit(runner: Runner, user: User, seed: u64, body: String) -> Result<Self, Refusal> {
        runner.agent.readiness().map_err(|error| Refusal::new(503, error))?;
        let mut turn =
            Self::open(runner, user, Ids::new(seed), body).map_err(|error| Refusal::new(400, error))?;
        while let Some(event) = turn.events.pop_front() {
            match event {
                Event::CatalogWanted(_) => {
                    let sentence = "The catalog's hash is not known. Send the request again with its routes.";
                    return Err(Refusal::new(409, sentence));
                }
                Event::Errand(work @ Work::Audit(_)) => turn.later.push(work),
                Event::Errand(work) => turn.runner.run(work, &drop).await,
                Event::Run(work @ Work::Account(..)) if turn.driver.is_opening() => {
                    turn.run(work, None).await
                }
                Event::End(ending @ Ending::Failed(_)) => {
                    let status = if turn.driver.is_over_limit() { 429 } else { 503 };
                    let runner = turn.runner.clone();
                    for work in turn.close(ending.outcome()).await {
                        match work {
                            Work::Export(request) => runner.platform.notify(request),
                            work => runner.run(work, &drop).await,
                        }
                    }
                    return Err(Refusal::new(status, ending.reason().map_or("", |why| &why.sentence)));
                }
                first => {
                    turn.events.push_front(first);
                    break;
                }
            }
        }
        Ok(turn)
    }

    fn open(runner: Runner, user: User, mut ids: Ids, body: String) -> Result<Self, RequestError> {
        let text = into_mended(body);
        let body = Body::parse(&text)?;
        let mut reply = Reply::new(body.reply_id().unwrap_or_else(|| ids.next()));
        let labels = Labels::of(&user, body.thread().as_deref(), &body);
        let mut driver =
            Driver::open(runner.agent.clone(), user, ids, runner.platform.now(), &body, (None, labels))?;
        driver.leave_approvals_to_the_browser(&body);
        let events = encode(driver.start(None, false), &mut reply, &runner);
        Ok(Self { runner, driver, reply, events, later: Vec::new() })
    }

    /// Runs the turn until its stream ends, or until `gone` says that no one is reading.
    pub async fn stream(mut self, send: impl Fn(String), gone: impl Future) {
        let write = |chunks: Vec<Chunk>| {
            if !chunks.is_empty() {
                send(chunks.iter().map(|chunk| format!("data: {}\n\n", to_json(chunk))).collect());
            }
        };
        let platform = self.runner.platform.clone();
        let keep_alive = async {
            loop {
                platform.sleep(KEEP_ALIVE_MS).await;
                send(":\n\n".to_owned());
            }
        };
        let ending = select(pin!(self.follow(&write, gone)), pin!(keep_alive)).await.factor_first().0;
        if let Some(why) = ending.as_ref().and_then(Ending::reason) {
            write(vec![Chunk::Error { error_text: why.sentence.clone(), code: why.code }]);
        }
        // Tokens are counted before the end is sent, so that the next request finds them counted.
        let runner = self.runner.clone();
        let later = self.close(ending.as_ref().map_or("stopped", Ending::outcome)).await;
        send("data: [DONE]\n\n".to_owned());
        // The response ends here, and does not wait for the collector.
        drop(send);
        join_all(later.into_iter().map(|work| runner.run(work, &drop))).await;
    }

    /// Acts on events until the stream's end, or gives `None` once the reader is gone.
    async fn follow(&mut self, write: &dyn Fn(Vec<Chunk>), gone: impl Future) -> Option<Ending> {
        let mut gone = pin!(gone);
        // The server may have made calls of its own, with no job.
        write(self.reply.take());
        loop {
            match self.events.pop_front()? {
                Event::End(ending) => return Some(ending),
                Event::Errand(work @ Work::Audit(_)) => self.later.push(work),
                Event::Errand(work) => self.runner.run(work, &drop).await,
                Event::Write(started, work) => {
                    self.reply.announce(started.call);
                    write(self.reply.take());
                    if let Either::Left(_) =
                        select(gone.as_mut(), self.runner.platform.sleep(BOUNCE_MS)).await
                    {
                        return None;
                    }
                    self.run(work, Some(write)).await;
                }
                Event::Run(work) => {
                    if let Either::Left(_) = select(gone.as_mut(), pin!(self.run(work, Some(write)))).await {
                        return None;
                    }
                }
                Event::Output(_) | Event::Warning(_) | Event::Inspection(_) | Event::CatalogWanted(_) => {}
            }
        }
    }

    /// Runs a job until the turn has something else to do. Without `write`, the chunks wait for the stream.
    async fn run(&mut self, work: Work, write: Option<&dyn Fn(Vec<Chunk>)>) {
        let Self { runner, driver, reply, events, .. } = self;
        let (sender, mut reports) = mpsc::unbounded();
        let relay = |report| drop(sender.unbounded_send(report));
        let job = runner.run(work, &relay).then(|()| pending::<()>());
        let steer = async {
            while events.is_empty() {
                let report = reports.select_next_some().await;
                *events = encode(driver.report(runner.platform.now(), report), reply, runner);
                write.inspect(|write| write(reply.take()));
            }
        };
        select(pin!(job), pin!(steer)).await;
    }

    /// Gives the jobs that audit the changes and export the trace.
    async fn close(self, outcome: &str) -> Vec<Work> {
        let (progress, bill) = self.driver.close();
        progress
            .tally
            .log_lines(outcome, self.runner.platform.now())
            .for_each(|line| self.runner.platform.log(&line));
        if let Some(work) = bill {
            self.runner.run(work, &drop).await;
        }
        let export = progress.tally.export(&self.runner.agent, outcome, self.runner.platform.now());
        self.later.into_iter().chain(export).collect()
    }
}

/// Writes output and warnings out, and gives the other events.
fn encode(events: Vec<Event>, reply: &mut Reply, runner: &Runner) -> VecDeque<Event> {
    let mut rest = VecDeque::new();
    for event in events {
        match event {
            Event::Output(output) => reply.write(output),
            Event::Warning(text) => runner.platform.warn(&text),
            Event::Inspection(step) => reply.inspect(step),
            other => rest.push_back(other),
        }
    }
    rest
}
