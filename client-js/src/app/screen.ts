// The active queries, cut down to a size that a model can be shown. Every cut leaves a note.

import { Copier } from "../copier.ts";
import type { ScreenQuery } from "../wire.ts";
import type { ActiveQuery } from "./adapters.ts";

const SCREEN_CHARS = 16_000;
const QUERIES = 20;
const NAME_CHARS = 200;
const STRING_CHARS = 400;

export function screenOf(active: ActiveQuery[]): ScreenQuery[] {
  const shown = active.slice(0, QUERIES);
  let left = SCREEN_CHARS;
  const queries = shown.map(({ key, data, redact = [] }, index): ScreenQuery => {
    const hidden = new Set(redact.map((field) => field.trim().toLowerCase()));
    const name = JSON.stringify(new Copier(NAME_CHARS, STRING_CHARS, hidden).copy(key)) ?? "";
    const share = Math.floor(left / (shown.length - index));
    const copier = new Copier(share, STRING_CHARS, hidden);
    const copy = copier.copy(data);
    left -= share - copier.room + name.length;
    return { name, data: copy };
  });
  if (active.length > QUERIES) queries.push({ name: `(cut: ${active.length - QUERIES} more queries)` });
  return queries;
}
