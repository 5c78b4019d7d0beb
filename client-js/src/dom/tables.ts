// The page's tables and grids, as rows with named columns.

import type { Redaction } from "../screen/redaction.ts";
import { type Box, isWorked, textIn, within } from "./boxes.ts";
import { shortened } from "./naming.ts";
import { isTickable, valueIn } from "./values.ts";

const TABLES = new Set(["table", "grid", "treegrid"]);
const CELLS = new Set(["cell", "gridcell", "columnheader", "rowheader"]);
const MOST_COLUMNS = 200;
const SORT_MARKS = /[▲△▴▼▽▾↑↓↕⇅⬆⬇]/g;
const NAMING = /\b(name|title|subject)\b/i;

export interface Row {
  box: Box;
  cells: (Box | undefined)[];
  /** By column. */
  texts: string[];
}

export interface Column {
  at: number;
  name: string;
}

export interface Table {
  box: Box;
  rows: Row[];
  /** Those that hold data, and not just buttons. */
  columns: Column[];
  /** By a cell's place. */
  headings: string[];
  /** How many of its rows are not records: headings, totals, and notes that span it. */
  others: number;
  /** The columns that may name a row, best first. */
  naming: Column[];
}

const isRow = ({ role }: Box): boolean => role === "row" || TABLES.has(role);
const isCell = ({ role }: Box): boolean => CELLS.has(role);
const isHeading = (cell: Box): boolean =>
  cell.role === "columnheader" && cell.element.getAttribute("scope") !== "row";

function spanOf({ element }: Box, name: "colspan" | "rowspan"): number {
  if (!element.hasAttributes()) return 1;
  const span = Number(element.getAttribute(name) ?? element.getAttribute(`aria-${name}`));
  return span > 1 ? Math.min(span, MOST_COLUMNS) : 1;
}

/** Puts each cell in all the places that it spans. A grid may draw one row in several pieces, and in any order. */
function gridOf(table: Box): Row[] {
  const pieces = within(table, isRow).filter(({ role }) => role === "row");
  const indexOf = ({ element }: Box): number => Number(element.getAttribute("aria-rowindex"));
  const isIndexed = pieces.every(indexOf) && new Set(pieces.map(indexOf)).size > 1;
  const groups = isIndexed
    ? [
        ...Map.groupBy(
          pieces.toSorted((a, b) => indexOf(a) - indexOf(b)),
          indexOf,
        ).values(),
      ]
    : pieces.map((piece) => [piece]);
  const rows = groups.map((group): Row => ({ box: group[0] as Box, cells: [], texts: [] }));
  groups.forEach((group, down) => {
    let at = 0;
    for (const cell of group.flatMap((piece) => within(piece, isCell))) {
      const given = Number(isIndexed && cell.element.getAttribute("aria-colindex"));
      if (given >= 1) at = given - 1;
      while (rows[down]?.cells[at]) at++;
      const end = Math.min(at + spanOf(cell, "colspan"), MOST_COLUMNS);
      for (const row of rows.slice(down, down + spanOf(cell, "rowspan")))
        for (let place = at; place < end; place++) row.cells[place] = cell;
      at = end;
    }
  });
  return rows.filter(({ cells }) => cells.length > 0);
}

export function isFacts({ cells }: Pick<Row, "cells">): boolean {
  return cells.length === 2 && cells[0]?.element.localName === "th" && cells[1]?.element.localName === "td";
}

function isHeadRow({ box, cells }: Row): boolean {
  const isIn = box.parent?.element.localName === "thead";
  return (
    isIn ||
    (!isFacts({ cells }) &&
      cells.some((cell) => cell && isHeading(cell)) &&
      cells.every((cell) => !cell || isHeading(cell) || !textIn(cell)))
  );
}

/** A cell's text or, if it has a field, what that holds. The words on its buttons count only if it has no others. */
function cellText(cell: Box): string {
  if (!cell.hasControl) return textIn(cell);
  const fields = within(cell, ({ kind }) => kind === "field").map(({ element }) =>
    valueIn(element, element.ariaLabel ?? ""),
  );
  const own = [textIn(cell, isWorked), ...fields].filter(Boolean).join(" ");
  return own || (fields.length > 0 ? "" : textIn(cell));
}

/** Whether a column has only buttons, links or tick boxes that are the same from row to row. */
function isOfControls(rows: Row[], at: number, heading: string): boolean {
  const isBare = (cell: Box | undefined): boolean =>
    !cell || !/[\p{L}\p{N}]/u.test(textIn(cell, ({ kind }) => !!kind));
  if (!rows.every(({ cells }) => isBare(cells[at]))) return false;
  if (!rows.some(({ cells }) => cells[at]?.hasControl))
    return !heading && rows.every(({ texts }) => !texts[at]);
  const isSelection = rows.every(
    ({ cells }) => !cells[at] || within(cells[at], ({ element }) => isTickable(element)).length > 0,
  );
  return /^actions?$/i.test(heading) || (!heading && (isSelection || at > 0));
}

function columnsOf(rows: Row[], headings: string[]): Column[] {
  const counts = new Map<string, number>();
  return headings.flatMap((heading, at) => {
    if (isOfControls(rows, at, heading)) return [];
    const name = heading || `Column ${at + 1}`;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return { at, name: count > 1 ? `${name} ${count}` : name };
  });
}

/** A column that is hidden from the model names nothing. */
function namingOf(rows: Row[], columns: Column[], redaction: Redaction): Column[] {
  const sample = rows.slice(0, 50);
  const rank = ({ at, name }: Column): number => {
    const texts = sample.map(({ texts }) => texts[at] ?? "");
    const cell = sample[0]?.cells[at];
    const isWords = texts.every((text) => /\p{L}/u.test(text) && !/^\d/.test(text));
    const isMarked = NAMING.test(name) || cell?.role === "rowheader" || cell?.element.localName === "th";
    const isVaried = new Set(texts).size > texts.length / 2;
    const isSteady = !cell || within(cell, isWorked).length === 0;
    return Number(isSteady) * 8 + Number(isWords && isMarked) * 4 + Number(isVaried) * 2 + Number(isWords);
  };
  const open = columns.filter(
    ({ at, name }) => !redaction.hides(name, "") && sample.some(({ texts }) => texts[at]),
  );
  const ranks = new Map(open.map((column) => [column, rank(column)]));
  return open.toSorted((a, b) => (ranks.get(b) ?? 0) - (ranks.get(a) ?? 0));
}

/** A table with no headings is left to be read as text, unless it follows one that has only headings. */
export function tablesIn(boxes: Box[], redaction: Redaction): Table[] {
  const tables: Table[] = [];
  for (const box of boxes.filter(({ role }) => TABLES.has(role))) {
    const all = gridOf(box);
    const first = all.findIndex((row) => !isHeadRow(row));
    const head = all.slice(0, first < 0 ? all.length : first);
    const width = all.reduce((most, { cells }) => Math.max(most, cells.length), 0);
    const before = tables.at(-1);
    const isBody = head.length === 0 && before?.rows.length === 0 && before.headings.length === width;
    if (head.length === 0 && !isBody) continue;
    const headingAt = (at: number): string => {
      const cells = new Set(head.flatMap(({ cells }) => cells[at] ?? []));
      const isTitle = (cell: Box): boolean => width > 1 && spanOf(cell, "colspan") >= width;
      const texts = [...cells]
        .filter((cell) => !isTitle(cell))
        .map((cell) => textIn(cell, ({ kind }) => kind === "field"));
      return shortened(texts.join(" ").replace(SORT_MARKS, "").trim());
    };
    const headings = isBody
      ? (tables.pop()?.headings ?? [])
      : Array.from({ length: width }, (_, at) => headingAt(at));
    const isRecord = (row: Row): boolean =>
      row.box.parent?.element.localName !== "tfoot" &&
      !isHeadRow(row) &&
      (width === 1 || new Set(row.cells).size > 1);
    const rows = all.filter(isRecord);
    // A cell that spans columns has one value, which must not be added up twice.
    for (const row of rows)
      row.texts = Array.from(row.cells, (cell, at) =>
        cell && cell !== row.cells[at - 1] ? cellText(cell) : "",
      );
    const columns = columnsOf(rows, headings);
    tables.push({
      box,
      rows,
      columns,
      headings,
      others: all.length - rows.length,
      naming: namingOf(rows, columns, redaction),
    });
  }
  return tables;
}

/** Each row's name: its best column, and another where that is not enough to tell it from the rest. */
export function rowNames({ rows, naming: [best, ...others] }: Table): Map<Row, string> {
  const names = new Map<Row, string>();
  for (const [name, alike] of Map.groupBy(rows, ({ texts }) => texts[best?.at ?? -1] ?? "")) {
    const telling =
      alike.length > 1 &&
      others.find(({ at }) => new Set(alike.map(({ texts }) => texts[at])).size === alike.length);
    for (const row of alike)
      names.set(row, shortened([name, telling && row.texts[telling.at]].filter(Boolean).join(", ")));
  }
  return names;
}

/** A column of plain numerals gives numbers. */
export function recordsOf({ rows, columns }: Table, most: number = rows.length): Record<string, unknown>[] {
  const isNumeral = (text = ""): boolean =>
    !text || (/^-?[\d.]+$/.test(text) && String(Number(text)) === text);
  const numeric = columns.map(({ at }) => rows.every(({ texts }) => isNumeral(texts[at])));
  return rows
    .slice(0, most)
    .map(({ texts }) =>
      Object.fromEntries(
        columns.map(({ at, name }, place) => [
          name,
          texts[at] ? (numeric[place] ? Number(texts[at]) : texts[at]) : null,
        ]),
      ),
    );
}
