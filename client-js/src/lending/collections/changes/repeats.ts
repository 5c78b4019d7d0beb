// A change that did not finish is often asked for again. What it has already written must not be written twice.

import type { Change, Edit } from "../../../data/types.ts";
import { detailIn } from "../../../storage/messages.ts";
import type { Calling } from "../../feature.ts";
import type { Collection } from "../collection.ts";
import type { RecordLabel } from "../wording/labels.ts";
import { Ledger } from "./ledger.ts";
import { isUndone, isWritten } from "./outcome.ts";

/** A new record is known by its values. Another is known by its id, if the same thing is asked of it. */
function printOf(kind: Change["kind"], input: string, { id, values = {} }: Omit<Edit, "label">): string {
  if (kind !== "create") return `${String(id)} ${input}`;
  const fields = Object.keys(values).sort();
  return JSON.stringify(
    fields.map((field) => [field, values[field]]),
    (_, value) => (typeof value === "bigint" ? `${value}` : value),
  );
}

export async function repeatsIn(
  { name }: Collection,
  { kind, edits }: Change,
  { keeper, messages, input }: Calling,
): Promise<Map<Edit, RecordLabel>> {
  const reached = new Map<string, RecordLabel[]>();
  const earlier = messages.flatMap(({ parts }) => parts.flatMap(detailIn));
  for (const [call] of kind === "remove" ? [] : earlier.filter(([, detail]) => detail.kind === "change")) {
    const ledger = new Ledger(keeper, call);
    const summary = await ledger.summary();
    if (summary?.collection !== name || summary.kind !== kind) continue;
    if (summary.run.done === summary.run.total) continue;
    for (const entry of (await ledger.entries()).filter((one) => isWritten(one) && !isUndone(one))) {
      const print = printOf(kind, summary.input, entry);
      const labels = reached.get(print) ?? [];
      labels.push(entry.run.state === "done" ? "changeRepeats" : "changeMayRepeat");
      reached.set(print, labels);
    }
  }
  const [repeats, asked] = [new Map<Edit, RecordLabel>(), JSON.stringify(input)];
  for (const edit of reached.size > 0 ? edits : []) {
    const label = reached.get(printOf(kind, asked, edit))?.shift();
    if (label) repeats.set(edit, label);
  }
  return repeats;
}
