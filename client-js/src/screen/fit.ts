// Brings a screen within its budget. What matters least goes first, and the rows of the main list go last.

import { Copier, textPast } from "./copier.ts";
import type { IsDisplayed } from "./display.ts";
import { type Column, Sheet } from "./sheet.ts";

const SHORT_TEXT = 80;
/** The part of the budget that the other queries keep, when even the main list's rows have to go. */
const OTHERS_SHARE = 0.25;
const FIELDS_NAMED = 12;

export interface Fitted {
  data: unknown;
  /** What was left out, in words. */
  cuts: string[];
}

interface Losses {
  fields: string[];
  rows: number;
  other: Set<string>;
}

/** It changes `all`, which must be copies. */
export function fit(all: unknown[], budget: number, isDisplayed: IsDisplayed): Fitted[] {
  const sheets = all.map((data) => new Sheet(data, isDisplayed));
  const lost = new Map<Sheet, Losses>(sheets.map((one) => [one, { fields: [], rows: 0, other: new Set() }]));
  const lossesOf = (sheet: Sheet): Losses => lost.get(sheet) as Losses;
  const [first, ...others] = [...sheets].sort((a, b) => b.displayed - a.displayed || b.rowCount - a.rowCount);
  if (!first) return [];
  const main: Sheet = first;
  const sizeOfAll = (some: Sheet[]): number => some.reduce((sum, { size }) => sum + size, 0);
  const excess = (): number => sizeOfAll(sheets) - budget;

  function dropColumns(from: Sheet[], mayGo: (column: Column) => boolean): void {
    const columns = from.flatMap((sheet) =>
      sheet.columns
        .filter((column) => !column.isKey && column.size > SHORT_TEXT && mayGo(column))
        .map((column) => ({ sheet, column })),
    );
    let left = excess();
    for (const { sheet, column } of columns.sort((a, b) => b.column.size - a.column.size)) {
      if (left <= 0) return;
      column.drop();
      lossesOf(sheet).fields.push(column.name);
      left -= column.size;
    }
  }
  function shorten(): void {
    for (const sheet of sheets) {
      if (sheet.shorten(SHORT_TEXT)) lossesOf(sheet).other.add(textPast(SHORT_TEXT));
    }
  }
  function dropUndisplayedRows(): void {
    for (const sheet of [...others].reverse()) {
      lossesOf(sheet).rows += sheet.dropRows(excess(), { keepDisplayed: true });
    }
  }
  function squeeze(sheet: Sheet, room: number): void {
    lossesOf(sheet).rows += sheet.dropRows(sheet.size - room);
    if (sheet.size <= room + SHORT_TEXT) return;
    const copier = new Copier(room, { longest: Math.max(SHORT_TEXT, room) });
    sheet.data = copier.copy(sheet.data);
    for (const cut of copier.cuts) lossesOf(sheet).other.add(cut);
  }
  function squeezeOthers(): void {
    let room = Math.max(budget - main.size, budget * (main.size > budget ? OTHERS_SHARE : 0));
    const smallFirst = [...others].sort((a, b) => a.size - b.size);
    smallFirst.forEach((sheet, at) => {
      squeeze(sheet, Math.max(0, room) / (others.length - at));
      room -= sheet.size;
    });
  }

  const steps = [
    () => dropColumns(sheets, (column) => column.isEmpty),
    () => dropColumns(others, (column) => !column.isDisplayed),
    dropUndisplayedRows,
    () => dropColumns([main], (column) => !column.isDisplayed),
    shorten,
    () => dropColumns(sheets, (column) => column.isDisplayed),
    squeezeOthers,
    () => squeeze(main, Math.max(budget - sizeOfAll(others), budget / 2)),
  ];
  for (const step of steps) if (excess() > 0) step();
  return sheets.map((sheet) => ({ data: sheet.data, cuts: inWords(lossesOf(sheet)) }));
}

function inWords({ fields, rows, other }: Losses): string[] {
  const more = fields.length > FIELDS_NAMED ? ` and ${fields.length - FIELDS_NAMED} more` : "";
  const named = fields.slice(0, FIELDS_NAMED).map((field) => field.slice(0, 40));
  return [
    ...(rows > 0 ? [`${rows} rows`] : []),
    ...(fields.length > 0 ? [`the fields ${named.join(", ")}${more}`] : []),
    ...other,
  ];
}
