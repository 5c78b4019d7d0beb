// Runs in Chromium: a small host around the client package. Its settings are in the URL's query.

import { AssistantChatTransport, useChatRuntime } from "@assistant-ui/ai-sdk";
import {
  ActionBarPrimitive,
  AssistantRuntimeProvider,
  ComposerPrimitive,
  ErrorPrimitive,
  MessagePrimitive,
  ThreadPrimitive,
  useAssistantInstructions,
  useAssistantTool,
} from "@assistant-ui/react";
import {
  lastAssistantMessageIsCompleteWithApprovalResponses,
  lastAssistantMessageIsCompleteWithToolCalls,
} from "ai";
import { createLendhand, type Lendhand } from "lendhand";
import { confirm, ThreadPicker, ToolCard, useLendhandRuntime } from "lendhand/assistant-ui";
import { useLendhandChat } from "lendhand/react";
import { type ReactNode, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { z } from "zod";

const settings = Object.fromEntries(new URLSearchParams(location.search));
const test = globalThis as any;
const none = z.object({});

function Tool({ name, execute }: { name: string; execute: (input: any, context: any) => unknown }) {
  useAssistantTool(useMemo(() => ({ toolName: name, parameters: none, execute }), [name, execute]));
  return null;
}

const wipe = async (_: unknown, context: any) =>
  (await confirm(context, "Wipe everything?")) ? await test.effect("wipe") : { declined: true };
const jam = () => Promise.reject(new Error("The printer is jammed"));
const leave = () => flushSync(() => test.setRoom("garden")) ?? "left";
const dump = ({ megabytes }: { megabytes: number }) => "x".repeat(megabytes << 20);
const dig = () => test.effect("dig");

const SIZE = z.object({ megabytes: z.number() });
const DATE = z.object({ on: z.coerce.date() });

function Extras() {
  useAssistantTool(useMemo(() => ({ toolName: "dump", parameters: SIZE, execute: dump }), []));
  useAssistantTool(useMemo(() => ({ toolName: "remind", parameters: DATE, execute: dig }), []));
  return null;
}

function Thread({ children }: { children?: ReactNode }) {
  const [room, setRoom] = useState("hall");
  test.setRoom = setRoom;
  useAssistantInstructions(`The person is in the ${room}.`);
  const tools = room === "hall" ? { wipe, jam, leave } : { dig };
  return (
    <ThreadPrimitive.Root>
      {children}
      {settings.extras && <Extras />}
      {Object.entries(tools).map(([name, execute]) => (
        <Tool key={name} name={name} execute={execute} />
      ))}
      <ThreadPrimitive.Messages>
        {() => (
          <MessagePrimitive.Root role="article">
            <MessagePrimitive.Parts components={{ tools: { Fallback: ToolCard } }} />
            <ActionBarPrimitive.FeedbackPositive aria-label="Good reply" />
            <MessagePrimitive.Error>
              <ErrorPrimitive.Message />
              <ActionBarPrimitive.Reload>Retry</ActionBarPrimitive.Reload>
            </MessagePrimitive.Error>
          </MessagePrimitive.Root>
        )}
      </ThreadPrimitive.Messages>
      <ComposerPrimitive.Root>
        <ComposerPrimitive.Input aria-label="Message" />
        <ComposerPrimitive.Send>Send</ComposerPrimitive.Send>
        <ComposerPrimitive.Cancel>Stop</ComposerPrimitive.Cancel>
      </ComposerPrimitive.Root>
    </ThreadPrimitive.Root>
  );
}

const adapters = { feedback: { submit: ({ type }: any) => test.effect(type) } };

function WithRuntime({ client }: { client: Lendhand }) {
  test.runtime = useLendhandRuntime(client, { adapters });
  return (
    <AssistantRuntimeProvider runtime={test.runtime}>
      <Thread>
        <ThreadPicker client={client} />
      </Thread>
    </AssistantRuntimeProvider>
  );
}

/** assistant-ui's own runtime, with nothing of ours but the card. */
function Stock() {
  const transport = useMemo(() => new AssistantChatTransport({ api: `${settings.worker}/api/chat` }), []);
  const runtime = useChatRuntime({
    transport,
    sendAutomaticallyWhen: (chat) =>
      lastAssistantMessageIsCompleteWithToolCalls(chat) ||
      lastAssistantMessageIsCompleteWithApprovalResponses(chat),
  });
  return (
    <AssistantRuntimeProvider runtime={runtime}>
      <Thread />
    </AssistantRuntimeProvider>
  );
}

function Bare({ client }: { client: Lendhand }) {
  const chat = useLendhandChat(client, {
    system: "Bare.",
    tools: { dig: { parameters: none, execute: dig }, jam: { execute: jam } },
  });
  return (
    <form action={(form) => void chat.sendMessage({ text: String(form.get("text")) })}>
      {chat.messages.map(({ id, parts }) => (
        <article key={id}>{parts.map((part) => (part.type === "text" ? part.text : "")).join("")}</article>
      ))}
      <input aria-label="Message" name="text" />
      <button type="submit" disabled={!chat.isLoaded}>
        Send
      </button>
    </form>
  );
}

function Host() {
  const [user, setUser] = useState(settings.user ?? "");
  const client = useMemo(
    () =>
      createLendhand({
        url: `${settings.worker}/`,
        user,
        token: settings.url ? undefined : () => test.token(user),
        credentials: settings.credentials as "include" | undefined,
        threads: settings.threads === "true",
        transport: settings.transport as "http" | undefined,
        onError: (error) => test.reported(`${error.name}: ${error.message}`),
      }),
    [user],
  );
  Object.assign(test, { client, setUser });
  if (settings.ui === "stock") return <Stock />;
  return settings.ui === "bare" ? <Bare client={client} /> : <WithRuntime client={client} />;
}

createRoot(document.getElementById("root") as HTMLElement).render(<Host />);
