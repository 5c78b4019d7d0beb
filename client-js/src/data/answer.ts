// Computes a query's answer.

import { isoOf, startOf } from "./dates.ts";
import type { Field, Value } from "./field.ts";
import { amountIn, rounded, sumOf } from "./numbers.ts";
import { type Fields, firstOf, matching, picked } from "./select.ts";
import type { Table } from "./table.ts";
import { fold, listed, QueryError, wordsOf } from "./text.ts";
import type { Answer, Cell, Column, Grouping, Measure, Query, Row } from "./types.ts";

const MOST_COLUMNS = 30;
/** More than this tie for a place only when the order says little. */
const MOST_TIES = 10;

/** The fields of a query, and the names of the records that they refer to. */
export interface Reading {
  fields: Fields;
  /** What to show in place of a field's id. */
  nameIn(field: Field): ((row: Row) => Cell) | undefined;
}

export interface Found {
  answer: Answer;
  /** The record of each row of the answer, unless it has a measure. */
  records: Row[];
  /** How many rows of the answer were left off, for `most`. */
  more: number;
  /** How many more tie for the last place. They are in the answer, unless they are many. */
  ties: number;
  /** How many of the records that passed have no readable value in the measure's field. */
  blanks: number;
}

/** It holds at most `most` rows. */
export function answerOf(table: Table, asked: Query, reading: Reading, most: number): Found {
  const rows = matching(table, asked, reading.fields);
  const query = { ...asked, group: groupingOf(table, asked, rows, reading.fields) };
  const { title: source, part } = table.source;
  const { columns, cells, ...rest } = query.measure
    ? measured(rows, query, query.measure, reading, most)
    : records(table, rows, query, reading, most);
  return { answer: { source, query, columns, rows: cells, matched: rows.length, part }, ...rest };
}

type Computed = Omit<Found, "answer"> & { columns: Column[]; cells: Cell[][] };

function records(table: Table, rows: Row[], query: Query, reading: Reading, most: number): Computed {
  const { first, tied, count } = picked(rows, query, reading.fields, most);
  const named = [query.sort, ...query.filters].flatMap((one) => (one ? reading.fields(one.field) : []));
  const all = [
    table.labels,
    table.key ?? [],
    [...table.fields.values()].slice(0, MOST_COLUMNS),
    named,
  ].flat();
  const fields = [...new Map(all.map((field) => [field.name, field])).values()];
  const found = [...first, ...(tied.length <= MOST_TIES ? tied : [])];
  const readers = fields.map((field) => reading.nameIn(field) ?? field.cell);
  return {
    columns: fields.map((field) => columnOf(field, reading)),
    cells: found.map((row) => readers.map((read) => read(row))),
    records: found,
    more: count - first.length,
    ties: tied.length,
    blanks: 0,
  };
}

export function columnOf(field: Field, reading?: Reading): Column {
  return { field: field.name, type: field.isId || reading?.nameIn(field) ? "text" : field.type };
}

/** Amounts in different currencies have no total, so they are given apart. */
function groupingOf(
  table: Table,
  { measure, group }: Query,
  rows: Row[],
  fields: Fields,
): Grouping | undefined {
  const field = measure?.field && measure.kind !== "count" ? fields(measure.field) : undefined;
  if (field?.type !== "number") return group;
  const unitOf = (raw: unknown): string => (typeof raw === "string" && amountIn(raw, field.mark)?.unit) || "";
  const units = field.samples.some(unitOf) ? distinct(rows, (row) => unitOf(field.raw(row))) : [];
  if (units.length > 1)
    throw new QueryError(
      `${field.name} is in several units (${listed(units)}), so it has no ${measure?.kind}.`,
    );
  const currency = [...table.fields.values()].find(({ name }) =>
    /(^| )currency( code)?$/.test(wordsOf(name).join(" ")),
  );
  const currencies = currency ? distinct(rows, (row) => fold(String(currency.cell(row) ?? ""))) : [];
  if (!currency || currencies.length < 2 || group?.field === currency.name) return group;
  if (!group) return { field: currency.name };
  throw new QueryError(
    `The records are in several currencies (${listed(currencies)}). Ask again for one ${currency.name} at a time.`,
  );
}

function distinct(rows: Row[], read: (row: Row) => string): string[] {
  const found = new Set<string>();
  for (const row of rows) found.add(read(row));
  return [...found].filter(Boolean);
}

function compute(
  { kind }: Measure,
  field: Field | undefined,
  rows: Row[],
): { value: number | null; blanks: number } {
  if (!field) return { value: rows.length, blanks: 0 };
  if (kind === "count")
    return { value: distinct(rows, (row) => fold(String(field.read(row) ?? ""))).length, blanks: 0 };
  const values = rows.map(field.read).filter((value): value is number => Number.isFinite(value));
  const blanks = rows.length - values.length;
  if (values.length === 0) return { value: kind === "sum" ? 0 : null, blanks };
  if (kind === "sum") return { value: sumOf(values), blanks };
  if (kind === "average") return { value: rounded(sumOf(values) / values.length), blanks };
  return { value: values.reduce((best, value) => Math[kind](best, value)), blanks };
}

interface Group {
  key: Value;
  rows: Row[];
}

/** A record is in the group of each item of a list. */
function groupsOf(rows: Row[], field: Field, by: Grouping["by"]): Group[] {
  const groups = new Map<unknown, Group>();
  for (const row of rows) {
    const value = field.read(row);
    for (const given of Array.isArray(value) ? new Set(value) : [value]) {
      const key = Number.isNaN(given)
        ? null
        : field.isDate && given !== null
          ? startOf(given as number, by ?? "day")
          : given;
      const id = typeof key === "string" && !field.isId ? fold(key) : key;
      if (!groups.get(id)?.rows.push(row)) groups.set(id, { key, rows: [row] });
    }
  }
  return [...groups.values()];
}

function periodOf(time: number, by: Grouping["by"]): string {
  const day = isoOf(time, false);
  if (by === "quarter") return `${day.slice(0, 4)}-Q${Math.ceil(+day.slice(5, 7) / 3)}`;
  return day.slice(0, by === "year" ? 4 : by === "month" ? 7 : 10);
}

function measured(
  rows: Row[],
  { group, sort, limit }: Query,
  measure: Measure,
  reading: Reading,
  most: number,
): Computed {
  const field = measure.field ? reading.fields(measure.field) : undefined;
  const type = field?.isDate && measure.kind !== "count" ? field.type : "number";
  const cell = (value: number | null): Cell =>
    type === "number" || value === null ? value : isoOf(value, type === "datetime");
  const column: Column = { field: measure.field ?? "count", type, measure };
  if (!group) {
    const { value, blanks } = compute(measure, field, rows);
    return { columns: [column], cells: [[cell(value)]], records: [], more: 0, ties: 0, blanks };
  }
  const by = reading.fields(group.field);
  const groups = groupsOf(rows, by, group.by).map((one) => ({
    ...one,
    ...compute(measure, field, one.rows),
  }));
  const isByKey = sort ? sort.field === group.field : by.isDate && !limit;
  const count = Math.min(limit ?? groups.length, groups.length);
  const direction = sort?.direction ?? (isByKey ? "asc" : "desc");
  const found = firstOf(groups, (one) => (isByKey ? one.key : one.value), direction, Math.min(count, most));
  const tied = count <= most ? found.tied : [];
  const nameOf = ({ key, rows: [row = {}] }: Group): Cell => {
    if (key === null || by.type === "list") return key as Cell;
    return by.isDate ? periodOf(key as number, group.by) : (reading.nameIn(by) ?? by.cell)(row);
  };
  const isDay = by.isDate && ["day", "week"].includes(group.by ?? "day");
  return {
    columns: [
      by.isDate || by.type === "list"
        ? { field: by.name, type: isDay ? "date" : "text" }
        : columnOf(by, reading),
      column,
    ],
    cells: [...found.first, ...(tied.length <= MOST_TIES ? tied : [])].map((one) => [
      nameOf(one),
      cell(one.value),
    ]),
    records: [],
    more: count - found.first.length,
    ties: tied.length,
    blanks: groups.reduce((sum, { blanks }) => sum + blanks, 0),
  };
}
