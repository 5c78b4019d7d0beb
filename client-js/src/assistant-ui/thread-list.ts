// ThreadHub as assistant-ui's thread list.

import type { AssistantRuntime, RemoteThreadListAdapter } from "@assistant-ui/react";
import { generateId } from "ai";
import { createAssistantStream } from "assistant-stream";
import { internalsOf, type Lendhand } from "../client.ts";
import type { Threads } from "../threads.ts";
import type { Thread } from "../wire.ts";

type Metadata = Awaited<ReturnType<RemoteThreadListAdapter["fetch"]>>;

export class ThreadList {
  readonly adapter: RemoteThreadListAdapter;
  readonly #client: Lendhand;
  readonly #threads: Threads;
  /** A new thread's socket opens before it is listed, so its name is chosen here. */
  readonly #names = new Map<string, string>();

  constructor(client: Lendhand) {
    if (!client.threads) throw new TypeError("This client was made without `threads: true`.");
    const threads = client.threads;
    this.#client = client;
    this.#threads = threads;
    const reported = <T>(call: Promise<T>): Promise<T> => {
      call.catch(internalsOf(client).report);
      return call;
    };
    const done = async (call: Promise<unknown>): Promise<void> => void (await reported(call));
    this.adapter = {
      async list(page) {
        const { threads: found, nextCursor } = await reported(threads.list(page));
        return { threads: found.map(metadata), nextCursor };
      },
      initialize: async (localId) => ({ remoteId: (await reported(threads.create(this.idFor(localId)))).id }),
      async fetch(id) {
        const thread = await reported(threads.get(id));
        if (!thread) throw new Error("This thread has been deleted.");
        return metadata(thread);
      },
      rename: (id, title) => done(threads.rename(id, title)),
      archive: (id) => done(threads.archive(id)),
      unarchive: (id) => done(threads.unarchive(id)),
      delete: (id) => done(threads.delete(id)),
      async generateTitle(id, messages) {
        const parts = messages.find(({ role }) => role === "user")?.content ?? [];
        const opening = parts.map((part) => (part.type === "text" ? part.text : "")).join(" ");
        const { title } = await threads.generateTitle(id, opening);
        return createAssistantStream((stream) => stream.appendText(title ?? ""));
      },
    };
  }

  idFor(localId: string): string {
    const name = this.#names.get(localId) ?? generateId();
    this.#names.set(localId, name);
    return name;
  }

  /** The thread that this tab had open before a reload. */
  get lastOpened(): string | undefined {
    return this.#inSession((key) => sessionStorage.getItem(key) || undefined);
  }

  readonly remember = (id: string | undefined): void => {
    this.#inSession((key) => sessionStorage.setItem(key, id ?? ""));
  };

  /** Shows changes made in other tabs. Returns a function that stops. */
  follow(runtime: AssistantRuntime): () => void {
    return this.#threads.subscribe(async (id, thread) => {
      if (thread === null && runtime.threads.mainItem.getState().remoteId === id) {
        await runtime.threads.switchToNewThread();
      }
      await runtime.threads.reload();
    });
  }

  /** A browser that blocks this blocks IndexedDB too, and that is reported. */
  #inSession<T>(work: (key: string) => T): T | undefined {
    try {
      return work(`lendhand:thread:${this.#client.user}`);
    } catch {
      return undefined;
    }
  }
}

function metadata({ id, status, title, lastMessageAt }: Thread): Metadata {
  return { remoteId: id, status, title: title ?? undefined, lastMessageAt: new Date(lastMessageAt) };
}
