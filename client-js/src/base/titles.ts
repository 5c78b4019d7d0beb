// How a chat names a call of an action, in the app's own words.

import { isRecord } from "./json.ts";

const BRIEF_CHARS = 60;

/** The plain values in `input`, on one short line. */
export function brief(input: unknown): string {
  const values = isRecord(input) ? Object.values(input) : [input];
  const line = values
    .flat()
    .filter((value) => ["string", "number"].includes(typeof value) && value !== "")
    .join(", ")
    .replace(/\s+/g, " ");
  return line.length > BRIEF_CHARS ? `${[...line.slice(0, BRIEF_CHARS)].slice(0, -1).join("")}…` : line;
}

export function titled(title: string, input: unknown): string {
  return [title, brief(input)].filter(Boolean).join(": ");
}

/** For a tool that has no title: `find-customer` becomes "Find customer". */
export function titleFromName(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_.-]+/g, " ")
    .trim()
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}
