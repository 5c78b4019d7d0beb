// Each record as it is just before its write.

import { sleep } from "../../../base/sleep.ts";
import type { Row } from "../../../data/types.ts";
import type { Lending } from "../../lending.ts";
import type { Collection } from "../collection.ts";
import { copyOf } from "./rows.ts";

export type Reread = (ids: unknown[], signal: AbortSignal) => Promise<Map<string, Row>>;

/** A reading of the whole list is used for this long, or for five times as long as it took. */
export const FRESH_MS = 2_000;
const REFRESH_MS = 5_000;

/** The list could not be read, so no further record can be checked. */
export class Unreadable extends Error {}

/** Gives a function from a place in `ids` to a copy of that record, or to nothing if it is gone. */
export function readerOf(
  collection: Collection,
  reread: Reread,
  ids: unknown[],
  signal: AbortSignal,
): (at: number) => Promise<Row | undefined> {
  let [rows, goodUntil] = [new Map<string, Row>(), 0];
  return async (at) => {
    if (collection.get) rows = await reread([ids[at]], signal);
    else if (Date.now() > goodUntil) {
      const began = Date.now();
      rows = await reread(ids.slice(at), signal).catch((cause) => {
        throw new Unreadable(Object(cause).message ?? String(cause));
      });
      goodUntil = Date.now() + Math.max(FRESH_MS, 5 * (Date.now() - began));
    }
    return copyOf(rows.get(String(ids[at])));
  };
}

/** The writes stand whether or not the page follows, so this neither fails nor waits for long. */
export async function refresh(
  collection: Collection,
  app: Lending,
  report: (error: unknown) => void,
): Promise<void> {
  const waiting = new AbortController();
  const refreshing = async (): Promise<unknown> =>
    collection.refresh ? collection.refresh() : app.cache?.refresh?.();
  await Promise.race([refreshing().catch(report), sleep(REFRESH_MS, waiting.signal)]);
  waiting.abort();
}
