// An answer as a file that a spreadsheet opens as it is.

import Papa from "papaparse";
import type { Cell } from "../../data/types.ts";

/** What a spreadsheet may read as a formula, in any width and after any blanks. A plain negative number is none. */
const FORMULA = /^(?!-\d+(\.\d+)?$)([\t\r]|\s*[=+\-@＝＋－＠])/;
/** Where `;` or a tab separates the cells, a spreadsheet starts a new one there, in the middle of ours. */
const INNER_FORMULA = /([;\t\r\n][\s"]*)(?=[=+\-@＝＋－＠])/g;

/** The mark at its start tells Excel that it is UTF-8. */
export function csvOf(headers: string[], rows: Cell[][]): string {
  const guarded = (cell: Cell): Cell =>
    typeof cell === "string" ? cell.replace(INNER_FORMULA, "$1'") : cell;
  const lines = [headers, ...rows].map((row) => row.map(guarded));
  return `${Papa.BYTE_ORDER_MARK}${Papa.unparse(lines, { escapeFormulae: FORMULA })}\r\n`;
}
