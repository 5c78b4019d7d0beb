// Whether a page's text has a number or a date in one of the forms that pages format them in.

import { ownLanguages } from "../base/clock.ts";

const NUMERAL = /(\d+(?:[,.'\u00a0\u202f]\d+)*)\s?(\p{L}*)/gu;
const NUMERIC_DATE = /(\d{1,4})[./年년-] ?(\d{1,2})[./月월-] ?(\d{1,4})|(\d\d?)[/月월] ?(\d\d?)/g;
const DECIMALS = [0, 1, 2, 3];
const UNITS = { minute: 6e4, hour: 36e5, day: 864e5, week: 6048e5, month: 26298e5, year: 315576e5 };
/** No one writes "100 hours ago". */
const MOST_UNITS = 99;

const languages = (): string[] => [...new Set(["en", ...ownLanguages()])];

/** Rounded, grouped, shortened as in "35.2K", or from cents or a ratio. */
export function numbersIn(text: string): (value: number) => boolean {
  const suffixes = new Map<string, number>();
  for (const language of languages()) {
    const compact = new Intl.NumberFormat(language, { notation: "compact" });
    for (const scale of [1e3, 1e4, 1e6, 1e8, 1e9]) {
      const suffix = /^1\s?(\p{L}+)/u.exec(compact.format(scale))?.[1];
      if (suffix) suffixes.set(suffix.toLowerCase(), scale);
    }
  }
  /** The digits of the numerals, by what their last digit is worth. */
  const shown = new Map<number, Set<number>>();
  const add = (digits: string, step: number): void =>
    void shown.set(step, (shown.get(step) ?? new Set<number>()).add(Number(digits)));
  for (const [, numeral = "", suffix = ""] of text.matchAll(NUMERAL)) {
    const [digits, decimals] = [numeral.replace(/\D/g, ""), /[.,](\d+)$/.exec(numeral)?.[1]?.length ?? 0];
    const scale = suffixes.get(suffix.toLowerCase());
    // Three digits after a separator may be thousands.
    for (const places of DECIMALS.filter((some) => some === decimals || (some === 0 && decimals === 3))) {
      if (scale || digits.length > 1) add(digits, (scale ?? 1) / 10 ** places);
    }
  }
  const steps = [...shown];
  return (value) => {
    const size = Math.abs(value);
    const has = (some: number, isCents = false): boolean =>
      steps.some(
        ([step, all]) => (!isCents || step !== 1 || some >= 100) && all.has(Math.round(some / step)),
      );
    return has(size) || (Number.isInteger(size) ? has(size / 100, true) : size < 1 && has(size * 100));
  };
}

/** By its day and month, or by how long ago it was. */
export function datesIn(text: string, now: number): (date: Date) => boolean {
  const lower = text.toLowerCase();
  const days = new Set<string>();
  for (const [, ...parts] of lower.matchAll(NUMERIC_DATE)) {
    const [one, other] = parts.filter((part) => part && part.length < 3).map(Number);
    days.add(`${one}-${other}`).add(`${other}-${one}`);
  }
  const months = new Map<string, number>();
  for (const language of languages()) {
    for (const month of ["long", "short"] as const) {
      const format = new Intl.DateTimeFormat(language, { day: "numeric", month });
      for (let at = 0; at < 12; at++) {
        const name = format.formatToParts(new Date(2001, at)).find(({ type }) => type === "month")?.value;
        if (name && /\p{L}/u.test(name)) months.set(name.toLowerCase().replace(".", ""), at + 1);
      }
    }
  }
  const words = lower.match(/\p{L}+|\d+/gu) ?? [];
  words.forEach((word, at) => {
    if (!months.has(word)) return;
    for (const near of words.slice(Math.max(0, at - 2), at + 2))
      days.add(`${months.get(word)}-${Number(near)}`);
  });

  const relatives = languages().flatMap((language) => [
    new Intl.RelativeTimeFormat(language, { numeric: "auto" }),
    ...(["long", "short", "narrow"] as const).map(
      (style) => new Intl.RelativeTimeFormat(language, { style }),
    ),
  ]);
  const spans = new Map<string, boolean>();
  const hasSpan = (count: number, unit: keyof typeof UNITS): boolean => {
    if (Math.abs(count) > MOST_UNITS || (count === 0 && unit !== "day")) return false;
    const key = `${count}${unit}`;
    if (!spans.has(key))
      spans.set(
        key,
        relatives.some((one) => lower.includes(one.format(count, unit).toLowerCase())),
      );
    return spans.get(key) === true;
  };
  return (date) =>
    days.has(`${date.getMonth() + 1}-${date.getDate()}`) ||
    days.has(`${date.getUTCMonth() + 1}-${date.getUTCDate()}`) ||
    Object.entries(UNITS).some(([unit, ms]) =>
      [Math.trunc, Math.round].some((whole) =>
        hasSpan(whole((date.getTime() - now) / ms), unit as keyof typeof UNITS),
      ),
    );
}
