// A session, in the shape of `useAgentChat`'s result.

import { useSyncExternalStore } from "react";
import type { LendhandError } from "../base/errors.ts";
import type { Session } from "../conversation/session.ts";
import type { SessionState } from "../conversation/view.ts";
import { isCall } from "../storage/messages.ts";

const METHODS = [
  "sendMessage",
  "regenerate",
  "stop",
  "setMessages",
  "addToolOutput",
  "addToolApprovalResponse",
  "clearError",
  "clearHistory",
  "undoOf",
] as const;

export type Chat = Pick<Session, (typeof METHODS)[number]> &
  Pick<SessionState, "messages" | "status" | "error" | "isLoaded" | "ran"> & {
    readonly id: string;
    isStreaming: boolean;
    isServerStreaming: boolean;
    isRecovering: boolean;
    isToolContinuation: boolean;
    connectionError: LendhandError | null;
  };

export function useChatOf(session: Session): Chat {
  const read = (): SessionState => session.state;
  const {
    isBusy,
    calls,
    connectionError = null,
    ...state
  } = useSyncExternalStore(session.subscribe, read, read);
  const isRunning = state.status === "submitted" || state.status === "streaming";
  const turn = state.messages.slice(state.messages.findLastIndex(({ role }) => role === "user"));
  return {
    ...state,
    ...(Object.fromEntries(METHODS.map((name) => [name, session[name]])) as Pick<
      Chat,
      (typeof METHODS)[number]
    >),
    id: session.thread,
    connectionError,
    isStreaming: isBusy,
    isServerStreaming: isBusy && !isRunning && calls.length === 0,
    isRecovering: state.error?.code === "disconnected",
    isToolContinuation: isRunning && turn.some(({ parts }) => parts.some(isCall)),
  };
}
