// A call's input, as lines that a person can check before they approve it. Nothing is left out or cut.

import { titleFromName } from "../base/titles.ts";

export type Detail = [name: string, value: string];

/** Characters that would hide or reorder what is shown. */
const UNSEEN = /[^\P{C}\n\t\u200c\u200d]/gu;

const visible = (text: string): string =>
  text.replace(UNSEEN, (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`);
const isPlain = (value: unknown): boolean => typeof value !== "object" || value === null;

export function detailsOf(input: unknown, path: string[] = []): Detail[] {
  const name = visible(path.join(" › "));
  if (isPlain(input)) return [[name, input === "" ? '""' : visible(String(input))]];
  const entries = Object.entries(input as object);
  if (entries.length === 0) return path.length > 0 ? [[name, JSON.stringify(input)]] : [];
  return entries.flatMap(([key, value], at) =>
    detailsOf(value, [...path, Array.isArray(input) ? String(at + 1) : titleFromName(key)]),
  );
}
