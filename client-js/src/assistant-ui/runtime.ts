// An assistant-ui runtime over a lendhand client.

import { useAISDKRuntime } from "@assistant-ui/ai-sdk";
import { type AssistantRuntime, useAuiState, useRemoteThreadListRuntime } from "@assistant-ui/react";
import { type RefObject, useEffect, useMemo, useRef, useState } from "react";
import { internalsOf, type Lendhand } from "../client/client.ts";
import { appOf } from "../conversation/services.ts";
import { Session } from "../conversation/session.ts";
import { useChatOf } from "../react-support/chat.ts";
import { useLatest } from "../react-support/latest.ts";
import { sendFeedback, turnOf } from "../transport/feedback.ts";
import { contextOf, controlsOf, specsOf } from "./bridge.ts";
import { ThreadList } from "./thread-list.ts";
import { keepTypedText } from "./typed-text.ts";

type Given = NonNullable<NonNullable<Parameters<typeof useAISDKRuntime>[1]>["adapters"]>;
/** The history and the thread list are lendhand's own. */
type Adapters = Omit<Given, "history" | "threadList">;

export interface RuntimeOptions {
  /** assistant-ui's adapters. Feedback reaches the Worker's log whether or not there is one for it. */
  adapters?: Adapters;
}

/** Pass the result to `AssistantRuntimeProvider`. */
export function useLendhandRuntime(client: Lendhand, { adapters }: RuntimeOptions = {}): AssistantRuntime {
  const [useRuntime] = useState(() => (client.threads ? useManyThreads : useOneThread));
  return useRuntime(client, useLatest(adapters));
}

type Latest = RefObject<Adapters | undefined>;

function useOneThread(client: Lendhand, adapters: Latest): AssistantRuntime {
  return useThread(client, adapters, client.user, client.user, true);
}

function useManyThreads(client: Lendhand, adapters: Latest): AssistantRuntime {
  const list = useMemo(() => new ThreadList(client), [client]);
  const runtime = useRemoteThreadListRuntime({
    adapter: list.adapter,
    initialThreadId: list.lastOpened,
    onThreadIdChange: list.remember,
    runtimeHook: useMemo(() => useListedThread.bind(null, client, adapters, list), [client, adapters, list]),
  });
  useEffect(() => list.follow(runtime), [list, runtime]);
  return runtime;
}

function useListedThread(client: Lendhand, adapters: Latest, list: ThreadList): AssistantRuntime {
  const localId = useAuiState((state) => state.threadListItem.id);
  const remoteId = useAuiState((state) => state.threadListItem.remoteId);
  const isMain = useAuiState((state) => state.threads.mainThreadId === state.threadListItem.id);
  return useThread(client, adapters, remoteId ?? list.idFor(localId), remoteId ?? "", isMain);
}

/** `textName` is the same after a reload, which a new thread's own name is not. */
function useThread(
  client: Lendhand,
  adapters: Latest,
  thread: string,
  textName: string,
  isMain: boolean,
): AssistantRuntime {
  const own = useRef<AssistantRuntime | undefined>(undefined);
  const { endpoint, report } = internalsOf(client);
  const app = appOf(internalsOf(client));
  const session = useMemo(
    () =>
      new Session(internalsOf(client), thread, {
        system: () => own.current?.thread.getModelContext().system,
        tools: () => specsOf(own.current?.thread.getModelContext().tools),
        onlyAsks: (name) => !own.current?.thread.getModelContext().tools?.[name]?.execute,
      }),
    [client, thread],
  );
  const chat = useChatOf(session);
  const controls = useMemo(() => controlsOf(session), [session]);
  useEffect(() => void (isMain && session.attend()), [isMain, session]);
  const feedback: Adapters["feedback"] = {
    submit(given) {
      const turn = turnOf(session.state.messages, given.message.id);
      const rating = given.type === "positive" ? "up" : "down";
      if (turn) sendFeedback(endpoint, { turn, rating }).catch(report);
      adapters.current?.feedback?.submit(given);
    },
  };
  const runtime = useAISDKRuntime(
    // A session resumes and queues by itself, so the runtime never asks for what this lacks.
    { ...chat, ...controls } as unknown as Parameters<typeof useAISDKRuntime>[0],
    {
      cancelPendingToolCallsOnSend: false,
      isSendDisabled: !chat.isLoaded,
      adapters: { ...adapters.current, feedback },
    },
  );
  own.current = runtime;
  useEffect(
    () => app && runtime.registerModelContextProvider({ getModelContext: () => contextOf(app) }),
    [app, runtime],
  );
  useEffect(() => keepTypedText(runtime.thread.composer, client, textName), [runtime, client, textName]);
  return runtime;
}
