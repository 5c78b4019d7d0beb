// Finds the records of a change, and each one's new values.

import { isRecord, isSame } from "../base/json.ts";
import { columnOf } from "./answer.ts";
import { type Field, isEmpty } from "./field.ts";
import { fieldsLike, unknownField } from "./names.ts";
import { pacer } from "./pacing.ts";
import type { Scope } from "./scope.ts";
import { matching, picked } from "./select.ts";
import type { Table } from "./table.ts";
import { fold, listed, QueryError, quoted } from "./text.ts";
import type { Change, Edit, Row, Selection } from "./types.ts";
import { type Writer, type Writing, writerOf } from "./values.ts";

export const MOST_EDITS = 10_000;
const NAMED_TIES = 10;

export type Writers = Map<Field, Writer>;

/** Throws the reason why a record may not have these values. */
export type Check = (values: Row, before?: Row) => Promise<void>;

/** Each row of a file, or each record that a model wrote out. */
export interface Given {
  label: string;
  values: Map<Field, unknown>;
  isLiteral?: boolean;
}

export async function fieldsOf(scope: Scope, set: unknown): Promise<Map<Field, unknown>> {
  if (!isRecord(set) || Object.keys(set).length === 0)
    throw new QueryError("Give the new values as an object, with a field's name for each key.");
  const entries =
    typeof set.field === "string" && !scope.table.fields.has("field")
      ? [[set.field, set.value] as const]
      : Object.entries(set);
  const fields = new Map<Field, unknown>();
  for (const [name, value] of entries) {
    const { field, table } = await scope.reach(name, value);
    if (table !== scope.table)
      throw new QueryError(`${quoted(name)} is a field of ${quoted(table.source.name)}. Change it there.`);
    if (fields.has(field) && !isSame(fields.get(field), value))
      throw new QueryError(`${quoted(field.name)} is given two values.`);
    fields.set(field, value);
  }
  return fields;
}

export async function writersOf(values: Map<Field, unknown>, writing: Writing): Promise<Writers> {
  const writers: Writers = new Map();
  for (const [field, value] of values) writers.set(field, await writerOf(field, value, writing));
  return writers;
}

/** A nested field is written with all of the object that it is in, since an update replaces that. */
function valuesOf(writers: Writers, row?: Row): Row {
  const put = (holder: unknown, [key = "", ...rest]: string[], value: unknown): Row => ({
    ...(holder as Row),
    [key]: rest.length > 0 ? put(Object(holder)[key], rest, value) : value,
  });
  let values: Row = {};
  for (const [field, write] of writers) {
    const [value, was, [top = ""]] = [write(row), row && field.raw(row), field.path];
    if (isSame(value, was) || (isEmpty(value) && isEmpty(was))) continue;
    values = put({ [top]: row?.[top], ...values }, field.path, value);
  }
  return values;
}

/** A small model repeats the new value among the conditions, where it could only match what needs no change. */
export function withoutEchoes(selection: Selection, writers: Writers): Selection {
  const filters = selection.filters.flatMap((filter) => {
    const write = [...writers].find(([field]) => field.name === filter.field && field.type === "text")?.[1];
    if (!write || filter.operator !== "in" || writers.size > 1) return [filter];
    const value = [filter.value ?? []]
      .flat()
      .filter((one) => fold(String(one)) !== fold(String(write(undefined))));
    return value.length > 0 ? [{ ...filter, value }] : [];
  });
  const isStillNarrow = filters.length === selection.filters.length || filters.length > 0;
  return isStillNarrow ? { ...selection, filters } : selection;
}

async function changeOf(
  scope: Scope,
  kind: Change["kind"],
  edits: Edit[],
  rest: Pick<Change, "leftOut" | "selection">,
): Promise<Change> {
  const { table } = scope;
  const names: Change["names"] = {};
  for (const field of table.fields.values()) {
    const isShown =
      kind !== "update" ||
      edits.some(({ values = {} }) => field.name in values) ||
      rest.selection?.filters.some((one) => one.field === field.name);
    const joined = isShown && (await table.join(field)?.catch(() => undefined));
    if (!joined) continue;
    const rows = edits.flatMap(({ before, values }) => [before ?? {}, values ?? {}]);
    names[field.name] = Object.fromEntries(
      rows.flatMap((row) =>
        [joined.target(row) ?? []]
          .flat()
          .map((target) => [String(field.raw(row)), joined.table.labelOf(target)]),
      ),
    );
  }
  return { kind, edits, columns: [...table.fields.values()].map((field) => columnOf(field)), names, ...rest };
}

function checkCount(count: number): void {
  if (count > MOST_EDITS)
    throw new QueryError(
      `That is ${count} records, and one change may have at most ${MOST_EDITS}. Nothing was changed.`,
    );
}

const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Without `writers`, a removal. `matched` also counts the records that need no change. */
export async function changeOfRecords(
  scope: Scope,
  selection: Selection,
  check: Check,
  writers?: Writers,
): Promise<{ change: Change; matched: number }> {
  const { table } = scope;
  if (table.key && writers?.has(table.key))
    throw new QueryError(`${quoted(table.key.name)} is a record's id, and cannot be changed.`);
  const { first, tied, count } = picked(
    matching(table, selection, scope.fields),
    selection,
    scope.fields,
    MOST_EDITS,
  );
  checkCount(count);
  const edits: Edit[] = [];
  const leftOut = tied
    .slice(0, NAMED_TIES)
    .map((row) => ({ label: table.labelOf(row), reason: `It has the same ${selection.sort?.field}.` }));
  const pace = pacer();
  for (const before of first) {
    await pace();
    const edit = { id: before[table.source.key ?? "id"], label: table.labelOf(before), before };
    try {
      const values = writers && valuesOf(writers, before);
      if (values && Object.keys(values).length === 0) continue;
      if (values) await check(values, before);
      edits.push({ ...edit, values });
    } catch (error) {
      leftOut.push({ label: edit.label, reason: reasonOf(error) });
    }
  }
  return {
    change: await changeOf(scope, writers ? "update" : "remove", edits, { selection, leftOut }),
    matched: count,
  };
}

export async function changeOfNew(
  scope: Scope,
  all: Given[],
  writing: Writing,
  check: Check,
): Promise<Change> {
  checkCount(all.length);
  const [edits, leftOut]: [Edit[], Change["leftOut"]] = [[], []];
  // A file gives the same few values over and over, and each takes a search of the field.
  const known = new Map<string, Promise<Writer>>();
  const pace = pacer();
  for (const { label, values: given, isLiteral } of all) {
    await pace();
    try {
      const writers: Writers = new Map();
      for (const [field, value] of given) {
        const key = JSON.stringify([field.name, value]);
        if (!known.has(key)) known.set(key, writerOf(field, value, { ...writing, isLiteral }));
        writers.set(field, await (known.get(key) as Promise<Writer>));
      }
      const values = valuesOf(writers);
      await check(values);
      edits.push({ label: scope.table.labelOf(values) || label, values });
    } catch (error) {
      leftOut.push({ label, reason: reasonOf(error) });
    }
  }
  return changeOf(scope, "create", edits, { leftOut });
}

/** By field, the file's column. `given` maps a column to a field, or a field to a column. */
export function columnsOf(
  file: Table,
  table: Table,
  given: unknown,
): { columns: Map<Field, Field>; unused: string[] } {
  const columns = new Map<Field, Field>();
  const only = (one: Table, name: string): Field => {
    const like = fieldsLike(one, name);
    if (!like[0] || like[1]) throw unknownField(one, name, like);
    return like[0];
  };
  for (const [key, value] of Object.entries(isRecord(given) ? given : {})) {
    const [column, field] =
      file.fields.has(key) || !file.fields.has(String(value)) ? [key, String(value)] : [String(value), key];
    if (value) columns.set(only(table, field), only(file, column));
  }
  const free = [...file.fields.values()].filter((column) => ![...columns.values()].includes(column));
  const guesses = free.map((column) => ({
    column,
    like: table.hidden.some((name) => fold(name) === fold(column.name)) ? [] : fieldsLike(table, column.name),
  }));
  for (const { column, like } of guesses) {
    const [field, other] = like;
    const rivals = guesses.filter((one) => one.like.length === 1 && one.like[0] === field);
    const isBest = rivals.length === 1 || fold(column.name) === fold(field?.name ?? "");
    if (field && !other && isBest && !columns.has(field)) columns.set(field, column);
  }
  if (columns.size === 0)
    throw new QueryError(
      `No column of the file is named like a field. Give "columns", from each of ${listed([...file.fields.keys()], 40)} to one of ${listed([...table.fields.keys()], 40)}.`,
    );
  const used = new Set(columns.values());
  return {
    columns,
    unused: [
      ...[...file.fields.values()].flatMap((column) => (used.has(column) ? [] : column.name)),
      ...file.hidden,
    ],
  };
}
