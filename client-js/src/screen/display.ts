// Whether the page displays a value. It is a guess from the page's words, and decides only what is cut first.

import { datesIn, numbersIn } from "./formats.ts";

const WORD = /[\p{L}\p{N}]+/gu;
/** A longer text may be displayed with its end cut off. */
const WORDS_COMPARED = 8;
const ISO_DATE = /^\d{4}-\d\d-\d\d([T ]|$)/;

export type IsDisplayed = (value: unknown) => boolean;

export function displayedIn(text: string): IsDisplayed {
  const wordsOf = (some: string): string[] => some.toLowerCase().match(WORD) ?? [];
  const ungrouped = text.replace(/(?<=\d)[,.'\u00a0\u202f](?=\d{3}\b)/g, "");
  const words = new Set([...wordsOf(text), ...wordsOf(ungrouped)]);
  let hasNumber: ReturnType<typeof numbersIn> | undefined;
  let hasDate: ReturnType<typeof datesIn> | undefined;
  return (value) => {
    if (typeof value !== "string" && typeof value !== "number") return false;
    const [own, date] = [wordsOf(String(value)).slice(0, WORDS_COMPARED), dateOf(value)];
    if (own.length > 0 && own.every((word) => words.has(word))) return true;
    if (date) hasDate ??= datesIn(text, Date.now());
    if (date && hasDate?.(date)) return true;
    if (!/^-?[\d.]+$/.test(String(value))) return false;
    hasNumber ??= numbersIn(text);
    return hasNumber(Number(value));
  };
}

/** A number is taken for a time if, in seconds or milliseconds, it is one of this century. */
function dateOf(value: string | number): Date | undefined {
  const time =
    typeof value === "number"
      ? [value, value * 1000].find((ms) => ms > 1e12 && ms < 4e12)
      : ISO_DATE.test(value) && Date.parse(value);
  return time ? new Date(time) : undefined;
}
