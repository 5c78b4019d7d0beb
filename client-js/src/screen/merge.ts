// Makes one list of queries that differ only in which record they ask for, such as one for each row of a table.

import { isRecord } from "../base/json.ts";

const LEAST_BY_ID = 3;
/** Fewer lists than this, such as a board's columns, read better apart. */
const LEAST_OTHERWISE = 7;
const KEY_DEPTH = 4;

export interface ActiveQuery {
  key: unknown;
  data: unknown;
  /** It has no data yet, and `data` is a note that says so. */
  isPending?: boolean;
  /** Fields to hide, by name, at any depth. */
  redact?: string[];
}

export interface Merged extends ActiveQuery {
  /** How many queries it stands for. */
  count: number;
}

const partsOf = (key: unknown): unknown[] => (Array.isArray(key) ? key : [key]);
const listOf = (data: unknown): unknown[] => (Array.isArray(data) ? data : [data]);

/** A key's words, less any part that may be an id. */
function stemOf(key: unknown): unknown[] {
  const parts = partsOf(key);
  const stem = (part: unknown, at: number): unknown => {
    if (typeof part !== "string") return "…";
    if (at === 0) return part.replace(/[^/?&=]*\d[^/?&=]*/g, (id) => (id === part ? id : "…"));
    return /\d/.test(part) || at === parts.length - 1 ? "…" : part;
  };
  return parts.map(stem);
}

function leavesOf(key: unknown, depth = 0): string[] {
  if (typeof key !== "object" || key === null) return [String(key), ...String(key).split(/[/?&=,]/)];
  return depth > KEY_DEPTH ? [] : Object.values(key).flatMap((inner) => leavesOf(inner, depth + 1));
}

/** Whether the key says nothing that the records' own ids do not. */
function isById({ key, data }: ActiveQuery): boolean {
  const leaves = new Set(leavesOf(key));
  const records = listOf(data);
  return records.length > 0 && records.every((record) => isRecord(record) && leaves.has(String(record.id)));
}

export function mergeLike(queries: ActiveQuery[]): Merged[] {
  const families = new Map<string, { hasIds: boolean; members: ActiveQuery[] }>();
  for (const query of queries) {
    const hasIds = isById(query);
    const name = JSON.stringify([stemOf(query.key), hasIds]);
    const family = families.get(name) ?? { hasIds, members: [] };
    family.members.push(query);
    families.set(name, family);
  }
  return [...families.values()].flatMap(({ hasIds, members }): Merged[] => {
    const count = members.length;
    if (count < (hasIds ? LEAST_BY_ID : LEAST_OTHERWISE)) return members.map((one) => ({ ...one, count: 1 }));
    const redact = [...new Set(members.flatMap((member) => member.redact ?? []))];
    const key = stemOf(members[0]?.key);
    return [{ key, data: hasIds ? records(members) : keyed(members, key), redact, count }];
  });
}

function records(members: ActiveQuery[]): unknown[] {
  const byId = new Map<string, object>();
  for (const record of members.flatMap(({ data }) => listOf(data)) as { id: unknown }[]) {
    byId.set(String(record.id), { ...byId.get(String(record.id)), ...record });
  }
  return [...byId.values()];
}

/** Each row says which query it is from. */
function keyed(members: ActiveQuery[], stem: unknown[]): unknown[] {
  return members.flatMap(({ key, data }) => {
    const own = partsOf(key).filter((part, at) => part !== stem[at]);
    const query = own.length === 1 ? own[0] : own;
    return listOf(data).map((row) =>
      isRecord(row) ? { "(query)": query, ...row } : { "(query)": query, "(value)": row },
    );
  });
}
