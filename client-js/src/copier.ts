// Copies a value up to a size. It keeps its shape, and every cut leaves a note.

const DEPTH = 8;

/** Stops when its room is used up, so a huge or circular value costs no more than a small one. */
export class Copier {
  room: number;
  readonly #longest: number;
  readonly #hidden: Set<string>;

  /** No string keeps over `longest` characters. `hidden` names fields to redact, in lower case. */
  constructor(room: number, longest: number, hidden: Set<string> = new Set()) {
    this.room = room;
    this.#longest = longest;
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
    const cut = text.length - this.#longest;
    const kept = cut > 0 ? `${text.slice(0, this.#longest)}… (cut: ${cut} more characters)` : text;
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
