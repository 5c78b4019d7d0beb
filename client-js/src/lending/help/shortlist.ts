// The few of an app's many routes or tools that a conversation has had a use for.

import { type Entry, Finder } from "./finder.ts";
import type { Terms } from "./terms.ts";

const AT_A_TIME = 5;

/** Something that happened in a conversation: words were said or searched for, or these were used. */
export type Use = { said: string } | { searched: string } | { used: string[] };

export class Shortlist {
  readonly #terms: Terms;
  readonly #room: number;
  #stock?: { key: string; finder: Finder<string>; names: Set<string>; found: Map<string, string[]> };

  constructor(terms: Terms, room: number) {
    this.#terms = terms;
    this.#room = room;
  }

  /** What there is to choose from, by name. */
  among(entries: [string, Entry][]): this {
    const key = JSON.stringify(entries);
    if (key === this.#stock?.key) return this;
    const finder = new Finder<string>(this.#terms);
    for (const [name, entry] of entries) finder.add(name, entry);
    this.#stock = { key, finder, names: new Set(entries.map(([name]) => name)), found: new Map() };
    return this;
  }

  /** Nothing unless they fit. */
  find(query: string): string[] {
    return this.#wanted({ searched: query });
  }

  /** It depends only on `uses`, and grows at its end, so that each request is as like the last as it can be. */
  after(uses: Use[]): string[] {
    let list: string[] = [];
    for (const use of uses) {
      const wanted = this.#wanted(use);
      if ("said" in use && list.includes(wanted[0] ?? "")) continue;
      list = [...new Set([...list, ...wanted])];
      if (list.length > this.#room) list = [...new Set([...list.slice(-this.#room / 2), ...wanted])];
    }
    return list;
  }

  #wanted(use: Use): string[] {
    if (!this.#stock) return [];
    const { names, found, finder } = this.#stock;
    if ("used" in use) return use.used.filter((name) => names.has(name));
    const key = JSON.stringify(use);
    if (!found.has(key)) {
      // A message has names and numbers in it too, so it need not fit.
      const { items, fits, standsOut } = finder.find("said" in use ? use.said : use.searched);
      found.set(key, ("said" in use ? standsOut : fits) ? items.slice(0, AT_A_TIME) : []);
    }
    return found.get(key) ?? [];
  }
}
