// One field of some rows: its type, as a schema or the values show it, and how to read it.

import { isRecord } from "../base/json.ts";
import type { JsonSchema } from "../base/schemas.ts";
import { REDACTED } from "../screen/copier.ts";
import type { Redaction } from "../screen/redaction.ts";
import { DAY, type DateOrder, isoOf, ordersOf, timeOf } from "./dates.ts";
import { amountIn, type Mark, marksOf } from "./numbers.ts";
import { fold, QueryError, quoted, wordsOf } from "./text.ts";
import type { Cell, FieldType, Row } from "./types.ts";

const SAMPLES = 200;
/** No shorter number has the shape of a secret. */
const CARD_SIZED = 1e13;
/** Milliseconds since 1970, from 1973 to 2286. */
const isEpoch = (value: unknown): boolean => typeof value === "number" && value > 1e11 && value < 1e13;
const CODE = /^(id|uuid|zip|postcode|zipcode|phone|mobile|fax|tel|sku|iban|code)$/;
const MOMENT = /^(at|on|date|time|timestamp)$/;

/** A date is a number, and so is NaN for a value that is not of the field's type. Null is no value. */
export type Value = string | number | boolean | string[] | null;

/** How the source writes what could be read in two ways, if that is known. */
export interface Conventions {
  mark?: Mark;
  order?: DateOrder;
}

export interface FieldOptions extends Conventions {
  name: string;
  /** The keys that lead to it in a row. */
  path: string[];
  raw(row: Row): unknown;
  /** The object in which the value stands. */
  holder(row: Row): unknown;
  rows: readonly Row[];
  redaction: Redaction;
  schema?: JsonSchema;
  isKey?: boolean;
}

export const isEmpty = (value: unknown): boolean =>
  value == null || (typeof value === "string" ? !value.trim() : Array.isArray(value) && value.length === 0);

/** The schema of a value that may also be null. */
export function definite(schema: unknown): JsonSchema {
  const { anyOf, oneOf, type } = Object(schema);
  const branches = (anyOf ?? oneOf)?.filter((one: JsonSchema) => one.type !== "null");
  if (branches?.length === 1) return branches[0];
  if (branches?.every((one: JsonSchema) => "const" in one))
    return { enum: branches.map((one: JsonSchema) => one.const) };
  return { ...Object(schema), type: Array.isArray(type) ? type.find((one) => one !== "null") : type };
}

function samplesOf({ rows, raw }: FieldOptions): unknown[] {
  const stride = Math.ceil(rows.length / SAMPLES);
  const samples: unknown[] = [];
  for (let at = 0, due = 0; at < rows.length; at++) {
    if (at < due) continue;
    const value = raw(rows[at] as Row);
    if (isEmpty(value)) continue;
    samples.push(value);
    due = at + stride;
  }
  return samples;
}

export class Field {
  readonly name: string;
  readonly path: string[];
  readonly type: FieldType;
  readonly schema: JsonSchema;
  /** Values that are not empty, from all over the rows. */
  readonly samples: unknown[];
  readonly raw: (row: Row) => unknown;
  /** It holds an id, so it is compared whole and is never added up. */
  readonly isId: boolean;
  readonly mark: Mark;
  readonly order: DateOrder;
  readonly #options: FieldOptions;
  readonly #leaf: string;
  /** Its neighbours can hide it, as in `{ name: "password", value }`. */
  readonly #isPaired: boolean;
  /** Why its values cannot be computed with, if they can be read in two ways. */
  readonly #doubt?: string;
  readonly #shown = new Map<unknown, unknown>();
  #utc?: boolean;

  constructor(options: FieldOptions, samples: unknown[] = samplesOf(options)) {
    const { name, redaction, isKey } = options;
    const last = wordsOf(name).at(-1) ?? "";
    this.#options = options;
    this.name = name;
    this.path = options.path;
    this.raw = options.raw;
    this.schema = definite(options.schema);
    this.samples = samples;
    this.isId = !!isKey || last === "id";
    this.#leaf = options.path.at(-1) ?? name;
    this.#isPaired = redaction.shown(this.#leaf, "a", { name: "password" }) === REDACTED;

    const texts = samples.filter((value) => typeof value === "string");
    const isText = texts.length > 0 && !this.isId && !CODE.test(last) && !this.schema.enum;
    const marks = isText ? marksOf(samples.map(String)) : [];
    const isMoment = (value: unknown): boolean =>
      value instanceof Date || (isEpoch(value) && MOMENT.test(last));
    const mayBeDates = samples.some(isMoment) || (isText && marks.length === 0);
    const orders = mayBeDates ? ordersOf(samples) : [];
    this.mark = (marks.length > 1 ? options.mark : marks[0]) ?? ".";
    this.order = (orders.length > 1 ? options.order : orders[0]) ?? "month";
    if (marks.length > 1 && !options.mark)
      this.#doubt = `${quoted(texts.find((text) => /[.,]/.test(text)))} in ${name} may have decimals or thousands. The numbers must be written with no separator of thousands.`;
    if (orders.length > 1 && !options.order)
      this.#doubt = `${quoted(texts.find((text) => timeOf(text, "day") !== timeOf(text, "month")))} in ${name} may have the day or the month first. The dates must be written as YYYY-MM-DD.`;
    this.type = this.#typeOf(marks.length > 0, orders.length > 0);
  }

  get isDate(): boolean {
    return this.type === "date" || this.type === "datetime";
  }

  /** The only values that its schema allows. */
  get options(): Cell[] | undefined {
    return (
      (this.type === "list" ? definite(this.schema.items) : this.schema).enum as Cell[] | undefined
    )?.filter((one) => one !== null);
  }

  /** For comparing and computing. A text may hold a secret, so check `isShown` before acting on one. */
  readonly read = (row: Row): Value => {
    const raw = this.raw(row);
    if (isEmpty(raw)) return null;
    if (this.#doubt) throw new QueryError(this.#doubt);
    if (this.type === "text") return typeof raw === "object" ? this.#label(raw) : String(raw);
    if (this.type === "list") return [raw].flat().map((item) => this.#label(item));
    if (this.type === "boolean") return typeof raw === "string" ? fold(raw) === "true" : !!raw;
    if (this.#isPaired && !this.isShown(row)) return null;
    if (this.isDate) return this.parse(raw);
    const value = typeof raw === "string" ? (amountIn(raw, this.mark)?.value ?? Number.NaN) : Number(raw);
    return Math.abs(value) < CARD_SIZED || Number.isNaN(value) || this.isShown(row) ? value : null;
  };

  /** The time that one of a date field's values stands for. */
  parse(raw: unknown): number {
    return timeOf(raw, this.order, this.type === "date" && this.#isStoredInUtc);
  }

  /** Whether none of its value in this row is hidden. */
  isShown(row: Row): boolean {
    const raw = this.raw(row);
    return typeof raw === "object" || Object.is(this.#redacted(raw, row), raw);
  }

  /** As the model and the chat may show it. */
  readonly cell = (row: Row): Cell => {
    const raw = this.raw(row);
    if (isEmpty(raw)) return null;
    if (!this.isShown(row)) return String(this.#redacted(raw, row));
    const value = this.#doubt ? Number.NaN : this.read(row);
    if (Number.isNaN(value)) return this.#label(raw);
    if (Array.isArray(value)) return value.join(", ");
    return this.isDate && value !== null ? isoOf(value as number, this.type === "datetime") : value;
  };

  /** The same field, as it is reached from rows that refer to its own. */
  through(name: string, target: (row: Row) => Row | undefined): Field {
    const { raw, holder } = this.#options;
    const reach = (read: (row: Row) => unknown) => (row: Row) => {
      const found = target(row);
      return found && read(found);
    };
    return new Field({ ...this.#options, name, raw: reach(raw), holder: reach(holder) }, this.samples);
  }

  /** Many apps keep a day as its first moment in UTC, which is the evening before in America. */
  get #isStoredInUtc(): boolean {
    this.#utc ??= this.samples.every((value) => timeOf(value, this.order, true) % DAY === 0);
    return this.#utc;
  }

  #typeOf(isNumbers: boolean, isDates: boolean): FieldType {
    const [{ samples }, { type, format }] = [this, this.schema];
    const most = (is: (value: unknown) => boolean): boolean => samples.filter(is).length > samples.length / 2;
    if (type === "array" || most(Array.isArray)) return "list";
    if (format === "date") return "date";
    if (isDates) {
      const isDays = this.#isStoredInUtc || samples.every((value) => !(timeOf(value, this.order) % DAY));
      return isDays && format !== "date-time" ? "date" : "datetime";
    }
    if (format === "date-time") return "datetime";
    if (type === "boolean" || most((value) => /^(true|false)$/i.test(String(value)))) return "boolean";
    const isNumber =
      type === "number" ||
      type === "integer" ||
      most((value) => typeof value === "number" || typeof value === "bigint");
    return isNumber || isNumbers ? "number" : "text";
  }

  #redacted(raw: unknown, row: Row): unknown {
    if (!this.#isPaired && this.#shown.has(raw)) return this.#shown.get(raw);
    const shown = this.#options.redaction.shown(this.#leaf, raw, this.#options.holder(row));
    this.#shown.set(raw, shown);
    return shown;
  }

  /** An item of a list, or an object that is too deep to have fields of its own. */
  #label(value: unknown): string {
    if (value instanceof Date) return Number.isNaN(+value) ? "" : value.toISOString();
    const named = isRecord(value)
      ? ["name", "title", "label"].find((key) => typeof value[key] === "string")
      : undefined;
    const { redaction } = this.#options;
    if (named) return String(redaction.shown(named, (value as Row)[named], value));
    if (typeof value === "object") return redaction.json(value) ?? "";
    return String(this.type === "list" ? this.#redacted(value, {}) : value);
  }
}
