// Finds the pages that fit a query, and then the passages of each that say most about it.

import { Finder } from "./finder.ts";
import type { HelpResult } from "./given.ts";
import type { Page, Passage } from "./pages.ts";
import type { Terms } from "./terms.ts";

const PAGES = 3;
/** A longer page is ranked as several parts. */
const PART_PASSAGES = 16;
/** The best page is given whole up to this size, since steps seldom repeat the question's words. */
const BEST_CHARS = 1_200;
const OTHER_CHARS = 400;

/** The passages with the most weight that fit in `chars`, and at least one, in the page's order. */
function choose(passages: Passage[], weigh: (text: string) => number, chars: number): [Passage, Passage[]] {
  const weights = new Map(
    passages.map((one) => [one, weigh(one.heading) + weigh(`${one.heading} ${one.text}`)]),
  );
  const ranked = passages.toSorted((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0));
  let room = chars;
  const chosen = ranked.filter(({ text }, at) => {
    room -= text.length;
    return at === 0 || room >= 0;
  });
  return [ranked[0] as Passage, passages.filter((one) => chosen.includes(one))];
}

export class PassageIndex {
  chars = 0;
  readonly #finder: Finder<Page>;
  /** Sites give one page under several addresses. */
  readonly #known = new Set<string>();

  constructor(terms: Terms) {
    this.#finder = new Finder(terms);
  }

  /** Yields wherever its caller may pause. */
  *add(page: Page): Generator<undefined> {
    for (let at = 0; at < page.passages.length; at += PART_PASSAGES) {
      const passages = page.passages.slice(at, at + PART_PASSAGES);
      const text = passages.map((passage) => passage.text).join(" ");
      if (this.#known.has(text)) continue;
      this.#known.add(text);
      this.chars += text.length;
      const headings = [...new Set(passages.map(({ heading }) => heading))].join(" ");
      this.#finder.add({ ...page, passages }, { title: page.title, about: page.about, headings, text });
      yield;
    }
  }

  search(query: string): HelpResult[] {
    const { items, fits, weigh } = this.#finder.find(query);
    return items.slice(0, fits ? PAGES : 0).map(({ url, title, passages }, rank) => {
      const [{ anchor, heading }, chosen] = choose(passages, weigh, rank === 0 ? BEST_CHARS : OTHER_CHARS);
      const texts = chosen.map(({ heading, text }, at) =>
        heading && heading !== chosen[at - 1]?.heading ? `${heading.replace(/[:：]$/, "")}: ${text}` : text,
      );
      const address = anchor && !url.includes("#") ? `${url}#${encodeURIComponent(anchor)}` : url;
      return { title: title || heading || url, text: texts.join(" "), url: address };
    });
  }
}
