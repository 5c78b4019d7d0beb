// Rows, and those of their fields that are not hidden.

import { isRecord } from "../base/json.ts";
import type { JsonSchema } from "../base/schemas.ts";
import type { Redaction } from "../screen/redaction.ts";
import { type Conventions, definite, Field, isEmpty } from "./field.ts";
import { fold, isAlike, wordsOf } from "./text.ts";
import type { Answer, Cell, Row } from "./types.ts";

const MOST_FIELDS = 200;
/** `address.city` is a field, and what lies deeper is one value. */
const DEPTH = 3;
const NESTED_SAMPLES = 200;
const FIRST_ROWS = 1_000;
const NAMING = /^(name|title|label|subject)$/;

export interface Source extends Conventions {
  name: string;
  title: string;
  rows: readonly Row[];
  redaction: Redaction;
  key?: string;
  label?: string;
  schema?: JsonSchema;
  part?: Answer["part"];
  /** The rows are only a first look, so a value that none of them has may still exist. */
  isSample?: boolean;
  /** The table whose ids a field holds. */
  refers?(field: string): { name: string; load(): Promise<Table> } | undefined;
}

/** A table that another's field refers to. */
export interface Joined {
  table: Table;
  target(row: Row): Row | undefined;
}

export class Table {
  readonly source: Source;
  readonly rows: readonly Row[];
  readonly fields: Map<string, Field> = new Map();
  /** The names of the fields that are hidden. */
  readonly hidden: string[] = [];
  readonly #joins = new Map<string, Promise<Joined>>();
  /** For each field, its values, and a row that has each. */
  readonly #distinct = new Map<Field, Map<string, Row>>();
  #labels?: Field[];
  #named?: Table;

  constructor(source: Source) {
    this.source = source;
    this.rows = source.rows;
    this.#addFields([], source.rows, source.schema, (row) => row);
  }

  get key(): Field | undefined {
    return this.fields.get(this.source.key ?? "id");
  }

  /** The fields that name a record to a person. */
  get labels(): Field[] {
    const { label, name } = this.source;
    const texts = [...this.fields.values()].filter((one) => one.type === "text" && !one.name.includes("."));
    const ending = (is: (words: string[]) => boolean): Field[] =>
      texts.filter((one) => is(wordsOf(one.name)));
    const isOwn = (word = ""): boolean =>
      ["full", "display"].includes(word) || wordsOf(name).some((own) => isAlike(own, word));
    this.#labels ??=
      [
        [this.fields.get(label ?? "") ?? []].flat(),
        ending(([first = "", second]) =>
          second ? NAMING.test(second) && isOwn(first) : NAMING.test(first),
        ).slice(0, 1),
        ending((words) => /^(first|last|given|family|sur)name$/.test(words.join(""))),
        ending((words) => /^(email|username|reference|code|number)$/.test(words.join(""))).slice(0, 1),
      ].find((found) => found.length > 0) ?? [];
    return this.#labels;
  }

  labelOf(row: Row): string {
    const cells = (fields: (Field | undefined)[]): string =>
      fields.flatMap((one) => one?.cell(row) ?? []).join(" ");
    return cells(this.labels) || cells([this.key]) || cells([...this.fields.values()].slice(0, 2));
  }

  /** Its first rows, which are enough to know its values by. */
  first(): Table {
    return this.rows.length > FIRST_ROWS
      ? new Table({ ...this.source, rows: this.rows.slice(0, FIRST_ROWS) })
      : this;
  }

  /** Each record's id and name, as a table of its own. */
  named(): { table: Table; field: Field } {
    const rows = (): Row[] => this.rows.map((row) => ({ id: this.key?.raw(row), name: this.labelOf(row) }));
    const { name, title, redaction } = this.source;
    this.#named ??= new Table({
      name,
      title,
      redaction,
      rows: rows(),
      schema: { properties: { id: {}, name: {} } },
    });
    return { table: this.#named, field: this.#named.fields.get("name") as Field };
  }

  /** The texts that a field holds, each once. Some may be hidden. */
  valuesOf(field: Field): string[] {
    const known = this.#distinct.get(field);
    if (known) return [...known.keys()];
    const found = new Map<string, Row>();
    for (const row of this.rows) {
      const value = field.read(row);
      if (Array.isArray(value)) for (const item of value) found.set(item, row);
      else if (value !== null) found.set(String(value), row);
    }
    this.#distinct.set(field, found);
    return [...found.keys()];
  }

  /** The first few of `values`, which are from `valuesOf`, that hold nothing hidden. */
  shown(field: Field, values: readonly string[], most: number): string[] {
    const [rows, found] = [this.#distinct.get(field), new Map<string, string>()];
    for (const value of values) {
      const row = rows?.get(value);
      if ((!row || field.isShown(row)) && !found.has(fold(value))) found.set(fold(value), value);
      if (found.size >= most) break;
    }
    return [...found.values()];
  }

  /** All that a field may hold, if that is a few values that recur. */
  choicesOf(field: Field, most: number): Cell[] | undefined {
    if (field.options) return field.options;
    if (field.isId || this.labels.includes(field) || !["text", "list"].includes(field.type)) return undefined;
    if (field.type === "text" && new Set(field.samples).size > 2 * most) return undefined;
    const values = this.shown(field, this.valuesOf(field), most + 1);
    return values.length > 0 && values.length <= Math.min(most, field.samples.length * 0.6)
      ? values
      : undefined;
  }

  join(field: Field): Promise<Joined> | undefined {
    const joined =
      this.#joins.get(field.name) ??
      this.source
        .refers?.(field.name)
        ?.load()
        .then((table) => {
          const byId = new Map(table.rows.map((row) => [String(row[table.source.key ?? "id"]), row]));
          return { table, target: (row: Row) => byId.get(String(field.raw(row))) };
        });
    if (joined) this.#joins.set(field.name, joined);
    return joined;
  }

  #addFields(
    path: string[],
    holders: readonly Row[],
    schema: unknown,
    holder: (row: Row) => Row | undefined,
  ): void {
    const { redaction, rows, key, mark, order } = this.source;
    const declared: Record<string, JsonSchema> = Object(definite(schema).properties);
    // A row may be the first to have a value in a field, however late it comes.
    const firsts = new Map<string, unknown>(Object.keys(declared).map((name) => [name, undefined]));
    for (const one of holders) {
      for (const name in one) {
        if (firsts.get(name) !== undefined || (firsts.size >= MOST_FIELDS && !firsts.has(name))) continue;
        firsts.set(name, isEmpty(one[name]) ? undefined : one[name]);
      }
    }
    for (const [leaf, first] of firsts) {
      const [name, own] = [
        [...path, leaf].join("."),
        Object.hasOwn(declared, leaf) ? declared[leaf] : undefined,
      ];
      const raw = (row: Row): unknown => {
        const value = holder(row)?.[leaf];
        // As `constructor` gives in a row that lacks a field of that name.
        return typeof value === "function" ? undefined : value;
      };
      const isNested =
        first === undefined ? !!definite(own).properties : isRecord(first) && !("toJSON" in first);
      if (redaction.hides(leaf, first)) this.hidden.push(name);
      else if (this.fields.size >= MOST_FIELDS || typeof first === "function") continue;
      else if (isNested && path.length + 1 < DEPTH) {
        const stride = Math.ceil(rows.length / NESTED_SAMPLES);
        const inner = [first, ...rows.filter((_, at) => at % stride === 0).map(raw)].filter(isRecord);
        this.#addFields([...path, leaf], inner, own, (row) => raw(row) as Row | undefined);
      } else {
        const isKey = name === (key ?? "id");
        this.fields.set(
          name,
          new Field({
            name,
            path: [...path, leaf],
            raw,
            holder,
            rows,
            redaction,
            schema: own,
            isKey,
            mark,
            order,
          }),
        );
      }
    }
  }
}
