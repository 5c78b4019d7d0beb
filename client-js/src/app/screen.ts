// The active queries, cut down to a size that a model can be shown. Every cut leaves a note.

import type { ScreenQuery } from "../wire.ts";
import type { ActiveQuery } from "./adapters.ts";

const SCREEN_CHARS = 16_000;
const QUERIES = 20;
const NAME_CHARS = 200;
const STRING_CHARS = 400;
const DEPTH = 8;

export function screenOf(active: ActiveQuery[]): ScreenQuery[] {
  const shown = active.slice(0, QUERIES);
  let left = SCREEN_CHARS;
  const queries = shown.map(({ key, data, redact = [] }, index): ScreenQuery => {
    const hidden = new Set(redact.map((field) => field.trim().toLowerCase()));
    const name = JSON.stringify(new Copier(NAME_CHARS, hidden).copy(key)) ?? "";
    const share = Math.floor(left / (shown.length - index));
    const copier = new Copier(share, hidden);
    const copy = copier.copy(data);
    left -= share - copier.room + name.length;
    return { name, data: copy };
  });
  if (active.length > QUERIES) queries.push({ name: `(cut: ${active.length - QUERIES} more queries)` });
  return queries;
}

/** Stops when its room is used up, so a huge or circular value costs no more than a small one. */
class Copier {
  room: number;
  readonly #hidden: Set<string>;

  constructor(room: number, hidden: Set<string>) {
    this.room = room;
    this.#hidden = hidden;
  }

  copy(given: unknown, depth = 0): unknown {
    const value = plain(given);
    if (typeof value === "string") return this.#text(value);
    if (typeof value !== "object" || value === null) {
      this.room -= String(value).length + 1;
      return value;
    }
    this.room -= 3;
    if (depth >= DEPTH) return this.#text("(cut: nested too deeply)");
    return Array.isArray(value) ? this.#items(value, depth + 1) : this.#fields(value, depth + 1);
  }

  #text(text: string): string {
    const cut = text.length - STRING_CHARS;
    const kept = cut > 0 ? `${text.slice(0, STRING_CHARS)}… (cut: ${cut} more characters)` : text;
    this.room -= JSON.stringify(kept).length + 1;
    return kept;
  }

  #items(items: unknown[], depth: number): unknown[] {
    const kept: unknown[] = [];
    while (kept.length < items.length && this.room > 0) kept.push(this.copy(items[kept.length], depth));
    return kept.length < items.length ? [...kept, `(cut: ${items.length - kept.length} more items)`] : kept;
  }

  #fields(fields: object, depth: number): object {
    // Small values first, so that a total is not lost behind its rows.
    const isNested = ([, value]: [string, unknown]): number =>
      Number(typeof value === "object" && value !== null);
    const entries = Object.entries(fields).sort((a, b) => isNested(a) - isNested(b));
    const kept: [string, unknown][] = [];
    for (const [key, value] of entries) {
      if (this.room <= 0) break;
      kept.push([
        this.#text(key),
        this.copy(this.#hidden.has(key.toLowerCase()) ? "(redacted)" : value, depth),
      ]);
    }
    if (kept.length < entries.length) kept.push(["(cut)", `${entries.length - kept.length} more fields`]);
    return Object.fromEntries(kept);
  }
}

function plain(value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (ArrayBuffer.isView(value)) return "(cut: binary data)";
  if (typeof value === "bigint") return String(value);
  if (typeof value === "function" || typeof value === "symbol") return undefined;
  const toJSON = (value as { toJSON?: unknown } | null)?.toJSON;
  return typeof toJSON === "function" ? toJSON.call(value) : value;
}
