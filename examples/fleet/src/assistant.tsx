import {
  AssistantRuntimeProvider,
  ComposerPrimitive,
  MessagePrimitive,
  ThreadPrimitive,
} from "@assistant-ui/react";
import { createApp, createLendhand, type Lendhand } from "lendhand";
import { ToolCard, useLendhandRuntime } from "lendhand/assistant-ui";
import { AppProvider } from "lendhand/react";
import { reactRouter } from "lendhand/react-router";
import { tanstackQuery } from "lendhand/tanstack-query";
import type { ReactNode } from "react";
import type { DataRouter } from "react-router";
import { findVehicle, routes } from "./actions.ts";
import { queryClient } from "./providers.ts";

const Chat = ({ client }: { client: Lendhand }): ReactNode => (
  <AssistantRuntimeProvider runtime={useLendhandRuntime(client)}>
    <ThreadPrimitive.Messages>
      {() => (
        <article>
          <MessagePrimitive.Parts components={{ tools: { Fallback: ToolCard } }} />
        </article>
      )}
    </ThreadPrimitive.Messages>
    <ComposerPrimitive.Root>
      <ComposerPrimitive.Input aria-label="Message" />
      <ComposerPrimitive.Send>Send</ComposerPrimitive.Send>
    </ComposerPrimitive.Root>
  </AssistantRuntimeProvider>
);

export function withAssistant(router: DataRouter, page: ReactNode): ReactNode {
  const app = createApp({
    router: reactRouter(router, routes),
    cache: tanstackQuery(queryClient),
    screen: { redact: ["keeper_email"] },
    lookups: [findVehicle],
  });
  const client = createLendhand({
    app,
    user: "fleet",
    url: import.meta.env.VITE_WORKER_URL,
    transport: import.meta.env.VITE_TRANSPORT,
  });
  if (import.meta.env.DEV) import("lendhand/inspector").then(({ showInspector }) => showInspector(client));
  return (
    <AppProvider app={app}>
      {page}
      <aside>
        <Chat client={client} />
      </aside>
    </AppProvider>
  );
}
