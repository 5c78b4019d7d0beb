// Ends a run or an undo, by itself or after its page has gone, and brings the conversation into line with it.

import type { Part } from "../../../base/ui-message.ts";
import type { Done, Message } from "../../../storage/messages.ts";
import type { Keeper } from "../../keeper.ts";
import { answered, isCall, outcomeOf, withLocal } from "../../shared.ts";
import { audit } from "./audit.ts";
import { type Entry, Ledger, type Summary, type Tally } from "./ledger.ts";
import { FEW, isUndone, isWritten, resultOf, tallyOf, toldOfUndo } from "./outcome.ts";

export type Ending = Pick<Tally, "ending" | "fault">;

/** Changes the call's part, or the record that stands for it since an edit. */
export function amending(call: string, change: (part: Part) => Part): (messages: Message[]) => Message[] {
  const isIt = (part: Part): boolean =>
    isCall(part) ? part.toolCallId === call : part.type === "data-ran" && Object(part.data).change === call;
  return (messages) =>
    messages.map((message) => {
      const parts = message.parts.map((part) => (isIt(part) ? change(part) : part));
      return parts.every((part, at) => part === message.parts[at]) ? message : { ...message, parts };
    });
}

export function afterRun(summary: Summary, entries: Entry[], ending: Ending): Summary {
  const done = entries.filter(({ run }) => run.state === "done");
  return {
    ...summary,
    phase: "still",
    run: { ...tallyOf(entries, "run", summary.run.total), ...ending },
    names: done.slice(0, FEW).map(({ label }) => label.told),
    canUndo: summary.canUndo && (summary.kind === "create" ? done.length > 0 : entries.some(isWritten)),
  };
}

/** The model is told before the summary says that it is over, so that a crash between the two loses nothing. */
export async function closeUndo(
  keeper: Keeper,
  ledger: Ledger,
  summary: Summary,
  ending: Ending,
): Promise<void> {
  const written = (await ledger.entries()).filter(isWritten);
  const undo = { ...tallyOf(written, "undo", written.length), ...ending };
  const isNews = (entry: Entry): boolean => entry.undo?.round === summary.undos;
  const isWhole = written.every(isUndone);
  const mark = (part: Part): Part => (isCall(part) && isWhole ? withLocal(part, { isUndone: true }) : part);
  const ran: Done = { name: "undo", input: { of: summary.tool }, told: toldOfUndo(summary, undo) };
  if (written.length > 0) await keeper.change(amending(ledger.call, mark), ran);
  audit(keeper, ledger.call, summary, "undo", written.filter(isNews));
  const canUndo = written.some((entry) => !isUndone(entry) && entry.undo?.state !== "unknown");
  await ledger.save({ ...summary, phase: "still", undo, canUndo });
}

/** Call it under the ledger's lock. Whatever is still going by its summary then has no page left to run it. */
export async function recover(keeper: Keeper, ledger: Ledger): Promise<Summary | undefined> {
  const summary = await ledger.summary();
  if (!summary || summary.phase === "still") return summary;
  if (summary.phase === "undoing") await closeUndo(keeper, ledger, summary, { ending: "interrupted" });
  else {
    const entries = await ledger.entries();
    await ledger.save(afterRun(summary, entries, { ending: "interrupted" }));
    audit(keeper, ledger.call, summary, "run", entries);
  }
  return ledger.summary();
}

/** Waits until no tab is at work on the change. A call that was closed with no outcome then gets its real one. */
export async function settle(keeper: Keeper, call: string): Promise<void> {
  const ledger = new Ledger(keeper, call);
  const summary = await ledger.alone(() => recover(keeper, ledger));
  if (!summary) return;
  const result: { told?: string; error?: string } = resultOf(summary);
  const fill = amending(call, (part) => {
    if (isCall(part)) return outcomeOf(part) === "started" ? answered(part, result) : part;
    const { isUncertain, ...done }: Done = Object(part).data;
    return isUncertain ? { type: "data-ran", data: { ...done, told: result.told ?? result.error } } : part;
  });
  const shown = [...keeper.messages()];
  if (fill(shown).some((message, at) => message !== shown[at])) await keeper.change(fill);
}
