// Whether a table is one page of more.

import type { Box } from "./boxes.ts";
import type { Found } from "./handles.ts";
import { isDisabled } from "./kinds.ts";
import type { Line } from "./outline.ts";
import type { Table } from "./tables.ts";

const NUMBER = /\d{1,3}(?:[,.\u00a0\u202f']\d{3})+|\d+/g;
const SHORT_CHARS = 100;
const PAGE_OF = /\b(page|seite|página|pagina) \d+ ?(of|von|de|di|sur|\/) ?(?!1\b)\d+/i;
const PAGE_IN_ADDRESS =
  /[?&](p|pg|paged|\w*page(\W\w+\W*)?|offset|start|skip|cursor|after|before)=(?![01](&|$))|\/page\/\d/i;
const TURNS_THE_PAGE =
  /^\W*((go to )?(next|previous|prev|older|newer)( page)?|(load|show) more|(go to )?page (?!1\b)\d+)\W*$/i;
const PAGER = "[class*=pagina], [class*=Pagina], [class*=pager], [aria-label*=agination], mat-paginator";

/** "11–20 of 57" or "10 of 57", in any language: the numbers have to fit the rows. */
function totalIn(text: string, count: number): number | undefined {
  const numbers = (text.length <= SHORT_CHARS && text.match(NUMBER)) || [];
  const [a = 0, b = 0, c = 0] = numbers.slice(-3).map((one) => Number(one.replace(/\D/g, "")));
  if (numbers.length === 2)
    return a === count && b >= a && /\d (of|von|de|di|sur) \d/.test(text) && !PAGE_OF.test(text)
      ? b
      : undefined;
  if (numbers.length < 3 || !/\d\s?([–~〜-]|\p{L}{1,3})\s?\d/u.test(text) || /\d[/.:-]\d+[/.:-]\d/.test(text))
    return undefined;
  return b - a + 1 === count && c >= b ? c : c - b + 1 === count && a >= c ? a : undefined;
}

function isPaging({ element, name, path = "", kind }: Found): boolean {
  const turns =
    TURNS_THE_PAGE.test(name) ||
    (PAGE_IN_ADDRESS.test(path.replace(/per_?page=/i, "")) &&
      path.split("?")[0]?.replace(/\/page\/\d+\/?/, "") ===
        location.pathname.replace(/\/page\/\d+\/?/, "")) ||
    element.matches("[rel~=next], [rel~=prev]") ||
    (kind !== "field" && name !== "1" && !!element.closest(PAGER));
  return turns && !isDisabled(element) && !element.closest(".disabled");
}

/** `lines` and `controls` are those that stand by the table, and in none of its rows. */
export function extentOf(
  { box, rows, others }: Table,
  lines: Line[],
  controls: Found[],
): { total?: number; hasMore?: true } {
  const count = rows.length;
  const given = Number(box.element.getAttribute("aria-rowcount"));
  const totals = [given - others, ...lines.map(({ text }) => totalIn(text, count) ?? 0)];
  const total = totals.reduce((most, one) => Math.max(most, one));
  if (total > count) return { total };
  const hasMore = given < 0 || lines.some(({ text }) => PAGE_OF.test(text)) || controls.some(isPaging);
  return hasMore ? { hasMore: true } : {};
}

/** Shares things out among the tables. Each gets those up to the next, and the first also those before it. */
export function byTable<Thing extends { box: Box }>(
  things: Thing[],
  tables: Table[],
): Map<Table | undefined, Thing[]> {
  let at = 0;
  return Map.groupBy(
    things.toSorted((a, b) => a.box.start - b.box.start),
    ({ box }) => {
      while ((tables[at + 1]?.box.start ?? Number.POSITIVE_INFINITY) <= box.start) at++;
      return tables[at];
    },
  );
}
