// A kind of record, lent through the app's own data layer.

import type { Schema } from "../../base/schemas.ts";
import type { Filter, Order, Row } from "../../data/types.ts";
import type { Destination } from "../adapters.ts";

export interface Listing {
  /** Undefined at first, and then the last `next`. */
  cursor?: never;
  signal: AbortSignal;
  /** For a collection that `takes` filters. Give the rows that pass them all, or throw. */
  filters?: Filter[];
  /** For a collection that `takes` an order. */
  sort?: Order;
}

export interface Page<Record = Row> {
  rows: readonly Record[];
  /** Leave it out on the last page. */
  next?: unknown;
  total?: number;
}

export interface Collection<Record = Row, Cursor = never, Id = never> {
  /** As the model calls it, such as "contacts". */
  name: string;
  /** As the chat shows it. */
  title: string;
  /** The field that holds a record's id. */
  key: string;
  /** For the model: what the records are, and any rule that their fields do not show. */
  description?: string;
  /** Without it, the fields are inferred from the rows. */
  row?: Schema<Record>;
  /** The field that names a record to a person. By default, one that is called a name or a title. */
  label?: string;
  /** By field, the name of the collection whose id it holds. By default, `companyId` refers to "companies". */
  references?: { [field: string]: string };
  /** Fields to hide, besides those that the app's `screen` hides. */
  redact?: string[];
  /** What `list` does by itself, for data that is too large to page through. */
  takes?: { filters?: boolean; sort?: boolean };
  list(listing: Omit<Listing, "cursor"> & { cursor?: Cursor }): Page<Record> | Promise<Page<Record>>;
  /** One record as it is now, or nothing if it is gone. Without it, a change reads the list again. */
  get?(id: Id): Record | undefined | Promise<Record | undefined>;
  /** Gives the new row. */
  create?(values: Partial<Record>): Record | Promise<Record>;
  update?(id: Id, values: Partial<Record>, before: Record): unknown;
  remove?(id: Id, before: Record): unknown;
  /** `create` keeps the id that it is given, so a removed record can be brought back as it was. */
  keepsIds?: boolean;
  /** Whether the person may do this to the record. It is asked of each before the card. */
  allows?(change: "create" | "update" | "remove", row: Partial<Record>): boolean | Promise<boolean>;
  /** The record's own page. */
  link?(row: Record): Destination | undefined;
  /** After a change or its undo, once. By default, the app's cache is refreshed. */
  refresh?(): unknown;
}

export function defineCollection<Record extends object = Row, Cursor = never, Id = never>(
  collection: Collection<Record, Cursor, Id>,
): Collection {
  const { name, title, key, list } = Object(collection);
  if (![name, title, key].every((text) => typeof text === "string" && text) || typeof list !== "function")
    throw new TypeError("defineCollection() needs a `name`, a `title`, a `key` and a `list` function.");
  return collection as unknown as Collection;
}
