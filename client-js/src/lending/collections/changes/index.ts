// Shows a change on one card, and makes what the person confirms.

import type { Change } from "../../../data/types.ts";
import type { Redaction } from "../../../screen/redaction.ts";
import type { Calling } from "../../feature.ts";
import type { Lending } from "../../lending.ts";
import { failure, isCall, policyOf, withLocal } from "../../shared.ts";
import type { Collection } from "../collection.ts";
import { RECORD_LABELS } from "../wording/labels.ts";
import { audit } from "./audit.ts";
import { afterRun, amending } from "./closing.ts";
import { twofold } from "./hiding.ts";
import { Ledger, type Summary } from "./ledger.ts";
import { FEW, few, isWritten, resultOf } from "./outcome.ts";
import { Preview, previews } from "./preview.ts";
import { type Reread, refresh } from "./reading.ts";
import { repeatsIn } from "./repeats.ts";
import { type Vetted, vet } from "./vetting.ts";
import { Writing } from "./writing.ts";

export const MOST_EDITS = 10_000;

/** For the model: what the card leaves out. */
function leftOutOf({ leftOut, forbidden }: Vetted, { edits }: Change, redaction: Redaction): string {
  const told = (text: string): string =>
    twofold(text, redaction, edits.find(({ label }) => label === text)?.before).told;
  const all = [...leftOut, ...forbidden.map((label) => ({ label, reason: RECORD_LABELS.recordForbidden }))];
  const first = all.slice(0, FEW).map(({ label, reason }): [string, string] => [told(label), told(reason)]);
  return all.length > 0 ? `${all.length} left out: ${few(first, all.length)}.` : "";
}

/** Gives `{ declined: true }`, `{ done: true, told }`, or `{ error }` if nothing took effect. */
export async function runChange(
  collection: Collection,
  change: Change,
  calling: Calling,
  app: Lending,
  reread: Reread,
): Promise<object> {
  const { id: call, keeper, signal } = calling;
  const [{ kind, edits }, redaction] = [change, app.redaction(collection.redact)];
  if (!collection[kind]) return { error: `This app does not let you ${kind} ${collection.name}.` };
  if (edits.length > MOST_EDITS)
    return {
      error: `That is ${edits.length} records, and one change may have ${MOST_EDITS}. Nothing was changed.`,
    };

  const shown = await vet(collection, change, signal);
  const leftOut = leftOutOf(shown, change, redaction);
  if (shown.edits.length === 0)
    return { error: `There is nothing to ${kind} in ${collection.name}. ${leftOut}`.trim() };
  const preview = new Preview(collection, shown, await repeatsIn(collection, shown, calling), !!keeper);
  previews.set(call, preview);
  signal.addEventListener("abort", () => previews.delete(call));
  const isYes = await calling.ask(preview.question(call));
  previews.delete(call);
  const { ticked } = preview;
  if (!isYes || ticked.length === 0) return { declined: true };

  const part = calling.messages
    .flatMap(({ parts }) => parts.filter(isCall))
    .findLast(({ toolCallId }) => toolCallId === call);
  const ledger = new Ledger(keeper, call);
  const begun: Summary = {
    kind,
    tool: calling.name,
    input: JSON.stringify(calling.input),
    isAudited: !!part && policyOf(part).isAudited,
    collection: collection.name,
    title: collection.title,
    unticked: preview.unticked.size,
    leftOut,
    names: [],
    phase: "running",
    run: { total: ticked.length, done: 0, unstarted: ticked.length, notes: [] },
    undos: 0,
    canUndo: preview.canUndo(ticked),
  };
  const report = keeper?.report ?? console.error;
  return ledger.alone(async () => {
    try {
      await ledger.save(begun);
    } catch (error) {
      return { error: `Nothing was changed, since it could not have been undone. ${failure(error).error}` };
    }
    const detail = { kind: "change", data: { call, canUndo: begun.canUndo } } as const;
    await keeper?.change(amending(call, (own) => (isCall(own) ? withLocal(own, { detail }) : own)));
    const writing = new Writing({ collection, ledger, reread, redaction, signal }, ticked);
    const summary = afterRun(begun, writing.entries, await writing.run());
    await ledger.save(summary).catch(report);
    if (keeper) audit(keeper, call, summary, "run", writing.entries);
    if (writing.entries.some(isWritten)) await refresh(collection, app, report);
    return resultOf(summary);
  });
}
