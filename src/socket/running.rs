//! Moves the open turn along: from a request, a result or a job's report to its next job or its end.

use super::effect::{Effect, Socket, Store};
use super::stream::{Link, Stream};
use super::transcript::Transcript;
use super::{Chat, INTERRUPTED, Open, State, checkpoint};
use crate::job::{JobId, Report, Work};
use crate::text::mend_json;
use crate::turn::{Answered, Ending, Next, Progress, Reply, Turn};
use crate::wire::{Body, Notice, RequestError, Response, ServerFrame, ToolResult};

/// assistant-ui fails a pending call just before it sends a new message. Waiting this long
/// after an error result lets that message arrive before a model request is spent.
const SETTLE_MS: u64 = 250;

impl Chat {
    pub(super) fn request(
        &mut self,
        from: Socket,
        id: String,
        body: Result<String, RequestError>,
        store: &dyn Store,
    ) {
        let Socket { id: socket, tab, user, .. } = from;
        let opened = body.and_then(|body| {
            let body = mend_json(&body);
            let body = Body::parse(&body)?;
            self.drop_turn("superseded");
            let transcript = self.merged(&body, store)?;
            let body = body.with_messages(transcript.as_ref().map(Transcript::messages));
            let opened =
                Turn::open(self.agent.clone(), user, self.ids.fork(), self.now, body, self.catalog.clone())?;
            transcript.iter().for_each(|transcript| transcript.save(&mut self.out));
            Ok(opened)
        });
        let (turn, reply, next) = match opened {
            Ok(opened) => opened,
            Err(sentence) => {
                return self
                    .out
                    .send(socket, &ServerFrame::Response(Response::failed(&id, &sentence.to_string())));
            }
        };
        self.open = Some(Open {
            bystanders: self
                .sockets
                .iter()
                .map(|other| other.tab.clone())
                .filter(|other| *other != tab)
                .collect(),
            owner: tab,
            since: self.now,
            state: State::Over,
            stream: Stream::new(id, Link::Attached { socket, asked: true }),
            probe: None,
        });
        self.stored.changed = true;
        self.proceed(Box::new(turn), reply, next);
    }

    pub(super) fn result(&mut self, from: Socket, result: &ToolResult, store: &dyn Store) {
        let Socket { id: socket, tab, user, .. } = from;
        self.record_result(result, store);
        let Some(open) = &mut self.open else { return };
        let State::Waiting(progress) = &mut open.state else { return };
        let answered = progress.answer(result);
        if answered == Answered::Ignored {
            return;
        }
        open.owner = tab;
        open.since = self.now;
        self.stored.changed = true;
        match answered {
            Answered::Ignored | Answered::Partly => return,
            Answered::HandedOver => return self.drop_turn("handed-over"),
            Answered::Wholly | Answered::WithError => {}
        }
        let progress = std::mem::take(&mut **progress);
        open.state = State::Over;
        open.stream = Stream::new(self.ids.next(), Link::Detached);
        self.expect_probe(socket);
        let Some(past) = checkpoint::past(store) else {
            return self.conclude(progress, Ending::Failed(INTERRUPTED.to_owned()));
        };
        let mut turn = Turn::resume(self.agent.clone(), user, self.ids.fork(), past, progress, result.tools);
        let next =
            if answered == Answered::WithError { Next::Run(Work::Wait(SETTLE_MS)) } else { turn.think() };
        let reply = Reply::new(self.ids.next());
        self.proceed(Box::new(turn), reply, next);
    }

    pub(super) fn report(&mut self, from: JobId, report: Report) {
        let Some(open) = &mut self.open else { return };
        if let Link::Expected { socket, job } = open.stream.link
            && job == from
        {
            return open.stream.offer(socket, None, false, &mut self.out);
        }
        let State::Running { job, turn, reply } = &mut open.state else { return };
        if *job != from {
            return;
        }
        let next = turn.report(self.now, report, reply);
        open.stream.write(reply.take(), &mut self.out);
        if let Some(next) = next {
            self.advance(next);
        }
    }

    pub(super) fn catalog(&mut self, hash: &str, routes: &str) {
        if let Some(Open { state: State::Running { turn, .. }, .. }) = &mut self.open
            && turn.missing_catalog() == Some(hash)
        {
            let next = turn.take_catalog(hash, routes);
            self.advance(next);
        }
    }

    /// Leaves the running job for the next.
    fn advance(&mut self, next: Next) {
        let Some(open) = &mut self.open else { return };
        if let State::Running { job, turn, reply } = std::mem::replace(&mut open.state, State::Over) {
            self.out.push(Effect::Abort(job));
            self.proceed(turn, reply, next);
        }
    }

    fn proceed(&mut self, mut turn: Box<Turn>, reply: Reply, next: Next) {
        let Some(open) = &mut self.open else { return };
        let warnings = turn.take_warnings();
        let request = turn.missing_catalog().map(|hash| Notice::CatalogRequest { hash: hash.to_owned() });
        for notice in warnings.iter().cloned().map(|message| Notice::Warning { message }).chain(request) {
            for socket in self.sockets.iter().filter(|socket| socket.tab == open.owner) {
                self.out.send(socket.id, &notice);
            }
        }
        warnings.into_iter().for_each(|warning| self.out.push(Effect::Warn(warning)));
        for errand in turn.take_errands() {
            self.out.start(errand);
        }
        self.catalog = turn.past().catalog.clone().or(self.catalog.take());
        match next {
            Next::Run(work) => open.state = State::Running { job: self.out.start(work), turn, reply },
            Next::End(ending) => {
                if ending == Ending::Paused {
                    self.stored.keep_past(turn.past(), &mut self.out);
                }
                let progress = self.settle(*turn);
                self.conclude(progress, ending);
            }
        }
    }

    /// Has the stream's tokens counted. No one waits for that job.
    pub(super) fn settle(&mut self, turn: Turn) -> Progress {
        let (progress, bill) = turn.close();
        if let Some(work) = bill {
            self.out.start(work);
        }
        progress
    }

    fn conclude(&mut self, progress: Progress, ending: Ending) {
        self.note_stream_end();
        let Some(open) = &mut self.open else { return };
        if ending == Ending::Paused {
            open.state = State::Waiting(Box::new(progress));
        } else {
            self.out.push(Effect::Log(progress.tally.log_line(ending.outcome(), self.now)));
        }
        open.since = self.now;
        open.stream.end(ending);
        self.stored.changed = true;
    }
}
