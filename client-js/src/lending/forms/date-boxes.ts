// Text boxes that take a day in a format of the page's own.

import { dismiss, drawn, enterText, leave } from "./events.ts";
import type { Entered, Kind } from "./field.ts";
import { hasTime, momentKind } from "./moments.ts";

const DAY = momentKind("date");
/** Such as "DD/MM/YYYY", "jj/mm/aaaa" or "TT.MM.JJ". */
const PATTERN = /^([dtjg]{1,2}|mm?|[yaj]{4})([-./])([dtjg]{1,2}|mm?)\2([dtjg]{1,2}|[yaj]{4}|yy|aa)$/i;
const PICKER = /((?<![a-z])d|D)ate[-_]?([pP]icker|[iI]nput|[eE]ditor)|ant-picker-input|PickersInput/;
/** Words alone, a year, a month, or a range with two years in it. */
const NO_DAY = /^\D+$|^(\d\d?[-./])?\d{4}$|^\d{4}[-./]\d\d?$|\d{4}.+\d{4}/;
/** No month has this number, so a box takes it in only one order. */
const TELLING_DAY = "23";

type Day = [year: string, month: string, day: string];
type Format = (day: Day) => string;

const ISO: Format = (day) => day.join("-");
/** A picker that leaves parsing to the browser reads this as a local day, and the other as a moment in UTC. */
const SLASHED: Format = (day) => day.join("/");
const YEAR_LAST: Format[] = [
  ([year, month, day]) => `${month}/${day}/${year}`,
  ...["/", ".", "-"].map(
    (mark): Format =>
      (day) =>
        day.toReversed().join(mark),
  ),
];

function formatOf({ placeholder }: HTMLInputElement): Format | undefined {
  const [, first = "", mark = "", second = "", third = ""] = PATTERN.exec(placeholder.trim()) ?? [];
  const yearAt = first.length === 4 ? 0 : 2;
  if ([first, second].filter((part) => /m/i.test(part)).length !== 1) return undefined;
  return ([year, month, day]) =>
    [first, second, third]
      .map((part, at) => (at === yearAt ? year.slice(-part.length) : /m/i.test(part) ? month : day))
      .join(mark);
}

export function isDateBox(element: HTMLElement): element is HTMLInputElement {
  if (!(element instanceof HTMLInputElement) || element.type !== "text") return false;
  const around = [element, element.parentElement, element.parentElement?.parentElement];
  return around.some((one) => PICKER.test(`${one?.className}`)) || !!formatOf(element);
}

/** What has a time, is not one day or is written as the box asks, is typed as it is. */
export function dateBoxKind(box: HTMLInputElement): Kind {
  const format = formatOf(box);
  const shape = (text: string): string => text.replace(/\d{4}/, "y").replace(/\d\d?/g, "n");
  const isAsAsked = (text: string): boolean =>
    !!format && shape(text) === shape(format(["2031", "03", "04"]));
  return {
    schema: DAY.schema,
    hint: format ? `as ${box.placeholder}` : DAY.hint,
    read(given) {
      const text = String(given ?? "").trim();
      if (isAsAsked(text) || text === box.value || (!format && (hasTime(text) || NO_DAY.test(text))))
        return text;
      const day = String(DAY.read(text));
      return day && format ? format(day.split("-") as Day) : day;
    },
  };
}

export async function typeIn(box: HTMLInputElement, text: string): Promise<void> {
  await enterText(box, text);
  leave(box);
  await drawn();
  await dismiss(box);
}

function mayStandFor(text: string, day: Day): boolean {
  const sorted = (numbers: string[]): string => `${numbers.map((one) => Number(one) % 100).sort()}`;
  try {
    return DAY.read(text) === day.join("-");
  } catch {
    return sorted(text.match(/\d+/g) ?? []) === sorted(day);
  }
}

/** A box that does not say what it takes is tried in each format, until it shows the day. */
export async function enterDay(box: HTMLInputElement, text: string): Promise<Entered | undefined> {
  if (formatOf(box) || !/^\d{4}-\d\d-\d\d$/.test(text)) return void (await typeIn(box, text));
  const takes = async (format: Format, day: Day): Promise<boolean> => {
    await typeIn(box, format(day));
    // A day that it has written anew was understood, even if the form does not allow it.
    return mayStandFor(box.value, day) && (box.ariaInvalid !== "true" || box.value !== format(day));
  };
  const day = text.split("-") as Day;
  const [year, month, number] = day;
  const isClear = Number(number) > 12 || number === month;
  // A box that takes any text is to be left with the ISO form.
  if ((await takes(SLASHED, day)) && box.value !== SLASHED(day)) return { picked: box.value };
  for (const format of [ISO, SLASHED]) if (await takes(format, day)) return { picked: box.value };
  for (const format of YEAR_LAST)
    if ((isClear || (await takes(format, [year, month, TELLING_DAY]))) && (await takes(format, day)))
      return { picked: box.value };
  throw new Error("It did not take that day in any usual format.");
}
