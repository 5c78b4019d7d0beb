// Finds the field or the value that a model means, where its words have one reading.

import type { Field } from "./field.ts";
import type { Table } from "./table.ts";
import { compact, fold, isAlike, listed, QueryError, quoted, wordsOf } from "./text.ts";

const NAMED_FIELDS = 40;
const NAMED_VALUES = 12;
/** Two capitalised words, or an address: a person, who is mostly called by the first. */
export const PERSON: RegExp = /^\p{Lu}\p{Ll}{2,} \p{Lu}\S+$|^\S+@\S+$/u;
const DATE_WORDS = /^(date|time|day|when)$/;

/** The words of a value that people say. An email address is known by what stands before the @. */
export function spokenWords(value: string): string[] {
  return wordsOf(value.replace(/^([^@\s]+)@\S+$/, "$1").toLowerCase());
}

const hasAll = (words: string[], wanted: string[]): boolean =>
  wanted.length > 0 && wanted.every((word) => words.some((own) => isAlike(own, word)));

/** Those of `names` that `given` may mean: the same, or else the same words, or else with more or fewer words. */
export function namesLike(given: string, names: readonly string[]): string[] {
  const [words, plain] = [wordsOf(given), compact(given)];
  const tests: ((name: string) => boolean)[] = [
    (name) => name === given,
    (name) => !!plain && isAlike(compact(name), plain),
    (name) => hasAll(wordsOf(name), words),
    (name) => hasAll(words, wordsOf(name)),
  ];
  return tests.map((test) => names.filter(test)).find((found) => found.length > 0) ?? [];
}

/** Throws for a hidden field, so that no other is taken in its place. */
export function fieldsLike(table: Table, given: string): Field[] {
  const names = namesLike(given, [...table.fields.keys(), ...table.hidden]);
  const hidden = table.hidden.find(
    (name) => names.includes(name) || fold(given).startsWith(`${fold(name)}.`),
  );
  if (hidden)
    throw new QueryError(
      `${quoted(hidden)} is hidden from you, so it cannot be read, filtered on or changed.`,
    );
  const found = names.flatMap((name) => table.fields.get(name) ?? []);
  const isDate = found.every(({ name }) => compact(name) !== compact(given)) && DATE_WORDS.test(fold(given));
  return isDate ? [...table.fields.values()].filter((field) => field.isDate) : found;
}

export function unknownField(table: Table, given: string, like: Field[]): QueryError {
  const names = (fields: Field[]): string =>
    listed(
      fields.map(({ name }) => name),
      NAMED_FIELDS,
    );
  return new QueryError(
    like.length > 1
      ? `${quoted(given)} may be any of the fields ${names(like)}. Call again with one of them.`
      : `${quoted(table.source.name)} has no field ${quoted(given)}. Call again with its fields: ${names([...table.fields.values()])}.`,
  );
}

/** A kind may be said in the plural. In a name every letter counts, or Paul would be taken for Paula. */
export function likenessIn(table: Table, field: Field): (one: string, other: string) => boolean {
  const isName = table.labels.includes(field) || field.samples.some((value) => PERSON.test(String(value)));
  return isName ? (one, other) => one === other : isAlike;
}

/** The values that `given` may mean. With `isWhole`, a part of a value is not taken for it. */
export function valuesLike(table: Table, field: Field, given: string, isWhole = false): string[] {
  const all = field.options?.map(String) ?? table.valuesOf(field);
  const [folded, words] = [fold(given), spokenWords(given)];
  const same = all.filter((value) => fold(value) === folded);
  if (same.length > 0 || words.length === 0) return table.shown(field, same, 1);
  // Most values are ruled out without being split into words.
  const stem = (words[0] ?? "").slice(0, 3);
  const near = all
    .filter((value) => fold(value).includes(stem))
    .map((value) => ({ value, own: spokenWords(value) }));
  const alike = likenessIn(table, field);
  const isSame = (own: string[], said: string[]): boolean =>
    own.length === said.length && own.every((word, at) => alike(word, said[at] ?? ""));
  const tests: ((own: string[]) => boolean)[] = [
    (own) => own.join("") === words.join(""),
    (own) => isSame(own, words),
    (own) => !isWhole && words.every((word) => own.includes(word)),
    // A name is often followed, in small letters, by what it is the name of.
    (own) => !isWhole && own.length > 1 && /\s\p{Ll}+$/u.test(given) && isSame(own, words.slice(0, -1)),
  ];
  for (const test of tests) {
    const found = near.filter(({ own }) => test(own)).map(({ value }) => value);
    if (found.length > 0) return table.shown(field, found, NAMED_VALUES + 1);
  }
  return [];
}

/** The fields that hold this very value. */
export function fieldsHolding(table: Table, given: unknown): Field[] {
  if (typeof given !== "string") return [];
  const texts = [...table.fields.values()].filter((field) => ["text", "list"].includes(field.type));
  const holding = (isWhole: boolean): Field[] =>
    texts.filter((field) => !isProse(field) && valuesLike(table, field, given, isWhole).length === 1);
  return [holding(true)].find((found) => found.length > 0) ?? holding(false);
}

/** Notes and the like, which nobody quotes whole. */
export function isProse({ samples, type }: Field): boolean {
  return (
    type === "text" &&
    samples.some((value) => String(value).length > 80 || /\n|[.!?] \S.*[.!?]/.test(String(value)))
  );
}

export function ambiguous(field: Field, given: string, values: string[]): QueryError {
  return new QueryError(
    `${quoted(given)} may be any of these in ${quoted(field.name)}: ${listed(values, NAMED_VALUES)}. Ask the person which, or write "contains ${given.slice(0, 40).replaceAll('"', "")}" for all of them.`,
  );
}

/** What a field does hold. */
export function valuesIn(table: Table, field: Field): string {
  const values = field.options ?? table.shown(field, table.valuesOf(field), NAMED_VALUES + 1);
  if (values.length === 0) return "";
  return values.length > NAMED_VALUES && !field.options
    ? ` Its values are such as ${listed(values.slice(0, 3))}.`
    : ` Its values are ${listed(values, NAMED_FIELDS)}.`;
}
