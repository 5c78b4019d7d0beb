// ThreadHub as assistant-ui's thread list.

import type { AssistantRuntime, RemoteThreadListAdapter } from "@assistant-ui/react";
import { createAssistantStream } from "assistant-stream";
import { LendhandError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { sleep } from "../base/sleep.ts";
import type { Thread } from "../base/wire.ts";
import { internalsOf, type Lendhand } from "../client/client.ts";
import { keyFor, recall, remember } from "../storage/tab-memory.ts";
import { type Listing, PATIENCE_MS } from "../threads/listing.ts";
import { untitled } from "../threads/rows.ts";

type Metadata = Awaited<ReturnType<RemoteThreadListAdapter["fetch"]>>;

export class ThreadList {
  readonly adapter: RemoteThreadListAdapter;
  readonly #key: string;
  readonly #listing: Listing;
  /** A new thread's socket opens before it is listed, so its name is chosen here. */
  readonly #names = new Map<string, string>();

  constructor(client: Lendhand) {
    const { threads, report } = internalsOf(client);
    if (!threads) throw new TypeError("This client was made without `threads: true`.");
    const { listing } = threads;
    this.#key = keyFor(client.user, "thread");
    this.#listing = listing;
    // The list shows a change at once, and assistant-ui would hold the next one back until the hub had answered.
    const done = async (call: Promise<unknown>): Promise<void> => void call.catch(report);
    this.adapter = {
      async list(page) {
        await (page?.after
          ? Promise.all([listing.more("regular"), listing.more("archived")])
          : listing.ready());
        const shelves = [listing.shown("regular"), listing.shown("archived")];
        const nextCursor = shelves.some(({ hasMore }) => hasMore) ? "older" : undefined;
        return { threads: shelves.flatMap((shelf) => shelf.threads.map(metadata)), nextCursor };
      },
      // It does not wait for the hub, since the first message is saved only afterwards.
      initialize: async (localId) => {
        threads.written(this.idFor(localId));
        return { remoteId: this.idFor(localId) };
      },
      async fetch(id) {
        await listing.recall(id);
        // A thread opens even if the hub cannot be reached.
        const unheard = sleep(PATIENCE_MS).then(() => untitled(id, Date.now()));
        const thread = listing.get(id) ?? (await Promise.race([threads.get(id), unheard]));
        if (!thread) throw new LendhandError("not-found", "This thread has been deleted.");
        return metadata(thread);
      },
      rename: (id, title) => done(threads.rename(id, title)),
      archive: (id) => done(threads.archive(id)),
      unarchive: (id) => done(threads.unarchive(id)),
      delete: (id) => done(threads.delete(id)),
      async generateTitle(id, messages) {
        const parts = messages.find(({ role }) => role === "user")?.content ?? [];
        const opening = parts.map((part) => (part.type === "text" ? part.text : "")).join(" ");
        // A thread that the hub could not be told of is titled when it can.
        const thread = await threads.generateTitle(id, opening).catch(() => undefined);
        return createAssistantStream((stream) => stream.appendText(thread?.title ?? ""));
      },
    };
  }

  idFor(localId: string): string {
    const name = this.#names.get(localId) ?? newId();
    this.#names.set(localId, name);
    return name;
  }

  /** The thread that this tab had open before a reload. */
  get lastOpened(): string | undefined {
    return recall(this.#key);
  }

  readonly remember = (id: string | undefined): void => remember(this.#key, id);

  /** Shows the list's changes, a burst of them at once. Returns a function that stops. */
  follow(runtime: AssistantRuntime): () => void {
    let timer: ReturnType<typeof setTimeout> | undefined;
    return this.#listing.follow(async (deleted) => {
      if (deleted && runtime.threads.mainItem.getState().remoteId === deleted)
        await runtime.threads.switchToNewThread();
      clearTimeout(timer);
      timer = setTimeout(() => runtime.threads.reload());
    });
  }
}

function metadata({ id, status, title, lastMessageAt }: Thread): Metadata {
  return { remoteId: id, status, title: title ?? undefined, lastMessageAt: new Date(lastMessageAt) };
}
