// Holds a call against the person's message, once in a turn, before it is acted on.

import { NOT_YET } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import type { Field } from "../../data/field.ts";
import { type Mention, unused } from "../../data/mentions.ts";
import type { Scope } from "../../data/scope.ts";
import { matching } from "../../data/select.ts";
import { fold, listed, quoted } from "../../data/text.ts";
import type { Query, Row, Selection } from "../../data/types.ts";
import { callOf, type Message, turnsCalls } from "../../storage/messages.ts";

/** The model is asked to look again. If it stands by its call, that goes on. */
export class Doubt extends Error {
  readonly note: string;

  constructor(reason: string, advice: string) {
    super(`${NOT_YET} ${reason}`);
    this.note = `${advice} Otherwise make the same call again.`;
  }
}

export interface Asking {
  /** The person's last message. */
  message: string;
  /** The inputs of the turn's calls that have not failed. */
  inputs: unknown[];
  hasDoubted: boolean;
}

export function askingOf(messages: readonly Message[], message: string): Asking {
  const calls = turnsCalls(messages);
  const errorOf = (part: (typeof calls)[number]): string => String(Object(part.output).error ?? "");
  return {
    message,
    inputs: calls.filter((part) => !errorOf(part)).map((part) => callOf(part).input),
    hasDoubted: calls.some((part) => errorOf(part).startsWith(NOT_YET)),
  };
}

/** `given` with each mention added, so that a small model has only to copy it. */
function amended(given: unknown, mentions: Mention[], scope: Scope): Row {
  const all: Row = isRecord(given) ? { ...given } : {};
  for (const { kind, value, fields } of mentions) {
    const name = fields[0]?.name ?? "";
    const key = Object.keys(all).find((one) => one.toLowerCase() === name.toLowerCase()) ?? name;
    const had = all[key] === undefined ? [] : [all[key]].flat();
    const isDate = scope.table.fields.get(name)?.isDate;
    all[key] =
      had.length === 0
        ? value
        : isDate
          ? (kind === "pick" ? [value, ...had] : [...had, value]).join(" on ")
          : [...had, value];
  }
  return all;
}

export interface Held {
  scope: Scope;
  mentions: Mention[];
  query: Query;
  /** The key of the call that a mention would go in, and what that holds now. */
  part: [name: string, given: unknown];
  written?: Map<Field, unknown>;
  isChange?: boolean;
}

export function holdAgainst(
  { inputs, hasDoubted }: Asking,
  { scope, mentions, query, part: [name, given], written = new Map(), isChange }: Held,
): void {
  if (hasDoubted) return;
  const isDate = (field: string): boolean => !!scope.fields(field)?.isDate;
  const missed = unused(
    mentions,
    inputs,
    query,
    isDate,
    [...written.keys()].map((field) => field.name),
  );
  if (missed.length > 0) {
    const reason = `The request also says ${listed(missed.map(({ words }) => words.join(" ")))}, which the call leaves out.`;
    throw new Doubt(
      reason,
      `Call again with "${name}": ${JSON.stringify(amended(given, missed, scope))}, if that is what it means.`,
    );
  }
  const dated = Object.entries(isRecord(given) ? given : {}).filter(([key]) => isDate(key));
  const [first, second] = dated;
  if (
    first &&
    first[1] === second?.[1] &&
    mentions.filter(({ kind }) => kind === "date").length === 1 &&
    name === "where"
  ) {
    const where = JSON.stringify({ ...(given as Row), [second?.[0] ?? ""]: undefined });
    throw new Doubt(
      "The request has one date, and the call puts it on two fields.",
      `Call again with only the field that is meant, as in "where": ${where}.`,
    );
  }
  for (const [field, value] of written) {
    const isWhole =
      field.type === "number" &&
      field.samples.length >= 10 &&
      field.samples.every((one) => Number.isInteger(Number(one)));
    if (isWhole && /^\d+\.\d*[1-9]$/.test(String(value)))
      throw new Doubt(
        `${quoted(field.name)} holds whole numbers, such as ${listed([...new Set(field.samples)].slice(0, 4))}.`,
        `If ${value} is in another unit, call again with it in this one.`,
      );
  }
  if (isChange && query.filters.length === 0 && !query.search && !query.limit)
    throw new Doubt(
      `The call has no condition, so it is for all ${scope.table.source.name}.`,
      'If only some are meant, call again with "where".',
    );
}

/** For a change that finds nothing. A model may guess at what a record holds now, though the person has named it. */
export function doubtGuesses({ hasDoubted }: Asking, scope: Scope, selection: Selection): void {
  const { table, context, fields } = scope;
  const said = selection.filters.filter(({ operator, field, value }) => {
    const isGuess = [value].flat().every((one) => !context.said.includes(fold(String(one)).slice(0, 3)));
    return operator !== "in" || fields(field).type !== "text" || !isGuess;
  });
  const [naming, other] = said;
  const isNamed =
    naming?.operator === "in" && !other && [table.key, ...table.labels].includes(fields(naming.field));
  if (hasDoubted || !isNamed || matching(table, { filters: said }, fields).length !== 1) return;
  const guesses = selection.filters.filter((filter) => !said.includes(filter)).map(({ field }) => field);
  if (guesses.length === 0) return;
  const where = JSON.stringify({ [naming.field]: [naming.value].flat()[0] });
  throw new Doubt(
    `The record has another ${listed(guesses)}.`,
    `Call again with "where": ${where}, if the request has no condition on that.`,
  );
}
