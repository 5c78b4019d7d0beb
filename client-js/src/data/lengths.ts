// Lengths of time, such as "1.5 hours", in the unit of the field that holds them.

import type { Field } from "./field.ts";
import { rounded } from "./numbers.ts";
import { wordsOf } from "./text.ts";

const UNITS: [RegExp, number][] = [
  [/^(secs?|seconds?)$/, 1],
  [/^(mins?|minutes?)$/, 60],
  [/^(hrs?|hours?)$/, 3_600],
];

const unitOf = (word: string): number | undefined => UNITS.find(([like]) => like.test(word))?.[1];

/** How many seconds one of the field's units is, if it holds a length of time and its name or values show the unit. */
export function secondsIn({ name, type, schema, samples }: Field): number | undefined {
  if (type !== "number") return undefined;
  // "Min" alone is more often a minimum.
  const words = wordsOf(`${name} ${schema.description ?? ""}`).filter((word) => word !== "min");
  const isMinutes =
    samples.length >= 10 && samples.every((value) => Number(value) % 5 === 0 && Number(value) <= 1_440);
  return words.map(unitOf).find(Boolean) ?? (words.includes("duration") && isMinutes ? 60 : undefined);
}

export function lengthIn(field: Field, text: string): number | undefined {
  const [, count, word = ""] = /^(\d+(?:\.\d+)?)[ -]?([a-z]+)$/.exec(text.trim().toLowerCase()) ?? [];
  const given = unitOf(word);
  const own = given && secondsIn(field);
  return given && own ? rounded((Number(count) * given) / own) : undefined;
}
