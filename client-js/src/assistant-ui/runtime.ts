// An assistant-ui runtime over a lendhand client.

import { useAISDKRuntime } from "@assistant-ui/ai-sdk";
import { type AssistantRuntime, useAuiState, useRemoteThreadListRuntime } from "@assistant-ui/react";
import { toToolsJSONSchema } from "assistant-stream";
import { useEffect, useMemo, useRef, useState } from "react";
import { internalsOf, type Lendhand } from "../client.ts";
import { useSession } from "../react/session.ts";
import { ThreadList } from "./thread-list.ts";

/** Pass the result to `AssistantRuntimeProvider`. */
export function useLendhandRuntime(client: Lendhand): AssistantRuntime {
  const [useRuntime] = useState(() => (client.threads ? useManyThreads : useOneThread));
  return useRuntime(client);
}

function useOneThread(client: Lendhand): AssistantRuntime {
  return useThread(client, client.user);
}

function useManyThreads(client: Lendhand): AssistantRuntime {
  const list = useMemo(() => new ThreadList(client), [client]);
  const runtime = useRemoteThreadListRuntime({
    adapter: list.adapter,
    initialThreadId: list.lastOpened,
    onThreadIdChange: list.remember,
    runtimeHook: useMemo(() => useListedThread.bind(null, client, list), [client, list]),
  });
  useEffect(() => list.follow(runtime), [list, runtime]);
  return runtime;
}

function useListedThread(client: Lendhand, list: ThreadList): AssistantRuntime {
  const localId = useAuiState((state) => state.threadListItem.id);
  const remoteId = useAuiState((state) => state.threadListItem.remoteId);
  return useThread(client, remoteId ?? list.idFor(localId), () => {
    if (remoteId) client.threads?.touch(remoteId).catch(internalsOf(client).report);
  });
}

function useThread(client: Lendhand, thread: string, onSend?: () => void): AssistantRuntime {
  const own = useRef<AssistantRuntime>(undefined);
  const session = useSession(client, thread, {
    system: () => own.current?.thread.getModelContext().system,
    tools: () => toToolsJSONSchema(own.current?.thread.getModelContext().tools),
  });
  const sendMessage: typeof session.sendMessage = (...args) => {
    onSend?.();
    return session.sendMessage(...args);
  };
  own.current = useAISDKRuntime(
    { ...session, sendMessage },
    { cancelPendingToolCallsOnSend: false, isSendDisabled: !session.isLoaded },
  );
  return own.current;
}
