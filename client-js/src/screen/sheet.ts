// One query's data as columns and rows, either of which can be dropped. A column is a field at any depth,
// such as `data[].address.city`, and a row is an item of the list that has the most records.

import { isRecord } from "../base/json.ts";
import { itemsIn, moreItems, NO_DATA_URL, REDACTED, shortened } from "./copier.ts";
import type { IsDisplayed } from "./display.ts";

const IDENTIFIES = /(^|[._ -])(id|key|uuid|slug)$|[a-z]I[dD]$|^\((query|value)\)$/;
const NAMES = /name$|title$|label$|subject$/i;
/** In a long list that is displayed a page at a time, this many values on screen are no accident. */
const ENOUGH_DISPLAYED = 5;

export interface Column {
  /** As a developer would write it, less the list that it is in. */
  name: string;
  /** In characters of JSON. */
  size: number;
  isDisplayed: boolean;
  /** Every value of it was hidden or cut. */
  isEmpty: boolean;
  /** It tells one row from another, and is never dropped. */
  isKey: boolean;
  drop(): void;
}

interface Found {
  name: string;
  size: number;
  cells: [holder: Record<string, unknown>, field: string][];
}

export function sizeOf(value: unknown): number {
  return JSON.stringify(value)?.length ?? 0;
}

export class Sheet {
  data: unknown;
  readonly columns: Column[];
  /** How many different values of it the page displays. */
  readonly displayed: number;
  readonly #cells = new Map<string, Found>();
  readonly #lists = new Map<string, unknown[][]>();
  readonly #isDisplayed: IsDisplayed;
  readonly #rows: unknown[][];
  readonly #label?: string;
  /** For an object that is not a row, where it hangs, so that it can go with its last field. */
  readonly #parents = new Map<object, [holder: Record<string, unknown>, field: string]>();

  /** It changes `data`, which must be a copy. */
  constructor(data: unknown, isDisplayed: IsDisplayed) {
    this.data = data;
    this.#isDisplayed = isDisplayed;
    this.#survey(data, "");
    const count = (lists: unknown[][]): number => lists.reduce((sum, { length }) => sum + length, 0);
    const found = [...this.#cells].map(([path, column]) => {
      const values = column.cells.map(([holder, field]) => holder[field]);
      const shown = values.filter((value) => [value].flat().some(isDisplayed));
      const distinct = new Set(shown.filter((value) => typeof value === "string")).size;
      return {
        ...column,
        path,
        distinct,
        isDisplayed: shown.length >= Math.min(values.length / 2, ENOUGH_DISPLAYED),
      };
    });
    const [label] = found.filter(({ distinct }) => distinct > 0).sort((a, b) => b.distinct - a.distinct);
    this.#label = label?.path;
    this.displayed = found.reduce((sum, { distinct }) => sum + distinct, 0);
    const lists = [...this.#lists].filter(([path]) => !label || label.path.startsWith(`${path}[]`));
    this.#rows = lists.map(([, all]) => all).sort((a, b) => count(b) - count(a))[0] ?? [];
    this.columns = found.map(({ name, size, isDisplayed, path, cells }) => ({
      name,
      size,
      isDisplayed,
      isEmpty: cells.every(([holder, field]) => holder[field] === REDACTED || holder[field] === NO_DATA_URL),
      isKey: path === this.#label || IDENTIFIES.test(name) || (NAMES.test(name) && (isDisplayed || !label)),
      drop: () => this.#drop(cells),
    }));
  }

  get size(): number {
    return sizeOf(this.data);
  }

  get rowCount(): number {
    return this.#rows.reduce((sum, rows) => sum + rows.filter(isRecord).length, 0);
  }

  /** Returns whether any text was too long. */
  shorten(longest: number): boolean {
    let isCut = false;
    for (const [holder, field] of [...this.#cells.values()].flatMap(({ cells }) => cells)) {
      const text = holder[field];
      const kept = typeof text === "string" ? shortened(text, longest) : undefined;
      if (kept === undefined || kept.length >= String(text).length) continue;
      holder[field] = kept;
      isCut = true;
    }
    return isCut;
  }

  /** Drops rows, from the end, until `excess` characters are saved. Those that are displayed go last, if at all. */
  dropRows(excess: number, { keepDisplayed = false }: { keepDisplayed?: boolean } = {}): number {
    const field = this.#label?.replace(/^.*\[]\./, "").split(".") ?? [];
    const isShown = (row: unknown): boolean =>
      !!this.#label && this.#isDisplayed(field.reduce((value, key) => Object(value)[key], row));
    const rows = this.#rows.flat().filter(isRecord).reverse();
    const gone = new Set<unknown>();
    // The note that stands for them takes room too.
    let left = excess > 0 ? excess + sizeOf(moreItems(rows.length)) + 1 : 0;
    for (const row of [
      ...rows.filter((row) => !isShown(row)),
      ...(keepDisplayed ? [] : rows.filter(isShown)),
    ]) {
      if (left <= 0) break;
      left -= sizeOf(row) + 1;
      gone.add(row);
    }
    for (const list of this.#rows) {
      const kept = list.filter((row) => !gone.has(row));
      const lost = list.length - kept.length;
      if (lost === 0) continue;
      const earlier = itemsIn(kept.at(-1));
      if (earlier) kept.pop();
      list.length = 0;
      for (const row of [...kept, moreItems(lost + (earlier ?? 0))]) list.push(row);
    }
    return gone.size;
  }

  #survey(value: unknown, path: string): void {
    if (Array.isArray(value)) {
      const lists = this.#lists.get(path) ?? [];
      this.#lists.set(path, lists);
      lists.push(value);
      for (const item of value) this.#survey(item, `${path}[]`);
    }
    if (!isRecord(value)) return;
    for (const [field, inner] of Object.entries(value)) {
      const own = path ? `${path}.${field}` : field;
      if (isRecord(inner) || (Array.isArray(inner) && inner.some(isRecord))) {
        for (const child of [inner].flat()) if (isRecord(child)) this.#parents.set(child, [value, field]);
        this.#survey(inner, own);
        continue;
      }
      const column = this.#cells.get(own) ?? { name: own.replace(/^[^[]*\[]\./, ""), size: 0, cells: [] };
      this.#cells.set(own, column);
      column.size += field.length + sizeOf(inner) + 4;
      column.cells.push([value, field]);
    }
  }

  #drop(cells: Found["cells"]): void {
    const isEmpty = (value: unknown): boolean => !isRecord(value) || Object.keys(value).length === 0;
    const emptied = new Map<unknown, [Record<string, unknown>, string]>();
    for (const [holder, field] of cells) {
      delete holder[field];
      const parent = this.#parents.get(holder);
      if (parent && isEmpty(holder)) emptied.set(parent[0][parent[1]], parent);
    }
    const gone = [...emptied].filter(([value]) => [value].flat().every(isEmpty));
    if (gone.length > 0) this.#drop(gone.map(([, parent]) => parent));
  }
}
