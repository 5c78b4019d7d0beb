// Answers the calls that a turn finds open when it is taken over, if it is known what came of them.

import type { CallPart } from "../base/ui-message.ts";
import type { AppState } from "../lending/app.ts";
import { LEFT } from "../lending/job.ts";
import { newsOf } from "../lending/visit.ts";
import { answered, type Call, mapCalls, openCalls } from "../storage/messages.ts";
import type { History } from "./history.ts";
import { spanOf, updateTurn } from "./spans.ts";

/** Gives whether each now has its answer. None is ever run again. */
export async function answerOpenCalls(
  calls: Call[],
  turn: string,
  { app, history }: { app: AppState | undefined; history: History },
  signal: AbortSignal,
): Promise<boolean> {
  const reader = app?.reader;
  if (!reader) return false;
  const asking = spanOf(history.messages, turn)?.turn.asking ?? [];
  // Only the chat was replaced, as Turbo does with all of the body. The step that it began is still going.
  if (asking.length === 0 && calls.some(({ id }) => reader.hasBegun(id))) {
    const isAnswered = (): boolean => !spanOf(history.messages, turn)?.replies.flatMap(openCalls).length;
    await history.changes.until(isAnswered, signal);
    return true;
  }
  const arrival = await reader.arrival(calls);
  if (!arrival) return false;
  const [output, page] = [{ ...arrival.outcome, ...newsOf(app, arrival.readiness) }, app.pin()];
  const unbegun = [...arrival.waiting, ...asking];
  const answer = (part: CallPart): CallPart => {
    const id = part.toolCallId;
    if (part.state !== "input-available" || !calls.some((call) => call.id === id)) return part;
    const other = unbegun.includes(id) ? LEFT : { unanswered: true, started: true };
    return answered(part, id === arrival.call ? output : other);
  };
  await history.change((messages) =>
    updateTurn(
      messages.map((message) => mapCalls(message, answer)),
      turn,
      () => ({ page }),
    ),
  );
  return true;
}
