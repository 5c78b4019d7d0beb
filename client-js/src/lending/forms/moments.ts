// Dates and times, from the ways that they are written to the one that a control takes.

import { localTime } from "../../base/clock.ts";
import type { Kind } from "./field.ts";

const EXAMPLES = {
  date: "2031-03-04",
  "datetime-local": "2031-03-04T09:30",
  time: "09:30",
  month: "2031-03",
  week: "2031-W10",
};

export type Moment = keyof typeof EXAMPLES;

const ZONED = /^\d{4}-\d\d-\d\dT\d\d:\d\d[\d:.]*(Z|[+-]\d\d:\d\d)$/i;
const TIME =
  /(?<!\d)(\d\d?)(?=[:h]\d\d| ?[ap]\.?m\b)(?:[:h](\d\d)(?::(\d\d)(?:\.\d+)?)?)? ?(?:([ap])\.?m\b)?/;
/** Words that add nothing to a date. Any other may change its meaning, as "before" does. */
const FILLERS = /^(t|z|st|nd|rd|th|er|the|of|on|at|de|um|uhr|[年月日년월일])$/;

const padded = (number: number | string = 0): string => String(number).padStart(2, "0");
const folded = (text: string): string => text.toLowerCase().normalize("NFKC");

export function isMoment(type: string | undefined): type is Moment {
  return Object.hasOwn(EXAMPLES, type ?? "");
}

export function hasTime(text: string): boolean {
  return TIME.test(folded(text));
}

export function momentKind(type: Moment): Kind {
  const hint = `as ${EXAMPLES[type]}`;
  const read = (given: unknown): string => {
    const text = String(given ?? "").trim();
    const found = text && momentIn(text, type);
    const [, first, second, year] = (found === undefined && /^(\d\d?)\W(\d\d?)\W(\d{4})$/.exec(text)) || [];
    const [monthFirst, dayFirst] = [existing(year, first, second), existing(year, second, first)];
    if (type === "date" && monthFirst && dayFirst)
      throw new Error(
        `"${text}" can be read in two ways, as ${monthFirst} or ${dayFirst}. Write the one that is meant, or ask.`,
      );
    if (found === undefined)
      throw new Error(`"${text}" is not whole, does not exist or can be read in two ways. Write it ${hint}.`);
    return found;
  };
  return { schema: { type: "string" }, hint, read };
}

function momentIn(given: string, type: Moment): string | undefined {
  if (type === "week") return /^\d{4}-W(0[1-9]|[1-4]\d|5[0-3])$/i.exec(given)?.[0].toUpperCase();
  const isTimed = type === "time" || type === "datetime-local";
  // A day is the one that was written, in whatever zone. A time is moved to the person's.
  const zoned = ZONED.test(given) && !Number.isNaN(Date.parse(given));
  const local = zoned ? (isTimed ? localTime(new Date(given)).slice(0, 19) : given.slice(0, 10)) : given;
  const text = folded(type === "time" ? local.replace(/^(\d\d?)\.(\d\d)(?![\d.])/, "$1:$2") : local);
  const [time, rest] = [timeIn(text), text.replace(TIME, " ")];
  const parts = partsIn(rest);
  const day = parts && dayOf(parts, /\d\. ?\d/.test(rest));
  if (type === "time") return day || parts?.numbers.length === 0 ? time : undefined;
  if (type === "datetime-local") return day && time && `${day}T${time}`;
  if (type === "date") return day;
  const [year, month] = parts?.numbers.toSorted((a, b) => b.length - a.length) ?? [];
  const isMonth = parts && parts.numbers.length === (parts.month ? 1 : 2);
  return (isMonth ? existing(year, parts.month ?? month, 1) : day)?.slice(0, 7);
}

function timeIn(text: string): string | undefined {
  const [, written, minutes = "00", seconds = "00", half] = TIME.exec(text) ?? [];
  const hours = half ? (Number(written) % 12) + (half === "p" ? 12 : 0) : Number(written);
  const exists = Number(written) < (half ? 13 : 24) && Number(minutes) < 60 && Number(seconds) < 60;
  return exists ? `${padded(hours)}:${minutes}${seconds === "00" ? "" : `:${seconds}`}` : undefined;
}

interface Parts {
  numbers: string[];
  /** From its name. */
  month?: number;
}

function partsIn(text: string): Parts | undefined {
  const words = (text.match(/[\p{L}\p{M}]+/gu) ?? []).filter((word) => !FILLERS.test(word));
  const months = new Set<number>();
  for (const word of words) {
    const [month, ...others] = named(word, "month", 12, (at) => new Date(2031, at, 1));
    if (others.length > 0) return undefined;
    if (month !== undefined) months.add(month + 1);
    else if (named(word, "weekday", 7, (at) => new Date(2031, 0, at)).length === 0) return undefined;
  }
  return months.size > 1 ? undefined : { numbers: text.match(/\d+/g) ?? [], month: [...months][0] };
}

/** The months or weekdays whose name starts with `word`, in English or a language of the page's or the person's. */
function named(word: string, part: "month" | "weekday", count: number, date: (at: number) => Date): number[] {
  const tags = ["en", globalThis.document?.documentElement.lang, ...(globalThis.navigator?.languages ?? [])];
  const formats = tags
    .flatMap((tag) => /^[a-z]{2,3}\b/i.exec(tag ?? "") ?? [])
    .map((language) => new Intl.DateTimeFormat(language, { day: "numeric", [part]: "long" }));
  const isNamed = (at: number): boolean =>
    formats
      .flatMap((format) => format.formatToParts(date(at)))
      .some(({ type, value }) => type === part && folded(value).startsWith(word));
  return word.length < 3 ? [] : [...Array(count).keys()].filter(isNamed);
}

function dayOf({ numbers, month }: Parts, isDotted: boolean): string | undefined {
  const [first = "", second = "", third] = numbers;
  if (numbers.length !== (month ? 2 : 3)) return undefined;
  if (month) return first.length === 4 ? existing(first, month, second) : existing(second, month, first);
  if (first.length === 4) return existing(first, second, third);
  const [dayFirst, monthFirst] = [existing(third, second, first), existing(third, first, second)];
  if (isDotted || !monthFirst) return dayFirst;
  return !dayFirst || dayFirst === monthFirst ? monthFirst : undefined;
}

function existing(year = "", month?: string | number, day?: string | number): string | undefined {
  const text = `${year}-${padded(month)}-${padded(day)}`;
  return year.length === 4 && new Date(`${text}T00:00Z`).toJSON()?.startsWith(text) ? text : undefined;
}

const isMidnight = (time: string): boolean => /T00:00:00(?!\.\d*[1-9])/.test(time);

/** Whether it stands for a day, and no time in it. Some apps keep a day as its midnight in UTC. */
export function isDay(date: Date): boolean {
  return isMidnight(localTime(date)) || isMidnight(date.toISOString());
}

export function textOfDate(date: Date, type: Moment): string {
  if (Number.isNaN(+date)) return "";
  const [local, universal] = [localTime(date), date.toISOString()];
  if (type === "time" || type === "datetime-local") return local.slice(type === "time" ? 11 : 0, 16);
  return (isMidnight(universal) ? universal : local).slice(0, type === "month" ? 7 : 10);
}

/** `held` is what the field has held, whose day or time of day is kept where `text` gives none. */
export function dateOfText(text: string, type: Moment, held: Date): Date {
  if (type === "datetime-local") return new Date(text);
  if (type === "time") return new Date(`${textOfDate(held, "date")}T${text}`);
  const day = type === "month" ? `${text}-01` : text;
  if (isMidnight(localTime(held)) || !isDay(held)) return new Date(`${day}T${localTime(held).slice(11, 19)}`);
  // The later of the two midnights is on that day both here and in UTC, whichever the app reads it in.
  return new Date(Math.max(Date.parse(`${day}T00:00`), Date.parse(`${day}T00:00Z`)));
}
