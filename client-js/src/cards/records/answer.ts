// A query's answer, drawn from the result itself: what was asked, and then a figure, a chart or a table.

import type { Answer, Cell, Column, Grouping } from "../../data/types.ts";
import type { Destination } from "../../lending/adapters.ts";
import { isBlank, type Wording } from "../../lending/collections/wording/wording.ts";
import { importAnew, make, visible } from "../../lending/shared.ts";
import type { Setting } from "../setting.ts";
import { pages } from "./pages.ts";
import { button, quiet, setUp, warning } from "./setup.ts";

/** What is stored with the call. */
interface Kept {
  answer: Answer;
  /** By row. */
  links?: (Destination | null)[];
  /** How many further rows the answer had. */
  more?: number;
}

const MEASURES = {
  count: "answerCount",
  sum: "answerSum",
  average: "answerAverage",
  min: "answerMin",
  max: "answerMax",
} as const;
const AVERAGE_DECIMALS = 4;
/** A longer cell wraps. */
const LINE_CHARS = 32;
/** Long enough for any browser to have begun the download. */
const FILE_MS = 60_000;

function headerOf({ field, measure }: Column, wording: Wording): string {
  if (!measure) return wording.field(field);
  const label = measure.kind === "count" && measure.field ? "answerDistinct" : MEASURES[measure.kind];
  return wording.say(label, { field: wording.field(measure.field ?? field) });
}

function groupingOf({ field, by }: Grouping, wording: Wording): string {
  const periods = new Intl.DisplayNames(wording.locale, { type: "dateTimeField" });
  const period = by ? ` (${periods.of(by === "week" ? "weekOfYear" : by)})` : "";
  return wording.say("answerGroups", { field: wording.field(field) + period });
}

function questionOf({ source, query, columns, matched }: Answer, wording: Wording): HTMLElement[] {
  const measured = columns.find(({ measure }) => measure);
  const [what, { group, sort }] = [measured && headerOf(measured, wording), query];
  const asked = [visible(source), [what, group && groupingOf(group, wording)].filter(Boolean).join(" ")];
  const sorted = group && sort?.field !== group.field ? what : undefined;
  const conditions = [...wording.selection(query, sorted), wording.say("answerMatched", { count: matched })];
  return [
    make("p", { dir: "auto" }, make("b", {}, asked.filter(Boolean).join(" · "))),
    quiet(conditions.join(" · ")),
  ];
}

/** Gives the text of a cell of this column. Amounts line up at the point, and only an average is ever rounded. */
function writerOf({ field, type, measure }: Column, cells: Cell[], wording: Wording): (cell: Cell) => string {
  const decimalsOf = (cell: Cell): number => /\.(\d+)$/.exec(`${cell}`)?.[1]?.length ?? 0;
  const decimals = Math.min(2, Math.max(0, ...cells.map(decimalsOf)));
  const name =
    measure?.kind === "min" || measure?.kind === "max" ? (measure.field ?? field) : measure ? "" : field;
  return (cell) => {
    if (measure?.kind !== "average" || decimalsOf(cell) <= AVERAGE_DECIMALS || Math.abs(Number(cell)) < 0.01)
      return wording.value(cell, name, type, decimals);
    return `≈ ${wording.number(Number(cell).toFixed(AVERAGE_DECIMALS) as `${number}`, decimals)}`;
  };
}

/** Gives the bar for a value. Bars start at zero, and so go the other way for a value below it. */
function barsOf(cells: Cell[]): (cell: Cell) => HTMLElement {
  const [least, most] = [Math.min(0, ...cells.map(Number)), Math.max(0, ...cells.map(Number))];
  const share = (length: number): string => `${(100 * length) / (most - least || 1)}%`;
  return (cell) => {
    const bar = make("i", { part: "bar" });
    bar.style.width = share(Math.abs(Number(cell)));
    bar.style.marginInlineStart = share(Math.min(0, Number(cell)) - least);
    return make("td", { class: "lendhand-plot", "aria-hidden": "true" }, bar);
  };
}

/** A chart is the table of its groups with a bar in each row, so a screen reader has all that it shows. */
function resultOf(
  { answer: { source, query, columns, rows }, links }: Kept,
  setting: Setting,
  wording: Wording,
): HTMLElement {
  const cellsAt = (at: number): Cell[] => rows.map((row) => row[at] ?? null);
  const writers = columns.map((column, at) =>
    writerOf(
      at === 0 && query.group?.by === "month" ? { ...column, type: "date" } : column,
      cellsAt(at),
      wording,
    ),
  );
  const measured = columns.findIndex(({ measure }) => measure);
  if (measured >= 0 && columns.length === 1)
    return make("p", { class: "lendhand-figure", part: "figure" }, writers[0]?.(rows[0]?.[0] ?? null) ?? "");
  const isChart = query.group && rows.length > 1 && columns[measured]?.type === "number";
  const bar = isChart ? barsOf(cellsAt(measured)) : undefined;
  const line = (row: Cell[], link: Destination | null | undefined): HTMLElement => {
    const cells = columns.map(({ type }, at) => {
      const text = at > 0 && isBlank(row[at]) ? "" : (writers[at]?.(row[at] ?? null) ?? "");
      const attributes = {
        "data-type": type,
        dir: "auto",
        ...(at === 0 && { scope: "row" }),
        ...(text.length > LINE_CHARS && { "data-long": "" }),
      };
      return make(at === 0 ? "th" : "td", attributes, at === 0 && link ? setting.link(link, text) : text);
    });
    return make("tr", {}, ...cells, bar?.(row[measured] ?? null) ?? "");
  };
  const header = (column: Column): HTMLElement =>
    make("th", { scope: "col", "data-type": column.type }, headerOf(column, wording));
  return pages(rows, source, wording, (page, from) =>
    make(
      "table",
      { part: isChart ? "table chart" : "table" },
      make(
        "thead",
        {},
        make("tr", {}, ...columns.map(header), bar ? make("td", { "aria-hidden": "true" }) : ""),
      ),
      make("tbody", {}, ...page.map((row, at) => line(row, links?.[from + at]))),
    ),
  );
}

/** A file that holds only a part says so in its name, since it will be read away from the chat. */
async function save(
  { source, columns, rows, part }: Answer,
  isCut: boolean,
  wording: Wording,
): Promise<void> {
  const { csvOf } = await import("./csv.ts").catch(importAnew);
  const headers = columns.map((column) => headerOf(column, wording));
  const href = URL.createObjectURL(new Blob([csvOf(headers, rows)], { type: "text/csv;charset=utf-8" }));
  const name = source.replace(/\.csv$/i, "") + (isCut || part ? ` (${wording.say("downloadPart")})` : "");
  make("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), FILE_MS);
}

const partOf = ({ part }: Answer, { say }: Wording): HTMLElement | string =>
  part ? warning(say(part.total === undefined ? "answerSome" : "answerPart", part)) : "";

function downloadOf(
  kept: Kept,
  { chat: { keeper, signal, words } }: Setting,
  wording: Wording,
): HTMLElement[] {
  const [{ answer, more = 0 }, { say }, status] = [kept, wording, make("div", { role: "status" })];
  const again = async (): Promise<Answer | undefined> => {
    const { answerAgain } = await import("../../lending/collections/again.ts").catch(importAnew);
    return keeper?.app && answerAgain(keeper.app, keeper.messages(), kept as never, signal);
  };
  const download = async (): Promise<void> => {
    if (more === 0) return save(answer, false, wording);
    status.replaceChildren(quiet(words.say("working")));
    const whole = await again().catch(() => undefined);
    if (signal.aborted) return;
    await save(whole ?? answer, !whole, wording);
    const sizes = { count: answer.rows.length, total: answer.rows.length + more };
    status.replaceChildren(
      whole ? partOf(whole, wording) || quiet(say("downloadFresh")) : warning(say("downloadCut", sizes)),
    );
  };
  const start = button(
    say("download"),
    async ({ detail }) => {
      if (detail > 1 || start.ariaDisabled) return;
      start.ariaDisabled = "true";
      await download().catch(() => status.replaceChildren(warning(words.say("notShown"))));
      start.ariaDisabled = null;
    },
    "button download",
  );
  return [make("div", { class: "lendhand-bar" }, start), status];
}

export async function draw(kept: Kept, setting: Setting): Promise<void> {
  const [{ answer, more = 0 }, wording] = [kept, await setUp(setting)];
  const { length: count } = answer.rows;
  setting.home.append(
    ...questionOf(answer, wording),
    partOf(answer, wording),
    count > 0 ? resultOf(kept, setting, wording) : "",
    more > 0 ? quiet(wording.say("answerCut", { count, total: count + more })) : "",
    ...(count > 0 ? downloadOf(kept, setting, wording) : []),
  );
}
