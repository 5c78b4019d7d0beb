// A three-way merge of JSON values, which keeps a person's edits when the value changes under them.

import { isRecord, isSame } from "../base/json.ts";

/** Gives `theirs`, with the changes that made `mine` out of `base`. Where both changed, `mine` wins. */
export function rebase(base: unknown, mine: unknown, theirs: unknown): unknown {
  if (isSame(base, mine)) return theirs;
  if (isSame(base, theirs)) return mine;
  if (isRecord(base) && isRecord(mine) && isRecord(theirs)) {
    const [was, own, other] = [base, mine, theirs].map((fields) => new Map(Object.entries(fields)));
    return Object.fromEntries(merged(was as Keyed, own as Keyed, other as Keyed));
  }
  if (!Array.isArray(base) || !Array.isArray(mine) || !Array.isArray(theirs)) return mine;
  const [was, own, other] = [base, mine, theirs].map(keyed);
  if (was && own && other) return merged(was, own, other).map(([, item]) => item);
  const isAligned = base.length === mine.length && base.length === theirs.length;
  return isAligned ? mine.map((item, at) => rebase(base[at], item, theirs[at])) : mine;
}

type Keyed = Map<string, unknown>;

/** A list of words, or of records that each have their own `id` or `name`. */
function keyed(items: unknown[]): Keyed | undefined {
  const keyOf = (item: unknown): unknown => (isRecord(item) ? (item.id ?? item.name) : item);
  const hasKey = (item: unknown): boolean =>
    isRecord(item) ? keyOf(item) != null : typeof item === "string";
  const byKey = new Map(items.filter(hasKey).map((item) => [String(keyOf(item)), item]));
  return byKey.size === items.length ? byKey : undefined;
}

function merged(base: Keyed, mine: Keyed, theirs: Keyed): [string, unknown][] {
  // Whoever has changed the order decides it.
  const [first, second] = isSame([...base.keys()], [...theirs.keys()]) ? [mine, theirs] : [theirs, mine];
  return [...new Set([...first.keys(), ...second.keys()])]
    .map((key): [string, unknown] => [key, rebase(base.get(key), mine.get(key), theirs.get(key))])
    .filter(([, value]) => value !== undefined);
}
