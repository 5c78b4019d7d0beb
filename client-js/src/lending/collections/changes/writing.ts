// Writes the ticked records of a change, one at a time and in the order shown.

import { failure } from "../../../base/errors.ts";
import { isRecord } from "../../../base/json.ts";
import type { Edit, Row } from "../../../data/types.ts";
import type { Redaction } from "../../../screen/redaction.ts";
import type { Collection } from "../collection.ts";
import type { Ending } from "./closing.ts";
import { twofold } from "./hiding.ts";
import type { Entry, Ledger, Mark } from "./ledger.ts";
import { FRESH_MS, type Reread, readerOf, Unreadable } from "./reading.ts";
import { agreeOn, agreeWhereBothSay, copyOf, isAlike, pick } from "./rows.ts";

/** What a run and an undo work with. */
export interface Job {
  collection: Collection;
  ledger: Ledger;
  reread: Reread;
  redaction: Redaction;
  signal: AbortSignal;
}

export function failed({ redaction }: Job, error: unknown, ...rows: (Row | undefined)[]): Mark {
  // A data layer may reject with a plain object, or with a response.
  const { message, statusText } = Object(error);
  const reason =
    [message, statusText].find((text) => text && typeof text === "string") ?? failure(error).error;
  return { state: "failed", reason: twofold(reason, redaction, ...rows) };
}

/** Calls `step` for each of `count` places, until it is stopped or `step` throws. */
export async function inTurn(job: Job, count: number, step: (at: number) => Promise<void>): Promise<Ending> {
  try {
    for (let at = 0; at < count; at++) {
      job.signal.throwIfAborted();
      job.ledger.progress(at, count);
      await step(at);
    }
    return {};
  } catch (error) {
    return job.signal.aborted
      ? { ending: "stopped" }
      : { ending: "interrupted", fault: failed(job, error).reason };
  }
}

/** A failure to read one record is that record's. Stop, and a list that cannot be read, end the job. */
export async function attemptRead(
  job: Job,
  reading: Promise<Row | undefined>,
  known?: Row,
): Promise<{ now?: Row; mark?: Mark }> {
  const read = await reading.then(
    (now) => ({ now }),
    (error) => {
      if (error instanceof Unreadable) throw error;
      return { mark: failed(job, error, known) };
    },
  );
  job.signal.throwIfAborted();
  return read;
}

export class Writing {
  readonly entries: Entry[] = [];
  readonly #job: Job;
  readonly #edits: Edit[];
  readonly #read: ReturnType<typeof readerOf>;
  /** By place, when each update that gave no record back was written. */
  readonly #unseen = new Map<number, number>();

  constructor(job: Job, edits: Edit[]) {
    const ids = edits.map(({ id }) => id);
    this.#job = job;
    this.#edits = edits;
    this.#read = readerOf(job.collection, job.reread, ids, job.signal);
  }

  async run(): Promise<Ending> {
    const ending = await inTurn(this.#job, this.#edits.length, (at) => this.#step(at));
    await this.#readBack();
    return ending;
  }

  async #step(at: number): Promise<void> {
    const [job, edit] = [this.#job, this.#edits[at] as Edit];
    const { id, before, values } = edit;
    const { now, mark } = before ? await attemptRead(job, this.#read(at), before) : {};
    const skip = mark ?? this.#whyNot(edit, now);
    const entry: Entry = {
      label: twofold(edit.label, job.redaction, before, values),
      id,
      run: skip ?? { state: "begun" },
    };
    if (!skip) Object.assign(entry, { values, before: now && values ? pick(now, Object.keys(values)) : now });
    await job.ledger.begin(at, entry);
    this.entries.push(entry);
    if (skip) return;
    try {
      Object.assign(entry, await this.#write(at, edit, now), { run: { state: "done" } });
    } catch (error) {
      entry.run = failed(job, error, now, values);
    }
    await job.ledger.amend(at, entry);
    if (job.collection.get) await this.#readBack();
  }

  #whyNot({ before, values = {} }: Edit, now: Row | undefined): Mark | undefined {
    if (!before) return undefined;
    if (!now) return { state: "gone" };
    const isSame = this.#job.collection.get
      ? agreeWhereBothSay(before, now) && agreeOn(Object.keys(values), before, now)
      : isAlike(before, now);
    return isSame ? undefined : { state: "changed" };
  }

  async #write(at: number, { id, values }: Edit, now: Row | undefined): Promise<Partial<Entry>> {
    const { collection } = this.#job;
    if (!now) {
      const made = copyOf(await collection.create?.(copyOf(values ?? {})));
      return { id: made?.[collection.key], after: { ...values, ...made } };
    }
    if (!values) {
      await collection.remove?.(id as never, copyOf(now));
      return {};
    }
    const [fields, given] = [
      Object.keys(values),
      await collection.update?.(id as never, copyOf(values), copyOf(now)),
    ];
    if (
      isRecord(given) &&
      String(given[collection.key]) === String(id) &&
      fields.every((field) => field in given)
    )
      return { after: copyOf(pick(given, fields)) };
    this.#unseen.set(at, Date.now());
    return {};
  }

  /** An app may tidy what it is given, which Undo must not take for an edit. Only a reading made at once can tell the two apart. */
  async #readBack(): Promise<void> {
    const { reread, ledger } = this.#job;
    const recent = [...this.#unseen].flatMap(([at, when]) => (Date.now() - when < FRESH_MS ? at : []));
    this.#unseen.clear();
    if (recent.length === 0) return;
    try {
      const ids = recent.map((at) => this.entries[at]?.id);
      const rows = await reread(ids, AbortSignal.timeout(FRESH_MS));
      for (const at of recent) {
        const entry = this.entries[at] as Entry;
        const [{ values = {}, before }, row] = [entry, rows.get(String(entry.id))];
        const after = row && copyOf(pick(row, Object.keys(values)));
        // A list that lags behind its writes still shows what was there before.
        if (after && !isAlike(after, values) && !isAlike(after, before))
          await ledger.amend(at, { ...entry, after });
      }
    } catch {
      // Undo then compares with the values as they were sent, which errs towards leaving a record alone.
    }
  }
}
