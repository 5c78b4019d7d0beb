// One thread's messages, in step with the browser's store and so with other tabs.
//
// Nothing is ever saved whole. A change shows at once, and is then applied again to whatever the store
// holds by that time. One that cannot be saved is kept, and tried again with the next.

import { isSame } from "../base/json.ts";
import { Listeners } from "../base/listeners.ts";
import { type ConversationStore, EMPTY, type Outbox, type Stored } from "../storage/conversations.ts";
import type { Message } from "../storage/messages.ts";

const STREAMING_SAVE_MS = 300;

export type Change = (messages: Message[], outbox: Outbox) => Message[];
export type OutboxChange = (outbox: Outbox) => Partial<Outbox>;

interface Unsaved {
  change(stored: Stored): Stored;
  key?: string;
}

export class History {
  readonly changes: Listeners = new Listeners();
  #shown: Stored = EMPTY;
  readonly #store: ConversationStore;
  readonly #thread: string;
  readonly #report: (error: unknown) => void;
  #unsaved: Unsaved[] = [];
  #last: Promise<void> = Promise.resolve();
  #next?: Promise<void>;
  #timer?: ReturnType<typeof setTimeout>;
  #isFailing = false;

  constructor(store: ConversationStore, thread: string, report: (error: unknown) => void) {
    this.#store = store;
    this.#thread = thread;
    this.#report = report;
  }

  get messages(): Message[] {
    return this.#shown.messages;
  }

  get outbox(): Outbox {
    return this.#shown.outbox;
  }

  /** Follows other tabs until the returned function is called. */
  follow(): () => void {
    const ends = [
      this.#store.watch((thread, by) => thread === this.#thread && by !== this && this.sync()),
      this.#store.signOuts.add(() => {
        this.#unsaved = [];
        this.#show(EMPTY);
      }),
    ];
    return () => {
      for (const end of ends) end();
    };
  }

  /** Resolves when it is saved, or has failed to be. */
  change(change: Change = (same) => same, changeOutbox?: OutboxChange): Promise<void> {
    this.#add(change, changeOutbox);
    return this.sync();
  }

  /** A change that the next with the same key makes needless. It is saved a little later. */
  stream(key: string, change: Change): void {
    if (this.#unsaved.at(-1)?.key === key) this.#unsaved.pop();
    this.#timer ??= setTimeout(this.sync, STREAMING_SAVE_MS);
    this.#add(change, undefined, key);
  }

  /** Saves what is unsaved, and reads what other tabs have saved. */
  readonly sync = (): Promise<void> => {
    this.#next ??= this.#last = this.#last.then(() => this.#exchange()).catch(this.#report);
    return this.#next;
  };

  #add(changeMessages: Change, changeOutbox?: OutboxChange, key?: string): void {
    const change = ({ messages, outbox }: Stored): Stored => ({
      messages: changeMessages(messages, outbox),
      outbox: changeOutbox ? { ...outbox, ...changeOutbox(outbox) } : outbox,
    });
    const changed = change(this.#shown);
    this.#unsaved.push({ change, key });
    this.#show(changed);
  }

  async #exchange(): Promise<void> {
    clearTimeout(this.#timer);
    this.#next = this.#timer = undefined;
    const saving = new Set(this.#unsaved);
    const applied = (changes: Iterable<Unsaved>, to: Stored): Stored =>
      [...changes].reduce((before, { change }) => change(before), to);
    let stored: Stored | undefined;
    try {
      stored = await (saving.size > 0
        ? this.#store.update(this.#thread, (before) => applied(saving, before), this)
        : this.#store.read(this.#thread));
      if (saving.size > 0) this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing) this.#report(error);
      this.#isFailing = true;
    }
    if (!stored) return;
    this.#unsaved = this.#unsaved.filter((entry) => !saving.has(entry));
    const { messages, outbox } = applied(this.#unsaved, stored);
    this.#show({
      messages: reusing(this.messages, messages),
      outbox: isSame(outbox, this.outbox) ? this.outbox : outbox,
    });
  }

  #show(stored: Stored): void {
    const isChanged = stored.messages !== this.messages || stored.outbox !== this.outbox;
    this.#shown = stored;
    if (isChanged) this.changes.tell();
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
