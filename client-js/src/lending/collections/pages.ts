// Reads a collection page by page, within limits.

import { isRecord } from "../../base/json.ts";
import { pacer } from "../../data/pacing.ts";
import type { Row } from "../../data/types.ts";
import type { Collection, Listing } from "./collection.ts";

export const MOST_ROWS = 200_000;
const MOST_PAGES = 10_000;
const MOST_MS = 120_000;

export interface Read {
  rows: Row[];
  total?: number;
  /** No page is left. */
  isWhole: boolean;
}

/** Gives up on work that does not heed its signal. */
export function unlessAborted<T>(work: T | Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", stop));
  });
}

/** Reads to the end, or until it has `enough` rows. A record that comes twice, as pages shift, is kept once. */
export async function readPages(
  collection: Collection,
  listing: Omit<Listing, "cursor">,
  enough: number = Number.POSITIVE_INFINITY,
): Promise<Read> {
  const [{ name, key }, timeout] = [collection, AbortSignal.timeout(MOST_MS)];
  const signal = AbortSignal.any([listing.signal, timeout]);
  const tooLarge = (why: string): Error =>
    new Error(
      `"${name}" is too large to read whole: ${why}. ${collection.takes?.filters ? "Ask about fewer records." : "The app must filter it first."}`,
    );
  const [rows, cursors] = [new Map<unknown, Row>(), new Set<string>()];
  const pace = pacer();
  let cursor: unknown;
  let total: number | undefined;
  do {
    const page = await unlessAborted(
      collection.list({ ...listing, cursor: cursor as never, signal }),
      signal,
    ).catch((error) => {
      throw timeout.aborted ? tooLarge(`it takes over ${MOST_MS / 1000} s`) : error;
    });
    if (!Array.isArray(page?.rows)) throw new TypeError(`The \`list\` of "${name}" must give { rows }.`);
    for (const row of page.rows) {
      if (!isRecord(row) || row[key] == null) throw new TypeError(`A row of "${name}" has no "${key}".`);
      rows.set(row[key], row);
    }
    [cursor, total] = [page.next === "" || page.next === false ? undefined : page.next, page.total ?? total];
    if (rows.size >= enough) break;
    if (Math.max(rows.size, Number.isFinite(enough) ? 0 : (total ?? 0)) > MOST_ROWS)
      throw tooLarge(`it has over ${MOST_ROWS} records`);
    if (cursors.size >= MOST_PAGES) throw tooLarge(`it has over ${MOST_PAGES} pages`);
    if (cursors.has(JSON.stringify(cursor)))
      throw new TypeError(`The \`list\` of "${name}" gave the same \`next\` twice.`);
    cursors.add(JSON.stringify(cursor));
    // A `list` that answers from memory would otherwise hold the thread from the first page to the last.
    await pace();
  } while (cursor != null);
  return { rows: [...rows.values()], total, isWhole: cursor == null && rows.size >= (total ?? 0) };
}
