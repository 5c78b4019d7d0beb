// ThreadHub as assistant-ui's thread list.

import type { AssistantRuntime, RemoteThreadListAdapter } from "@assistant-ui/react";
import { createAssistantStream } from "assistant-stream";
import { LendhandError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import type { Thread } from "../base/wire.ts";
import { internalsOf, type Lendhand } from "../client/client.ts";
import { keyFor, recall, remember } from "../storage/tab-memory.ts";
import { Listing } from "../threads/listing.ts";

type Metadata = Awaited<ReturnType<RemoteThreadListAdapter["fetch"]>>;

export class ThreadList {
  readonly adapter: RemoteThreadListAdapter;
  readonly #key: string;
  readonly #listing: Listing;
  /** A new thread's socket opens before it is listed, so its name is chosen here. */
  readonly #names = new Map<string, string>();

  constructor(client: Lendhand) {
    const { threads, conversations, report } = internalsOf(client);
    if (!threads) throw new TypeError("This client was made without `threads: true`.");
    const listing = new Listing(threads, conversations, report);
    this.#key = keyFor(client.user, "thread");
    this.#listing = listing;
    const reported = <T>(call: Promise<T>): Promise<T> => {
      call.catch(report);
      return call;
    };
    const done = async (call: Promise<unknown>): Promise<void> => void (await reported(call));
    this.adapter = {
      async list(page) {
        const { threads: found, nextCursor } = await (page?.after
          ? reported(listing.more(page.after))
          : listing.shown());
        return { threads: found.map(metadata), nextCursor };
      },
      // It does not wait for the hub, since the first message is saved only afterwards.
      initialize: async (localId) => {
        threads.written(this.idFor(localId));
        return { remoteId: this.idFor(localId) };
      },
      async fetch(id) {
        const thread = await reported(listing.get(id));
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

  /** Shows changes made in other tabs. Returns a function that stops. */
  follow(runtime: AssistantRuntime): () => void {
    return this.#listing.follow(async (deleted) => {
      if (deleted && runtime.threads.mainItem.getState().remoteId === deleted)
        await runtime.threads.switchToNewThread();
      await runtime.threads.reload();
    });
  }
}

function metadata({ id, status, title, lastMessageAt }: Thread): Metadata {
  return { remoteId: id, status, title: title ?? undefined, lastMessageAt: new Date(lastMessageAt) };
}
