// Reads the input of `query`.

import { isRecord } from "../base/json.ts";
import { selectionOf } from "./conditions.ts";
import type { Field } from "./field.ts";
import { amountIn } from "./numbers.ts";
import type { Scope } from "./scope.ts";
import { compact, isAlike, listed, QueryError, quoted, wordsOf } from "./text.ts";
import type { Grouping, Measure, Order, Query, Selection } from "./types.ts";

const KINDS: [RegExp, Measure["kind"]][] = [
  [/^(count|number|how many|distinct|unique)\b/, "count"],
  [/^(sum|total)\b/, "sum"],
  [/^(average|avg|mean)\b/, "average"],
  [/^(min|minimum|lowest|smallest|least|earliest|oldest|first)\b/, "min"],
  [/^(max|maximum|highest|largest|biggest|greatest|most|top|latest|newest|last)\b/, "max"],
];
const PERIOD =
  /^(?:(day|week|month|quarter|year)\b(?: of |\(| |$)(.*?)\)?|(.+?)(?: by |[.:]| \()(day|week|month|quarter|year)\)?)$/i;
const DESCENDING = /^-|\b(desc|descending|highest|largest|most|latest|newest)\b/i;
const ORDER_WORDS =
  /^[-+]|\b(asc|desc|ascending|descending|highest|lowest|largest|smallest|most|least|fewest|latest|earliest|newest|oldest|first)\b|[:,]/gi;

type Part = "collection" | "where" | "get" | "by" | "sort" | "limit" | "set" | "file" | "columns";

/** The names under which models give each part of a call. */
const PARTS: Record<Part, RegExp> = {
  collection: /^(collection|table|from|source|list|resource)$/,
  where: /^(where|filters?|conditions?)$/,
  get: /^(get|measure|aggregate|select|operation)$/,
  by: /^(by|per|group|groupby)$/,
  sort: /^(sort|sortby|order|orderby)$/,
  limit: /^(limit|top)$/,
  set: /^(set|values|changes|data|records?)$/,
  file: /^file$/,
  columns: /^columns$/,
};

export type Parts = Partial<Record<Part, unknown>> & { rest: Record<string, unknown> };

export function partsOf(input: unknown): Parts {
  const parts: Parts = { rest: {} };
  for (const [key, value] of Object.entries(Object(input))) {
    const part = Object.entries(PARTS).find(
      ([name, like]) => like.test(compact(key)) && !(name in parts),
    )?.[0];
    if (value != null && value !== "") Object.assign(part ? parts : parts.rest, { [part ?? key]: value });
  }
  return parts;
}

/** `{ sum: "amount" }`, `["amount", "desc"]` and `{ field: "amount" }` say the same as their words do. */
function wordsIn(given: unknown): string {
  const entries = isRecord(given) ? Object.entries(given) : [];
  const words = entries.flatMap(([key, value]) =>
    /^(field|direction|order|kind|type|function|op)$/.test(key) ? [value] : [key, value],
  );
  return (isRecord(given) ? words : [given ?? ""].flat().map((one) => (isRecord(one) ? wordsIn(one) : one)))
    .join(" ")
    .trim();
}

async function measureOf(scope: Scope, given: string): Promise<Measure | undefined> {
  const plain = given
    .replace(/^(sum|avg|average|count|min|max)_/i, "$1 ")
    .replace(/[():*]/g, " ")
    .trim();
  const [opening, kind] = KINDS.find(([words]) => words.test(plain.toLowerCase())) ?? [];
  // A list of the fields to show is a request for the records.
  if (!opening || !kind || (scope.table.fields.has(given) && kind !== "count")) return undefined;
  const name = plain
    .replace(new RegExp(opening, "i"), "")
    .replace(/^(\s*\b(of|distinct|different|unique)\b)+/i, "")
    .trim();
  const fields = [...scope.table.fields.values()];
  const isOwnName = wordsOf(name).every(
    (word) =>
      /^(records?|rows?|all)$/.test(word) ||
      wordsOf(scope.table.source.name).some((own) => isAlike(own, word)),
  );
  if (kind === "count") {
    const isDistinct = /\b(distinct|different|unique)\b/i.test(plain) && !isOwnName;
    return isDistinct ? { kind, field: (await scope.reach(name)).field.name } : { kind };
  }
  const fits = (field: Field): boolean =>
    !field.isId && (field.type === "number" || (field.isDate && kind.startsWith("m")));
  const wantsDate = /^(earliest|oldest|first|latest|newest|last)/i.test(plain);
  const only = fields.filter((field) => fits(field) && field.isDate === wantsDate);
  const field =
    name && (!isOwnName || scope.table.fields.has(name))
      ? (await scope.reach(name)).field
      : only.length === 1
        ? only[0]
        : undefined;
  if (field && fits(field)) return { kind, field: field.name };
  const odd =
    field &&
    scope.table.rows
      .slice(0, 1_000)
      .map(field.cell)
      .find((cell) => cell && !amountIn(String(cell), "."));
  const usable = fields.filter(fits).map((one) => one.name);
  const why = field
    ? `${quoted(field.name)} does not hold plain numbers${odd ? `: it has ${quoted(odd)}` : ""}.`
    : `Say which field, as in "${kind} of …".`;
  throw new QueryError(
    `${why} ${usable.length > 0 ? `These have a ${kind}: ${listed(usable)}.` : `No field here has a ${kind}.`}`,
  );
}

async function groupingOf(scope: Scope, given: string): Promise<Grouping | undefined> {
  if (/^(none|all|null|)$/i.test(given)) return undefined;
  const [, before, inner, outer, after] = (!scope.table.fields.has(given) && PERIOD.exec(given)) || [];
  const by = (before ?? after)?.toLowerCase() as Grouping["by"];
  const { field } = await scope.reach(by ? inner || outer || "date" : given);
  if (by && !field.isDate) throw new QueryError(`${quoted(field.name)} is not a date, so it has no ${by}.`);
  return { field: field.name, by };
}

/** With groups, any order that is not of their names is of their figures. */
async function orderOf(scope: Scope, given: string, { group, measure }: Query): Promise<Order | undefined> {
  const [name, direction] = [
    given.replace(ORDER_WORDS, " ").trim(),
    DESCENDING.test(given) ? "desc" : "asc",
  ] as const;
  if (!given || (measure && !group)) return undefined;
  const reached = name ? scope.reach(name) : undefined;
  if (!group) return { field: (await (reached ?? scope.reach("date"))).field.name, direction };
  const field = (await reached?.catch(() => undefined))?.field.name;
  return { field: field === group.field ? field : (measure?.field ?? "count"), direction };
}

/** A key that is no part of a call is a condition that was written beside `where`. */
export async function chosenBy(
  scope: Scope,
  { where, rest, sort, limit }: Parts,
  query: Omit<Query, "filters"> = {},
): Promise<Selection> {
  const selection = await selectionOf(scope, [where, rest]);
  const count = limit === undefined ? selection.limit : Number(limit);
  if (count !== undefined && !(Number.isInteger(count) && count > 0))
    throw new QueryError(`"limit" must be a whole number, of 1 or more.`);
  const order = selection.sort ?? (await orderOf(scope, wordsIn(sort), { ...selection, ...query }));
  return { ...selection, sort: order, limit: selection.limit ?? count };
}

export async function queryOf(scope: Scope, parts: Parts): Promise<Query> {
  if (Array.isArray(parts.by) && parts.by.length > 1)
    throw new QueryError(`"by" takes one field. Make a call for each value of the other.`);
  const asked = await measureOf(scope, wordsIn(parts.get));
  const grouping = await groupingOf(scope, wordsIn(parts.by));
  // A group of each record is no group, and neither is one of the very field that is added up.
  const group =
    grouping && !(grouping.field === asked?.field && !grouping.by) && grouping.field !== scope.table.key?.name
      ? grouping
      : undefined;
  const measure = asked ?? (group && { kind: "count" as const });
  const query = { ...(await chosenBy(scope, parts, { measure, group })), measure, group };
  if (!measure?.field || !measure.kind.startsWith("m") || group) return query;
  // The record that has the greatest value says more than the value.
  const sort = { field: measure.field, direction: measure.kind === "max" ? "desc" : "asc" } as const;
  return { ...query, measure: undefined, sort, limit: query.limit ?? 1 };
}
