// The user's thread list, on ThreadHub.

import type { AgentClient } from "agents/client";
import { type Connection, onNotice } from "./connection.ts";
import type { Conversations } from "./conversations.ts";
import type { Thread, ThreadPage } from "./wire.ts";

const CALL_TIMEOUT_MS = 30_000;
/** An unused socket is closed after this long, so a client that has been replaced does not keep one. */
const LINGER_MS = 5_000;

export class Threads {
  readonly #connection: Connection;
  readonly #name: string;
  readonly #conversations: Conversations;
  readonly #report: (error: unknown) => void;
  readonly #listeners = new Set<(id?: string, thread?: Thread | null) => void>();
  #link?: { socket: AgentClient; close(): void };
  #calls = 0;

  constructor(
    connection: Connection,
    name: string,
    conversations: Conversations,
    report: (error: unknown) => void,
  ) {
    this.#connection = connection;
    this.#name = name;
    this.#conversations = conversations;
    this.#report = report;
  }

  /** Newest first, archived ones included. */
  list(options: { after?: string; limit?: number } = {}): Promise<ThreadPage> {
    return this.#call("list", options);
  }

  create(id?: string): Promise<Thread> {
    return this.#call("create", id);
  }

  get(id: string): Promise<Thread | null> {
    return this.#call("get", id);
  }

  rename(id: string, title: string): Promise<Thread> {
    return this.#call("rename", id, title);
  }

  archive(id: string): Promise<Thread> {
    return this.#call("archive", id);
  }

  unarchive(id: string): Promise<Thread> {
    return this.#call("unarchive", id);
  }

  /** Moves the thread to the top of the list. */
  touch(id: string): Promise<Thread> {
    return this.#call("touch", id);
  }

  /** Titles an untitled thread from its opening message. */
  generateTitle(id: string, opening: string): Promise<Thread> {
    return this.#call("generateTitle", id, opening.slice(0, 2_000));
  }

  /** Deletes it on the server and in this browser. */
  async delete(id: string): Promise<void> {
    await this.#call("delete", id);
    await this.#conversations.delete(id);
  }

  /** Hears of each change, from any tab; `null` is a deletion. After a reconnect it is called with nothing. */
  subscribe(listener: (id?: string, thread?: Thread | null) => void): () => void {
    this.#hub();
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
      this.#release();
    };
  }

  #call<T>(method: string, ...args: unknown[]): Promise<T> {
    this.#calls++;
    return this.#hub()
      .call<T>(method, args, { timeout: CALL_TIMEOUT_MS })
      .finally(() => {
        this.#calls--;
        this.#release();
      });
  }

  #release(): void {
    setTimeout(() => {
      if (this.#calls > 0 || this.#listeners.size > 0) return;
      this.#link?.close();
      this.#link = undefined;
    }, LINGER_MS);
  }

  #hub(): AgentClient {
    if (this.#link) return this.#link.socket;
    const socket = this.#connection.socket("thread-hub", this.#name);
    onNotice(socket, (notice) => {
      if (notice.type !== "lendhand_thread") return;
      if (notice.thread) this.#conversations.revive(notice.id);
      else this.#conversations.delete(notice.id).catch(this.#report);
      for (const listener of this.#listeners) listener(notice.id, notice.thread);
    });
    let opens = 0;
    socket.addEventListener("open", () => {
      if (opens++ > 0) for (const listener of this.#listeners) listener();
    });
    this.#link = { socket, close: this.#connection.open(socket) };
    return socket;
  }
}
