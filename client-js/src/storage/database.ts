// An IndexedDB database of one store, keyed by user and thread, whose failures name their cause.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { StorageError } from "../base/errors.ts";

const VERSION = 1;
const REASONS: Record<string, string> = {
  QuotaExceededError: "is full",
  VersionError: "was written by a later version of this app",
};

type Key = [user: string, thread: string, ...within: (string | number)[]];

/** A thread, or a place within one. */
type Path = string | (string | number)[];

/** The store's name stands as "rows" for the compiler. */
interface Layout<Value> extends DBSchema {
  rows: { key: Key; value: Value };
}

export class Database<Value> {
  readonly #name: string;
  readonly #store: "rows";
  readonly #user: string;
  #opened?: Promise<IDBPDatabase<Layout<Value>>>;

  constructor(name: string, store: string, user: string) {
    this.#name = name;
    this.#store = store as "rows";
    this.#user = user;
  }

  get(path: Path): Promise<Value | undefined> {
    return this.#attempt("read", (database) => database.get(this.#store, this.#key(path)));
  }

  all(path: Path = []): Promise<Value[]> {
    return this.#attempt("read", (database) => database.getAll(this.#store, this.#under(path)));
  }

  async threads(): Promise<string[]> {
    const keys = await this.#attempt("read", (database) => database.getAllKeys(this.#store, this.#under([])));
    return keys.map(([, thread]) => thread);
  }

  /** No other tab can write between the read and the write. `undefined` is no row. */
  update(path: Path, change: (value: Value | undefined) => Value | undefined): Promise<void> {
    return this.#attempt("saved", async (database) => {
      const { store, done } = database.transaction(this.#store, "readwrite");
      const write = async (key: Key): Promise<unknown> => {
        const before = await store.get(key);
        const after = change(before);
        if (after !== before) return after === undefined ? store.delete(key) : store.put(after, key);
      };
      await Promise.all([write(this.#key(path)), done]);
    });
  }

  /** With no thread named, all of the user's. */
  delete(path: Path = []): Promise<void> {
    return this.#attempt("deleted", (database) => database.delete(this.#store, this.#under(path)));
  }

  #key(path: Path): Key {
    return [this.#user, path].flat() as Key;
  }

  /** An array sorts after every string, so this range is exactly the keys that start so. */
  #under(path: Path): IDBKeyRange {
    return IDBKeyRange.bound(this.#key(path), [...this.#key(path), []]);
  }

  async #attempt<T>(verb: string, work: (database: IDBPDatabase<Layout<Value>>) => Promise<T>): Promise<T> {
    try {
      this.#opened ??= this.#open();
      return await work(await this.#opened);
    } catch (cause) {
      this.#close();
      const reason = REASONS[(cause as Error | undefined)?.name ?? ""] ?? "is blocked or damaged";
      throw new StorageError(`The conversation could not be ${verb}: this browser's storage ${reason}.`, {
        cause,
      });
    }
  }

  #open(): Promise<IDBPDatabase<Layout<Value>>> {
    return new Promise((resolve, reject) => {
      openDB<Layout<Value>>(this.#name, VERSION, {
        upgrade: (database) => void database.createObjectStore(this.#store),
        blocked: () => reject(new Error("Another tab holds an older version open.")),
        blocking: () => this.#close(),
        terminated: () => this.#close(),
      }).then(resolve, reject);
    });
  }

  #close(): void {
    this.#opened?.then(
      (database) => database.close(),
      () => {},
    );
    this.#opened = undefined;
  }
}
