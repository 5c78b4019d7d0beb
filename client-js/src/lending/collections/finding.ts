// Reads the rows that a call is about. A collection that filters for itself is asked only for those.

import { DAY, isoOf, timeOf } from "../../data/dates.ts";
import { type Context, Scope } from "../../data/scope.ts";
import { matching } from "../../data/select.ts";
import type { Cell, Filter, Query } from "../../data/types.ts";
import type { Samples } from "./overview.ts";
import { type Read, readPages } from "./pages.ts";
import type { Named, Tables } from "./tables.ts";

/** So that those which tie for the last place are seen. */
const SPARE_ROWS = 11;

export interface Finder {
  tables: Tables;
  samples: Samples;
  context: Context;
  signal: AbortSignal;
}

export interface Finding<Asked> {
  scope: Scope;
  asked: Asked;
  /** How many pass the filters, if the collection said so and they were not all read. */
  total?: number;
}

/** What a data layer can apply: its own fields, whole, and a day as the moments that bound it. */
function handedOver(filter: Filter, scope: Scope): Filter[] {
  const field = scope.table.fields.get(filter.field);
  const [day, other] = [filter.value].flat() as Cell[];
  if (!field || filter.part) return [];
  if (field.type !== "datetime" || typeof day !== "string" || day.length > 10) return [filter];
  const [start, end] = [timeOf(day), timeOf(day) + DAY].map((time) => isoOf(time, true));
  const from = (value?: string): Filter => ({ field: filter.field, operator: ">=", value });
  const until = (value?: string): Filter => ({ field: filter.field, operator: "<", value });
  const bounds = {
    "<": [until(start)],
    "<=": [until(end)],
    ">": [from(end)],
    ">=": [from(start)],
    in: other ? [] : [from(start), until(end)],
  };
  return Object(bounds)[filter.operator] ?? [];
}

/** `read` makes a query of the call, against the fields and values of the scope that it is given. */
export async function find<Asked extends Query>(
  named: Named,
  { tables, samples, context, signal }: Finder,
  read: (scope: Scope) => Promise<Asked>,
  rowsWanted: number = Number.POSITIVE_INFINITY,
): Promise<Finding<Asked>> {
  const { collection } = named;
  const sample = collection && samples.get(collection);
  if (!sample || !(collection.takes?.filters || collection.takes?.sort)) {
    const scope = new Scope(await named.load(), context);
    return { scope, asked: await read(scope) };
  }
  const { takes } = collection;
  const first = new Scope(
    tables.of(collection, { rows: [...sample.rows], isWhole: true }, { isSample: true }),
    context,
  );
  const asked = await read(first);
  const each = asked.filters.map((filter) => (takes.filters ? handedOver(filter, first) : []));
  const isFiltered = !asked.search && each.every((some) => some.length > 0);
  const sort =
    takes.sort && !asked.measure && first.table.fields.has(asked.sort?.field ?? "") ? asked.sort : undefined;
  const isCount = asked.measure?.kind === "count" && !asked.measure.field && !asked.group;
  const wanted = isCount
    ? 1
    : asked.measure || (asked.sort && !sort)
      ? Number.POSITIVE_INFINITY
      : (asked.limit ?? rowsWanted) + SPARE_ROWS;
  const listing = { signal, ...(takes.filters && { filters: each.flat() }), ...(sort && { sort }) };
  const scopeOf = (found: Read): Scope => first.over(tables.of(collection, found));
  if (isFiltered && Number.isFinite(wanted)) {
    const some = await readPages(collection, listing, wanted);
    const scope = scopeOf({ ...some, isWhole: true });
    if (some.isWhole) return { scope, asked };
    // Its total counts only if it has really filtered, and its order only if what has no value is not first.
    const isTrue = matching(scope.table, asked, scope.fields).length === some.rows.length;
    const isRanked = !sort || some.rows.every((row) => scope.fields(sort.field).read(row) !== null);
    if (isTrue && isRanked && some.total !== undefined) return { scope, asked, total: some.total };
  }
  return { scope: scopeOf(await readPages(collection, listing)), asked };
}
