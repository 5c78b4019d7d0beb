// A pin names the page that the model was shown. It is stored with the open turn.

import { isSame } from "../base/json.ts";
import type { Destination } from "./adapters.ts";

/** The pin of no page. Once the person has moved, the turn acts on nothing more. */
export const NOWHERE = "";

/** Whether a change of this search key leaves the page the same. */
export type MayDiffer = (key: string, was: unknown, now: unknown) => boolean;

/** With this, two pins are the same page if they have the same route and the same record. */
export const ANY_SEARCH: MayDiffer = () => true;

export function pinOf({ to, params = {}, search = {} }: Destination): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined);
  return JSON.stringify([to, given.map(([key, value]) => `${key}=${value}`).sort(), search]);
}

export function searchOf(pin: string): Record<string, unknown> {
  return JSON.parse(pin || "[]")[2] ?? {};
}

export function isSamePage(pin: string, other: string, mayDiffer: MayDiffer): boolean {
  const record = (one: string): string => JSON.stringify(JSON.parse(one || "[]").slice(0, 2));
  const [was, now] = [searchOf(pin), searchOf(other)];
  // An address holds "1" for 1, and "a" for a list of just "a".
  const read = (value: unknown): unknown[] =>
    [value ?? []].flat().map((item) => (typeof item === "object" ? item : String(item)));
  const isKept = (key: string): boolean =>
    isSame(read(was[key]), read(now[key])) || mayDiffer(key, was[key], now[key]);
  return pin !== NOWHERE && record(pin) === record(other) && Object.keys({ ...was, ...now }).every(isKept);
}
