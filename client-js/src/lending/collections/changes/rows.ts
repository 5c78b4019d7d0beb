// Copies of an app's records, and whether two readings of one are the same.

import { isRecord } from "../../../base/json.ts";
import type { Row } from "../../../data/types.ts";

/** One that the app's later changes do not reach, and that IndexedDB takes: no proxies, functions or cycles. */
export function copyOf<T>(value: T, within: unknown[] = []): T {
  if (typeof value === "function" || typeof value === "symbol" || within.includes(value))
    return undefined as T;
  if (typeof value !== "object" || value === null || value instanceof Blob) return value;
  if (value instanceof Date) return new Date(value) as T;
  const inner = (item: unknown): unknown => copyOf(item, [...within, value]);
  if (Array.isArray(value)) return value.map(inner) as T;
  if (typeof Object(value).toJSON === "function") return inner(Object(value).toJSON()) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)])) as T;
}

/** For copies. An API may give a date as text, and null for what it left out before. */
export function isAlike(first: unknown, second: unknown): boolean {
  if (first == null || second == null) return first == null && second == null;
  if (first instanceof Date || second instanceof Date)
    return Object.is(+new Date(first as Date), +new Date(second as Date));
  if (Array.isArray(first) && Array.isArray(second))
    return first.length === second.length && first.every((item, at) => isAlike(item, second[at]));
  if (isRecord(first) && isRecord(second))
    return agreeOn(Object.keys({ ...first, ...second }), first, second);
  return Object.is(first, second);
}

export function agreeOn(fields: string[], first: Row, second: Row): boolean {
  return fields.every((field) => isAlike(first[field], second[field]));
}

/** A list, `get` and a write may each give other fields of one record. */
export function agreeWhereBothSay(first: Row, second: Row): boolean {
  const shared = Object.keys(first).filter((field) => field in second);
  return agreeOn(shared, first, second);
}

/** A field that the record lacks is null, since JSON would drop it and so leave it unwritten. */
export function pick(row: Row, fields: string[]): Row {
  return Object.fromEntries(fields.map((field) => [field, row[field] ?? null]));
}
