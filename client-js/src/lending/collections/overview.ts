// What the model is shown of the collections: a line for each, with its fields.

import { failure } from "../../base/errors.ts";
import { warnOnce } from "../../base/schemas.ts";
import type { ScreenQuery } from "../../base/wire.ts";
import type { Field } from "../../data/field.ts";
import { type Mention, mentionsIn } from "../../data/mentions.ts";
import type { Table } from "../../data/table.ts";
import { quoted } from "../../data/text.ts";
import type { Lending } from "../lending.ts";
import type { Collection } from "./collection.ts";
import { type Candidate, hintOf, ranked } from "./hints.ts";
import { readPages } from "./pages.ts";
import { referredBy, tableOf } from "./tables.ts";

const SAMPLE_ROWS = 1_000;
/** For all collections together, though each has its first page. */
const SAMPLE_PAGES = 30;
const SAMPLE_MS = 4_000;
const CHOICES = 8;
const LINE_CHARS = 700;
const ALL_CHARS = 4_000;

export type Samples = Map<Collection, Table>;

export interface Overview {
  queries: ScreenQuery[];
  hint?: string;
}

/** The first rows of a collection. One that fails or is slow has none, and is known by its schema alone. */
export async function sampleOf(app: Lending, collection: Collection): Promise<Table> {
  const [rows, signal] = [[] as Table["rows"][number][], AbortSignal.timeout(SAMPLE_MS)];
  let pages = Math.ceil(SAMPLE_PAGES / app.collections.length);
  const list: Collection["list"] = async (listing) => {
    const page = await collection.list(listing);
    const first = Array.isArray(page?.rows) ? page.rows.slice(0, SAMPLE_ROWS) : undefined;
    rows.push(...(first ?? []));
    return { rows: first as never, next: --pages > 0 ? page.next : undefined };
  };
  await readPages({ ...collection, list }, { signal }, SAMPLE_ROWS).catch((error) => {
    if (signal.aborted) return;
    rows.length = 0;
    warnOnce(`The collection "${collection.name}" could not be read: ${failure(error).error}`);
  });
  return tableOf(app, collection, rows.slice(0, SAMPLE_ROWS), { isSample: true });
}

function lineOf(collection: Collection, table: Table, all: readonly Collection[]): string {
  const about = (field: Field): string | undefined => {
    const choices = table.choicesOf(field, CHOICES)?.filter((choice) => !String(choice).includes("@"));
    const type = { text: undefined, boolean: "true or false", datetime: "date and time" }[
      field.type as string
    ];
    const kind = choices?.length
      ? choices.map(quoted).join(", ")
      : field.isId || field.type === "text"
        ? undefined
        : (type ?? field.type);
    const referred = referredBy(collection, field.name, all);
    return (
      [referred ? `one of ${referred.name}` : kind, field.schema.description].filter(Boolean).join("; ") ||
      undefined
    );
  };
  const fields = [...table.fields.values()].map(
    (field) => field.name + (about(field) ? ` (${about(field)})` : ""),
  );
  const line = fields.join(", ");
  const cut = line.length > LINE_CHARS ? `${line.slice(0, line.lastIndexOf(", ", LINE_CHARS))}, …` : line;
  return [`${collection.name}: ${cut || "no fields are known yet"}`, collection.description]
    .filter(Boolean)
    .join(". ");
}

export function mentionsOf(message: string, collection: Collection, samples: Samples): Mention[] {
  const [table, all] = [samples.get(collection), [...samples.keys()]];
  const referred = (field: Field): Table | undefined =>
    samples.get(referredBy(collection, field.name, all) as Collection);
  return table ? mentionsIn(message, table, referred) : [];
}

/** `others` are the page's lists and the attached files. */
export function overviewOf(message: string, samples: Samples, others: Table[]): Overview {
  const all = [...samples.keys()];
  const own = [...samples].map(([collection, table]) => ({
    collection,
    table,
    description: collection.description,
    mentions: mentionsOf(message, collection, samples),
  }));
  const rest = others.filter(({ source }) => !all.some(({ name }) => name === source.name));
  const likely = ranked<Candidate & { collection?: Collection }>(message, [
    ...own,
    ...rest.map((table) => ({ table, mentions: mentionsIn(message, table) })),
  ]);
  const lines = new Map(own.map(({ collection, table }) => [collection, lineOf(collection, table, all)]));
  // Past the limit, those that the message is not about are only named.
  let room = ALL_CHARS;
  for (const collection of likely.flatMap((one) => one.collection ?? [])) {
    room -= lines.get(collection)?.length ?? 0;
    if (room < 0) lines.set(collection, `${collection.name}: …`);
  }
  return {
    queries: all.length > 0 ? [{ name: "collections", data: [...lines.values()] }] : [],
    hint: hintOf(message, likely),
  };
}
