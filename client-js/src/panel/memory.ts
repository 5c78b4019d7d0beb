// What the panel remembers in one tab, for one user. Signing out forgets it.

import { newId } from "../base/ids.ts";
import { keyFor, recall, remember } from "../storage/tab-memory.ts";

interface Kept {
  isOpen?: boolean;
  thread?: string;
  /** The thread that has no message yet, and so is in no list. "New thread" leads to it. */
  fresh?: string;
  /** Text that was typed and not sent, by thread. The key is a stored format. */
  drafts?: Record<string, string | undefined>;
}

export class Memory {
  readonly #key: string;
  readonly #only?: string;
  #kept: Kept;

  /** Without a list of threads, the user's one thread has their name. */
  constructor(user: string, hasThreads: boolean) {
    this.#key = keyFor(user, "panel");
    this.#only = hasThreads ? undefined : user;
    this.#kept = JSON.parse(recall(this.#key) ?? "{}");
  }

  get kept(): Kept {
    return this.#kept;
  }

  get fresh(): string {
    const { fresh = newId() } = this.#kept;
    if (fresh !== this.#kept.fresh) this.keep({ fresh });
    return fresh;
  }

  /** The thread that is open, or that will be. */
  get thread(): string {
    return this.#only ?? this.#kept.thread ?? this.fresh;
  }

  keep(change: Kept): void {
    this.#kept = { ...this.#kept, ...change };
    remember(this.#key, JSON.stringify(this.#kept));
  }

  typed(thread: string): string {
    const { drafts: typed = {} } = this.#kept;
    return (Object.hasOwn(typed, thread) && typed[thread]) || "";
  }

  keepTyped(thread: string, text: string): void {
    this.keep({ drafts: { ...this.#kept.drafts, [thread]: text || undefined } });
  }

  /** What is in the tab's storage is removed by the client. */
  forget(): void {
    this.#kept = {};
  }
}
