// Changes to what the server has yet to be told.

import { newId } from "../base/ids.ts";
import type { Outbox } from "../storage/conversations.ts";
import type { Done } from "../storage/messages.ts";
import type { OutboxChange } from "./history.ts";

function except(ids: string[], others: string[]): string[] {
  const left = new Set(ids);
  for (const id of others) left.delete(id);
  return [...left];
}

export function withRan(done: Done): OutboxChange {
  const entry = { ...done, key: newId() };
  return ({ ran }) => ({ ran: [...ran, entry] });
}

/** `taken` has gone into a message. */
export function withEdits(gone: string[], changed: string[], taken: Outbox["ran"] = []): OutboxChange {
  return ({ ran, removed, edited }) => ({
    ran: ran.filter(({ key }) => !taken.some((one) => one.key === key)),
    removed: except([...removed, ...gone], changed),
    edited: except([...except(edited, gone), ...changed], []),
  });
}

/** The server has been told of these edits. */
export function less(told: Outbox): OutboxChange {
  return ({ removed, edited }) => ({
    removed: except(removed, told.removed),
    edited: except(edited, told.edited),
  });
}
