// The threads that a picker shows: the pages of regular and of archived ones that were asked for. Until the hub
// has been reached, it shows those that this browser holds.

import { Listeners } from "../base/listeners.ts";
import { sleep } from "../base/sleep.ts";
import type { Thread, ThreadPage, ThreadStatus } from "../base/wire.ts";
import type { ConversationStore } from "../storage/conversations.ts";
import { openingOf, type Row, untitled } from "./rows.ts";

/** How long the hub is waited for, before what is stored here is shown. */
export const PATIENCE_MS = 1_500;
const TITLE_CHARS = 60;
const PAGE = 50;

interface Hub {
  list(options: { status: ThreadStatus; after?: string; limit: number }): Promise<ThreadPage>;
  subscribe(listener: (id?: string, thread?: Thread | null) => void): () => void;
}

export class Listing {
  /** Whether there is anything to show yet, if only that there are no threads. */
  isReady = false;
  readonly #hub: Hub;
  readonly #store: ConversationStore;
  readonly #report: (error: unknown) => void;
  readonly #threads = new Map<string, Thread>();
  readonly #shelves: Record<ThreadStatus, { size: number; cursor?: string }> = {
    regular: { size: PAGE },
    archived: { size: PAGE },
  };
  readonly #changes = new Listeners<[deleted?: string]>();
  #unsubscribe?: () => void;
  #isLoaded = false;

  constructor(hub: Hub, store: ConversationStore, report: (error: unknown) => void) {
    this.#hub = hub;
    this.#store = store;
    this.#report = report;
  }

  /** Keeps the list up to date, and calls `changed` after each change, until the returned function is called. */
  readonly follow = (changed: (deleted?: string) => void): (() => void) => {
    const remove = this.#changes.add(changed);
    if (!this.#unsubscribe) {
      this.#unsubscribe = this.#hub.subscribe((id, thread) => (id ? this.#put(id, thread) : this.#load()));
      void Promise.race([this.#load(), sleep(PATIENCE_MS)]).then(
        () => void (this.#isLoaded || this.recall()),
      );
    }
    return () => {
      remove();
      if (this.#changes.size > 0) return;
      this.#unsubscribe?.();
      this.#unsubscribe = undefined;
    };
  };

  async ready(): Promise<void> {
    const end = this.follow(() => {});
    await this.#changes.until(() => this.isReady).finally(end);
  }

  /** A list that nobody follows is out of date. */
  get(id: string): Thread | undefined {
    return this.#unsubscribe && this.#threads.get(id);
  }

  /** Newest first. */
  shown(status: ThreadStatus): { threads: Thread[]; hasMore: boolean } {
    const [all, { size, cursor }] = [this.#all(status), this.#shelves[status]];
    return { threads: all.slice(0, size), hasMore: all.length > size || !!cursor };
  }

  async more(status: ThreadStatus): Promise<void> {
    const shelf = this.#shelves[status];
    shelf.size = this.shown(status).threads.length + PAGE;
    if (shelf.cursor) await this.#read(status, shelf.cursor).catch(this.#report);
    this.#changes.tell();
  }

  /** Lists the threads that have a conversation or a change in this browser, or just the one named. */
  async recall(only?: string): Promise<void> {
    // A store that fails is reported when a conversation is opened.
    const [rows = [], stored = []] = await Promise.all([
      this.#store.listed.all(),
      this.#store.threads(),
    ]).catch(() => []);
    const known = new Map<string, Row>(rows.map((row) => [row.id, row]));
    const ids = new Set([...stored, ...[...known.values()].flatMap(({ id, untold }) => (untold ? id : []))]);
    for (const id of [...ids].filter((id) => id === (only ?? id))) {
      const { untold, isUnlisted: _, ...thread }: Row = known.get(id) ?? untitled(id, 0);
      const title =
        thread.title ?? (openingOf(await this.#store.load(id).catch(() => [])).slice(0, TITLE_CHARS) || null);
      const isWanted = (only || !this.#isLoaded) && !untold?.isDeleted;
      if (isWanted && !this.#threads.has(id)) this.#threads.set(id, { ...thread, title });
    }
    this.isReady ||= !only;
    this.#changes.tell();
  }

  #all(status: ThreadStatus): Thread[] {
    const all = [...this.#threads.values()].filter((thread) => thread.status === status);
    return all.sort((a, b) => b.lastMessageAt - a.lastMessageAt);
  }

  /** A thread that is moved to the other shelf pushes none off it. */
  #put(id: string, thread?: Thread | null): void {
    if (thread && (this.get(id) ?? thread).status !== thread.status) this.#shelves[thread.status].size++;
    if (thread) this.#threads.set(id, thread);
    else this.#threads.delete(id);
    this.#changes.tell(thread ? undefined : id);
  }

  async #read(status: ThreadStatus, after?: string): Promise<void> {
    const { threads, nextCursor } = await this.#hub.list({ status, after, limit: PAGE });
    for (const thread of threads) this.#threads.set(thread.id, thread);
    this.#shelves[status].cursor = nextCursor;
  }

  /** Reads as many pages as were open. Whatever is neither on them nor heard of meanwhile has gone. */
  async #load(): Promise<void> {
    const before = [...this.#threads.values()];
    const refill = async (status: ThreadStatus): Promise<void> => {
      const shelf = this.#shelves[status];
      await this.#read(status);
      for (let read = PAGE; read < shelf.size && shelf.cursor; read += PAGE)
        await this.#read(status, shelf.cursor);
    };
    try {
      await Promise.all([refill("regular"), refill("archived")]);
      for (const thread of before)
        if (this.#threads.get(thread.id) === thread) this.#threads.delete(thread.id);
      this.isReady = this.#isLoaded = true;
      this.#changes.tell();
    } catch (error) {
      // The connection has reported its own failure, and the list is waited for until it is back.
      const { code } = Object(error);
      if (code === "offline" && this.#unsubscribe) void this.#load();
      else if (!["offline", "unauthorized", "forbidden", "signed-out"].includes(code)) this.#report(error);
    }
  }
}
