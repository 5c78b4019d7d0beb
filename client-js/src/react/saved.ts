// Keeps a chat's messages in the browser's store, and in step with other tabs.

import type { UseChatHelpers } from "@ai-sdk/react";
import type { UIMessage } from "ai";
import { useEffect, useMemo, useState } from "react";
import { closeCalls, pendingCalls } from "../calls.ts";
import { internalsOf, type Lendhand } from "../client.ts";
import { useLatest } from "./latest.ts";

const STREAMING_SAVE_MS = 300;

class Keeper {
  /** What the store holds, as far as this tab knows. Unset until it has been read, and nothing is saved over it. */
  #known?: string;
  #unsaved?: UIMessage[];
  #timer?: ReturnType<typeof setTimeout>;
  #failing = false;
  readonly #client: Lendhand;
  readonly #thread: string;

  constructor(client: Lendhand, thread: string) {
    this.#client = client;
    this.#thread = thread;
  }

  /** A call that was open when the page went may have run, so it is closed and never run again. */
  async load(): Promise<UIMessage[] | undefined> {
    try {
      const messages = closeCalls(await this.#client.conversations.load(this.#thread));
      this.#known = JSON.stringify(messages);
      return messages;
    } catch (error) {
      internalsOf(this.#client).report(error);
    }
  }

  keep(messages: UIMessage[], streaming: boolean): void {
    this.#unsaved = messages;
    if (streaming) this.#timer ??= setTimeout(this.flush, STREAMING_SAVE_MS);
    else this.flush();
  }

  readonly flush = (): void => {
    const messages = this.#unsaved;
    clearTimeout(this.#timer);
    this.#timer = this.#unsaved = undefined;
    const json = JSON.stringify(messages);
    if (!messages || this.#known === undefined || json === this.#known) return;
    this.#known = json;
    this.#client.conversations.save(this.#thread, messages).then(
      () => {
        this.#failing = false;
      },
      (error) => {
        if (!this.#failing) internalsOf(this.#client).report(error);
        this.#failing = true;
      },
    );
  };
}

/** Returns whether the stored messages are in the chat. */
export function useSaved(client: Lendhand, thread: string, chat: UseChatHelpers<UIMessage>): boolean {
  const keeper = useMemo(() => new Keeper(client, thread), [client, thread]);
  const [filled, setFilled] = useState<{ keeper: Keeper; awaited?: string }>();
  const latest = useLatest(chat);

  useEffect(() => {
    let current = true;
    void keeper.load().then((stored = []) => {
      if (!current) return;
      const ids = new Set(stored.map(({ id }) => id));
      latest.current.setMessages((since) => [...stored, ...since.filter(({ id }) => !ids.has(id))]);
      setFilled({ keeper, awaited: stored[0]?.id });
    });
    const unsubscribe = client.conversations.subscribe(async (changed) => {
      if (changed === undefined) return latest.current.setMessages([]);
      const stored = changed === thread && isIdle(latest.current) && (await keeper.load());
      if (stored && current && isIdle(latest.current)) latest.current.setMessages(stored);
    });
    addEventListener("pagehide", keeper.flush);
    return () => {
      current = false;
      unsubscribe();
      removeEventListener("pagehide", keeper.flush);
      keeper.flush();
    };
  }, [client, thread, keeper, latest]);

  // The hook throttles its renders, so the loaded messages can arrive a render late.
  const arrived = filled?.keeper === keeper && (!filled.awaited || chat.messages[0]?.id === filled.awaited);
  useEffect(() => {
    if (arrived && filled.awaited) setFilled({ keeper });
  }, [arrived, filled, keeper]);
  useEffect(() => {
    if (arrived) keeper.keep(chat.messages, chat.status === "streaming");
  }, [arrived, keeper, chat.messages, chat.status]);
  return arrived;
}

export function isRunning({ status }: UseChatHelpers<UIMessage>): boolean {
  return status === "submitted" || status === "streaming";
}

function isIdle(chat: UseChatHelpers<UIMessage>): boolean {
  return !isRunning(chat) && pendingCalls(chat.messages).length === 0;
}
