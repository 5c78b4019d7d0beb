// Copies a value up to a size. It keeps its shape, and every cut leaves a note.

import { localTime } from "../base/clock.ts";

const DEPTH = 8;
export const NO_DATA_URL = "(cut: data URL)";
export const DATA_URL: RegExp = /^data:[\w.+-]{0,40}\/?[\w.+-]{0,90}[;,]/i;

export interface CopyRules {
  /** No string keeps more characters. */
  longest: number;
  /** Gives what to copy in place of each value. */
  shown?(field: string, value: unknown, holder: unknown): unknown;
  /** For a screen: data URLs are left out, and a list's items share the room, down to this much each. */
  leastShare?: number;
}

/** Stops when its room is used up, so a huge or circular value costs no more than a small one. */
export class Copier {
  room: number;
  /** The kinds of cut that were made. */
  readonly cuts: Set<string> = new Set();
  readonly #rules: CopyRules;
  readonly #ancestors: object[] = [];

  constructor(room: number, rules: CopyRules) {
    this.room = room;
    this.#rules = rules;
  }

  copy(given: unknown, field = ""): unknown {
    const value = this.#rules.shown ? this.#rules.shown(field, given, this.#ancestors.at(-1)) : given;
    if (typeof value === "string") return this.#text(value);
    if (typeof value !== "object" || value === null) {
      this.room -= String(value).length + 1;
      return value;
    }
    this.room -= 3;
    if (this.#ancestors.length >= DEPTH || this.#ancestors.includes(value)) {
      this.cuts.add("deeply nested values");
      return this.#text("(cut: nested too deeply)");
    }
    this.#ancestors.push(value);
    const copy = Array.isArray(value) ? this.#items(value) : this.#fields(value);
    this.#ancestors.pop();
    return copy;
  }

  #text(text: string): string {
    const { longest, leastShare } = this.#rules;
    const isData = leastShare !== undefined && DATA_URL.test(text);
    const kept = isData ? NO_DATA_URL : shortened(text, longest);
    if (kept !== text) this.cuts.add(isData ? "data URLs" : textPast(longest));
    this.room -= JSON.stringify(kept).length + 1;
    return kept;
  }

  #items(items: unknown[]): unknown[] {
    const { leastShare = Number.POSITIVE_INFINITY } = this.#rules;
    const kept: unknown[] = [];
    while (kept.length < items.length && this.room > 0) {
      const share = Math.max(leastShare, this.room / (items.length - kept.length));
      const reserved = Math.max(0, this.room - share);
      this.room -= reserved;
      kept.push(this.copy(items[kept.length]));
      this.room += reserved;
    }
    if (kept.length === items.length) return kept;
    this.cuts.add("the ends of lists");
    return [...kept, moreItems(items.length - kept.length)];
  }

  #fields(fields: object): object {
    // Small values first, so that a total is not lost behind its rows.
    const isNested = ([, value]: [string, unknown]): number =>
      Number(typeof value === "object" && value !== null);
    const entries = Object.entries(fields).sort((a, b) => isNested(a) - isNested(b));
    const kept: [string, unknown][] = [];
    for (const [key, value] of entries) {
      if (this.room <= 0) break;
      kept.push([this.#text(key), this.copy(value, key)]);
    }
    if (kept.length < entries.length) {
      this.cuts.add("the last fields of records");
      kept.push(["(cut)", `${entries.length - kept.length} more fields`]);
    }
    return Object.fromEntries(kept);
  }
}

export const REDACTED = "(redacted)";

export function textPast(longest: number): string {
  return `text past ${longest} characters`;
}

export function moreItems(count: number): string {
  return `(cut: ${count} more items)`;
}

/** How many items a note at the end of a list stands for. Nothing for any other value. */
export function itemsIn(note: unknown): number | undefined {
  const count = typeof note === "string" ? /^\(cut: (\d+) more items\)$/.exec(note)?.[1] : undefined;
  return count === undefined ? undefined : Number(count);
}

/** A text that was shortened already counts what it lost then. */
export function shortened(text: string, longest: number): string {
  if (text.length <= longest) return text;
  const [note = "", earlier = 0] = /… \(cut: (\d+) more characters\)$/.exec(text.slice(-50)) ?? [];
  const cut = text.length - note.length - longest;
  return cut > 0 ? `${text.slice(0, longest)}… (cut: ${cut + Number(earlier)} more characters)` : text;
}

/** A value as JSON can hold it. A date is in the person's time, as the page would show it. */
export function plain(value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (ArrayBuffer.isView(value)) return "(cut: binary data)";
  if (typeof value === "bigint") return String(value);
  if (typeof value === "function" || typeof value === "symbol") return undefined;
  const toJSON = (value as { toJSON?: unknown } | null)?.toJSON;
  const json = typeof toJSON === "function" ? toJSON.call(value) : value;
  const time =
    json !== value && typeof json === "string" && /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(json)
      ? new Date(json)
      : undefined;
  return time?.getTimezoneOffset() ? localTime(time) : json;
}
