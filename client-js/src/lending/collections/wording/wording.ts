// Fields, values and selections in a person's words. Code writes them, so they say what was really asked.

import type { Say } from "../../../base/say.ts";
import { titleFromName } from "../../../base/titles.ts";
import type { FieldType, Filter, Operator, Selection } from "../../../data/types.ts";
import { visible } from "../../questions.ts";
import type { RecordLabel } from "./labels.ts";

const MONTH = /^\d{4}-\d\d$/;
const DAY = /^\d{4}-\d\d-\d\d$/;
const MOMENT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;
/** A number in such a field is a name, and has no thousands. */
const NAMING = /(^| )(id|year|zip|code|postcode|phone|number|no)$/i;
const MOST_VALUES = 20;

/** For any value, and for a date or a time. */
const OPERATORS: Record<Operator, RecordLabel[]> = {
  in: ["whereIs"],
  notIn: ["whereIsNot"],
  "<": ["whereLess", "whereBefore"],
  "<=": ["whereAtMost", "whereUntil"],
  ">": ["whereMore", "whereAfter"],
  ">=": ["whereAtLeast", "whereSince"],
  contains: ["whereContains"],
  notContains: ["whereLacks"],
  empty: ["whereEmpty"],
  notEmpty: ["whereFilled"],
};

/** By field and then by id, the names of records. */
type Names = Record<string, Record<string, string>>;

export const isBlank = (value: unknown): boolean =>
  value == null || value === "" || (Array.isArray(value) && value.length === 0);

export class Wording {
  readonly say: Say<RecordLabel>;
  readonly locale: string;
  readonly #names: Names;
  readonly #numbers = new Map<number, Intl.NumberFormat>();
  readonly #dates = new Map<string, Intl.DateTimeFormat>();

  constructor(say: Say<RecordLabel>, locale: string, names: Names = {}) {
    this.say = say;
    this.locale = locale;
    this.#names = names;
  }

  /** One whose ids are shown as names is not called an id. */
  field(name: string): string {
    const title = /\s/.test(name) ? name : titleFromName(name) || name;
    return visible(Object.hasOwn(this.#names, name) ? title.replace(/ ids?$/, "") : title);
  }

  /** With every digit that it has, and at least `decimals` after the point. */
  number(value: number | bigint | `${number}`, decimals = 0): string {
    const format =
      this.#numbers.get(decimals) ??
      new Intl.NumberFormat(this.locale, { minimumFractionDigits: decimals, maximumFractionDigits: 100 });
    this.#numbers.set(decimals, format);
    return format.format(`${value}` as `${number}`);
  }

  /** Whole. A field whose `type` is text is never read as a date. */
  value(value: unknown, field: string, type?: FieldType, decimals?: number): string {
    if (isBlank(value)) return this.say("valueEmpty");
    if (Array.isArray(value)) return value.map((item) => this.value(item, field)).join(", ");
    if (value instanceof Date) return this.value(value.toJSON(), field);
    if (typeof value === "object") {
      const inner = Object.entries(Object(value));
      return `{${inner.map(([key, item]) => `${this.field(key)}: ${this.value(item, key)}`).join(", ")}}`;
    }
    const [text, names] = [String(value), Object(this.#names[field])];
    if (Object.hasOwn(names, text)) return visible(names[text]);
    if (typeof value === "boolean") return this.say(value ? "valueYes" : "valueNo");
    if (typeof value !== "string" || (type === "number" && /^-?\d+(\.\d+)?$/.test(text)))
      return type === "text" || NAMING.test(titleFromName(field))
        ? text
        : this.number(text as `${number}`, decimals);
    return (type !== "text" && this.#date(text)) || visible(text);
  }

  /** Each condition, then the order and the limit. `sorted` names what the order is of, if that is no field. */
  selection({ filters, search, sort, limit }: Selection, sorted?: string): string[] {
    const conditions = filters.map((filter) => this.#filter(filter));
    if (search) conditions.push(this.say("whereWords", { words: visible(search) }));
    const order = sort?.direction === "desc" ? "orderFalling" : "orderRising";
    if (sort) conditions.push(this.say(order, { field: sorted ?? this.field(sort.field) }));
    return limit === undefined ? conditions : [...conditions, this.say("orderLimit", { count: limit })];
  }

  #filter({ field, part, operator, value }: Filter): string {
    const values = [value].flat();
    const texts = values.slice(0, MOST_VALUES).map((one) => this.value(one, field));
    if (values.length > MOST_VALUES) texts.push(`… (+${this.number(values.length - MOST_VALUES)})`);
    const isTime = part || (typeof value === "string" && this.#date(value));
    return this.say(OPERATORS[operator].at(isTime ? -1 : 0) as RecordLabel, {
      field: part ? this.say("whereTime", { field: this.field(field) }) : this.field(field),
      value: new Intl.ListFormat(this.locale, { type: "disjunction" }).format(texts),
    });
  }

  /** A day is the same everywhere. A moment is shown in the person's time. */
  #date(text: string): string | undefined {
    const options: Intl.DateTimeFormatOptions | false =
      (MONTH.test(text) && { year: "numeric", month: "short", timeZone: "UTC" }) ||
      (DAY.test(text) && { dateStyle: "medium", timeZone: "UTC" }) ||
      (MOMENT.test(text) && {
        dateStyle: "medium",
        timeStyle: /^.{16}:(?!00)/.test(text) ? "medium" : "short",
      });
    const date = options && new Date(text);
    // A day such as 30 February would roll over into another.
    if (!date || Number.isNaN(+date) || (options.timeZone && !date.toJSON().startsWith(text)))
      return undefined;
    const key = JSON.stringify(options);
    const format = this.#dates.get(key) ?? new Intl.DateTimeFormat(this.locale, options);
    this.#dates.set(key, format);
    return format.format(date);
  }
}
