// What is stored of one change: a summary, and an entry for each record that it has reached. An entry is saved
// before its write and again after it, so a crash leaves at most one write in doubt. All of it is a stored format.

import type { Change, Row } from "../../../data/types.ts";
import type { Keeper } from "../../keeper.ts";
import { errorOf, Listeners } from "../../shared.ts";

/** A text as the person reads it, and as the model may. */
export interface Twofold {
  shown: string;
  told: string;
}

/** `begun` is a write whose outcome is not known. `renumbered` is back under another id. */
export interface Mark {
  state: "begun" | "done" | "failed" | "changed" | "gone" | "edited" | "unknown" | "renumbered";
  reason?: Twofold;
  newId?: unknown;
  /** Which undo set it. */
  round?: number;
}

export interface Entry {
  label: Twofold;
  id?: unknown;
  /** The fields that were written, as they were. For a removal, the whole record. */
  before?: Row;
  values?: Row;
  /** What the app made of `values`. For a creation, the whole record. */
  after?: Row;
  run: Mark;
  undo?: Mark;
}

/** How a run or an undo has ended. */
export interface Tally {
  total: number;
  done: number;
  unstarted: number;
  /** The records that the person has to hear of. */
  notes: (Mark & { label: Twofold })[];
  ending?: "stopped" | "interrupted";
  /** What ended it, if that was no single record. */
  fault?: Twofold;
}

export interface Summary {
  kind: Change["kind"];
  tool: string;
  /** The call's input, as JSON. */
  input: string;
  /** The operator keeps a record of its values. */
  isAudited?: boolean;
  collection: string;
  title: string;
  unticked: number;
  /** For the model, a sentence on what the card left out. */
  leftOut: string;
  /** For the model, the first few records that were written. */
  names: string[];
  phase: "running" | "undoing" | "still";
  run: Tally;
  undo?: Tally;
  /** How many undos have begun. */
  undos: number;
  canUndo: boolean;
}

/** With no progress, the summary has changed. */
export interface News {
  call: string;
  progress?: { count: number; total: number };
}

const PROGRESS_MS = 100;

const news = new Listeners<[News]>();
/** By call, for a drawing that begins in the middle. */
const progresses = new Map<string, News["progress"]>();
const queues = new Map<string, Promise<unknown>>();
let channel: BroadcastChannel | undefined;

function hear(told: News): void {
  progresses.set(told.call, told.progress);
  news.tell(told);
}

function tabs(): BroadcastChannel {
  channel ??= Object.assign(new BroadcastChannel("lendhand-changes"), {
    onmessage: ({ data }: MessageEvent<News>) => hear(data),
  });
  return channel;
}

/** A call that is in no thread, as one from WebMCP is, has no keeper, and nothing of it is stored. */
export class Ledger {
  readonly call: string;
  readonly #keeper?: Keeper;
  #toldAt = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(keeper: Keeper | undefined, call: string) {
    this.call = call;
    this.#keeper = keeper;
  }

  async summary(): Promise<Summary | undefined> {
    return (await this.#keeper?.store.changes.get(this.#path("summary"))) as Summary | undefined;
  }

  async entries(): Promise<Entry[]> {
    return ((await this.#keeper?.store.changes.all(this.#path("entries"))) ?? []) as Entry[];
  }

  /** Only a run that begins makes one, so that a late save revives nothing that was erased. */
  async save(summary: Summary): Promise<void> {
    let isKept = summary.phase === "running";
    if (isKept) this.#check();
    await this.#update(["summary"], (stored) => {
      isKept ||= !!stored;
      return isKept ? summary : undefined;
    });
    // An entry may have been saved after another tab had erased the rest.
    if (!isKept) await this.#keeper?.store.changes.delete(this.#path());
    this.#tell({ call: this.call });
  }

  /** Saves an entry before its write. Throws if it cannot be kept, and then nothing must be written. */
  async begin(at: number, entry: Entry): Promise<void> {
    this.#check();
    await this.#update(["entries", at], () => entry);
  }

  /** Marks an entry before its undo, unless another tab has since it was read. Gives whether this one has. */
  async claim(at: number, entry: Entry, round: number): Promise<boolean> {
    let isOurs = false;
    this.#check();
    await this.#update<Entry>(["entries", at], (stored) => {
      isOurs = !!stored && stored.undo?.state === entry.undo?.state;
      return isOurs ? { ...entry, undo: { state: "begun", round } } : stored;
    });
    return isOurs;
  }

  amend(at: number, entry: Entry): Promise<void> {
    return this.#update(["entries", at], (stored) => stored && entry);
  }

  progress(count: number, total: number): void {
    const tell = (): void => {
      this.#toldAt = Date.now();
      this.#tell({ call: this.call, progress: { count, total } });
    };
    clearTimeout(this.#timer);
    if (Date.now() - this.#toldAt < PROGRESS_MS) this.#timer = setTimeout(tell, PROGRESS_MS);
    else tell();
  }

  get progressNow(): News["progress"] {
    return progresses.get(this.call);
  }

  /** Hears from every tab, until `signal` aborts. */
  watch(listener: (progress: News["progress"]) => void, signal: AbortSignal): void {
    if (signal.aborted) return;
    tabs();
    signal.addEventListener(
      "abort",
      news.add(({ call, progress }) => call === this.call && listener(progress)),
    );
  }

  /** One at a time in all tabs. The browser frees the lock when a tab dies. With no locks, one at a time in this tab. */
  alone<T>(work: () => Promise<T>): Promise<T> {
    const locks: LockManager | undefined = globalThis.navigator?.locks;
    const locked = (): Promise<T> => locks?.request(`lendhand:change:${this.call}`, work) ?? work();
    const done = (queues.get(this.call) ?? Promise.resolve()).then(locked);
    queues.set(this.call, Promise.allSettled([done.then(() => {})]));
    return done;
  }

  #check(): void {
    if (this.#keeper && !this.#keeper.store.keeps(this.#keeper.thread)) throw errorOf("stopped");
  }

  #path(...rest: (string | number)[]): (string | number)[] {
    return [this.#keeper?.thread ?? "", this.call, ...rest];
  }

  async #update<T>(path: (string | number)[], change: (stored?: T) => T | undefined): Promise<void> {
    await this.#keeper?.store.changes.update(this.#path(...path), (stored) => change(stored as T));
  }

  #tell(told: News): void {
    clearTimeout(this.#timer);
    if (!this.#keeper) return;
    hear(told);
    tabs().postMessage(told);
  }
}
