// The person's own time, and the days that their message names.

import type { Clock } from "./wire.ts";

/** Looked for beside the browser's and the page's own, since people write in other languages than those. */
const LANGUAGES = ["en", "de", "es", "fr", "it", "pt", "ja", "ko", "zh"];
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
    days: daysNamed(folded(said.slice(0, SEARCHED_CHARS)), now),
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

/** A weekday gives both the last one and the coming one, since only the rest of the sentence says which is meant. */
function daysNamed(text: string, now: Date): Clock["days"] {
  const own = [globalThis.document?.documentElement.lang, ...(globalThis.navigator?.languages ?? [])];
  const languages = new Set([...LANGUAGES, ...own.flatMap((tag) => /^[a-z]{2,3}\b/i.exec(tag ?? "") ?? [])]);
  const formats = [...languages].map((language) => ({
    relative: new Intl.RelativeTimeFormat(language, { numeric: "auto" }),
    long: new Intl.DateTimeFormat(language, { weekday: "long" }),
    short: new Intl.DateTimeFormat(language, { weekday: "short" }),
  }));
  const named = (names: string[], ...offsets: number[]): NonNullable<Clock["days"]> => {
    const name = names.find((one) => mentions(text, one));
    return name ? offsets.map((offset) => ({ name, offset })) : [];
  };
  const near = [1, -1].flatMap((ahead) =>
    named(
      formats.map(({ relative }) => relative.format(ahead, "day")),
      ahead,
    ),
  );
  const weekdays = [1, 2, 3, 4, 5, 6, 7].flatMap((ahead) => {
    const day = new Date(now).setDate(now.getDate() + ahead);
    const short = formats.map((format) => format.short.format(day)).filter((name) => UNSPACED.test(name));
    return named([...formats.map(({ long }) => long.format(day)), ...short], ahead - 7 || -7, ahead);
  });
  return [...near, ...weekdays];
}
