// Finds the names of records on screen, so that the person reads those in place of ids.

import { isRecord } from "../base/json.ts";
import type { ScreenQuery } from "../base/wire.ts";
import { REDACTED } from "./copier.ts";

const NAMING = [/^(full|display)?_?name$/i, /^(title|label|subject)$/i, /^(first|last)_?name$/i];

function nameOf(record: Record<string, unknown>): string | undefined {
  const texts = Object.entries(record).filter(([, value]) => typeof value === "string" && value !== REDACTED);
  const names = NAMING.map((field) =>
    texts.flatMap(([key, value]) => (field.test(key) ? [value] : [])).join(" "),
  );
  return names.find(Boolean);
}

function* namesFor(id: string, data: unknown): Generator<string> {
  const name = isRecord(data) && String(data.id) === id && nameOf(data);
  if (name) yield name;
  if (typeof data === "object" && data) for (const inner of Object.values(data)) yield* namesFor(id, inner);
}

/**
 * `input`, with a name for each id that has just one. A bare number may be the id of many kinds of record, so it is
 * looked for only in queries that are named after its field or, for a field that is just `id`, after `subject`.
 */
export function withNames(input: unknown, queries: ScreenQuery[], subject: string, field = ""): unknown {
  if (Array.isArray(input)) return input.map((item) => withNames(item, queries, subject, field));
  if (isRecord(input)) {
    return Object.fromEntries(
      Object.entries(input).map(([key, inner]) => [key, withNames(inner, queries, subject, key)]),
    );
  }
  const kind = /^(.*?)[_-]?ids?$/i.exec(field)?.[1];
  const stems = (kind === "" ? subject : (kind ?? "")).toLowerCase().match(/\p{L}{3,}(?=\p{L})/gu) ?? [];
  const isOfKind = ({ name }: ScreenQuery): boolean =>
    stems.some((stem) => name.toLowerCase().includes(stem));
  const searched = /^\d*$/.test(String(input)) ? queries.filter(isOfKind) : queries;
  const [name, ...others] = new Set(searched.flatMap(({ data }) => [...namesFor(String(input), data)]));
  return name && others.length === 0 ? name : input;
}
