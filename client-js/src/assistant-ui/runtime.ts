// An assistant-ui runtime over a lendhand client.

import { useAISDKRuntime } from "@assistant-ui/ai-sdk";
import { type AssistantRuntime, useAuiState, useRemoteThreadListRuntime } from "@assistant-ui/react";
import { useEffect, useMemo, useRef, useState } from "react";
import { stateOf } from "../app/app.ts";
import { internalsOf, type Lendhand } from "../client.ts";
import { useChatOf } from "../react/chat.ts";
import { Session } from "../session/session.ts";
import { contextOf, controlsOf, specsOf } from "./bridge.ts";
import { keepDraft } from "./tab-memory.ts";
import { ThreadList } from "./thread-list.ts";

/** Pass the result to `AssistantRuntimeProvider`. */
export function useLendhandRuntime(client: Lendhand): AssistantRuntime {
  const [useRuntime] = useState(() => (client.threads ? useManyThreads : useOneThread));
  return useRuntime(client);
}

function useOneThread(client: Lendhand): AssistantRuntime {
  return useThread(client, client.user, client.user);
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
  return useThread(client, remoteId ?? list.idFor(localId), remoteId ?? "");
}

/** `draftName` is the same after a reload, which a new thread's own name is not. */
function useThread(client: Lendhand, thread: string, draftName: string): AssistantRuntime {
  const own = useRef<AssistantRuntime | undefined>(undefined);
  const { options, threads } = internalsOf(client);
  const session = useMemo(
    () =>
      new Session(client, thread, {
        system: () => own.current?.thread.getModelContext().system,
        tools: () => specsOf(own.current?.thread.getModelContext().tools),
        onlyAsks: (name) => !own.current?.thread.getModelContext().tools?.[name]?.execute,
      }),
    [client, thread],
  );
  const chat = useChatOf(session);
  const controls = useMemo(
    () => controlsOf(session, () => threads?.written(thread)),
    [session, threads, thread],
  );
  const runtime = useAISDKRuntime(
    { ...chat, ...controls },
    { cancelPendingToolCallsOnSend: false, isSendDisabled: !chat.isLoaded },
  );
  own.current = runtime;
  const app = options.app && stateOf(options.app);
  useEffect(
    () => app && runtime.registerModelContextProvider({ getModelContext: () => contextOf(app) }),
    [app, runtime],
  );
  useEffect(() => keepDraft(runtime.thread.composer, client, draftName), [runtime, client, draftName]);
  return runtime;
}
