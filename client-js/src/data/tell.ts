// An answer as the model is told it. Its length does not grow with the data.

import type { Found } from "./answer.ts";
import { listed, quoted } from "./text.ts";
import type { Answer, Cell, Filter, Operator, Selection } from "./types.ts";

const ROWS = 10;
const GROUPS = 15;
const COLUMNS = 10;

const RELATIONS: Record<Operator, string> = {
  in: "is",
  notIn: "is not",
  "<": "<",
  "<=": "<=",
  ">": ">",
  ">=": ">=",
  contains: "contains",
  notContains: "does not contain",
  empty: "is empty",
  notEmpty: "is not empty",
};
const MEASURES = { sum: "total", average: "average", min: "least", max: "greatest" };

function condition({ field, part, operator, value = [] }: Filter): string {
  const values = listed([value].flat()).replaceAll(", ", " or ");
  return `${part ? "the time of " : ""}${quoted(field)} ${RELATIONS[operator]} ${values}`.trim();
}

/** Such as " where status is open and amount > 5". */
export function clauseOf({ filters, search }: Selection): string {
  const conditions = [...filters.map(condition), ...(search ? [`the text has ${quoted(search)}`] : [])];
  return conditions.length > 0 ? ` where ${conditions.join(" and ")}` : "";
}

export function partOf({ part }: Pick<Answer, "part">): string[] {
  if (!part) return [];
  const of = part.total ? `${part.read} of the ${part.total} records` : `${part.read} records, of more,`;
  return [`Only ${of} could be read, so this is not the whole answer. Tell the person so.`];
}

const shown = (cell: Cell): string =>
  typeof cell === "number"
    ? String(Math.abs(cell) < 1 ? Number(cell.toPrecision(4)) : Number(cell.toFixed(4)))
    : quoted(cell);

function tableOf({ columns, rows, query }: Answer): string[] {
  const asked = new Set([query.sort, ...query.filters].map((one) => one?.field));
  const own = columns.length - columns.filter(({ field }, at) => at >= COLUMNS && asked.has(field)).length;
  const isKept = (_: unknown, at: number): boolean =>
    at < Math.min(own, COLUMNS) || asked.has(columns[at]?.field);
  const lines = [columns.map(({ field }) => field), ...rows.slice(0, ROWS)];
  return lines.map((cells) => `| ${cells.filter(isKept).map(shown).join(" | ")}`);
}

function figures({ answer, more, blanks }: Found, subject: string): string[] {
  const [{ rows, matched, query }, { kind = "count", field = "" } = {}] = [answer, answer.query.measure];
  const what =
    kind !== "count"
      ? `${MEASURES[kind]} ${quoted(field)}`
      : field
        ? `number of different ${quoted(field)}`
        : "number";
  const left = blanks > 0 ? [`${blanks} of them have no readable ${quoted(field)}, and are left out.`] : [];
  const of = kind === "count" && !field ? subject : `the ${matched} ${subject}`;
  if (!query.group) return [`The ${what} of ${of} is ${shown(rows[0]?.[0] ?? "not known")}.`, ...left];
  const rest = more + Math.max(0, rows.length - GROUPS);
  return [
    `The ${what} of ${of}, by ${quoted(query.group.field)}${query.limit ? `, ${query.sort?.direction === "asc" ? "lowest" : "highest"} first` : ""}:`,
    ...rows
      .slice(0, GROUPS)
      .map(([name = null, value = null]) => `- ${shown(name ?? "(none)")}: ${shown(value)}`),
    ...(rest > 0 ? [`The person can see the other ${rest}.`] : []),
    ...left,
  ];
}

function records({ answer, more }: Found, subject: string): string[] {
  const { rows, matched, query } = answer;
  const count = Math.min(rows.length, ROWS);
  const order = query.sort
    ? ` by ${quoted(query.sort.field)}, ${query.sort.direction === "asc" ? "lowest" : "highest"} first`
    : "";
  const which = count < matched ? ` The first ${count}${order}:` : order && ` Sorted${order}:`;
  const rest = rows.length + more - count;
  return [
    `There are ${matched} ${subject}.${which}`,
    ...tableOf(answer),
    ...(rest > 0 ? [`The person can see the other ${rest}.`] : []),
  ];
}

/** `name` is what the model calls the records. */
export function told(found: Found, name: string): string {
  const { answer, ties } = found;
  const subject = `${name}${clauseOf(answer.query)}`;
  const lines =
    answer.matched === 0
      ? [`There are no ${subject}.`]
      : answer.query.measure
        ? figures(found, subject)
        : records(found, subject);
  const tie = ties > 0 && answer.query.limit ? [`${ties + 1} tie for the last of these places.`] : [];
  return [...lines, ...tie, ...partOf(answer)].join("\n");
}
