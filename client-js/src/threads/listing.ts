// The threads that a picker shows. It keeps the pages that were opened, has every archived thread, and
// while the hub cannot be reached lists the conversations that this browser holds.

import { sleep } from "../base/sleep.ts";
import { LIMITS, type Thread, type ThreadPage } from "../base/wire.ts";
import type { ConversationStore } from "../storage/conversations.ts";
import { openingOf, type ThreadHub, untitled } from "./threads.ts";

/** How long the hub is waited for, before what is stored here is shown. */
const PATIENCE_MS = 1_500;
const TITLE_CHARS = 60;

export class Listing {
  readonly #hub: ThreadHub;
  readonly #store: ConversationStore;
  readonly #report: (error: unknown) => void;
  #threads?: Map<string, Thread>;
  #cursor?: string;
  #pages = 1;
  #loading?: Promise<void>;
  /** Changes heard while a load is under way, which its earlier pages may lack. */
  #heard?: Map<string, Thread | null>;
  #changed: (deleted?: string) => void = () => {};

  constructor(hub: ThreadHub, store: ConversationStore, report: (error: unknown) => void) {
    this.#hub = hub;
    this.#store = store;
    this.#report = report;
  }

  /** Calls `changed` after each change, until the returned function is called. */
  follow(changed: (deleted?: string) => void): () => void {
    this.#changed = changed;
    return this.#hub.subscribe((id, thread) => {
      if (id === undefined || (!this.#threads && !this.#loading)) void this.#load();
      if (id === undefined || thread === undefined) return;
      this.#heard?.set(id, thread);
      this.#put(id, thread);
      changed(thread ? undefined : id);
    });
  }

  /** All that has been loaded so far. */
  async shown(): Promise<ThreadPage> {
    if (!this.#threads) await Promise.race([this.#loading ?? this.#load(), sleep(PATIENCE_MS)]);
    const stored = this.#threads ? [] : await this.#stored();
    const threads = [...(this.#threads?.values() ?? stored)];
    return { threads: threads.sort((a, b) => b.lastMessageAt - a.lastMessageAt), nextCursor: this.#cursor };
  }

  /** The threads of the next page that are not shown yet. */
  async more(after: string): Promise<ThreadPage> {
    const { threads, nextCursor } = await this.#hub.list({ after });
    const added = threads.filter(({ id }) => !this.#threads?.has(id));
    for (const thread of added) this.#put(thread.id, thread);
    this.#pages++;
    this.#cursor = nextCursor;
    return { threads: added, nextCursor };
  }

  /** A conversation that is stored here opens without a word from the hub. */
  async get(id: string): Promise<Thread | null> {
    const known = this.#threads?.get(id) ?? (await this.#stored()).find((thread) => thread.id === id);
    return (
      known ?? Promise.race([this.#hub.get(id), sleep(PATIENCE_MS).then(() => untitled(id, Date.now()))])
    );
  }

  #put(id: string, thread: Thread | null): void {
    if (thread) this.#threads?.set(id, thread);
    else this.#threads?.delete(id);
  }

  #load(): Promise<void> {
    const heard = new Map<string, Thread | null>();
    this.#heard = heard;
    this.#loading = Promise.all([
      this.#read({}, this.#pages),
      this.#read({ archived: true, limit: LIMITS.largestPage }),
    ]).then(
      ([newest, archived]) => {
        if (this.#heard !== heard) return;
        this.#threads = new Map(
          [...newest.threads, ...archived.threads].map((thread) => [thread.id, thread]),
        );
        for (const [id, thread] of heard) this.#put(id, thread);
        [this.#cursor, this.#heard, this.#loading] = [newest.nextCursor, undefined, undefined];
        this.#changed();
      },
      (error) => {
        this.#loading = undefined;
        // The connection has reported its own failure, and the list is waited for until it is back.
        if (error.code === "offline") void this.#load();
        else if (!["unauthorized", "forbidden", "signed-out"].includes(error.code)) this.#report(error);
      },
    );
    return this.#loading;
  }

  async #read(
    options: { archived?: true; limit?: number },
    pages = Number.POSITIVE_INFINITY,
  ): Promise<ThreadPage> {
    const all = await this.#hub.list(options);
    for (let read = 1; read < pages && all.nextCursor; read++) {
      const { threads, nextCursor } = await this.#hub.list({ ...options, after: all.nextCursor });
      all.threads.push(...threads);
      all.nextCursor = nextCursor;
    }
    return all;
  }

  /** A store that fails is reported when a conversation is opened. */
  async #stored(): Promise<Thread[]> {
    try {
      const known = new Map((await this.#store.listed.all()).map((thread) => [thread.id, thread]));
      const describe = async (id: string): Promise<Thread> => {
        const thread = known.get(id) ?? untitled(id, 0);
        return {
          ...thread,
          title: thread.title ?? (openingOf(await this.#store.load(id)).slice(0, TITLE_CHARS) || null),
        };
      };
      return await Promise.all((await this.#store.threads()).map(describe));
    } catch {
      return [];
    }
  }
}
