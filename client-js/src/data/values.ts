// Turns a value that a model or a file gives into what the field holds: its own type, spelling and format.

import { localTime } from "../base/clock.ts";
import { isRecord } from "../base/json.ts";
import { booleanIn, idIn, numberIn } from "./conditions.ts";
import { after, DAY, instantOf, isoOf, isZoned, spanOf, startOf, timeOfDay, type Unit } from "./dates.ts";
import { type Field, isEmpty } from "./field.ts";
import { ambiguous, valuesIn, valuesLike } from "./names.ts";
import { rounded, sumOf } from "./numbers.ts";
import type { Context } from "./scope.ts";
import type { Table } from "./table.ts";
import { fold, QueryError, quoted } from "./text.ts";
import type { Cell, Row } from "./types.ts";
import { inItsHours, notADate } from "./when.ts";

const CHOICES = 30;
const EMAIL = /^[^@\s]+@[^@\s]+$/;
const STEP = /^(\+=?|-=|-(?=.*%))\s?([\d.,]+)\s?(%?)$/;
const SHIFT =
  /^(?:([+-])=?\s?)?(\d+(?:\.\d+)?)\s?(minute|min|m|hour|hr|h|day|d|week|w|month|year)s?(?: (later|earlier))?$/i;
const UNITS: Record<string, Unit> = {
  m: "minute",
  min: "minute",
  h: "hour",
  hr: "hour",
  d: "day",
  w: "week",
};

/** Gives the value for a record. A creation has none. */
export type Writer = (row: Row | undefined) => unknown;

export interface Writing extends Context {
  table: Table;
  /** The other collections, in which a person who is new to this field may be known. */
  others: readonly Table[];
  /** The value is a file's, so it is no guess, and no instruction such as "+5". */
  isLiteral?: boolean;
}

export const isEmails = (field: Field): boolean =>
  field.schema.format === "email" ||
  (field.samples.length > 0 && field.samples.every((value) => EMAIL.test(String(value))));

function asStored(time: number, field: Field): unknown {
  const [[sample], iso] = [field.samples, isoOf(time, true)];
  const hasTime = field.type === "datetime";
  const isUtcDay =
    !hasTime && field.samples.every((value) => new Date(value as string).getTime() % DAY === 0);
  const instant = isUtcDay ? new Date(time) : instantOf(time);
  if (sample instanceof Date) return instant;
  if (typeof sample === "number") return instant.getTime();
  if (sample === undefined ? hasTime : isZoned(sample))
    return /\d$/.test(String(sample)) && !isUtcDay ? localTime(instant) : instant.toISOString();
  const [, mark, seconds] =
    /^\d{4}-\d\d-\d\d(?:([T ])\d\d:\d\d(:\d\d)?)?/.exec(String(sample ?? "2031-01-01")) ?? [];
  if (sample !== undefined && !/^\d{4}-/.test(String(sample)))
    throw new QueryError(`${quoted(field.name)} does not hold ISO dates, so it cannot be written.`);
  return mark ? iso.replace("T", mark).slice(0, seconds ? 19 : 16) : iso.slice(0, 10);
}

function dateWriter(field: Field, text: string, { now, isLiteral }: Writing): Writer {
  const was = (row: Row | undefined): number => {
    const time = row && field.read(row);
    if (typeof time === "number" && !Number.isNaN(time)) return time;
    throw new QueryError(
      `${quoted(field.name)} needs a whole date${field.type === "datetime" ? " and time" : ""}, since it has none to start from.`,
    );
  };
  const [, sign, count, unit = "", way] = (!isLiteral && SHIFT.exec(text)) || [];
  if (sign || way) {
    const steps = Number(count) * (sign === "-" || way === "earlier" ? -1 : 1);
    return (row) =>
      asStored(after(was(row), steps, UNITS[unit.toLowerCase()] ?? (unit.toLowerCase() as Unit)), field);
  }
  const ofDay = field.type === "datetime" ? timeOfDay(text) : undefined;
  if (ofDay !== undefined)
    return (row) => asStored(startOf(was(row), "day") + inItsHours(ofDay, text, field), field);
  const [from, to] = spanOf(text.replace(/^(on|at|by) /i, ""), now, false) ?? [];
  if (from === undefined || to === undefined || to - from > DAY) throw notADate(field, text);
  if (field.type === "date") return () => asStored(startOf(from, "day"), field);
  if (to - from < DAY) return () => asStored(isLiteral ? from : inItsHours(from, text, field), field);
  // Moved to another day, it keeps its time.
  const kept = (time: unknown): number =>
    Number.isFinite(time) ? Number(time) - startOf(Number(time), "day") : 0;
  return (row) => asStored(from + kept(row && field.read(row)), field);
}

function numberWriter(field: Field, given: Cell, { isLiteral }: Writing): Writer {
  const decimals = Math.max(
    field.schema.type === "integer" ? 0 : 2,
    ...field.samples.map((value) => /\.(\d+)$/.exec(String(value))?.[1]?.length ?? 0),
  );
  const stored = (value: number): unknown => (typeof field.samples[0] === "string" ? String(value) : value);
  const [, sign, amount = "", isPercent] = (!isLiteral && STEP.exec(String(given).trim())) || [];
  if (!sign) {
    const value = stored(typeof given === "number" ? given : numberIn(field, given));
    return () => value;
  }
  const step = numberIn(field, amount) * (sign.startsWith("-") ? -1 : 1);
  return (row) => {
    const was = row ? field.read(row) : 0;
    if (typeof was !== "number" || Number.isNaN(was))
      throw new QueryError(`It has no ${quoted(field.name)} to add to.`);
    const scaled = rounded(was * (100 + step) * 10 ** (decimals - 2));
    return stored(
      isPercent
        ? Number(`${Math.sign(scaled) * Math.round(Math.abs(scaled))}e-${decimals}`)
        : sumOf([was, step]),
    );
  };
}

/** An address is one that the app or the person has given, and never one that a model made of a name. */
function emailIn(field: Field, text: string, { table, others, isGiven, isLiteral }: Writing): string {
  if (EMAIL.test(text) && (isLiteral || isGiven(text))) return text;
  const recurring = (one: Table): Field[] =>
    [...one.fields.values()].filter(
      (own) =>
        isEmails(own) &&
        (one.fields.size === 1 || one.choicesOf(own, 10 * CHOICES) || one.labels.includes(own)),
    );
  const places = [
    [[table, field] as const],
    [table, ...others].flatMap((one) => recurring(one).map((own) => [one, own] as const)),
  ];
  for (const fields of places) {
    const found = [...new Set(fields.flatMap(([one, own]) => valuesLike(one, own, text)))];
    if (found.length > 1) throw ambiguous(field, text, found);
    if (found[0]) return found[0];
  }
  throw new QueryError(
    `No email address is known for ${quoted(text.replace(/@.*/, ""))}. Ask the person for it, or leave ${quoted(field.name)} out.`,
  );
}

async function textIn(field: Field, given: Cell, writing: Writing): Promise<unknown> {
  const { table, said, isLiteral } = writing;
  const id = await idIn(table, field, given);
  if (id !== undefined) return id;
  const text = String(given).trim();
  if (isEmails(field)) return emailIn(field, text, writing);
  if (!table.choicesOf(field, CHOICES))
    return typeof field.samples[0] === "number" ? numberIn(field, given) : text;
  const found = valuesLike(table, field, text, isLiteral);
  if (found.length > 1) throw ambiguous(field, text, found);
  if (found[0]) return field.options?.find((option) => String(option) === found[0]) ?? found[0];
  // Without a schema, the values so far need not be all that are allowed.
  if (!field.options && (isLiteral || said.includes(fold(text)))) return text;
  throw new QueryError(`${quoted(text)} is not a value of ${quoted(field.name)}.${valuesIn(table, field)}`);
}

async function listWriter(field: Field, given: unknown, writing: Writing): Promise<Writer> {
  const items = async (some: unknown): Promise<unknown[]> => {
    const all = typeof some === "string" ? some.split(/\s*[,;]\s*/).filter(Boolean) : [some ?? []].flat();
    if (all.some((item) => typeof item === "object") || field.samples.flat().some(isRecord))
      throw new QueryError(`${quoted(field.name)} holds records of its own, so it cannot be written.`);
    const isNumbers =
      typeof field.samples.flat()[0] === "number" && !writing.table.source.refers?.(field.name);
    return Promise.all(
      all.map((item) => (isNumbers ? numberIn(field, item as Cell) : textIn(field, item as Cell, writing))),
    );
  };
  const [, sign, rest] =
    (typeof given === "string" && !writing.isLiteral && /^([+-])\s?(.+)/.exec(given)) || [];
  const steps = sign ? { [sign === "+" ? "add" : "remove"]: rest } : given;
  if (!isRecord(steps)) return items(given).then((all) => () => all);
  const [added, removed] = [await items(steps.add ?? steps.append), await items(steps.remove)];
  return (row) =>
    [...new Set([...[(row && field.raw(row)) ?? []].flat(), ...added])].filter(
      (item) => !removed.includes(item),
    );
}

/** The writer throws for a record that the value does not suit. */
export async function writerOf(field: Field, given: unknown, writing: Writing): Promise<Writer> {
  if (field.type === "list") return listWriter(field, given, writing);
  if (isEmpty(given)) return () => (given === "" && field.type === "text" && !field.isId ? "" : null);
  const added = isRecord(given) && field.type === "text" ? (given.append ?? given.add) : undefined;
  if (typeof added === "string") return (row) => [row && field.raw(row), added].filter(Boolean).join("\n");
  const [only, other] = [given].flat() as Cell[];
  if (typeof only === "object" || only === undefined || other !== undefined)
    throw new QueryError(`${quoted(field.name)} takes a single value.`);
  if (field.isDate) return dateWriter(field, String(only).trim(), writing);
  if (field.type === "number" && !writing.table.source.refers?.(field.name))
    return numberWriter(field, only, writing);
  const truth = field.type === "boolean" ? booleanIn(field, only) : undefined;
  const value =
    truth === undefined
      ? await textIn(field, only, writing)
      : typeof field.samples[0] === "string"
        ? String(truth)
        : truth;
  return () => value;
}
