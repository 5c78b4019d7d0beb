// Asks a host's own search, and keeps its answer to the size of ours.

import { sleep } from "../../base/sleep.ts";
import type { Help, HelpResult } from "./given.ts";

const RESULTS = 3;
const TEXT_CHARS = 1_200;
const TITLE_CHARS = 200;
const WAIT_MS = 20_000;

export async function askHost(
  search: Exclude<Help, string | readonly string[]>,
  query: string,
  turn: AbortSignal,
): Promise<HelpResult[]> {
  const over = new AbortController();
  const signal = AbortSignal.any([turn, over.signal]);
  const late = sleep(WAIT_MS, signal).then(() =>
    Promise.reject(new Error("The help's search did not answer.")),
  );
  const results: unknown = await Promise.race([late, (async () => search(query, { signal }))()]).finally(() =>
    over.abort(),
  );
  if (
    !Array.isArray(results) ||
    !results.every((one) => typeof one?.title === "string" && typeof one.text === "string")
  )
    throw new TypeError("The `help` function must give a list of { title, text, url }.");
  return results.slice(0, RESULTS).map(({ title, text, url }) => ({
    title: title.slice(0, TITLE_CHARS),
    text: text.slice(0, TEXT_CHARS),
    url,
  }));
}
