// Records as they are now, for checking just before a write.

import type { Row } from "../../data/types.ts";
import type { Collection } from "./collection.ts";
import { readPages } from "./pages.ts";

const IDS_IN_A_FILTER = 100;

/** By `String(id)`. One that is missing is gone. */
export async function reread(
  collection: Collection,
  ids: unknown[],
  signal: AbortSignal,
): Promise<Map<string, Row>> {
  const [{ key, takes, name }, wanted, found] = [
    collection,
    new Set(ids.map(String)),
    new Map<string, Row>(),
  ];
  const add = (row: Row | null | undefined): unknown =>
    row && wanted.has(String(row[key])) && found.set(String(row[key]), row);
  if (collection.get) {
    for (const id of ids) add(await collection.get(id as never));
    return found;
  }
  const step = takes?.filters ? IDS_IN_A_FILTER : ids.length;
  for (let at = 0; at < ids.length; at += step) {
    const value = ids.slice(at, at + step) as string[];
    const { rows, isWhole } = await readPages(collection, {
      signal,
      ...(takes?.filters && { filters: [{ field: key, operator: "in", value }] }),
    });
    rows.forEach(add);
    if (!isWhole && value.some((id) => !found.has(String(id))))
      throw new Error(`Only some of "${name}" could be read.`);
  }
  return found;
}
