// The user's thread list, on ThreadHub, and what this browser has to tell it or learn from it after a gap.

import { newId } from "../base/ids.ts";
import type { UIMessage } from "../base/ui-message.ts";
import { LIMITS, type Thread, type ThreadPage } from "../base/wire.ts";
import { openTurns } from "../conversation/spans.ts";
import type { ConversationStore, Listed } from "../storage/conversations.ts";
import type { Endpoint } from "../transport/endpoint.ts";
import { Rpc } from "./rpc.ts";

type Listener = (id?: string, thread?: Thread | null) => void;

export interface Threads {
  /** Newest first, archived ones included. With `archived`, only those. */
  list(options?: { after?: string; limit?: number; archived?: boolean }): Promise<ThreadPage>;
  create(id?: string): Promise<Thread>;
  get(id: string): Promise<Thread | null>;
  rename(id: string, title: string): Promise<Thread>;
  archive(id: string): Promise<Thread>;
  unarchive(id: string): Promise<Thread>;
  /** Moves the thread to the top of the list. */
  touch(id: string): Promise<Thread>;
  /** Titles an untitled thread from its opening message. */
  generateTitle(id: string, opening: string): Promise<Thread>;
  /** Deletes it on the server and in this browser. */
  delete(id: string): Promise<void>;
  /** Hears of each change, from any tab; `null` is a deletion. After a reconnect it is called with nothing. */
  subscribe(listener: Listener): () => void;
}

export function openingOf(messages: UIMessage[]): string {
  const parts = messages.find(({ role }) => role === "user")?.parts ?? [];
  return parts.flatMap((part) => (part.type === "text" ? part.text : [])).join(" ");
}

export function untitled(id: string, at: number): Thread {
  return { id, title: null, status: "regular", createdAt: at, lastMessageAt: at };
}

export class ThreadHub implements Threads {
  readonly #rpc: Rpc;
  readonly #store: ConversationStore;
  readonly #report: (error: unknown) => void;
  readonly #listeners = new Set<Listener>();
  /** Threads that the hub is being told of. */
  readonly #telling = new Set<string>();

  constructor(endpoint: Endpoint, name: string, store: ConversationStore, report: (error: unknown) => void) {
    this.#store = store;
    // What a lost connection or a failed store leaves undone is done at the next connection.
    this.#report = (error) =>
      ["offline", "storage", "signed-out"].includes(Object(error).code) || report(error);
    this.#rpc = new Rpc(endpoint, name, {
      changed: (id, thread) => this.#changed(id, thread),
      opened: (isFirst) => {
        this.#catchUp().catch(this.#report);
        if (!isFirst) for (const listener of this.#listeners) listener();
      },
    });
  }

  async list(options: Parameters<Threads["list"]>[0] = {}): Promise<ThreadPage> {
    const page = await this.#rpc.call<ThreadPage>("list", options);
    this.#keepListed(page.threads).catch(this.#report);
    return page;
  }

  create(id: string = newId()): Promise<Thread> {
    return this.#rpc.call("create", id);
  }

  get(id: string): Promise<Thread | null> {
    return this.#rpc.call("get", id);
  }

  rename(id: string, title: string): Promise<Thread> {
    return this.#rpc.call("rename", id, title);
  }

  archive(id: string): Promise<Thread> {
    return this.#rpc.call("archive", id);
  }

  unarchive(id: string): Promise<Thread> {
    return this.#rpc.call("unarchive", id);
  }

  touch(id: string): Promise<Thread> {
    return this.#rpc.call("touch", id);
  }

  generateTitle(id: string, opening: string): Promise<Thread> {
    return this.#rpc.call("generateTitle", id, opening.slice(0, 2_000));
  }

  async delete(id: string): Promise<void> {
    await this.#rpc.call("delete", id);
    await this.#store.delete(id);
  }

  subscribe(listener: Listener): () => void {
    const release = this.#rpc.use();
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
      release();
    };
  }

  /** The thread has a new message. It is listed first, now or at the next connection. */
  written(id: string): void {
    const now = Date.now();
    this.#edit(id, (known = untitled(id, now)) => ({ ...known, lastMessageAt: now, isUnlisted: true }));
    if (!this.#telling.has(id)) this.#tell(id).catch(this.#report);
  }

  async #tell(id: string): Promise<Thread> {
    this.#telling.add(id);
    try {
      const [, thread] = await Promise.all([this.create(id), this.touch(id)]);
      this.#edit(id, (known) => known && { ...known, isUnlisted: undefined });
      return thread;
    } finally {
      this.#telling.delete(id);
    }
  }

  /** A thread that was written to here is listed again even if it was deleted elsewhere, so nothing typed is lost. */
  async #catchUp(): Promise<void> {
    const [known, stored] = await Promise.all([this.#store.listed.all(), this.#store.threads()]);
    for (const { id } of known.filter(({ id, isUnlisted }) => isUnlisted && !this.#telling.has(id))) {
      const { title } = await this.#tell(id);
      if (title === null) this.generateTitle(id, openingOf(await this.#store.load(id))).catch(this.#report);
    }
    const ids = [...new Set([...known.map(({ id }) => id), ...stored])];
    for (let at = 0; at < ids.length; at += LIMITS.largestPage) {
      const deleted = await this.#rpc.call<string[]>("deleted", ids.slice(at, at + LIMITS.largestPage));
      for (const id of deleted) {
        if (openTurns(await this.#store.load(id)).some(({ turn }) => turn.unsent)) this.written(id);
        if (!this.#telling.has(id)) this.#changed(id, null);
      }
    }
  }

  #changed(id: string, thread: Thread | null): void {
    if (thread) this.#store.revive(id);
    else this.#store.delete(id).catch(this.#report);
    this.#edit(id, (known) => (thread ? { ...known, ...thread } : undefined));
    for (const listener of this.#listeners) listener(id, thread);
  }

  /** Only threads with a conversation here are worth listing while the hub cannot be reached. */
  async #keepListed(threads: Thread[]): Promise<void> {
    const stored = new Set(await this.#store.threads());
    for (const thread of threads)
      if (stored.has(thread.id)) this.#edit(thread.id, (known) => ({ ...known, ...thread }));
  }

  #edit(id: string, change: (known: Listed | undefined) => Listed | undefined): void {
    if (!this.#store.isSignedOut) this.#store.listed.update(id, change).catch(this.#report);
  }
}
