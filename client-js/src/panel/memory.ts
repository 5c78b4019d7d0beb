// What the panel remembers in one tab, for one user. Signing out forgets it.

import { keyFor, recall, remember } from "../storage/tab-memory.ts";

interface Kept {
  isOpen?: boolean;
  thread?: string;
  /** Text that was typed and not sent, by thread. */
  drafts?: Record<string, string | undefined>;
}

export class Memory {
  readonly #key: string;
  #kept: Kept;

  constructor(user: string) {
    this.#key = keyFor(user, "panel");
    this.#kept = JSON.parse(recall(this.#key) ?? "{}");
  }

  get kept(): Kept {
    return this.#kept;
  }

  keep(change: Kept): void {
    this.#kept = { ...this.#kept, ...change };
    remember(this.#key, JSON.stringify(this.#kept));
  }

  draft(thread: string): string {
    const { drafts = {} } = this.#kept;
    return (Object.hasOwn(drafts, thread) && drafts[thread]) || "";
  }

  keepDraft(thread: string, text: string): void {
    this.keep({ drafts: { ...this.#kept.drafts, [thread]: text || undefined } });
  }

  /** What is in the tab's storage is removed by the client. */
  forget(): void {
    this.#kept = {};
  }
}
