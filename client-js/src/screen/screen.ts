// The active queries as the model is shown them, and an account of what it is not shown.

import { lendable } from "../base/schemas.ts";
import type { ScreenQuery } from "../base/wire.ts";
import { Copier, textPast } from "./copier.ts";
import { displayedIn } from "./display.ts";
import { fit } from "./fit.ts";
import { type ActiveQuery, mergeLike } from "./merge.ts";
import { BUDGET, type ScreenOptions } from "./options.ts";
import { pageText } from "./page-text.ts";
import { Redaction } from "./redaction.ts";
import { sizeOf } from "./sheet.ts";

const QUERIES = 40;
const NAME_CHARS = 200;
/** A text keeps more only where the budget has room to spare. */
const STRING_CHARS = 400;
/** So many times the budget is read, in all, to choose from. No one query takes over half of that. */
const READ_TIMES = 64;
const LEAST_SHARE = 1_000;
const NOTES_CHARS = 1_500;

/** What the model is not shown of one query. */
export interface Withheld {
  query: string;
  /** How many like queries were merged into it. */
  merged: number;
  cut: string[];
  hidden: string[];
}

export interface Screen {
  queries: ScreenQuery[];
  withheld: Withheld[];
}

function redactionOf({ redact = [] }: ActiveQuery, options: ScreenOptions): Redaction {
  return new Redaction({ ...options, redact: [...redact, ...(options.redact ?? [])] });
}

function nameOf({ key }: ActiveQuery, { shown }: Redaction): string {
  return JSON.stringify(new Copier(NAME_CHARS, { longest: STRING_CHARS, shown }).copy(key)) ?? "";
}

/** What the host's `select` leaves of the queries. Those that it leaves out are added to `withheld`. */
export function selected(
  active: ActiveQuery[],
  options: ScreenOptions,
  withheld: Withheld[] = [],
): ActiveQuery[] {
  const { select } = options;
  return active.flatMap((query) => {
    if (!select || query.isPending) return [query];
    const name = nameOf(query, redactionOf(query, options));
    const [data] = lendable(`query ${name}`, () => select({ key: query.key, data: query.data }));
    if (data === undefined) withheld.push({ query: name, merged: 1, cut: [], hidden: ["all of it"] });
    return data === undefined ? [] : [{ ...query, data }];
  });
}

interface Copy extends ScreenQuery {
  account: Withheld;
  size: number;
}

/** With its texts as long as the budget allows. */
function copied(merged: ReturnType<typeof mergeLike>, options: ScreenOptions, budget: number): Copy[] {
  const room = Math.max(LEAST_SHARE, (READ_TIMES * budget) / Math.max(2, merged.length));
  const copy = (longest: number): Copy[] =>
    merged.map((query) => {
      const redaction = redactionOf(query, options);
      const copier = new Copier(room, { longest, shown: redaction.shown, leastShare: LEAST_SHARE });
      const [name, data] = [nameOf(query, redaction), copier.copy(query.data)];
      const account = {
        query: name,
        merged: query.count,
        cut: [...copier.cuts],
        hidden: [...redaction.hidden],
      };
      return { name, data, account, size: name.length + sizeOf(data) };
    });
  const spareIn = (all: Copy[]): number => all.reduce((left, { size }) => left - size, budget);
  let best = copy(STRING_CHARS);
  let [longest, step] = [STRING_CHARS, spareIn(best)];
  const isCut = ({ account }: Copy): boolean => account.cut.includes(textPast(longest));
  for (; step >= STRING_CHARS / 8 && best.some(isCut); step = Math.floor(step / 2)) {
    const longer = copy(longest + step);
    if (spareIn(longer) >= 0) [best, longest] = [longer, longest + step];
  }
  return best;
}

export function screenOf(
  active: ActiveQuery[],
  options: ScreenOptions = {},
  text: () => string = pageText,
): Screen {
  const { budget = BUDGET } = options;
  const withheld: Withheld[] = [];
  const merged = mergeLike(selected(active, options, withheld));
  const all = copied(merged, options, budget);

  const largest = new Set([...all].sort((a, b) => b.size - a.size).slice(0, QUERIES));
  const shown = all.filter((query) => largest.has(query));
  for (const { account } of all.filter((query) => !largest.has(query))) account.cut = ["all of it"];
  const notes = shown.length < all.length ? [`${all.length - shown.length} more queries`] : [];
  if (shown.reduce((sum, { size }) => sum + size, 0) > budget) {
    const left = Math.max(budget / 2, budget - shown.reduce((sum, { name }) => sum + name.length, 0));
    const fitted = fit(
      shown.map(({ data }) => data),
      left,
      displayedIn(text()),
    );
    shown.forEach((query, at) => {
      const { data, cuts = [] } = fitted[at] ?? {};
      query.data = data;
      query.account.cut.push(...cuts);
      if (cuts.length > 0) notes.push(`from ${query.name.slice(0, 60)}: ${cuts.join("; ")}`);
    });
  }
  const queries: ScreenQuery[] = shown.map(({ name, data }) => ({ name, data }));
  if (notes.length > 0) {
    queries.push({ name: "(cut)", data: new Copier(NOTES_CHARS, { longest: STRING_CHARS }).copy(notes) });
  }
  withheld.push(...all.map(({ account }) => account));
  return {
    queries,
    withheld: withheld.filter((one) => one.merged > 1 || one.cut.length + one.hidden.length > 0),
  };
}
