// Takes the calls about records, and keeps what has been read for as long as it can be trusted.

import { figureIn } from "../../data/cues.ts";
import { wallTime } from "../../data/dates.ts";
import { partsOf } from "../../data/query.ts";
import type { Table } from "../../data/table.ts";
import { fold, QueryError } from "../../data/text.ts";
import { callOf, isCall, lastAsked, type Message, textOf } from "../../storage/messages.ts";
import type { Calling } from "../feature.ts";
import type { Lending } from "../lending.ts";
import { importAnew } from "../shared.ts";
import { csvFiles } from "./attached.ts";
import { planChange } from "./change-calls.ts";
import type { Collection } from "./collection.ts";
import { askingOf, Doubt } from "./doubts.ts";
import type { Finder } from "./finding.ts";
import { type Overview, overviewOf, type Samples, sampleOf } from "./overview.ts";
import { runQuery } from "./query-call.ts";
import { reread } from "./reread.ts";
import type { Kind } from "./specs.ts";
import { Tables } from "./tables.ts";

const SAMPLES_MS = 120_000;

export async function samplesOf(
  app: Lending,
  collections: readonly Collection[] = app.collections,
): Promise<Samples> {
  return new Map(await Promise.all(collections.map(async (one) => [one, await sampleOf(app, one)] as const)));
}

export class Desk {
  readonly #app: Lending;
  /** They are kept for one thread, since the next may be another user's. */
  #samples?: { thread?: string; turn?: string; at: number; all: Promise<Samples> };
  /** Queries share these within a turn, until any other tool has been called. */
  #read?: { stamp: string; tables: Map<Collection, Table> };

  constructor(app: Lending) {
    this.#app = app;
  }

  async overview(messages: readonly Message[]): Promise<Overview> {
    const asked = lastAsked(messages);
    const [message, tables] = [
      asked ? textOf(asked) : "",
      new Tables(this.#app, messages, AbortSignal.abort()),
    ];
    const near = figureIn(message) ? [...tables.files, ...tables.lists] : [];
    const others = await Promise.all(
      near.map((one) =>
        one.load().then(
          (table) => table.first(),
          () => [],
        ),
      ),
    );
    const overview = overviewOf(message, await this.#sample(messages), others.flat());
    const [file] = asked && this.#app.collections.some(({ create }) => create) ? csvFiles([asked]) : [];
    const adding =
      file &&
      `If the file's rows are to be added, call create-records with "file": ${JSON.stringify(file.filename ?? "file")}.`;
    return { ...overview, hint: [overview.hint, adding].filter(Boolean).join(" ") };
  }

  /** Without `kind`, a query. */
  async run(calling: Calling, kind?: Kind): Promise<object> {
    const [app, { messages, signal, input }] = [this.#app, calling];
    const asked = lastAsked(messages);
    const calls = messages.flatMap(({ parts }) => parts.filter(isCall));
    const others = calls.filter((part) => callOf(part).name !== "query");
    const stamp = `${asked?.lendhand?.id ?? Math.random()} ${others.map(({ state }) => state)}`;
    if (this.#read?.stamp !== stamp) this.#read = { stamp, tables: new Map() };
    const said = fold(
      messages.flatMap((message) => (message.role === "user" ? textOf(message) : [])).join("\n"),
    );
    const results = calls.map(({ output }) => output).filter((output) => Object(output).done);
    let seen: string | undefined;
    const isGiven = (text: string): boolean => {
      if (said.includes(fold(text))) return true;
      seen ??= fold(JSON.stringify([results, app.screen().queries]));
      return seen.includes(fold(text));
    };
    const finder: Finder = {
      tables: new Tables(app, messages, signal, this.#read.tables),
      samples: await this.#sample(messages),
      context: { now: wallTime(new Date()), said, isGiven },
      signal,
    };
    const asking = askingOf(messages, asked ? textOf(asked) : "");
    try {
      if (!kind) return await runQuery(partsOf(input), calling, finder, asking);
      const { collection, change } = await planChange(kind, partsOf(input), finder, asking);
      const { runChange } = await import("./changes/index.ts").catch(importAnew);
      if (this.#samples) this.#samples.at = 0;
      const result = await runChange(collection, change, calling, app, (ids, own) =>
        reread(collection, ids, own),
      );
      return "done" in result
        ? { note: "Tell the person in one sentence. They can see the records.", ...result }
        : result;
    } catch (error) {
      if (error instanceof Doubt) return { error: error.message, note: error.note };
      if (!(error instanceof QueryError)) throw error;
      return { error: error.message };
    }
  }

  /** A turn keeps those that it began with, so that what the model is shown stays the same. */
  #sample(messages: readonly Message[]): Promise<Samples> {
    const [thread, turn, known] = [messages[0]?.id, lastAsked(messages)?.id, this.#samples];
    const isFresh =
      known && known.thread === thread && (known.turn === turn || Date.now() - known.at < SAMPLES_MS);
    this.#samples = isFresh
      ? { ...known, turn }
      : { thread, turn, at: Date.now(), all: samplesOf(this.#app) };
    return this.#samples.all;
  }
}
