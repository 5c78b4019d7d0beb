// The user's threads, on ThreadHub. A change is made here first, and the hub is told of it now or at the next connection.

import { newId } from "../base/ids.ts";
import { Listeners } from "../base/listeners.ts";
import { LIMITS, type Thread, type ThreadPage } from "../base/wire.ts";
import type { ConversationStore } from "../storage/conversations.ts";
import type { Message } from "../storage/messages.ts";
import type { Endpoint } from "../transport/endpoint.ts";
import { Listing } from "./listing.ts";
import { openingOf, type Row, type Untold, untitled, withChange } from "./rows.ts";
import { Rpc } from "./rpc.ts";

/** What these failures leave undone is done at the next connection. */
const PASSING = ["offline", "storage", "signed-out"];

export interface Threads {
  /** Newest first, archived ones included. With `archived` or `status`, only those. */
  list(options?: {
    after?: string;
    limit?: number;
    archived?: boolean;
    status?: Thread["status"];
  }): Promise<ThreadPage>;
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
  subscribe(listener: (id?: string, thread?: Thread | null) => void): () => void;
}

export class ThreadHub implements Threads {
  /** The one list that every picker shows. */
  readonly listing: Listing;
  readonly #rpc: Rpc;
  readonly #store: ConversationStore;
  readonly #report: (error: unknown) => void;
  readonly #listeners = new Listeners<[id?: string, thread?: Thread | null]>();
  readonly #untold = new Map<string, Untold>();
  /** Those that are on their way. */
  readonly #sent = new Set<Untold | undefined>();

  constructor(endpoint: Endpoint, name: string, store: ConversationStore, report: (error: unknown) => void) {
    this.#store = store;
    this.#report = (error) => PASSING.includes(Object(error).code) || report(error);
    this.#rpc = new Rpc(endpoint, name, {
      changed: (id, thread) => this.#changed(id, thread),
      opened: (isFirst) => {
        this.#catchUp().catch(this.#report);
        if (!isFirst) this.#listeners.tell();
      },
    });
    this.listing = new Listing(this, store, report);
  }

  async list(options: Parameters<Threads["list"]>[0] = {}): Promise<ThreadPage> {
    const [stored] = await Promise.all([this.#store.threads(), this.#recall()]).catch(() => []);
    const page = await this.#rpc.call<ThreadPage>("list", options);
    const [here, threads] = [new Set(stored), page.threads.flatMap((thread) => this.#asHere(thread) ?? [])];
    // Only threads with a conversation here are worth listing while the hub cannot be reached.
    for (const thread of threads)
      if (here.has(thread.id)) this.#edit(thread.id, (row) => ({ ...row, ...thread }));
    return { ...page, threads };
  }

  create(id: string = newId()): Promise<Thread> {
    return this.#rpc.call("create", id);
  }

  async get(id: string): Promise<Thread | null> {
    return this.#asHere(await this.#rpc.call("get", id));
  }

  rename(id: string, title: string): Promise<Thread> {
    return this.#change(id, { title });
  }

  archive(id: string): Promise<Thread> {
    return this.#change(id, { status: "archived" });
  }

  unarchive(id: string): Promise<Thread> {
    return this.#change(id, { status: "regular" });
  }

  touch(id: string): Promise<Thread> {
    return this.#rpc.call("touch", id);
  }

  generateTitle(id: string, opening: string): Promise<Thread> {
    return this.#rpc.call("generateTitle", id, opening.slice(0, 2_000));
  }

  async delete(id: string): Promise<void> {
    await Promise.all([this.#change(id, { isDeleted: true }), this.#store.delete(id)]);
  }

  subscribe(listener: Parameters<Threads["subscribe"]>[0]): () => void {
    const ends = [this.#rpc.use(), this.#listeners.add(listener)];
    return () => {
      for (const end of ends) end();
    };
  }

  /** The thread has a new message. It is listed first, even if it was deleted, so that nothing typed is lost. */
  written(id: string): void {
    this.#change(id, { isUnlisted: true, isDeleted: undefined }, { lastMessageAt: Date.now() }).catch(
      this.#report,
    );
  }

  /** Gives the hub's answer, or the thread as it is here if the hub cannot be reached. */
  async #change(id: string, change: Untold, more?: Partial<Thread>): Promise<Thread> {
    const [untold, shown] = [{ ...this.#untold.get(id), ...change }, this.listing.get(id)];
    const changed = (known = untitled(id, Date.now())): Thread => ({ ...withChange(known, change), ...more });
    this.#untold.set(id, untold);
    this.#edit(id, (row) => ({ ...changed(row ?? shown), untold: { ...row?.untold, ...untold } }));
    if (shown || untold.isDeleted) this.#changed(id, changed(shown));
    else if (untold.isUnlisted) this.listing.recall(id);
    return this.#tell(id, untold).catch((error) => {
      if (error.code === "offline") return changed(shown);
      throw error;
    });
  }

  /** Every call can be repeated, so all that is owed goes each time, in order. */
  async #tell(id: string, untold: Untold): Promise<Thread> {
    const { isDeleted, isUnlisted, title, status } = untold;
    const call = (method: string, ...args: unknown[]): Promise<Thread> => this.#rpc.call(method, id, ...args);
    const calls = isDeleted ? [call("delete")] : isUnlisted ? [call("create"), call("touch")] : [];
    if (!isDeleted && title !== undefined) calls.push(call("rename", title));
    if (!isDeleted && status) calls.push(call(status === "archived" ? "archive" : "unarchive"));
    const settle = (): void => {
      if (this.#untold.get(id) !== untold) return;
      this.#untold.delete(id);
      this.#edit(id, (row) =>
        row && !isDeleted ? { ...row, untold: undefined, isUnlisted: undefined } : undefined,
      );
    };
    this.#sent.add(untold);
    try {
      const answers = await Promise.all(calls);
      settle();
      return answers.at(-1) as Thread;
    } catch (error) {
      if (["not-found", "bad-request"].includes(Object(error).code)) {
        settle();
        this.#listeners.tell();
      }
      throw error;
    } finally {
      this.#sent.delete(untold);
    }
  }

  /** Takes up what an earlier visit or another tab has left untold. Gives the rows, oldest first. */
  async #recall(): Promise<Row[]> {
    const rows: Row[] = await this.#store.listed.all();
    for (const { id, isUnlisted, untold = isUnlisted ? { isUnlisted } : undefined } of rows) {
      if (this.#sent.has(this.#untold.get(id))) continue;
      if (untold) this.#untold.set(id, untold);
      else this.#untold.delete(id);
    }
    return rows.sort((a, b) => a.lastMessageAt - b.lastMessageAt);
  }

  async #catchUp(): Promise<void> {
    const [rows = [], stored = []] = await Promise.all([this.#recall(), this.#store.threads()]).catch(
      () => [],
    );
    const ids = [...new Set([...rows.map(({ id }) => id), ...stored, ...this.#untold.keys()])];
    const titled = async ({ id, title }: Thread): Promise<unknown> =>
      title ?? this.generateTitle(id, openingOf(await this.#store.load(id)));
    for (const id of ids) {
      const untold = this.#untold.get(id);
      if (!untold || this.#sent.has(untold)) continue;
      this.#tell(id, untold)
        .then((thread) => untold.isUnlisted && thread && titled(thread))
        .catch((error) => error.code === "not-found" || this.#report(error));
    }
    for (let at = 0; at < ids.length; at += LIMITS.largestPage) {
      for (const id of await this.#rpc.call<string[]>("deleted", ids.slice(at, at + LIMITS.largestPage))) {
        const messages: Message[] = await this.#store.load(id);
        if (messages.some(({ lendhand: turn }) => turn?.unsent)) this.written(id);
        if (!this.#untold.get(id)?.isUnlisted) this.#changed(id, null);
      }
    }
  }

  /** The hub's thread, with what the hub has yet to hear. */
  #asHere(thread: Thread | null): Thread | null {
    const untold = thread && this.#untold.get(thread.id);
    return untold ? (untold.isDeleted ? null : withChange(thread, untold)) : thread;
  }

  #changed(id: string, heard: Thread | null): void {
    const thread = this.#asHere(heard);
    if (thread) this.#store.revive(id);
    else this.#store.delete(id).catch(this.#report);
    this.#edit(id, (row) => (thread ? row && { ...row, ...thread } : row?.untold?.isDeleted && row));
    this.#listeners.tell(id, thread);
  }

  #edit(id: string, change: (row: Row | undefined) => Row | undefined): void {
    if (!this.#store.isSignedOut) this.#store.listed.update(id, change).catch(this.#report);
  }
}
