// The rows of an attached CSV file, as spreadsheets save them.

import Papa from "papaparse";
import type { Conventions } from "./field.ts";
import { QueryError, quoted } from "./text.ts";
import type { Row } from "./types.ts";

/** A title or a note may stand above the header, for this many lines. */
const LINES_ABOVE = 20;
const DELIMITERS = [",", ";", "\t", "|"];
const TOTAL = /^(grand |sub)?totals?:?$|^(summe|gesamt|somme|totale|合計|合计|총계)$/i;

export interface Sheet extends Conventions {
  rows: Row[];
  /** For each row, its number as a spreadsheet shows it. */
  numbers: number[];
}

function textOf(bytes: Uint8Array): string {
  const wide =
    bytes[0] === 0xff && bytes[1] === 0xfe
      ? "utf-16le"
      : bytes[0] === 0xfe && bytes[1] === 0xff && "utf-16be";
  const text = new TextDecoder(wide || "utf-8").decode(bytes);
  // As the server reads it for the model.
  return !wide && text.includes("\ufffd") ? new TextDecoder("windows-1252").decode(bytes) : text;
}

const filled = (cells: string[]): number => cells.filter((cell) => cell.trim()).length;

/** The delimiter that splits most of the first lines alike, and into how many cells. */
function layoutOf(text: string): { delimiter: string; width: number } {
  const layouts = DELIMITERS.flatMap((delimiter) => {
    const { data } = Papa.parse<string[]>(text, {
      delimiter,
      preview: 3 * LINES_ABOVE,
      skipEmptyLines: "greedy",
    });
    const byWidth = Map.groupBy(data, (cells) => cells.length);
    return [...byWidth].map(([width, lines]) => ({
      delimiter,
      width,
      score: width > 1 ? lines.length + width / 1000 : 0,
    }));
  });
  return layouts.reduce((best, one) => (one.score > best.score ? one : best), {
    delimiter: ",",
    width: 1,
    score: 0,
  });
}

export function sheetOf(bytes: Uint8Array, name: string): Sheet {
  const text = textOf(bytes)
    .replace(/^sep=.\r?\n/, "")
    .replace(/\r\n?/g, "\n");
  const { delimiter } = layoutOf(text);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  const broken = errors.find(({ type }) => type === "Quotes");
  if (broken)
    throw new QueryError(
      `${quoted(name)} cannot be read: row ${(broken.row ?? 0) + 1} has a quotation mark that is not closed.`,
    );
  const counts = data.slice(0, LINES_ABOVE).map(filled);
  const widest = Math.max(0, ...counts);
  const start = counts.findIndex((count) => count > widest / 2);
  const seen = new Map<string, number>();
  const header = (data[start] ?? []).map((given, at) => {
    const title = given.trim().replace(/\s+/g, " ") || `Column ${at + 1}`;
    seen.set(title, (seen.get(title) ?? 0) + 1);
    return seen.get(title) === 1 ? title : `${title} ${seen.get(title)}`;
  });
  const [rows, numbers, heading]: [Row[], number[], string?] = [[], [], data[start]?.join()];
  for (const [at, cells] of data.entries()) {
    if (at <= start || filled(cells) === 0 || cells.join() === heading) continue;
    if (filled(cells.slice(header.length)) > 0)
      throw new QueryError(
        `${quoted(name)} cannot be read: row ${at + 1} has more cells than the header. A value that holds "${delimiter}" must be in quotation marks.`,
      );
    const entries = header.map((title, column): [string, string] => [title, cells[column]?.trim() ?? ""]);
    rows.push(Object.fromEntries(entries.filter(([title, cell]) => cell || !title.startsWith("Column "))));
    numbers.push(at + 1);
  }
  // A last row of totals would count everything twice.
  const closing = Object.values(rows.at(-1) ?? {}).find(Boolean);
  if (rows.length > 1 && TOTAL.test(String(closing))) rows.pop();
  if (rows.length === 0) throw new QueryError(`${quoted(name)} has no rows under a header.`);
  // Spreadsheets save with semicolons where the comma is the decimal mark, and also in some places where it is not.
  return { rows, numbers, mark: delimiter === "," ? "." : undefined };
}
