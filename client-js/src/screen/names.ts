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

export type Wording = (name: string, id: unknown) => string;

/**
 * `input`, with a name for each id that has just one. A bare number may be the id of many kinds of record, so it is
 * looked for only in queries that are named after its field or, for a field that is just `id`, after `subject`.
 */
export function withNames(
  input: unknown,
  queries: ScreenQuery[],
  subject: string,
  word: Wording = (name) => name,
): unknown {
  const byId = new Map<string, { query: string; name: string }[]>();
  const index = (query: string, data: unknown): void => {
    const name = isRecord(data) && data.id != null && nameOf(data);
    if (name) byId.set(String(data.id), [...(byId.get(String(data.id)) ?? []), { query, name }]);
    if (typeof data === "object" && data) for (const inner of Object.values(data)) index(query, inner);
  };
  for (const { name, data } of queries) index(name.toLowerCase(), data);
  const named = (value: unknown, field: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => named(item, field));
    if (isRecord(value))
      return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, named(inner, key)]));
    const kind = /^(.*?)[_-]?ids?$/i.exec(field)?.[1];
    const stems = (kind === "" ? subject : (kind ?? "")).toLowerCase().match(/\p{L}{3,}(?=\p{L})/gu) ?? [];
    const isOfKind = (query: string): boolean =>
      !/^\d+$/.test(`${value}`) || stems.some((stem) => query.includes(stem));
    const [name, ...others] = new Set(
      byId.get(`${value}`)?.flatMap((found) => (isOfKind(found.query) ? found.name : [])),
    );
    return name && others.length === 0 ? word(name, value) : value;
  };
  return named(input, "");
}
