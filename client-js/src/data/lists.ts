// The lists of records in a page's data, and whether each is all there is.

import { isRecord } from "../base/json.ts";
import type { ActiveQuery } from "../screen/merge.ts";
import type { Redaction } from "../screen/redaction.ts";
import type { Answer, Row } from "./types.ts";

const DEPTH = 3;
const MOST_LISTS = 12;
/** Keys that say how a list is wrapped, and nothing of what is in it. */
const WRAPPER =
  /^(data|items|rows|results|records|list|nodes|edges|node|content|entries|pages|value|hits|table)$/i;
const TOTAL =
  /^(@odata\.)?(total|count|total_?(count|items|results|elements|rows|records|entries|size)|row_?count|nb_?hits)$/i;
const MORE =
  /^(has_?(more|next(_?page)?)|next(_?(cursor|page|page_?token|url|link))?|@odata\.nextLink|is_?truncated)$/i;
const PAGES = /^(total_?pages|page_?count|last_?page)$/i;
const PAGING = /"?\b(page|offset|cursor|limit|per_?page|page_?(size|index|number)|skip|take)\b"?\s*[:=]/i;
const SIZE = /\b(?:limit|per_?page|page_?size|take)"?\s*[:=]\s*"?(\d+)/i;
const LATER_PAGE =
  /\bpage"?\s*[:=]\s*"?(?![01]\b)\d|\b(offset|skip|page_?index)"?\s*[:=]\s*"?[1-9]|\bcursor"?\s*[:=]\s*(?!null)/i;

export interface List {
  name: string;
  rows: readonly Row[];
  query: ActiveQuery;
  part?: Answer["part"];
}

const isRows = (value: unknown): value is Row[] =>
  Array.isArray(value) && value.length > 0 && isRecord(value[0]) && isRecord(value.at(-1));

/** What stands beside a list, or in a `meta` or `pageInfo` beside it. */
function factsOf(holder: Row): [string, unknown][] {
  const inner = Object.entries(holder).filter(([key]) =>
    /^(meta|page_?info|pagination|paging|links|page)$/i.test(key),
  );
  return [holder, ...inner.map(([, value]) => value)].filter(isRecord).flatMap((one) => Object.entries(one));
}

function partOf(read: number, holders: Row[], key: string): Answer["part"] {
  const facts = holders.flatMap(factsOf);
  const fact = (name: RegExp): unknown => facts.find(([key]) => name.test(key))?.[1];
  const total = Math.max(
    ...facts.flatMap(([key, value]) => (TOTAL.test(key) && Number.isInteger(value) ? Number(value) : [])),
  );
  if (total > read) return { read, total };
  const hasMore = facts.some(([key, value]) => MORE.test(key) && !!value) || Number(fact(PAGES)) > 1;
  if (hasMore) return { read };
  if (total === read || !PAGING.test(key)) return undefined;
  const saysNoMore = facts.some(([key]) => MORE.test(key)) || read < Number(SIZE.exec(key)?.[1]);
  return saysNoMore && !LATER_PAGE.test(key) ? undefined : { read };
}

type Found = { path: string[]; rows: Row[]; holders: Row[] };

function listsIn(data: unknown, redaction: Redaction, path: string[] = [], holders: Row[] = []): Found[] {
  if (isRows(data)) {
    const isEdges = path.at(-1) === "edges" && isRecord(data[0]?.node);
    return [{ path, rows: (isEdges ? data.map((edge) => edge?.node) : data).filter(isRecord), holders }];
  }
  if (!isRecord(data) || path.length >= DEPTH) return [];
  // An infinite query keeps its pages apart. The last says whether there are more.
  if (Array.isArray(data.pages) && "pageParams" in data) {
    const pages = data.pages.map((page) => listsIn(page, redaction, path)[0]);
    const last = pages.findLast(Boolean);
    const isOpenEnded = !last?.holders.flatMap(factsOf).some(([key]) => TOTAL.test(key) || MORE.test(key));
    return last
      ? [
          {
            ...last,
            rows: pages.flatMap((page) => page?.rows ?? []),
            holders: isOpenEnded ? [{ hasMore: true }] : last.holders,
          },
        ]
      : [];
  }
  const entries = Object.entries(data).filter(([key, value]) => !redaction.hides(key, value));
  // A total beside several lists, or beside one with a name of its own in a record, may be of anything.
  const isOwn = (key: string): boolean => WRAPPER.test(key) || !("id" in data);
  return entries.flatMap(([key, value]) =>
    listsIn(value, redaction, [...path, key], isOwn(key) ? [data, ...holders] : []),
  );
}

/** The word of a key such as `["orders", "list", { page }]` or "/api/orders?page=2". */
function wordOf(key: unknown): string {
  const [first = ""] = [key].flat(2).filter((part) => typeof part === "string");
  const segments = first
    .replace(/\?.*/, "")
    .split("/")
    .filter((segment) => segment && !/\d|@/.test(segment));
  return (segments.at(-1) ?? "list").slice(0, 60);
}

/** The longest lists. Those that would share a name are numbered. */
export function listsOf(queries: ActiveQuery[], redactionOf: (query: ActiveQuery) => Redaction): List[] {
  const all = queries.flatMap((query) =>
    listsIn(query.data, redactionOf(query)).map(({ path, rows, holders }): List => {
      const name = path.findLast((key) => !WRAPPER.test(key)) ?? wordOf(redactionOf(query).copy(query.key));
      return { name, rows, query, part: partOf(rows.length, holders, JSON.stringify(query.key) ?? "") };
    }),
  );
  const longest = new Set(
    all.toSorted((one, other) => other.rows.length - one.rows.length).slice(0, MOST_LISTS),
  );
  const counts = new Map<string, number>();
  return [...longest].map((list) => {
    counts.set(list.name, (counts.get(list.name) ?? 0) + 1);
    return counts.get(list.name) === 1 ? list : { ...list, name: `${list.name} ${counts.get(list.name)}` };
  });
}
