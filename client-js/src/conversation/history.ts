// One thread's messages, in step with the browser's store and so with other tabs.
//
// Nothing is ever saved whole. A change shows at once, and is then applied again to whatever the store
// holds by that time. One that cannot be saved is kept, and tried again with the next.

import type { ConversationStore } from "../storage/conversations.ts";
import type { Message } from "../storage/messages.ts";

const STREAMING_SAVE_MS = 300;

export type Change = (messages: Message[]) => Message[];

export class History {
  messages: Message[] = [];
  readonly #store: ConversationStore;
  readonly #thread: string;
  readonly #report: (error: unknown) => void;
  readonly #listeners = new Set<() => void>();
  #unsaved: { change: Change; key?: string }[] = [];
  #last: Promise<void> = Promise.resolve();
  #next?: Promise<void>;
  #timer?: ReturnType<typeof setTimeout>;
  #isFailing = false;

  constructor(store: ConversationStore, thread: string, report: (error: unknown) => void) {
    this.#store = store;
    this.#thread = thread;
    this.#report = report;
  }

  /** Follows other tabs until the returned function is called. */
  follow(): () => void {
    return this.#store.watch(this.#hear);
  }

  subscribe(listener: () => void): void {
    this.#listeners.add(listener);
  }

  /** Resolves when it is saved, or has failed to be. */
  change(change: Change): Promise<void> {
    const changed = change(this.messages);
    this.#unsaved.push({ change });
    this.#show(changed);
    return this.sync();
  }

  /** A change that the next with the same key makes needless. It is saved a little later. */
  stream(key: string, change: Change): void {
    if (this.#unsaved.at(-1)?.key === key) this.#unsaved.pop();
    this.#unsaved.push({ change, key });
    this.#timer ??= setTimeout(this.sync, STREAMING_SAVE_MS);
    this.#show(change(this.messages));
  }

  /** Saves what is unsaved, and reads what other tabs have saved. */
  readonly sync = (): Promise<void> => {
    this.#next ??= this.#last = this.#last.then(() => this.#exchange()).catch(this.#report);
    return this.#next;
  };

  /** Resolves once `holds` does, or once `signal` has aborted. */
  until(holds: () => boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!signal.aborted && !holds()) return;
        this.#listeners.delete(check);
        signal.removeEventListener("abort", check);
        resolve();
      };
      this.#listeners.add(check);
      signal.addEventListener("abort", check);
      check();
    });
  }

  readonly #hear = (thread?: string): void => {
    if (thread === undefined) {
      this.#unsaved = [];
      this.#show([]);
    } else if (thread === this.#thread) void this.sync();
  };

  async #exchange(): Promise<void> {
    clearTimeout(this.#timer);
    this.#next = this.#timer = undefined;
    const saving = new Set(this.#unsaved);
    const applied = (changes: Iterable<{ change: Change }>, to: Message[]): Message[] =>
      [...changes].reduce((messages, { change }) => change(messages), to);
    let stored: Message[] | undefined;
    try {
      stored = await (saving.size > 0
        ? this.#store.update(this.#thread, (messages) => applied(saving, messages), this.#hear)
        : this.#store.load(this.#thread));
      if (saving.size > 0) this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing) this.#report(error);
      this.#isFailing = true;
    }
    if (!stored) return;
    this.#unsaved = this.#unsaved.filter((entry) => !saving.has(entry));
    this.#show(reusing(this.messages, applied(this.#unsaved, stored)));
  }

  #show(messages: Message[]): void {
    if (messages === this.messages) return;
    this.messages = messages;
    for (const listener of [...this.#listeners]) listener();
  }
}

/** Keeps the objects of messages that have not changed, so that they are not drawn again. */
function reusing(before: Message[], after: Message[]): Message[] {
  const known = new Map(before.map((message) => [message.id, message]));
  const reused = after.map((message) => {
    const old = known.get(message.id);
    return old && JSON.stringify(old) === JSON.stringify(message) ? old : message;
  });
  return reused.length === before.length && reused.every((message, at) => message === before[at])
    ? before
    : reused;
}
