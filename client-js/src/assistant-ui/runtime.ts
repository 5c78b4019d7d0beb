// An assistant-ui runtime over a lendhand client.

import { useAISDKRuntime } from "@assistant-ui/ai-sdk";
import {
  type AssistantRuntime,
  type ModelContext,
  useAuiState,
  useRemoteThreadListRuntime,
} from "@assistant-ui/react";
import { toToolsJSONSchema } from "assistant-stream";
import { useEffect, useMemo, useRef, useState } from "react";
import type { Loan } from "../app/loan.ts";
import { internalsOf, type Lendhand } from "../client.ts";
import { useLoan, useSession } from "../react/session.ts";
import { ThreadList } from "./thread-list.ts";
import { confirm } from "./tool-card.tsx";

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
  const loan = useLoan(client);
  const session = useSession(client, thread, {
    loan,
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
  useEffect(
    () => loan && own.current?.registerModelContextProvider({ getModelContext: () => contextOf(loan) }),
    [loan],
  );
  return own.current;
}

/** Lets assistant-ui run the app's tools. With no `parameters` it does not list them; the session does that. */
function contextOf(loan: Loan): ModelContext {
  const tools = [...loan.tools()].map(([name, { run }]) => [
    name,
    {
      execute: (input: unknown, context: Parameters<typeof confirm>[0]) =>
        run(input, (question) => confirm(context, question)),
    },
  ]);
  return { tools: Object.fromEntries(tools) };
}
