// Gets a change ready for its card: copied, less what the person may not do, and with what could not be undone.

import { sleep } from "../../../base/sleep.ts";
import type { Change, Edit } from "../../../data/types.ts";
import type { Collection } from "../collection.ts";
import { copyOf } from "./rows.ts";

const SLICE_MS = 10;
const REVERSE = { create: "remove", update: "update", remove: "create" } as const;

export interface Vetted extends Change {
  /** The labels of those that the person may not change. */
  forbidden: string[];
  /** Those that the person could not change back. */
  final: Set<Edit>;
}

export function canUndo(collection: Collection, kind: Change["kind"]): boolean {
  return !!collection[REVERSE[kind]];
}

/** The app may change its rows in place while the card is open, and what runs must be what was shown. */
export async function vet(collection: Collection, change: Change, signal: AbortSignal): Promise<Vetted> {
  const vetted: Vetted = { ...change, edits: [], forbidden: [], final: new Set() };
  let restedAt = Date.now();
  for (const given of change.edits) {
    const edit = copyOf(given);
    const { before, values = {} } = edit;
    if (collection.allows && !(await collection.allows(change.kind, before ?? values)))
      vetted.forbidden.push(edit.label);
    else {
      vetted.edits.push(edit);
      if (collection.allows && !(await collection.allows(REVERSE[change.kind], { ...before, ...values })))
        vetted.final.add(edit);
    }
    if (Date.now() - restedAt < SLICE_MS) continue;
    await sleep(0);
    signal.throwIfAborted();
    restedAt = Date.now();
  }
  return vetted;
}
