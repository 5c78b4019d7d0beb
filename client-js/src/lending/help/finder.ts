// Ranks texts for a query, and decides whether any of them fits it.

import MiniSearch, { type SearchResult } from "minisearch";
import { synonymsIn } from "./synonyms.ts";
import type { Terms } from "./terms.ts";

const QUERY_CHARS = 500;
const QUERY_TERMS = 24;
/** Rarity is judged as if there were so many more entries, since among a few every word is common. */
const MORE_ENTRIES = 20;

/** The share of a query that an entry must have, if it is named for it and if it is not. `scripts/bench help` measures them. */
const NAMED_SHARE = 0.4;
const UNNAMED_SHARE = 0.65;
/** What a synonym counts for, against the word itself. */
const SYNONYM = 0.5;
/** The rarity of a term that one entry in seven has. */
const RARE = 2;
const LEADERS = 3;
/** An entry with less than this part of the best score is not worth reading. */
const NEAR_BEST = 0.4;

export interface Entry {
  title: string;
  about?: string;
  headings?: string;
  text?: string;
}

interface Match<Item> {
  item: Item;
  score: number;
  /** Of the query's terms that it has, in all. */
  rarity: number;
  /** More than its text has one of the query's terms. */
  isNamed: boolean;
}

export interface Matches<Item> {
  /** The best first. */
  items: Item[];
  /** Whether one of the first few has enough of the query to be an answer. */
  fits: boolean;
  /** Whether the best has terms that few others have, whatever else is in the query. */
  standsOut: boolean;
  /** The rarity of the query's terms that `text` has, in all. */
  weigh(text: string): number;
}

export class Finder<Item> {
  readonly #terms: Terms;
  readonly #synonyms: Map<string, string[]>;
  readonly #items: Item[] = [];
  readonly #index: MiniSearch<Entry & { id: number }>;

  constructor(terms: Terms) {
    this.#terms = terms;
    this.#synonyms = synonymsIn(terms);
    this.#index = new MiniSearch({
      fields: ["title", "about", "headings", "text"],
      tokenize: terms,
      processTerm: (term) => term,
      searchOptions: {
        tokenize: (term) => [term],
        boost: { text: 1.5, headings: 0.5 },
        bm25: { k: 2, b: 0.6, d: 0 },
      },
    });
  }

  add(item: Item, entry: Entry): void {
    this.#index.add({ ...entry, id: this.#items.push(item) - 1 });
  }

  find(query: string): Matches<Item> {
    const asked = [...new Set(this.#terms(query.slice(0, QUERY_CHARS)))].slice(0, QUERY_TERMS);
    const [found, rarities] = [new Map<number, Match<Item>>(), new Map<string, number>()];
    let whole = 0;
    for (const term of asked) {
      const hits = this.#hits(term);
      const rarity = Math.log((this.#items.length + MORE_ENTRIES) / (hits.length + 1));
      whole += rarity;
      for (const { id, score, match } of hits) {
        const sum = found.get(id) ?? { item: this.#items[id] as Item, score: 0, rarity: 0, isNamed: false };
        sum.score += score;
        sum.rarity += rarity;
        sum.isNamed ||= Object.values(match)
          .flat()
          .some((field) => field !== "text");
        found.set(id, sum);
        for (const met of Object.keys(match)) rarities.set(met, rarity);
      }
    }
    const ranked = [...found.values()].sort((a, b) => b.score - a.score);
    const near = ranked.filter(({ score }) => score >= NEAR_BEST * (ranked[0]?.score ?? 0));
    return {
      items: near.map(({ item }) => item),
      fits: ranked
        .slice(0, LEADERS)
        .some(({ rarity, isNamed }) => rarity >= whole * (isNamed ? NAMED_SHARE : UNNAMED_SHARE)),
      standsOut: (ranked[0]?.rarity ?? 0) >= RARE,
      weigh: (text) =>
        [...new Set(this.#terms(text))].reduce((sum, term) => sum + (rarities.get(term) ?? 0), 0),
    };
  }

  #hits(term: string): SearchResult[] {
    const queries = [term, ...(this.#synonyms.get(term) ?? [])];
    const boostTerm = (one: string): number => (one === term ? 1 : SYNONYM);
    const exact = this.#index.search({ queries }, { boostTerm });
    // The library multiplies a score by how many terms it met, and these are all one.
    if (exact.length > 0) return exact.map((hit) => ({ ...hit, score: hit.score / hit.queryTerms.length }));
    // A term that is nowhere may be mistyped, or the start of a compound.
    return this.#index.search(term, { prefix: term.length > 3, fuzzy: term.length > 5 && 1 });
  }
}
