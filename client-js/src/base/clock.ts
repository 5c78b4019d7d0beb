// The person's own time, and the days that their message names.

import type { Clock, NamedDay } from "./wire.ts";

/** Looked for beside the browser's and the page's own, since people write in other languages than those. */
const SPACED_LANGUAGES = ["en", "de", "es", "fr", "it", "pt"];
const UNSPACED_LANGUAGES = ["ja", "ko", "zh"];
const SEARCHED_CHARS = 2_000;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** RFC 3339, with the person's offset. */
export function localTime(time: Date): string {
  const ahead = Math.round(-time.getTimezoneOffset());
  const local = new Date(time.getTime() + ahead * 60_000).toISOString().replace(/(\.000)?Z$/, "");
  return `${local}${ahead < 0 ? "-" : "+"}${new Date(Math.abs(ahead) * 60_000).toISOString().slice(11, 16)}`;
}

export function clock(said: string, now: Date = new Date()): Clock {
  const { timeZone, locale } = Intl.DateTimeFormat().resolvedOptions();
  return {
    now: localTime(now).replace(/\.\d+/, ""),
    timeZone,
    locale: globalThis.navigator?.language ?? locale,
    days: daysNamed(said, now),
  };
}

const folded = (text: string): string => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");

function mentions(text: string, name: string): boolean {
  const word = folded(name).replace(/[^\p{L}\p{N}]/gu, ".");
  if (UNSPACED.test(name)) return name.length > 1 && text.includes(word);
  // A long name may be declined, as in "в пятницу".
  const stem = word.length > 6 ? `${word.slice(0, -1)}\\p{L}{0,3}` : word;
  return text.includes(word.slice(0, 2)) && new RegExp(`(?<!\\p{L})${stem}(?!\\p{L})`, "u").test(text);
}

/** The page's language and the browser's. */
export function ownLanguages(): string[] {
  const tags = [globalThis.document?.documentElement.lang, ...(globalThis.navigator?.languages ?? [])];
  return tags.flatMap((tag) => /^[a-z]{2,3}\b/i.exec(tag ?? "") ?? []);
}

interface DayNames {
  tomorrow: string;
  yesterday: string;
  /** From Sunday on. */
  weekdays: string[][];
}

/** A formatter is slow to build. */
const dayNames = new Map<string, DayNames>();

function dayNamesIn(language: string): DayNames {
  const known = dayNames.get(language);
  if (known) return known;
  const relative = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  const [tomorrow, yesterday] = [relative.format(1, "day"), relative.format(-1, "day")];
  // Elsewhere a short name, such as "sat", is often another word.
  const widths = UNSPACED.test(tomorrow) ? (["long", "short"] as const) : (["long"] as const);
  const formats = widths.map((weekday) => new Intl.DateTimeFormat(language, { weekday, timeZone: "UTC" }));
  // 4 January 1970 was a Sunday.
  const weekdays = [4, 5, 6, 7, 8, 9, 10].map((day) =>
    formats.map(({ format }) => format(Date.UTC(1970, 0, day))),
  );
  dayNames.set(language, { tomorrow, yesterday, weekdays });
  return { tomorrow, yesterday, weekdays };
}

/** A weekday gives both the last one and the coming one, since only the rest of the sentence says which is meant. */
export function daysNamed(said: string, now: Date): NamedDay[] {
  const text = folded(said.slice(0, SEARCHED_CHARS));
  const common = [
    ...(/[a-z]/.test(text) ? SPACED_LANGUAGES : []),
    ...(UNSPACED.test(text) ? UNSPACED_LANGUAGES : []),
  ];
  const all = [...new Set([...common, ...ownLanguages()])].map(dayNamesIn);
  const named = (pick: (names: DayNames) => string | string[], ...offsets: number[]): NamedDay[] => {
    const name = all.flatMap(pick).find((one) => mentions(text, one));
    return name ? offsets.map((offset) => ({ name, offset })) : [];
  };
  return [
    ...named(({ tomorrow }) => tomorrow, 1),
    ...named(({ yesterday }) => yesterday, -1),
    ...[1, 2, 3, 4, 5, 6, 7].flatMap((ahead) =>
      named(({ weekdays }) => weekdays[(now.getDay() + ahead) % 7] ?? [], ahead - 7 || -7, ahead),
    ),
  ];
}
