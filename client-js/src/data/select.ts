// Finds the rows that a selection means.

import { DAY, spanAt, timeOf, timeOfDay } from "./dates.ts";
import type { Field, Value } from "./field.ts";
import type { Table } from "./table.ts";
import { fold } from "./text.ts";
import type { Cell, Filter, Order, Row, Selection } from "./types.ts";

/** Gives the field of a name that has been checked. */
export type Fields = (name: string) => Field;

type Test = (row: Row) => boolean;

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** A day, for a field of moments, is all of that day. */
function boundsOf({ part }: Filter, field: Field, value: Cell): [least: number, most: number] {
  if (!field.isDate) return [Number(value), Number(value)];
  const time = part ? (timeOfDay(String(value)) ?? Number.NaN) : timeOf(value);
  const [from, to] = spanAt(time, part ? "minute" : String(value).length > 10 ? "second" : "day");
  return [from, to - 1];
}

function numeric(filter: Filter, field: Field, values: Cell[]): Test {
  const bounds = values.map((value) => boundsOf(filter, field, value));
  const [least = Number.NaN, most = Number.NaN] = bounds[0] ?? [];
  const tests: Record<string, (value: number) => boolean> = {
    "<": (value) => value < least,
    "<=": (value) => value <= most,
    ">": (value) => value > most,
    ">=": (value) => value >= least,
  };
  const test =
    tests[filter.operator] ?? ((value) => bounds.some(([from, to]) => value >= from && value <= to));
  return (row) => {
    const value = field.read(row) as number | null;
    return value !== null && test(filter.part ? ((value % DAY) + DAY) % DAY : value);
  };
}

/** A value that is partly hidden is compared as it is shown, or a filter could spell out the rest. */
function textual(field: Field, test: (folded: string) => boolean): Test {
  return (row) => {
    const value = field.read(row);
    if (Array.isArray(value)) return value.some((item) => test(fold(item)));
    if (value === null || !test(fold(String(value)))) return false;
    return field.isShown(row) || test(fold(String(field.cell(row))));
  };
}

function testOf(filter: Filter, field: Field): Test {
  const [{ operator }, values] = [filter, [filter.value ?? []].flat()];
  const wanted = new Set(values.map((value) => fold(String(value))));
  const parts = [...wanted];
  const holds: Test = /empty$/i.test(operator)
    ? (row) => field.read(row) === null
    : /contains$/i.test(operator)
      ? textual(field, (text) => parts.some((part) => text.includes(part)))
      : field.type === "number" || field.isDate
        ? numeric(filter, field, values)
        : textual(field, (text) => wanted.has(text));
  return operator.startsWith("not") ? (row) => !holds(row) : holds;
}

function searchFor(search: string, table: Table): Test[] {
  const fields = [...table.fields.values()].filter(({ type }) => type === "text" || type === "list");
  const words = fold(search).split(/\s+/).filter(Boolean);
  // To learn what is hidden costs more, so it is left for the rows that have every word.
  const hasAll: Test = (row) => {
    const text = fold(fields.map((field) => field.read(row)).join("\n"));
    return words.every((word) => text.includes(word));
  };
  const each = words.map((word): Test => {
    const tests = fields.map((field) => textual(field, (text) => text.includes(word)));
    return (row) => tests.some((test) => test(row));
  });
  return words.length > 0 ? [hasAll, ...each] : [];
}

export function matching(table: Table, { filters, search = "" }: Selection, fields: Fields): Row[] {
  const tests = [
    ...filters.map((filter) => testOf(filter, fields(filter.field))),
    ...searchFor(search, table),
  ];
  return table.rows.filter((row) => tests.every((test) => test(row)));
}

const isBlank = (value: Value): boolean => value === null || Number.isNaN(value);

/** What has no value comes last, whichever the direction. */
export function comparing(direction: Order["direction"]): (one: Value, other: Value) => number {
  const sign = direction === "asc" ? 1 : -1;
  return (one, other) => {
    if (isBlank(one) || isBlank(other)) return +isBlank(one) - +isBlank(other);
    return (
      sign * (typeof one === "number" ? one - Number(other) : collator.compare(String(one), String(other)))
    );
  };
}

/**
 * The first `count` items in the order of their values, and the rest of those that tie with the last of them.
 * Only those are sorted, since a few are usually wanted of very many.
 */
export function firstOf<Item>(
  items: readonly Item[],
  rankOf: (item: Item) => Value,
  direction: Order["direction"],
  count: number,
): { first: Item[]; tied: Item[] } {
  const compare = comparing(direction);
  let kept: [Value, Item][] = [];
  let [bar, room]: [Value | undefined, number] = [undefined, 2 * count + 100];
  const prune = (): void => {
    kept.sort(([one], [other]) => compare(one, other));
    if (kept.length <= count) return;
    const last = kept[count - 1]?.[0] ?? null;
    kept = kept.filter(([value], at) => at < count || compare(value, last) === 0);
    [bar, room] = [last, 2 * kept.length + 100];
  };
  for (const item of items) {
    const value = rankOf(item);
    if (bar !== undefined && compare(value, bar) > 0) continue;
    if (kept.push([value, item]) > room) prune();
  }
  prune();
  const all = kept.map(([, item]) => item);
  return { first: all.slice(0, count), tied: all.slice(count) };
}

/** A record that has no value in the field is not among "the first few" by it. */
export function picked(
  rows: Row[],
  { sort, limit }: Selection,
  fields: Fields,
  most: number,
): { first: Row[]; tied: Row[]; count: number } {
  const read = sort && fields(sort.field).read;
  const ranked = read && limit ? rows.filter((row) => !isBlank(read(row))) : rows;
  const count = Math.min(limit ?? ranked.length, ranked.length);
  if (!sort || !read) return { first: rows.slice(0, Math.min(count, most)), tied: [], count };
  const { first, tied } = firstOf(ranked, read, sort.direction, Math.min(count, most));
  return { first, tied: count <= most ? tied : [], count };
}
