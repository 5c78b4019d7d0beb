// Dates as the person's own clock shows them. Each is a number: the milliseconds of that reading, were it UTC.

import { casual, GB, strict } from "chrono-node/en";
import { QueryError } from "./text.ts";
import type { Grouping } from "./types.ts";

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000] as const;

const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)\s?(Z|[+-]\d\d(?::?\d\d)?)?)?$/;
const NUMERIC =
  /^(\d{1,4})([./-])\s?(\d{1,2})\2\s?(\d{2,4}|\d)(?:,?\s+(\d{1,2}):(\d\d)(?::(\d\d))?\s?([ap]m)?)?$/i;
const TIME = /^(\d{1,2})(?::(\d\d)(?::\d\d)?)?\s?([ap]\.?m\.?)?$/i;
const [FIRST, LAST] = [Date.parse("0000-12-31"), Date.parse("+010000-01-01")];
const WORDED_CHARS = 40;

/** Which of a date's numbers comes first, where the year does not. */
export type DateOrder = "day" | "month";
export type Unit = NonNullable<Grouping["by"]> | "hour" | "minute" | "second";

/** From the first moment up to, and not with, the second. */
export type Span = [from: number, to: number];

export function wallTime(date: Date): number {
  return date.getTime() - date.getTimezoneOffset() * MINUTE;
}

export function instantOf(time: number): Date {
  return new Date(new Date(time).toISOString().slice(0, -1));
}

export function isoOf(time: number, hasTime: boolean): string {
  if (!(time > FIRST && time < LAST)) throw new QueryError("A date must lie in the years 1 to 9999.");
  return new Date(time).toISOString().slice(0, hasTime ? 19 : 10);
}

export function isZoned(value: unknown): boolean {
  return typeof value === "string"
    ? !!ISO.exec(value)?.[3]
    : value instanceof Date || typeof value === "number";
}

/** `Date.UTC` would make 2 March of 30 February. */
function real(year: number, month: number, day: number): number {
  const time = Date.UTC(year, month - 1, day);
  return day > 28 && new Date(time).getUTCDate() !== day
    ? Number.NaN
    : month > 12 || !month || !day
      ? Number.NaN
      : time;
}

const hourOf = (hour: number, half = ""): number => (half ? (hour % 12) + (/^p/i.test(half) ? 12 : 0) : hour);

/** NaN for what is no date. With `isDay`, a moment stands for its day in UTC, as apps often store a day. */
export function timeOf(value: unknown, order: DateOrder = "month", isDay = false): number {
  const local = (date: Date): number => (isDay ? date.getTime() : wallTime(date));
  if (value instanceof Date || typeof value === "number") return local(new Date(value));
  if (typeof value !== "string" || value.length > WORDED_CHARS) return Number.NaN;
  const [, day, time = "00:00", zone] = ISO.exec(value.trim()) ?? [];
  if (day && zone) return local(new Date(`${day}T${time}${zone.length === 3 ? `${zone}:00` : zone}`));
  if (day) {
    const start = real(+day.slice(0, 4), +day.slice(5, 7), +day.slice(8));
    return time === "00:00" ? start : start + Date.parse(`1970-01-01T${time}Z`);
  }
  const [, first, mark, second = "", last = "", hour = 0, minute = 0, seconds = 0, half] =
    NUMERIC.exec(value.trim()) ?? [];
  if (!first) return /\d{4}/.test(value) && /[a-z]{3}/i.test(value) ? worded(value.trim()) : Number.NaN;
  // A version such as 1.2.30 is no date.
  if (first.length < 4 && last.length < (mark === "." && second.length < 2 ? 4 : 2)) return Number.NaN;
  const year = last.length === 2 ? +last + (+last < 70 ? 2000 : 1900) : +last;
  const start =
    first.length === 4
      ? real(+first, +second, +last)
      : order === "day" || mark === "."
        ? real(year, +second, +first)
        : real(year, +first, +second);
  return start + hourOf(+hour, half) * HOUR + +minute * MINUTE + +seconds * 1000;
}

function worded(text: string): number {
  const [found] = strict.parse(text);
  if (!found?.start.isCertain("day") || found.text.length < text.length - 4) return Number.NaN;
  const time = wallTime(found.start.date());
  return found.start.isCertain("hour") ? time : startOf(time, "day");
}

/** The orders in which most of `values` are dates. There are two only if they give different ones. */
export function ordersOf(values: readonly unknown[]): DateOrder[] {
  const read = (order: DateOrder): number[] => values.map((value) => timeOf(value, order));
  const [day, month] = [read("day"), read("month")];
  const [days = 0, months = 0] = [day, month].map((all) => all.filter(Number.isFinite).length);
  if (Math.max(days, months) < 0.8 * values.length) return [];
  if (days !== months) return [days > months ? "day" : "month"];
  return day.every((time, at) => Object.is(time, month[at])) ? ["month"] : ["month", "day"];
}

const LENGTHS = { second: 1000, minute: MINUTE, hour: HOUR, day: DAY, week: 7 * DAY };
const MONTHS = { month: 1, quarter: 3, year: 12 };
/** 1970 began on a Thursday, and a week begins on Monday. */
const TO_MONDAY = 3 * DAY;

export function startOf(time: number, unit: Unit): number {
  if (unit === "month" || unit === "quarter" || unit === "year") {
    const date = new Date(time);
    return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - (date.getUTCMonth() % MONTHS[unit]));
  }
  const shift = unit === "week" ? TO_MONDAY : 0;
  return Math.floor((time + shift) / LENGTHS[unit]) * LENGTHS[unit] - shift;
}

/** A month after 31 January is the last of February. */
export function after(time: number, count: number, unit: Unit): number {
  if (unit !== "month" && unit !== "quarter" && unit !== "year") return time + count * LENGTHS[unit];
  const [date, first] = [new Date(time), startOf(time, "month")];
  const start = (more: number): number =>
    Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + count * MONTHS[unit] + more);
  return Math.min(start(0) + (time - first), start(1) - DAY + (time - startOf(time, "day")));
}

export function spanAt(time: number, unit: Unit): Span {
  const from = startOf(time, unit);
  return [from, after(from, 1, unit)];
}

/** Milliseconds since midnight, for a text that is only a time of day. */
export function timeOfDay(text: string): number | undefined {
  const [, hour, minute = 0, half] = TIME.exec(text.trim()) ?? [];
  return hour && +hour <= 24 && +minute < 60 ? hourOf(+hour, half) * HOUR + +minute * MINUTE : undefined;
}

/**
 * The time that a model means by `text`: an ISO date, month or year, or English words such as "3 weeks ago".
 * `isPast` says which way to look from `now` for a month that has no year.
 */
export function spanOf(text: string, now: number, isPast: boolean, order?: DateOrder): Span | undefined {
  const words = text.trim().toLowerCase();
  const [, year, month, quarter] = /^(\d{4})(?:-(\d\d)|[ -]?q([1-4]))?$/.exec(words) ?? [];
  if (year && +(month ?? 1) <= 12)
    return spanAt(
      Date.UTC(+year, quarter ? 3 * +quarter - 3 : +(month ?? 1) - 1),
      month ? "month" : quarter ? "quarter" : "year",
    );
  if (ISO.test(text.trim())) {
    const time = timeOf(text);
    return Number.isNaN(time) ? undefined : spanAt(time, text.trim().length > 10 ? "second" : "day");
  }
  const [, which = "", unit] = /^(this|last|next) (week|month|quarter|year)$/.exec(words) ?? [];
  if (unit)
    return spanAt(after(now, ["last", "this", "next"].indexOf(which) - 1, unit as Unit), unit as Unit);
  if (words.length > WORDED_CHARS || (NUMERIC.test(words) && !order && ordersOf([words]).length > 1))
    return undefined;
  const isWeekday = /^(on )?\w+day\b/.test(words);
  const [found] = (order === "day" ? GB : casual).parse(words, instantOf(now), {
    forwardDate: isWeekday && !isPast,
  });
  if (!found || found.end || found.text.length < words.length - 4) return undefined;
  const { start } = found;
  const time = wallTime(start.date());
  const isMonth = !start.isCertain("day") && !start.isCertain("weekday") && !/\b(ago|in \d)/.test(words);
  const span = spanAt(time, start.isCertain("hour") ? "second" : isMonth ? "month" : "day");
  if (!isPast || span[0] <= now || start.isCertain("year")) return span;
  return span.map((end) => after(end, -1, start.isCertain("weekday") ? "week" : "year")) as Span;
}
