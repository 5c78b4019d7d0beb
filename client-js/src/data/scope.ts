// The fields that one call uses, of a table and of those that it refers to.

import type { Reading } from "./answer.ts";
import type { Field } from "./field.ts";
import { fieldsHolding, fieldsLike, unknownField } from "./names.ts";
import type { Table } from "./table.ts";
import { compact } from "./text.ts";
import type { Cell, Row } from "./types.ts";

export interface Context {
  now: number;
  /** All that the person has written, folded. */
  said: string;
  /** Whether this text stands in the conversation or on the page, and so is no guess of the model's. */
  isGiven(text: string): boolean;
}

/** A field as a query names it, and the table that holds its values. */
export interface Reached {
  field: Field;
  own: Field;
  table: Table;
}

export class Scope implements Reading {
  readonly table: Table;
  readonly context: Context;
  readonly #reached = new Map<string, Field>();
  readonly #names = new Map<string, (row: Row) => Cell>();

  constructor(table: Table, context: Context) {
    this.table = table;
    this.context = context;
  }

  readonly fields = (name: string): Field =>
    (this.#reached.get(name) ?? this.table.fields.get(name)) as Field;

  nameIn(field: Field): ((row: Row) => Cell) | undefined {
    return this.#names.get(field.name);
  }

  /** The same fields, read as they are here, over other rows of the same kind. */
  over(table: Table): Scope {
    const scope = new Scope(table, this.context);
    for (const [name, field] of [...this.table.fields, ...this.#reached]) scope.#reached.set(name, field);
    return scope;
  }

  /** From now on, the records that this field refers to are shown by name. */
  async name(field: Field, isGroup = false): Promise<void> {
    const joined = await this.table.join(field)?.catch(() => undefined);
    if (!joined || joined.table.labels.length === 0) {
      // A list often has the name beside the id.
      const stem = field.isId && field !== this.table.key && compact(field.name).slice(0, -2);
      const beside = [...this.table.fields.values()].find(({ name }) =>
        [stem, `${stem}name`].includes(compact(name)),
      );
      if (beside && isGroup) this.#names.set(field.name, (row) => beside.cell(row) ?? field.cell(row));
      return;
    }
    this.#names.set(field.name, (row) => {
      const target = joined.target(row);
      return target ? joined.table.labelOf(target) : field.cell(row);
    });
  }

  /** `value` decides among fields that the name leaves open. */
  async reach(given: string, value?: unknown): Promise<Reached> {
    const { table } = this;
    const here = (field: Field): Reached => ({ field, own: field, table });
    const exact = table.fields.get(given);
    if (exact) return here(exact);
    const far = await this.#through(given);
    if (far) return far;
    const like = fieldsLike(table, given);
    const holding = like.length === 1 ? [] : fieldsHolding(table, [value].flat()[0]);
    const [field, other] =
      like.length === 1 ? like : holding.filter((one) => like.length === 0 || like.includes(one));
    if (!field || other) throw unknownField(table, given, like);
    return here(field);
  }

  /** `company.sector`, where `companyId` refers to a collection that has a `sector`. */
  async #through(given: string): Promise<Reached | undefined> {
    const [, head, rest = ""] = /^([^.]+)\.(.+)$/.exec(given) ?? [];
    const refers = (field: Field): string | undefined => this.table.source.refers?.(field.name)?.name;
    const referring = head ? [...this.table.fields.values()].filter(refers) : [];
    const named = head ? fieldsLike(this.table, head).filter(refers) : [];
    const [link, other] =
      named.length > 0
        ? named
        : referring.filter((field) => compact(refers(field) ?? "") === compact(head ?? ""));
    const joined = link && !other && (await this.table.join(link));
    if (!joined) return undefined;
    const like = fieldsLike(joined.table, rest);
    const [own] = like;
    if (!own || like.length > 1) throw unknownField(joined.table, rest, like);
    const field = own.through(
      `${link.name.replace(/[_-]?id$/i, "") || link.name}.${own.name}`,
      joined.target,
    );
    this.#reached.set(field.name, field);
    return { field, own, table: joined.table };
  }
}
