// Finds a table's own values in what the person wrote. A small model is told of them before it writes a call,
// and any model's call is held against them, since a condition that is left out makes a change too wide.

import { casual } from "chrono-node/en";
import { CUES, figureIn, superlativeIn } from "./cues.ts";
import type { Field } from "./field.ts";
import { secondsIn } from "./lengths.ts";
import { isProse, likenessIn, PERSON, spokenWords } from "./names.ts";
import type { Table } from "./table.ts";
import { fold, isAlike, UNSPACED, wordsOf } from "./text.ts";
import type { Query } from "./types.ts";

const READ_CHARS = 1_000;
const MOST_VALUES = 5_000;
const MOST_WORDS = 10;
const MOST_MENTIONS = 8;
const SPAN = /\b(?:(?:last|past|next) )?\d+ (?:day|week|month|year)s?\b(?: ago)?/i;

/** How long something lasts, and not by how much it is moved. */
const LENGTH =
  /(?<!\b(?:by|back|forward|in) )(?<![\d.])\d+(?:\.\d+)?[ -]?(?:hour|hr|minute|min)s?\b(?! (?:later|earlier|ago))/i;
const PER = /^(by|per|each|every|pro|je|nach|por|cada|par|chaque)$/;

export interface Mention {
  /** As a call may write it. */
  value: string;
  /** The person's own words for it, folded. */
  words: string[];
  /** There are several for a date, if the table has several dates. */
  fields: Field[];
  kind: "value" | "date" | "pick" | "length";
}

interface Placed extends Mention {
  at: number;
}

export const isAmount = (field: Field): boolean => field.type === "number" && !field.isId;

function placeOf(words: string[], wanted: string[], alike = isAlike): number {
  return words.findIndex((_, at) => wanted.every((word, next) => alike(word, words[at + next] ?? "")));
}

function valuesOf(words: string[], table: Table, field: Field, names?: Table): Placed[] {
  const { table: holder, field: own } = names?.named() ?? { table, field };
  if (!["text", "list"].includes(own.type) || own.isId || isProse(own) || new Set(own.samples).size === 0)
    return [];
  const values = own.options?.map(String) ?? holder.valuesOf(own).slice(0, MOST_VALUES);
  const isRecurring = !!names || values.length <= 0.6 * table.rows.length;
  if (!isRecurring && !table.labels.includes(field)) return [];
  const [stems, text] = [new Set(words.map((word) => word.slice(0, 3))), words.join("")];
  const alike = likenessIn(holder, own);
  return values.flatMap((value): Placed[] => {
    const spoken =
      UNSPACED.test(value) || stems.has(fold(value).slice(0, 3).replace(/\W.*/, ""))
        ? spokenWords(value)
        : [];
    const plain = spoken.join("");
    if (spoken.length > MOST_WORDS || !/\p{L}/u.test(plain) || plain.length < (UNSPACED.test(plain) ? 2 : 3))
      return [];
    const first = isRecurring && PERSON.test(value) ? words.indexOf(spoken[0] ?? "") : -1;
    const whole =
      UNSPACED.test(plain) && text.includes(plain)
        ? words.length + text.indexOf(plain)
        : placeOf(words, spoken, alike);
    if ((whole < 0 && first < 0) || holder.shown(own, [value], 1).length === 0) return [];
    const said = whole < 0 ? spoken.slice(0, 1) : spoken;
    const name = said.map((word) => word.replace(/^./, (letter) => letter.toUpperCase())).join(" ");
    return [
      {
        kind: "value",
        value: whole < 0 || value.includes("@") ? name : value,
        words: said,
        fields: [field],
        at: whole < 0 ? first : whole,
      },
    ];
  });
}

/** Each English date, with the words around it that compare. Also gives the text without them. */
function datesIn(text: string): { dates: string[]; rest: string } {
  const [span] = SPAN.exec(text) ?? [];
  let rest = span ? text.replace(span, " ") : text;
  const dates = span ? [span] : [];
  for (const { text: found, start } of casual.parse(rest)) {
    // A length of time, or "may" as a verb.
    if (
      /^(for |in |within )?\S+ (hour|minute|second)|^(may|now|sat|sun|mar|wed)$/i.test(found) ||
      (!start.isCertain("day") &&
        !start.isCertain("weekday") &&
        !start.isCertain("month") &&
        !/\d/.test(found))
    )
      continue;
    const at = rest.indexOf(found);
    const [before = ""] = /\b(before|after|since|until|between|from) $/i.exec(rest.slice(0, at)) ?? [];
    const [behind = ""] =
      /^ (before|after) \d{1,2}(:\d\d)? ?([ap]m)?/i.exec(rest.slice(at + found.length)) ?? [];
    if (at >= 0) dates.push(`${before}${found}${behind}`.trim().replace(/^on /i, ""));
    rest = rest.replace(`${before}${found}${behind}`, " ");
  }
  return { dates, rest };
}

/** `referred` gives the table that a field refers to, if that has been read. */
export function mentionsIn(
  message: string,
  table: Table,
  referred: (field: Field) => Table | undefined = () => undefined,
): Mention[] {
  const text = message.slice(0, READ_CHARS).replace(/\p{L}+n['’]t\b/gu, " ");
  const [words, fields] = [wordsOf(text), [...table.fields.values()]];
  const all = fields.flatMap((field) => valuesOf(words, table, field, referred(field)));
  const covers = (one: Placed, other: Placed): boolean =>
    one.words.length > other.words.length && other.at >= one.at && other.at < one.at + one.words.length;
  const longest = all.filter((one) => !all.slice(0, 200).some((other) => covers(other, one)));
  const values = [...Map.groupBy(longest, ({ at }) => at)]
    .sort(([one], [other]) => one - other)
    .flatMap(([, same]) =>
      same[0] ? [{ ...same[0], fields: [...new Set(same.flatMap((one) => one.fields))] }] : [],
    );

  const dated = fields.filter((field) => field.isDate);
  const named = dated.filter(({ name }) =>
    wordsOf(name).some((word) => word !== "date" && word.length > 2 && placeOf(words, [word]) >= 0),
  );
  const choice = named.length === 1 ? named : dated;
  const { dates, rest } = datesIn(text);
  // "Last name" is a field, and "First Bank" a value.
  const taken = [...fields.map(({ name }) => wordsOf(name)), ...values.map((one) => one.words)].filter(
    (some) => some.length > 1,
  );
  const plain = taken.reduce((left, some) => left.replaceAll(some.join(" "), " "), fold(rest));
  const cues = CUES.flatMap(([value, like]): Mention[] => {
    const [said] = like.exec(plain) ?? [];
    return said
      ? [{ kind: value.includes(" ") ? "date" : "pick", value, words: [said], fields: choice }]
      : [];
  });
  const times = [
    ...cues,
    ...dates.map((value): Mention => ({ kind: "date", value, words: [value], fields: choice })),
  ];
  const [length] = LENGTH.exec(text) ?? [];
  const timed = fields.filter((field) => secondsIn(field));
  const lengths: Mention[] =
    length && timed.length === 1 ? [{ kind: "length", value: length, words: [length], fields: timed }] : [];
  return [
    ...values,
    ...(dated.length > 0 ? times : []),
    ...lengths,
    ...(figureIn(text) ? [] : extremeIn(plain, fields)),
  ].slice(0, MOST_MENTIONS);
}

/** It is of the number that is named, or else of the only one. Records that have no number are ranked by their date. */
function extremeIn(folded: string, fields: Field[]): Mention[] {
  const found = superlativeIn(folded);
  const numbers = fields.filter(isAmount);
  const named = numbers.filter(({ name }) => placeOf(wordsOf(folded), wordsOf(name)) >= 0);
  const ranking = [named, numbers, fields.filter((field) => field.isDate)].find((some) => some.length > 0);
  if (!found || !ranking) return [];
  const values = numbers.length > 0 ? ["highest", "lowest"] : ["first", "last"];
  return [{ kind: "pick", value: values[+found.isLowest] ?? "", words: [found.words], fields: ranking }];
}

/** The field that a question is to be answered by: "per region", or "which region" in a ranking. */
export function groupIn(
  message: string,
  table: Table,
  mentions: Mention[],
  isRanking: boolean,
): Field | undefined {
  const words = wordsOf(message.slice(0, READ_CHARS));
  const [found] = [...table.fields.values()]
    .filter(
      (field) =>
        field !== table.key &&
        !table.labels.includes(field) &&
        (field.isId || ["text", "list"].includes(field.type)),
    )
    .filter((field) => !isProse(field) && !mentions.some(({ fields }) => fields.includes(field)))
    .map((field) => ({
      field,
      at: placeOf(
        words,
        wordsOf(field.name).filter((word, at) => at === 0 || word !== "id"),
      ),
    }))
    .filter(({ at }) => at > 0 && ((isRanking && at < 3) || PER.test(words[at - 1] ?? "")))
    .sort((one, other) => one.at - other.at || +one.field.isId - +other.field.isId);
  return found?.field;
}

/** The field of numbers that a message names, if there is just one. With a number in the message, it may be a condition. */
export function numbersIn(message: string, table: Table): Field | undefined {
  const words = wordsOf(message.slice(0, READ_CHARS));
  const [only, other] = [...table.fields.values()].filter(
    (field) => isAmount(field) && placeOf(words, wordsOf(field.name)) >= 0,
  );
  return other || /\d/.test(message) ? undefined : only;
}

/** `inputs` are those of the turn's calls. `query` is this call's, and `written` the fields that it writes. */
export function unused(
  mentions: Mention[],
  inputs: unknown[],
  query: Query,
  isDate: (name: string) => boolean,
  written: string[] = [],
): Mention[] {
  const given = wordsOf(JSON.stringify([inputs, query.filters]));
  const used = [
    ...query.filters.map(({ field }) => field),
    ...written,
    ...(query.group ? [query.group.field] : []),
  ];
  return mentions.filter(({ kind, words, fields }) => {
    if (kind === "pick") return !query.limit && !query.measure;
    if (kind === "date") return !used.some(isDate);
    if (kind === "length")
      return !fields.some(({ name }) => used.includes(name)) && !/"[+-]\d/.test(JSON.stringify(inputs));
    const isById = fields.some((field) => field.isId && used.includes(field.name));
    return !isById && placeOf(given, words) < 0 && !given.join("").includes(words.join(""));
  });
}
