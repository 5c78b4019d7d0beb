//! Takes what a paused turn waits for: the browser's results, and the person's decisions on approvals.

use super::checkpoint::Checkpoint;
use super::effect::Socket;
use super::io::Io;
use super::open_turn::{OpenTurn, State};
use super::transcript::Settlement;
use super::transcript_store::TranscriptStore;
use super::turns::{Stop, Turns};
use crate::turn::{Answered, Driver};
use crate::wire::{Decision, ToolResult};
use serde_json::value::RawValue;

impl Turns {
    pub(super) fn result(&mut self, from: Socket, result: &ToolResult, io: &mut Io) {
        let Some(open) = &mut self.open else { return };
        let State::Waiting(progress) = &mut open.state else { return };
        let answered = progress.answer(result);
        if answered == Answered::HandedOver {
            progress.hand_over_calls();
        }
        io.start_all(progress.audits(io.now));
        if answered != Answered::Ignored {
            open.owner_is_behind |= self.transcript.record_result(result, io);
            open.stream.asking.as_mut().map(|asking| asking.edit(|message| message.take_result(result)));
            self.go_on(from, answered, result.tools, io);
        }
    }

    /// Returns false for a decision that comes too late.
    pub(super) fn decision(&mut self, from: Socket, decision: &Decision, io: &mut Io) -> bool {
        let Some(open) = &mut self.open else { return false };
        let State::Waiting(progress) = &mut open.state else { return false };
        let answered = progress.decide(decision);
        if answered == Answered::Ignored {
            return false;
        }
        let settlement = Settlement::Decided { call: &decision.call, approved: decision.approved };
        open.settle(&settlement, Some(&from.tab), &mut self.transcript, io);
        self.go_on(from, answered, decision.tools, io);
        true
    }

    fn go_on(&mut self, from: Socket, answered: Answered, tools: Option<&RawValue>, io: &mut Io) {
        let Some(open) = &mut self.open else { return };
        open.confirm(io).inspect(|message| self.writes.confirm_message(message));
        (open.owner, open.since, self.checkpoint.is_stale) = (from.tab, io.now, true);
        let is_unexpected = match answered {
            Answered::Ignored | Answered::Partly => return,
            Answered::HandedOver => return drop(self.stop(Stop::HandedOver, io)),
            Answered::Wholly => false,
            Answered::WithError => true,
        };
        let State::Waiting(progress) = std::mem::replace(&mut open.state, State::Over) else { return };
        open.continue_on(from.id, io);
        let past = match Checkpoint::past(io) {
            Ok(past) => past,
            Err(ending) => return self.conclude(*progress, ending, io),
        };
        let (agent, ids) = (io.agent.clone(), io.ids.fork());
        let (driver, events) =
            Driver::resume(agent, from.user, (ids, io.now), (past, *progress), tools, is_unexpected);
        self.apply(driver, None, events, io);
    }
}

impl OpenTurn {
    /// Tells every tab but `except`, so that no other keeps live buttons.
    pub(super) fn settle(
        &mut self,
        settlement: &Settlement,
        except: Option<&str>,
        store: &mut TranscriptStore,
        io: &mut Io,
    ) {
        for asking in self.stream.answers.iter_mut().chain(&mut self.stream.asking) {
            if asking.edit(|message| message.settle(settlement)) {
                let to =
                    io.sockets.iter().filter(|socket| Some(&*socket.tab) != except).map(|socket| socket.id);
                asking.send(to.collect(), io);
                store.record_settlement(settlement, io);
            }
        }
    }
}
