// The tables that a call can name: collections, the page's lists and attached files. Each is read at most once.

import { lendable, toJsonSchema } from "../../base/schemas.ts";
import { titleFromName } from "../../base/titles.ts";
import type { FilePart } from "../../base/ui-message.ts";
import { sheetOf } from "../../data/csv.ts";
import type { Conventions } from "../../data/field.ts";
import { listsOf } from "../../data/lists.ts";
import { mentionsIn } from "../../data/mentions.ts";
import { namesLike } from "../../data/names.ts";
import { type Source, Table } from "../../data/table.ts";
import { compact, isAlike, listed, QueryError, quoted, wordsOf } from "../../data/text.ts";
import type { Row } from "../../data/types.ts";
import type { Message } from "../../storage/messages.ts";
import type { Lending } from "../lending.ts";
import { csvFiles } from "./attached.ts";
import type { Collection } from "./collection.ts";
import { ranked } from "./hints.ts";
import { MOST_ROWS, type Read, readPages } from "./pages.ts";

/** What a model calls the one list that it sees. */
const ANY = /^(|things|data|items|rows|records|list|table|page|results|file|csv|attachment)$/;

export interface Named {
  name: string;
  collection?: Collection;
  file?: FilePart;
  load(): Promise<Table>;
  /** Why its rows may be fewer than its name says. */
  scope?: string;
}

/** `companyId` and `company_id` refer to "companies", unless the collection says otherwise. */
export function referredBy(
  from: Collection,
  field: string,
  all: readonly Collection[],
): Collection | undefined {
  const declared =
    from.references && Object.hasOwn(from.references, field) ? from.references[field] : undefined;
  const words = wordsOf(field);
  const stem = words.at(-1) === "id" && field !== from.key ? words.slice(0, -1).join("") : "";
  return all.find(({ name }) =>
    declared ? name === declared : !!stem && (isAlike(compact(name), stem) || compact(name) === `${stem}s`),
  );
}

export function tableOf(
  app: Lending,
  collection: Collection,
  rows: readonly Row[],
  more: Partial<Source> = {},
): Table {
  const { name, title, key, label, row, redact } = collection;
  const [schema] = row ? lendable(`schema of "${name}"`, () => toJsonSchema(row)) : [];
  return new Table({
    name,
    title,
    key,
    label,
    rows,
    schema,
    redaction: app.redaction(redact),
    mark: ".",
    ...more,
  });
}

/** How the page's language writes numbers and dates. */
function conventions(): Conventions {
  const [page, browser] = [
    globalThis.document?.documentElement.lang.trim() ?? "",
    globalThis.navigator?.language ?? "en",
  ];
  const [locale] = lendable(
    "language of the page",
    () => new Intl.Locale(page && !browser.startsWith(page) ? page : browser),
  );
  const mark = (1.5).toLocaleString(locale).includes(",") ? "," : ".";
  const first = new Intl.DateTimeFormat(locale)
    .formatToParts()
    .find(({ type }) => type === "day" || type === "month");
  // A page in English may write its dates either way, whoever reads it.
  return {
    mark,
    order:
      locale?.language === "en" && !page.includes("-") ? undefined : (first?.type as Conventions["order"]),
  };
}

export class Tables {
  readonly #app: Lending;
  readonly #messages: readonly Message[];
  readonly #signal: AbortSignal;
  readonly #read: Map<Collection, Table>;

  /** `read` holds the collections that have been read already, and takes those that are read now. */
  constructor(
    app: Lending,
    messages: readonly Message[],
    signal: AbortSignal,
    read: Map<Collection, Table> = new Map(),
  ) {
    this.#app = app;
    this.#messages = messages;
    this.#signal = signal;
    this.#read = read;
  }

  /** A call that names none means the one that the message is about, or else the newest file or the longest list. */
  async meant(given: unknown, message: string): Promise<Named> {
    const near =
      this.collections.length > 0 || !ANY.test(compact(String(given ?? "")))
        ? []
        : [...this.files, ...this.lists];
    if (near.length < 2) return this.find(given);
    const tables = await Promise.all(
      near.map(async (named) => ({ named, table: (await named.load()).first() })),
    );
    const [likeliest] = ranked(
      message,
      tables.map((one) => ({ ...one, mentions: mentionsIn(message, one.table) })),
    );
    return likeliest?.named ?? this.find(given);
  }

  /** The deeper kind wins, where two have one name. */
  find(given: unknown, among: Named[] = [...this.collections, ...this.files, ...this.lists]): Named {
    const name = String(given ?? "");
    const aliases = (one: Named): string[] => [one.name, one.collection?.title ?? one.name];
    const like = namesLike(name, [...new Set(among.flatMap(aliases))]);
    const found = like.flatMap((alias) => among.find((one) => aliases(one).includes(alias)) ?? []);
    const isAny = found.length === 0 && ANY.test(compact(name));
    const [only, other] = new Set(isAny ? among : found);
    if (only && (!other || (only.collection && !other.collection))) return only;
    const names = listed([...new Set(among.map((one) => one.name))], 60);
    const opening = name && !isAny ? `Nothing here is called ${quoted(name)}. ` : "";
    throw new QueryError(
      among.length > 0
        ? `${opening}"collection" must be one of: ${names}.`
        : "This page has no list of records. Open a page that has one.",
    );
  }

  /** Without a `link`, the records of "deals" are taken to be at the route `/deals/$id`, if there is one. */
  linkOf({ name, collection, file }: Named): Collection["link"] {
    if (collection?.link || file) return collection?.link;
    const key = collection?.key ?? "id";
    for (const { path } of this.#app.router.routes()) {
      const [, kind = "", param = ""] = /^[^$:]*\/([^/$:]+)\/[$:](\w+)\/?$/.exec(path) ?? [];
      if (!param || !isAlike(compact(kind), compact(name))) continue;
      return (row) => (row[key] == null ? undefined : { to: path, params: { [param]: String(row[key]) } });
    }
    return undefined;
  }

  get collections(): Named[] {
    return this.#app.collections.map((collection) => ({
      name: collection.name,
      collection,
      load: () => this.whole(collection),
    }));
  }

  get files(): Named[] {
    return csvFiles(this.#messages).map((file) => ({
      name: file.filename ?? "file",
      file,
      load: async () => this.file(file).table,
    }));
  }

  file({ filename: name = "file", url }: FilePart): { table: Table; numbers: number[] } {
    const binary = atob(url.slice(url.indexOf(",") + 1));
    const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
    const { rows, numbers, mark } = sheetOf(bytes, name);
    if (rows.length > MOST_ROWS)
      throw new QueryError(`${quoted(name)} has over ${MOST_ROWS} rows, which is too many.`);
    return { table: new Table({ name, title: name, rows, mark, redaction: this.#app.redaction() }), numbers };
  }

  async whole(collection: Collection): Promise<Table> {
    const table =
      this.#read.get(collection) ??
      this.of(collection, await readPages(collection, { signal: this.#signal }));
    this.#read.set(collection, table);
    return table;
  }

  of(collection: Collection, { rows, total, isWhole }: Read, more: Partial<Source> = {}): Table {
    const refers: Source["refers"] = (field) => {
      const other = referredBy(collection, field, this.#app.collections);
      return other && { name: other.name, load: () => this.whole(other) };
    };
    return tableOf(this.#app, collection, rows, {
      refers,
      part: isWhole ? undefined : { read: rows.length, total },
      ...more,
    });
  }

  get lists(): Named[] {
    const app = this.#app;
    const filters = app.redaction().copy(app.lent.findLast((lent) => lent.filters)?.filters?.values ?? {});
    const set = Object.entries(filters).filter(
      ([, value]) => value != null && value !== "" && `${value}` !== "",
    );
    const scope = set
      .map(
        ([name, value]) =>
          `${name}: ${typeof value === "object" && !Array.isArray(value) ? JSON.stringify(value) : value}`,
      )
      .join(", ");
    return listsOf(app.queries(), ({ redact }) => app.redaction(redact)).map(
      ({ name, rows, query, part }) => {
        const title = titleFromName(name) + (scope && ` (${scope})`);
        const load = async (): Promise<Table> =>
          new Table({ name, title, rows, part, redaction: app.redaction(query.redact), ...conventions() });
        return { name, load, scope };
      },
    );
  }
}
