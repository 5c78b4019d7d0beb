// Fields whose values come from a list.

import { isBlank, type Kind } from "./field.ts";

/** A longer list is not sent, and its options are reached by name. */
const LISTED = 100;
export const SUGGESTED = 20;
/** A longer value is a key that no one would say. */
const VALUE_CHARS = 24;

export interface Option {
  value: string;
  /** No two options of a list have the same. */
  text: string;
}

export const plain = (text: unknown): string =>
  String(text).normalize("NFKD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").trim().toLowerCase();

const quoted = (options: Option[], most: number): string =>
  options
    .slice(0, most)
    .map(({ text }) => JSON.stringify(text))
    .join(", ") + (options.length > most ? ` and ${options.length - most} more` : "");

/** Tells like options apart: radio buttons with no value are all "on", and two people may have one name. */
export function distinct<Own extends Option>(options: Own[]): Own[] {
  const [values, texts] = [
    Map.groupBy(options, ({ value }) => value),
    Map.groupBy(options, ({ text }) => text),
  ];
  return options.map((option, at) => {
    const own = values.get(option.value)?.length === 1 ? option.value : undefined;
    const isClear = option.text !== "" && texts.get(option.text)?.length === 1;
    const text = isClear
      ? option.text
      : option.text
        ? `${option.text} (${own || at + 1})`
        : (own ?? `${at + 1}`);
    return { ...option, text, value: own ?? text };
  });
}

/** The one option that is meant: by its text, its value, or the first words of its text. */
export function findOption<Own extends Option>(options: Own[], given: unknown): Own | undefined {
  const [exact, wanted] = [String(given), plain(given)];
  const tests: ((option: Own) => boolean)[] = [
    ({ text }) => text === exact,
    ({ value }) => value === exact,
    ({ text, value }) => plain(text) === wanted || plain(value) === wanted,
    ({ text }) => /\p{L}/u.test(wanted) && [" ", ","].some((gap) => plain(text).startsWith(wanted + gap)),
  ];
  const found = tests.map((test) => options.filter(test)).find(({ length }) => length > 0);
  return found?.length === 1 ? found[0] : undefined;
}

export function noSuchOption(options: Option[], given: unknown): Error {
  const stems = plain(given)
    .split(" ")
    .map((word) => word.slice(0, 4));
  const nearness = ({ text }: Option): number => stems.filter((stem) => plain(text).includes(stem)).length;
  const nearest = options.toSorted((a, b) => nearness(b) - nearness(a));
  const others = options.length > 0 ? ` It has ${quoted(nearest, SUGGESTED)}.` : "";
  return new Error(`${JSON.stringify(given)} is not one of its options.${others}`);
}

function choice(
  options: Option[],
  isMany: boolean,
  listed: { values: unknown[]; hint?: string },
  held: (option: Option) => unknown,
  find: (given: unknown) => Option | undefined = (given) => findOption(options, given),
): Kind {
  const isListed = options.length <= LISTED;
  const one = isListed ? { enum: [...new Set(listed.values)] } : { type: "string" };
  const option = (given: unknown): Option => {
    const found = find(given);
    if (!found) throw noSuchOption(options, given);
    return found;
  };
  return {
    schema: isMany ? { type: "array", items: one } : one,
    hint: isListed ? listed.hint : `by the name of any option: ${quoted(options, 3)}`,
    read(given) {
      if (!isMany) return isBlank(given) ? "" : held(option(given));
      const chosen = new Set((isBlank(given) ? [] : [given].flat()).map(option));
      return options.filter((own) => chosen.has(own)).map(held);
    },
  };
}

/** For a page, where the person and the model both see an option's text. */
export function choiceOfTexts(options: Option[], isMany: boolean): Kind {
  const values = options.map(({ value }) => value).filter((value) => value && value.length <= VALUE_CHARS);
  const texts = options.map(({ text }) => text);
  // The gate mends letter case only where that leaves one option.
  const spelled = new Set(texts.map((text) => text.toLowerCase()));
  const others = values.filter((value) => !spelled.has(value.toLowerCase()));
  return choice(options, isMany, { values: [...texts, ...others] }, ({ text }) => text);
}

/** For a form library, which holds an option's value. */
export function choiceOfValues(options: Option[], isMany: boolean, holdsNumbers: boolean): Kind {
  const isNumeric = holdsNumbers && options.every(({ value }) => String(Number(value)) === value);
  const held = ({ value }: Option): unknown => (isNumeric ? Number(value) : value);
  const named = options.filter(({ value, text }) => text.toLowerCase() !== value.toLowerCase());
  const hint = named.map(({ value, text }) => `${value} is ${text}`).join("; ");
  const find = (given: unknown): Option | undefined => {
    const byValue = options.find(({ value }) => value === String(given));
    return options.length <= LISTED && byValue ? byValue : findOption(options, given);
  };
  return choice(options, isMany, { values: options.map(held), hint }, held, find);
}

/** For a list whose options, and whether it takes several, are not known until it is opened. */
export const UNOPENED: Kind = {
  schema: { type: ["string", "array"], items: { type: "string" } },
  hint: "by the option's name",
  read: (given) => (Array.isArray(given) && given.length !== 1 ? given.map(String) : String(given ?? "")),
};
