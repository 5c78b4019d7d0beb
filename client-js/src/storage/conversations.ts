// One user's conversations in this browser, shared by its tabs. The databases' layouts are stored formats.

import type { UIMessage } from "ai";
import { Database } from "./database.ts";
import type { Thread } from "../base/wire.ts";

const NAME = "lendhand";

type News = { user: string } & ({ changed: string } | { signedOut: true });
/** `isUnlisted` marks a thread with a message that the hub has not heard of. */
export type Listed = Thread & { isUnlisted?: boolean };
type Listener = (thread?: string) => void;

export interface Conversations {
  load(thread: string): Promise<UIMessage[]>;
  /** Does nothing once the thread is deleted or the user has signed out, so a late save revives nothing. */
  save(thread: string, messages: UIMessage[]): Promise<void>;
  delete(thread: string): Promise<void>;
  /** Lets a deleted thread's name be saved under again. */
  revive(thread: string): void;
  /** Hears when another tab has saved a thread. With no thread named, the user has signed out. */
  subscribe(listener: (thread?: string) => void): () => void;
  signOut(erase: boolean): Promise<void>;
}

export class ConversationStore implements Conversations {
  /** The threads that this browser knows of, for when the hub cannot be reached. */
  readonly listed: Database<Listed>;
  readonly #user: string;
  /** The value is the JSON text of a thread's messages. */
  readonly #database: Database<string>;
  readonly #onSignOut: () => void;
  readonly #listeners = new Set<Listener>();
  readonly #watchers = new Set<Listener>();
  readonly #deleted = new Set<string>();
  #channel?: BroadcastChannel;
  #signedOut = false;

  constructor(user: string, onSignOut: () => void) {
    this.listed = new Database("lendhand-threads", "threads", user);
    this.#user = user;
    this.#database = new Database(NAME, "conversations", user);
    this.#onSignOut = onSignOut;
  }

  get isSignedOut(): boolean {
    return this.#signedOut;
  }

  async load(thread: string): Promise<UIMessage[]> {
    return this.#signedOut ? [] : JSON.parse((await this.#database.get(thread)) ?? "[]");
  }

  async save(thread: string, messages: UIMessage[]): Promise<void> {
    const json = JSON.stringify(messages);
    await this.#write(thread, () => json);
  }

  /** Applies a change to what is stored, and gives the outcome. Nothing, where `save` would do nothing. */
  async update(
    thread: string,
    change: (stored: UIMessage[]) => UIMessage[],
    by: Listener,
  ): Promise<UIMessage[] | undefined> {
    let messages: UIMessage[] | undefined;
    const edit = (json: string): string => {
      messages = change(JSON.parse(json));
      return JSON.stringify(messages);
    };
    await this.#write(thread, edit, by);
    return messages;
  }

  threads(): Promise<string[]> {
    return this.#database.threads();
  }

  async delete(thread: string): Promise<void> {
    this.#deleted.add(thread);
    await this.#database.delete(thread);
  }

  revive(thread: string): void {
    this.#deleted.delete(thread);
  }

  subscribe(listener: Listener): () => void {
    this.#tabs();
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Like `subscribe`, but it also hears what others in this tab save. */
  watch(listener: Listener): () => void {
    const unsubscribe = this.subscribe(listener);
    this.#watchers.add(listener);
    return () => {
      unsubscribe();
      this.#watchers.delete(listener);
    };
  }

  async signOut(erase: boolean): Promise<void> {
    this.#tabs().postMessage({ user: this.#user, signedOut: true } satisfies News);
    this.#end();
    if (erase) await Promise.all([this.#database.delete(), this.listed.delete()]);
  }

  async #write(thread: string, edit: (json: string) => string, by?: Listener): Promise<void> {
    let isChanged = false;
    await this.#database.update(thread, (before = "[]") => {
      const after = this.#signedOut || this.#deleted.has(thread) ? before : edit(before);
      isChanged = after !== before;
      return after === "[]" ? undefined : after;
    });
    if (!isChanged) return;
    this.#tabs().postMessage({ user: this.#user, changed: thread } satisfies News);
    for (const watcher of this.#watchers) if (watcher !== by) watcher(thread);
  }

  #end(): void {
    this.#signedOut = true;
    this.#onSignOut();
    for (const listener of this.#listeners) listener();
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
}
