import { createApp, createLendhand } from "lendhand";
import "lendhand/panel";
import { AppProvider } from "lendhand/react";
import { reactAdmin } from "lendhand/react-admin";
import { reactRouter } from "lendhand/react-router";
import { tanstackQuery } from "lendhand/tanstack-query";
import type { ReactNode } from "react";
import type { DataRouter } from "react-router";
import { findVehicle, RESOURCES, routes } from "./actions.ts";
import { authProvider, dataProvider, queryClient } from "./providers.ts";

export function withAssistant(router: DataRouter, page: ReactNode): ReactNode {
  const app = createApp({
    router: reactRouter(router, routes),
    cache: tanstackQuery(queryClient),
    screen: { redact: ["keeper_email"] },
    lookups: [findVehicle],
    collections: reactAdmin(dataProvider, RESOURCES, { authProvider }),
  });
  const { VITE_WORKER_URL: url, VITE_TRANSPORT: transport } = import.meta.env;
  const client = createLendhand({ app, user: "fleet", url, transport });
  if (import.meta.env.DEV) import("lendhand/inspector").then(({ showInspector }) => showInspector(client));
  return (
    <AppProvider app={app}>
      {page}
      <lendhand-panel client={client} mode="docked" open={innerWidth > 900} />
    </AppProvider>
  );
}
