// Takes a change back, record by record, and leaves alone what has been edited since.

import type { Row } from "../../../data/types.ts";
import type { Keeper } from "../../keeper.ts";
import type { Collection } from "../collection.ts";
import { reread } from "../reread.ts";
import { closeUndo, recover } from "./closing.ts";
import { type Entry, Ledger, type Mark, type Summary } from "./ledger.ts";
import { isUndone, isWritten } from "./outcome.ts";
import { readerOf, refresh } from "./reading.ts";
import { agreeOn, agreeWhereBothSay, copyOf } from "./rows.ts";
import { canUndo } from "./vetting.ts";
import { attemptRead, failed, inTurn, type Job } from "./writing.ts";

/** What stops each undo that this tab is running, by call. */
export const undoing: Map<string, AbortController> = new Map();

const DONE: Mark = { state: "done" };

/** A mark if there is nothing to write, and otherwise the write, which gives one if it is more than done. */
type Reversal = (
  collection: Collection,
  entry: Entry,
  now: Row | undefined,
) => Mark | (() => Promise<Mark | undefined>);

const REVERSALS: Record<Summary["kind"], Reversal> = {
  update(collection, { id, before = {}, values = {}, after = values }, now) {
    const fields = Object.keys(values);
    if (!now) return { state: "gone" };
    if (agreeOn(fields, now, before)) return DONE;
    if (!agreeOn(fields, now, after)) return { state: "edited" };
    return async () => void (await collection.update?.(id as never, copyOf(before), now));
  },
  create(collection, { id, after = {} }, now) {
    if (!now) return DONE;
    if (!agreeWhereBothSay(after, now)) return { state: "edited" };
    return async () => void (await collection.remove?.(id as never, now));
  },
  remove(collection, { id, before = {}, run, undo }, now) {
    if (now && (run.state === "begun" || agreeWhereBothSay(before, now))) return DONE;
    if (now && collection.keepsIds) return { state: "edited" };
    // It may be back under an id that nobody saw.
    if (undo?.state === "begun" && !collection.keepsIds) return undo;
    const { [collection.key]: _, ...rest } = before;
    return async () => {
      // Another record may have been given its id meanwhile.
      const newId = (await collection.create?.(copyOf(now ? rest : before)))?.[collection.key] ?? id;
      return String(newId) === String(id) ? DONE : { state: "renumbered", newId: copyOf(newId) };
    };
  },
};

/** The change's collection, if the app still lends what its undo needs. */
export function collectionFor({ app }: Keeper, { collection: name, kind }: Summary): Collection | undefined {
  return app?.collections.find((collection) => collection.name === name && canUndo(collection, kind));
}

async function takeBack(job: Job, { kind, undos: round }: Summary): ReturnType<typeof inTurn> {
  const { collection, ledger } = job;
  const left = [...(await ledger.entries()).entries()].filter(
    ([, entry]) => isWritten(entry) && !isUndone(entry),
  );
  const ids = left.map(([, { id }]) => id);
  const read = readerOf(collection, job.reread, ids, job.signal);
  return inTurn(job, left.length, async (place) => {
    const [at, entry] = left[place] as [number, Entry];
    const note = (mark: Mark): Promise<void> => ledger.amend(at, { ...entry, undo: { ...mark, round } });
    if (entry.id == null) return note({ state: "unknown" });
    const { now, mark } = await attemptRead(job, read(place), entry.before);
    // An undo that is in doubt stays so until its record has been seen.
    if (mark && entry.undo?.state === "begun") return;
    const next = mark ?? REVERSALS[kind](collection, entry, now);
    if (typeof next !== "function") return note(next);
    if (await ledger.claim(at, entry, round))
      await note((await next().catch((error) => failed(job, error, now, entry.before))) ?? DONE);
  });
}

/** A second press, in this tab or another, does nothing while the first is at work. */
export async function undoChange(keeper: Keeper, call: string): Promise<void> {
  if (undoing.has(call)) return;
  const [{ app }, ledger, stopping] = [keeper, new Ledger(keeper, call), new AbortController()];
  undoing.set(call, stopping);
  try {
    const seen = await ledger.summary();
    await ledger.alone(async () => {
      const summary = await recover(keeper, ledger);
      const collection = summary && collectionFor(keeper, summary);
      if (
        !app ||
        !collection ||
        !summary.canUndo ||
        seen?.phase === "undoing" ||
        summary.undos !== seen?.undos
      )
        return;
      const begun: Summary = { ...summary, phase: "undoing", undos: summary.undos + 1 };
      await ledger.save(begun);
      const job: Job = {
        collection,
        ledger,
        reread: (ids, signal) => reread(collection, ids, signal),
        redaction: app.redaction(collection.redact),
        signal: stopping.signal,
      };
      await closeUndo(keeper, ledger, begun, await takeBack(job, begun));
      undoing.delete(call);
      await refresh(collection, app, keeper.report);
    });
  } finally {
    if (undoing.get(call) === stopping) undoing.delete(call);
  }
}
