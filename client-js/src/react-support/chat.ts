// The chat for hosts that draw it themselves.

import type { AbstractChat, UIMessage } from "ai";
import { useMemo, useSyncExternalStore } from "react";
import type { Lendhand } from "../client/client.ts";
import type { LendhandError } from "../base/errors.ts";
import { type ChatOptions, lentBy } from "../client/sessions.ts";
import { Session } from "../conversation/session.ts";
import { useLatest } from "./latest.ts";

type Methods =
  | "sendMessage"
  | "regenerate"
  | "stop"
  | "resumeStream"
  | "addToolResult"
  | "addToolOutput"
  | "addToolApprovalResponse"
  | "clearError"
  | "experimental_removeQueuedMessage"
  | "experimental_sendQueuedMessageNow";

/** The shape of `useAgentChat`'s result. */
export type Chat = Pick<
  AbstractChat<UIMessage>,
  Methods | "status" | "messages" | "experimental_queuedMessages"
> &
  Pick<Session, "setMessages" | "clearHistory"> & {
    readonly id: string;
    error: LendhandError | undefined;
    /** False until the stored conversation has been read. */
    isLoaded: boolean;
    isStreaming: boolean;
    isServerStreaming: boolean;
    isRecovering: boolean;
    isToolContinuation: boolean;
    connectionError: LendhandError | null;
  };

const NONE: UIMessage[] = [];
const nothing = async (): Promise<void> => {};

/** `useAgentChat`'s result, with the conversation saved and the tools run. */
export function useLendhandChat(client: Lendhand, options: ChatOptions = {}): Chat {
  const latest = useLatest(options);
  const { thread = client.user } = options;
  return useChatOf(
    useMemo(
      () =>
        new Session(
          client,
          thread,
          lentBy(() => latest.current),
        ),
      [client, thread, latest],
    ),
  );
}

export function useChatOf(session: Session): Chat {
  const read = (): Session["state"] => session.state;
  const state = useSyncExternalStore(session.subscribe, read, read);
  const { messages, status, error, isLoaded, isBusy, calls, connectionError = null } = state;
  const isRunning = status === "submitted" || status === "streaming";
  const hasCalls = (message?: UIMessage): boolean => !!message?.parts.some((part) => "toolCallId" in part);
  const { sendMessage, regenerate, stop, setMessages, addToolOutput, clearError, clearHistory } = session;
  return {
    id: session.thread,
    ...{ messages, status, error, isLoaded, connectionError },
    ...{ sendMessage, regenerate, stop, setMessages, addToolOutput, clearError, clearHistory },
    addToolResult: addToolOutput,
    isStreaming: isBusy,
    isServerStreaming: isBusy && !isRunning && calls.length === 0,
    isRecovering: error?.code === "disconnected",
    isToolContinuation:
      isRunning && messages.slice(messages.findLastIndex(({ role }) => role === "user")).some(hasCalls),
    addToolApprovalResponse: session.addToolApprovalResponse,
    // A session resumes by itself, and keeps its own queue.
    resumeStream: nothing,
    experimental_queuedMessages: NONE,
    experimental_removeQueuedMessage: nothing,
    experimental_sendQueuedMessageNow: nothing,
  };
}
