// One user's conversations in IndexedDB. The database's layout is a stored format.

import type { UIMessage } from "ai";
import { type DBSchema, type IDBPDatabase, openDB } from "idb";

const NAME = "lendhand";
const VERSION = 1;

interface Layout extends DBSchema {
  /** The value is the JSON text of a thread's messages. */
  conversations: { key: [user: string, thread: string]; value: string };
}

type News = { user: string } & ({ changed: string } | { signedOut: true });

/** The browser's store is full, blocked or from a later release. `cause` has the browser's error. */
export class StorageError extends Error {
  override name = "StorageError";
}

export class Conversations {
  readonly #user: string;
  readonly #onSignOut: () => void;
  readonly #listeners = new Set<(thread?: string) => void>();
  readonly #deleted = new Set<string>();
  #database?: Promise<IDBPDatabase<Layout>>;
  #channel?: BroadcastChannel;
  #signedOut = false;

  constructor(user: string, onSignOut: () => void) {
    this.#user = user;
    this.#onSignOut = onSignOut;
  }

  async load(thread: string): Promise<UIMessage[]> {
    if (this.#signedOut) return [];
    return this.#attempt("read", async (database) =>
      JSON.parse((await database.get("conversations", [this.#user, thread])) ?? "[]"),
    );
  }

  /** Does nothing once the thread is deleted or the user has signed out, so a late save revives nothing. */
  async save(thread: string, messages: UIMessage[]): Promise<void> {
    const json = JSON.stringify(messages);
    await this.#attempt("saved", async (database) => {
      if (this.#signedOut || this.#deleted.has(thread)) return;
      if (messages.length > 0) await database.put("conversations", json, [this.#user, thread]);
      else await database.delete("conversations", [this.#user, thread]);
      this.#tell({ user: this.#user, changed: thread });
    });
  }

  async delete(thread: string): Promise<void> {
    this.#deleted.add(thread);
    await this.#attempt("deleted", (database) => database.delete("conversations", [this.#user, thread]));
  }

  /** Lets a deleted thread's name be saved under again. */
  revive(thread: string): void {
    this.#deleted.delete(thread);
  }

  /** Hears when another tab has saved a thread. With no thread named, the user has signed out. */
  subscribe(listener: (thread?: string) => void): () => void {
    this.#tabs();
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async signOut(erase: boolean): Promise<void> {
    this.#tell({ user: this.#user, signedOut: true });
    this.#end();
    // An array sorts after every string, so this range is exactly the user's keys.
    const theirs = IDBKeyRange.bound([this.#user], [this.#user, []]);
    if (erase) await this.#attempt("deleted", (database) => database.delete("conversations", theirs));
  }

  #end(): void {
    this.#signedOut = true;
    this.#onSignOut();
    for (const listener of this.#listeners) listener();
  }

  #tell(news: News): void {
    this.#tabs().postMessage(news);
  }

  #tabs(): BroadcastChannel {
    if (!this.#channel) {
      this.#channel = new BroadcastChannel(NAME);
      this.#channel.onmessage = ({ data }: MessageEvent<News>) => {
        if (data.user !== this.#user) return;
        if ("signedOut" in data) this.#end();
        else for (const listener of this.#listeners) listener(data.changed);
      };
    }
    return this.#channel;
  }

  async #attempt<T>(verb: string, work: (database: IDBPDatabase<Layout>) => Promise<T>): Promise<T> {
    try {
      this.#database ??= this.#open();
      return await work(await this.#database);
    } catch (cause) {
      this.#close();
      const reasons: Record<string, string> = {
        QuotaExceededError: "is full",
        VersionError: "was written by a later version of this app",
      };
      const reason = reasons[(cause as Error | undefined)?.name ?? ""] ?? "is blocked or damaged";
      throw new StorageError(`The conversation could not be ${verb}: this browser's storage ${reason}.`, {
        cause,
      });
    }
  }

  #open(): Promise<IDBPDatabase<Layout>> {
    return new Promise((resolve, reject) => {
      openDB<Layout>(NAME, VERSION, {
        upgrade: (database) => void database.createObjectStore("conversations"),
        blocked: () => reject(new Error("Another tab holds an older version open.")),
        blocking: () => this.#close(),
        terminated: () => this.#close(),
      }).then(resolve, reject);
    });
  }

  #close(): void {
    this.#database?.then(
      (database) => database.close(),
      () => {},
    );
    this.#database = undefined;
  }
}
