// Runs a call that creates, updates or removes records.

import { isRecord } from "../../base/json.ts";
import { withBoundsOf } from "../../data/bounds.ts";
import {
  type Check,
  changeOfNew,
  changeOfRecords,
  columnsOf,
  fieldsOf,
  type Given,
  type Writers,
  withoutEchoes,
  writersOf,
} from "../../data/change.ts";
import { type Field, isEmpty } from "../../data/field.ts";
import { chosenBy, type Parts } from "../../data/query.ts";
import { Scope } from "../../data/scope.ts";
import { clauseOf } from "../../data/tell.ts";
import { fold, listed, QueryError, quoted } from "../../data/text.ts";
import type { Change, Selection } from "../../data/types.ts";
import type { Writing } from "../../data/values.ts";
import type { Collection } from "./collection.ts";
import { type Asking, Doubt, doubtGuesses, holdAgainst } from "./doubts.ts";
import { type Finder, find } from "./finding.ts";
import { mentionsOf } from "./overview.ts";
import type { Kind } from "./specs.ts";
import type { Named } from "./tables.ts";

export interface Planned {
  collection: Collection;
  change: Change;
}

/** Only the fields that are written are held to the schema: the rest are as the app left them, and it makes the id. */
function checkOf({ row, key }: Collection): Check {
  return async (values, before) => {
    const { issues = [] } = (await row?.["~standard"].validate({ ...before, ...values })) ?? {};
    const faults = issues.flatMap(({ path = [], message }) => {
      const [name] = path.map((step) => String(typeof step === "object" ? step.key : step));
      const isOurs = name === undefined || name in values || (!before && name !== key);
      return isOurs ? [name ? `${name}: ${message}` : message] : [];
    });
    if (faults.length > 0) throw new QueryError(faults.join("; "));
  };
}

function writingOf({ table, context }: Scope, { samples }: Finder): Writing {
  return { ...context, table, others: [...samples.values()] };
}

function fileRows(
  scope: Scope,
  file: Named,
  columns: unknown,
  { tables }: Finder,
): { rows: Given[]; unused: string[] } {
  const { table, numbers } = tables.file(file.file as NonNullable<Named["file"]>);
  const mapped = columnsOf(table, scope.table, columns);
  const rows = table.rows.map((row, at): Given => {
    const values = [...mapped.columns].flatMap(([field, column]): [Field, unknown][] => {
      // The file's own reading of a number or a date holds. It throws if the whole column is in doubt.
      const isTyped =
        (field.isDate && column.isDate) || (field.type === "number" && column.type === "number");
      const value = isTyped && Number.isFinite(column.read(row)) ? column.cell(row) : column.raw(row);
      return isEmpty(value) ? [] : [[field, value]];
    });
    return { label: `${file.name}, ${numbers[at]}`, values: new Map(values), isLiteral: true };
  });
  return { rows, unused: mapped.unused };
}

async function creation(
  named: Named,
  collection: Collection,
  parts: Parts,
  finder: Finder,
  asking: Asking,
): Promise<Change> {
  const sample = finder.samples.get(collection)?.rows ?? [];
  const table = finder.tables.of(collection, { rows: [...sample], isWhole: true });
  const scope = new Scope(table, finder.context);
  const { file = Object(parts.set).file, set = parts.where, rest } = parts;
  const written = [set ?? {}]
    .flat()
    .map((one) =>
      isRecord(one)
        ? Object.fromEntries(
            Object.entries({ ...rest, ...one }).filter(([key]) => key !== "file" || table.fields.has(key)),
          )
        : one,
    );
  const hasValues = written.some((one) => Object.keys(Object(one)).length > 0);
  const [attached] = finder.tables.files;
  const isFile = !!file || (!hasValues && !!attached);
  // A model that copies a file out may have seen only its first lines, and may miscopy those.
  if (attached && !isFile && written.length > 1 && !asking.hasDoubted)
    throw new Doubt(
      "Code can read the file's rows.",
      `If these are from the file, call again with "file": ${JSON.stringify(attached.name)} and no "values".`,
    );
  const given = await Promise.all(
    written.map((one) => (hasValues || !isFile ? fieldsOf(scope, one) : new Map<Field, unknown>())),
  );
  // A model makes up an id where it sees a field for one.
  for (const values of given) {
    if (table.key && !finder.context.said.includes(fold(String(values.get(table.key)))))
      values.delete(table.key);
  }
  const [first = new Map<Field, unknown>()] = given;
  const check = checkOf(collection);
  if (!isFile) {
    const mentions = mentionsOf(asking.message, collection, finder.samples).filter(
      ({ kind }) => kind !== "pick",
    );
    if (given.length === 1)
      holdAgainst(asking, {
        scope,
        mentions,
        query: { filters: [] },
        part: ["values", written[0]],
        written: first,
      });
    const change = await changeOfNew(
      scope,
      given.map((values, at) => ({ label: `${named.name} ${at + 1}`, values })),
      writingOf(scope, finder),
      check,
    );
    if (change.edits.length === 0) throw new QueryError(change.leftOut[0]?.reason ?? "No values were given.");
    return change;
  }
  if (finder.tables.files.length === 0) throw new QueryError("No CSV file is attached.");
  const { files } = finder.tables;
  const { rows, unused } = fileRows(
    scope,
    files.length === 1 ? (files[0] as Named) : finder.tables.find(file, files),
    parts.columns,
    finder,
  );
  const all = rows.map((row) => ({ ...row, values: new Map([...first, ...row.values]) }));
  const change = await changeOfNew(scope, all, writingOf(scope, finder), check);
  const columns = unused.map((name) => ({
    label: name,
    reason: `No field of ${collection.title} has this column's name.`,
  }));
  return { ...change, leftOut: [...columns, ...change.leftOut] };
}

export async function planChange(kind: Kind, parts: Parts, finder: Finder, asking: Asking): Promise<Planned> {
  const named = finder.tables.find(parts.collection, finder.tables.collections);
  const collection = named.collection as Collection;
  if (!collection[kind]) {
    const others = finder.tables.collections.filter((one) => one.collection?.[kind]).map(({ name }) => name);
    throw new QueryError(
      `This app does not let you ${kind} ${quoted(named.name)}, but only ${listed(others)}.`,
    );
  }
  if (kind === "create")
    return { collection, change: await creation(named, collection, parts, finder, asking) };

  const read = async (scope: Scope): Promise<Selection & { writers?: Writers }> => {
    if (kind === "remove" && parts.set)
      throw new QueryError('A removal takes no "set". To change values, call update-records.');
    const written = kind === "update" ? await fieldsOf(scope, parts.set) : undefined;
    const writers = written && (await writersOf(written, writingOf(scope, finder)));
    const mentions = mentionsOf(asking.message, collection, finder.samples);
    const chosen = withBoundsOf(mentions, await chosenBy(scope, parts), scope);
    const query = writers ? withoutEchoes(chosen, writers) : chosen;
    holdAgainst(asking, { scope, mentions, query, part: ["where", parts.where], written, isChange: true });
    return { ...query, writers };
  };
  const { scope, asked } = await find(named, finder, read);
  const { writers, ...selection } = asked;
  const { part } = scope.table.source;
  if (part)
    throw new QueryError(`Only ${part.read} of the ${named.name} could be read, so nothing was changed.`);
  const { change, matched } = await changeOfRecords(scope, selection, checkOf(collection), writers);
  const subject = `${named.name}${clauseOf(selection)}`;
  if (matched === 0) doubtGuesses(asking, scope, selection);
  if (matched === 0) throw new QueryError(`There are no ${subject}, so nothing was changed.`);
  if (change.edits.length + change.leftOut.length > 0) return { collection, change };
  throw new QueryError(`The ${subject} have those values already, so nothing was changed.`);
}
