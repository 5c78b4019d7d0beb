// A condition on a date, as a model writes it: "May 4", "before today", "first on Monday after 10:00", "next".

import { after, DAY, HOUR, isoOf, type Span, spanOf, startOf, timeOfDay, type Unit } from "./dates.ts";
import type { Field } from "./field.ts";
import { QueryError, quoted } from "./text.ts";
import type { Filter, Operator, Selection } from "./types.ts";

const PERIOD = "(?:\\d+ )?(?:hour|day|week|month|quarter|year)s?|\\w+day\\b";
const PICK = new RegExp(
  `^(?:the )?(first|earliest|oldest|soonest|min|last|latest|newest|most recent|max|previous|next)\\b(?! (?:${PERIOD}))(?: (\\d{1,4})(?![\\d:-]| [a-z]{3}))?`,
);
const RECENT =
  /^(?:(?:in|within|over|during) )?(?:the )?(last|past|next|coming) (\d+ )?(hour|day|week|month|quarter|year)s?$/;
const RELATION =
  /(?:^|\s|(?=[<>]))(on or before|on or after|not since|before|after|since|until|till|through|from|between|and|to|by|on|in(?! \d+ [a-z])|at|not|older than|more than|over|<=|>=|!=|<|>|=)(?:\s+|(?<=[<>=]))/;
const OPERATORS: Record<string, Operator> = {
  ...Object.fromEntries(
    ["before", "<", "not since", "older than", "more than", "over"].map((word) => [word, "<"]),
  ),
  ...Object.fromEntries(
    ["on or before", "until", "till", "through", "to", "by", "<="].map((word) => [word, "<="]),
  ),
  ...Object.fromEntries(["on or after", "since", "from", "between", ">="].map((word) => [word, ">="])),
  after: ">",
  ">": ">",
  not: "notIn",
  "!=": "notIn",
};
const SYNONYMS: [RegExp, string][] = [
  [/\b(in the )?(future|upcoming)\b/, "after now"],
  [/^(in the )?past$/, "before now"],
  [/\b(overdue|past due|late)\b/, "before today"],
  [/\b(?:current_date|curdate\(\))/g, "today"],
  [/\b(?:current_timestamp|now\(\))/g, "now"],
];

function timesOf(field: Field): number[] {
  return field.samples.map((value) => field.parse(value)).filter(Number.isFinite);
}

/** "3:30" is in the afternoon where every record's time is in the day. */
export function inItsHours(time: number, text: string, field: Field): number {
  const hours = timesOf(field).map((one) => Math.floor((one - startOf(one, "day")) / HOUR));
  const hour = Math.floor((time - startOf(time, "day")) / HOUR);
  const isAfternoon =
    hours.length >= 10 && hour > 0 && hour < Math.min(...hours) - 1 && hour + 12 <= Math.max(...hours) + 1;
  return isAfternoon && !/\d\s?a\.?m/i.test(text) ? time + 12 * HOUR : time;
}

export function notADate(field: Field, text: string): QueryError {
  return new QueryError(
    `${quoted(text)} is not a date that can be read. Write ${quoted(field.name)} as YYYY-MM-DD${field.type === "datetime" ? " HH:MM" : ""}.`,
  );
}

function bounded(field: Field, operator: Operator, [from, to]: Span): Filter[] {
  const hasTime = field.type === "datetime" && to - from < DAY;
  const [first, last] = [isoOf(from, hasTime), isoOf(to - 1, hasTime)];
  const filter = (own: Operator, value: Filter["value"]): Filter => ({
    field: field.name,
    operator: own,
    value,
  });
  if (operator === "in")
    return first === last ? [filter("in", [first])] : [filter(">=", first), filter("<=", last)];
  if (operator !== "notIn") return [filter(operator, operator === "<" || operator === ">=" ? first : last)];
  const days = Array.from({ length: Math.ceil((to - from) / DAY) }, (_, at) =>
    isoOf(from + at * DAY, hasTime),
  );
  return [filter("notIn", days)];
}

function clause(field: Field, relation: string, text: string, now: number): Filter[] {
  const operator = OPERATORS[relation] ?? "in";
  const time = field.type === "datetime" ? timeOfDay(text) : undefined;
  if (time !== undefined) {
    const value = isoOf(inItsHours(time, text, field), true).slice(11, 16);
    // What starts at 11 is after 11.
    return [
      {
        field: field.name,
        part: "time",
        operator: operator === ">" ? ">=" : operator,
        value: /in$/i.test(operator) ? [value] : value,
      },
    ];
  }
  const isAge = /^(older than|more than|over|not since|since)$/.test(relation) && /^\d+ [a-z]+s$/.test(text);
  const isPast = relation.endsWith("since") || timesOf(field).every((one) => one <= now);
  const span = spanOf(isAge ? `${text} ago` : text, now, isPast);
  if (!span) throw notADate(field, text);
  if (operator === "in" && /^(in )?\S+ (week|month|year)s?( ago)?$/.test(text) && span[1] - span[0] === DAY) {
    const ago = `${text.replace(/^in | ago$/g, "")} ago`;
    throw new QueryError(
      `${quoted(text)} is a single day. Write ${quoted(field.name)} as "before ${ago}" for what is older, or "since ${ago}" for what is newer.`,
    );
  }
  // "After now" takes in today, for a field that has no time of day.
  return bounded(field, text === "now" && operator === ">" && field.type === "date" ? ">=" : operator, span);
}

export function whenOf(field: Field, given: string, now: number): Selection {
  const said = SYNONYMS.reduce(
    (text, [words, plain]) => text.replace(words, plain),
    given.trim().toLowerCase(),
  );
  const [picked = "", pick, count = 1] = PICK.exec(said) ?? [];
  const text = said
    .slice(picked.length)
    .replace(/^[\s,]+/, "")
    .replace(/(\d)t(\d\d:.*)/, (_, day, time) => `${day}T${time.toUpperCase()}`);
  const [, side, many, unit] = RECENT.exec(text) ?? [];
  const filters: Filter[] = [];
  if (unit && (many || !/^(last|next)/.test(text))) {
    const isPast = side === "last" || side === "past";
    const ends = [now, after(now, (isPast ? -1 : 1) * +(many ?? 1), unit as Unit)].sort(
      (one, other) => one - other,
    );
    const [from = 0, to = 0] = ends.map((end) => (unit === "hour" ? end : startOf(end, "day")));
    filters.push(
      ...bounded(field, ">=", [from, from + (unit === "hour" ? 1 : DAY)]),
      ...bounded(field, "<=", [to, to + (unit === "hour" ? 1 : DAY)]),
    );
  } else {
    const pieces = ["", ...text.split(RELATION)];
    for (let at = 0; at < pieces.length; at += 2) {
      const [relation = "", words = ""] = [pieces[at], pieces[at + 1]?.replace(/^[\s,]+|[\s,]+$/g, "")];
      const isEnd = relation === "and" && pieces[at - 2] === "between";
      if (words) filters.push(...clause(field, isEnd ? "to" : relation, words, now));
    }
  }
  if (!pick) return { filters };
  const isNear = /next|last|recent|previous/.test(pick) && !filters.some(({ part }) => !part);
  if (isNear) filters.push(...clause(field, pick === "next" ? ">=" : "<=", "now", now));
  const direction = /last|latest|newest|recent|max|previous/.test(pick) ? "desc" : "asc";
  return { filters, sort: { field: field.name, direction }, limit: Number(count) };
}
