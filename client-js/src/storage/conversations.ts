// One user's conversations in this browser, shared by its tabs. The databases' layouts are stored formats.

import { Listeners } from "../base/listeners.ts";
import type { UIMessage } from "../base/ui-message.ts";
import type { Thread } from "../base/wire.ts";
import { Database } from "./database.ts";
import type { Done, Message } from "./messages.ts";

const NAME = "lendhand";

type News = { user: string } & ({ changed: string } | { signedOut: true });
/** `isUnlisted` marks a thread with a message that the hub has not heard of. */
export type Listed = Thread & { isUnlisted?: boolean };

/** What the server has yet to be told of a thread. */
export interface Outbox {
  /** What the person has done since their last message. */
  ran: (Done & { key: string })[];
  /** The ids of messages that were taken out, and of those that were changed. */
  removed: string[];
  edited: string[];
}

export interface Stored {
  messages: Message[];
  outbox: Outbox;
}

export const EMPTY: Stored = { messages: [], outbox: { ran: [], removed: [], edited: [] } };

/** An outbox rides on an empty message at the end, so that it is saved together with what it speaks of. */
function encode({ messages, outbox }: Stored): string {
  const isEmpty = Object.values(outbox).every(({ length }) => length === 0);
  return JSON.stringify(
    isEmpty ? messages : [...messages, { id: "outbox", role: "system", parts: [], outbox }],
  );
}

function decode(json = "[]"): Stored {
  const messages = JSON.parse(json);
  return { outbox: messages.at(-1)?.outbox ? messages.pop().outbox : EMPTY.outbox, messages };
}

export interface Conversations {
  load(thread: string): Promise<UIMessage[]>;
  /** Does nothing once the thread is deleted or the user has signed out, so a late save revives nothing. */
  save(thread: string, messages: UIMessage[]): Promise<void>;
  delete(thread: string): Promise<void>;
}

export class ConversationStore implements Conversations {
  /** The threads that this browser knows of, for when the hub cannot be reached. */
  readonly listed: Database<Listed>;
  /** What each change to a collection has written, by thread and call. It is too much to save with the messages. */
  readonly changes: Database<unknown>;
  /** Those who hear when the user has signed out, in any tab. */
  readonly signOuts: Listeners = new Listeners();
  readonly #user: string;
  /** The value is the JSON text of a thread's messages. */
  readonly #database: Database<string>;
  readonly #saves = new Listeners<[thread: string, by?: object]>();
  readonly #deleted = new Set<string>();
  #channel?: BroadcastChannel;
  #signedOut = false;

  constructor(user: string) {
    this.listed = new Database("lendhand-threads", "threads", user);
    this.changes = new Database("lendhand-changes", "changes", user);
    this.#user = user;
    this.#database = new Database(NAME, "conversations", user);
  }

  get isSignedOut(): boolean {
    return this.#signedOut;
  }

  /** Whether anything may still be saved for this thread. */
  keeps(thread: string): boolean {
    return !this.#signedOut && !this.#deleted.has(thread);
  }

  async load(thread: string): Promise<UIMessage[]> {
    return (await this.read(thread)).messages;
  }

  async read(thread: string): Promise<Stored> {
    return decode(this.#signedOut ? undefined : await this.#database.get(thread));
  }

  async save(thread: string, messages: UIMessage[]): Promise<void> {
    await this.update(thread, ({ outbox }) => ({ messages, outbox }));
  }

  /** Applies a change to what is stored, and gives the outcome. Nothing, where `save` would do nothing. */
  async update(thread: string, change: (stored: Stored) => Stored, by?: object): Promise<Stored | undefined> {
    let stored: Stored | undefined;
    let isChanged = false;
    await this.#database.update(thread, (before = "[]") => {
      stored = this.keeps(thread) ? change(decode(before)) : undefined;
      const after = stored ? encode(stored) : before;
      isChanged = after !== before;
      return after === "[]" ? undefined : after;
    });
    if (isChanged) {
      this.#tabs().postMessage({ user: this.#user, changed: thread } satisfies News);
      this.#saves.tell(thread, by);
      if (stored?.messages.length === 0) await this.changes.delete(thread);
    }
    return stored;
  }

  threads(): Promise<string[]> {
    return this.#database.threads();
  }

  async delete(thread: string): Promise<void> {
    this.#deleted.add(thread);
    await Promise.all([this.#database.delete(thread), this.changes.delete(thread)]);
  }

  /** Lets a deleted thread's name be saved under again. */
  revive(thread: string): void {
    this.#deleted.delete(thread);
  }

  /** Hears when a thread has been saved, in any tab. `by` is what this tab gave to `update`. */
  watch(listener: (thread: string, by?: object) => void): () => void {
    this.#tabs();
    return this.#saves.add(listener);
  }

  async signOut(erase: boolean): Promise<void> {
    this.#tabs().postMessage({ user: this.#user, signedOut: true } satisfies News);
    this.#end();
    if (erase) await Promise.all([this.#database.delete(), this.listed.delete(), this.changes.delete()]);
  }

  #end(): void {
    this.#signedOut = true;
    this.signOuts.tell();
  }

  #tabs(): BroadcastChannel {
    if (!this.#channel) {
      this.#channel = new BroadcastChannel(NAME);
      this.#channel.onmessage = ({ data }: MessageEvent<News>) => {
        if (data.user !== this.#user) return;
        if ("signedOut" in data) this.#end();
        else this.#saves.tell(data.changed);
      };
    }
    return this.#channel;
  }
}
