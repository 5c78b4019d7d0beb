// A list of rows is given the right number of them, and its cells are then filled in like any other field.

import { isRecord } from "../../base/json.ts";
import { isAlike } from "./field.ts";

/** A component may count on a row having all its keys. */
function blankLike(value: unknown): unknown {
  if (Array.isArray(value)) return [];
  if (typeof value === "string") return "";
  if (typeof value === "boolean") return false;
  if (!isRecord(value) || value instanceof Date) return null;
  const keys = Object.keys(value).filter((key) => key !== "id");
  return Object.fromEntries(keys.map((key) => [key, blankLike(value[key])]));
}

function agrees(row: unknown, given: unknown): boolean {
  if (!isRecord(row) || !isRecord(given)) return isAlike(row, given);
  return Object.keys(given).every((key) => isAlike(row[key], given[key]));
}

/** The places of the rows that must go. A row holds more than is shown, such as its id, so those that were given stay. */
export function surplus(rows: unknown[], given: unknown[]): number[] {
  const isGiven = rows.map((row) => Number(given.some((one) => agrees(row, one))));
  const places = [...rows.keys()].sort((a, b) => Number(isGiven[b]) - Number(isGiven[a]));
  return places.slice(given.length);
}

export function resized(rows: unknown[], given: unknown[]): unknown[] {
  const gone = new Set(surplus(rows, given));
  const added = given.slice(rows.length).map((row) => blankLike(rows[0] ?? row));
  return [...rows.filter((_, at) => !gone.has(at)), ...added];
}

/** The list as it was before it went from `was` to `left`, unless that would lose what has been entered since. */
export function unresized(now: unknown[], was: unknown[], left: unknown[]): unknown[] | undefined {
  if (left.length <= was.length) return isAlike(now, left) ? was : undefined;
  return isAlike(now.slice(was.length), left.slice(was.length)) ? now.slice(0, was.length) : undefined;
}
