import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { createApp, createLendhand } from "lendhand";
import { readPage } from "lendhand/dom";
import { AppProvider } from "lendhand/react";
import { tanstackQuery } from "lendhand/tanstack-query";
import { tanstackRouter } from "lendhand/tanstack-router";
import { type ReactNode, StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient, token, WORKER_URL } from "./data/client.ts";
import { Assistant } from "./parts/assistant.tsx";
import { ignoreSecondClicks } from "./parts/double-click.ts";
import { Notices } from "./parts/notices.tsx";
import { router } from "./router.ts";
import "./styles/base.css";
import "./styles/pages.css";
import "./styles/assistant.css";

const app = createApp({
  router: tanstackRouter(router),
  cache: tanstackQuery(queryClient),
  help: "/llms.txt",
  // With this the assistant can point, too. The app declares all else that it needs.
  page: import.meta.env.VITE_LEND_PAGE ? readPage() : undefined,
});
const client = createLendhand({
  app,
  url: WORKER_URL,
  user: "demo",
  token,
  threads: true,
  transport: import.meta.env.VITE_TRANSPORT,
});
if (import.meta.env.DEV) void import("lendhand/inspector").then(({ showInspector }) => showInspector(client));
ignoreSecondClicks();

function Root(): ReactNode {
  return (
    <QueryClientProvider client={queryClient}>
      <AppProvider app={app}>
        <RouterProvider router={router} />
        <Assistant client={client} />
        <Notices />
      </AppProvider>
    </QueryClientProvider>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Root />
  </StrictMode>,
);
