// Lends the rendered page: its text, tables, links, forms and buttons.

import { importAnew } from "../base/imports.ts";
import type { Page } from "../lending/page.ts";
import { addressRouter } from "./address-router.ts";

export type { Page };

/** For `createApp({ page: readPage() })`. Nothing is fetched or read until the first message. */
export function readPage(): Page {
  return {
    router: addressRouter(),
    load: async (app) => new (await import("./reader.ts").catch(importAnew)).PageReader(app),
  };
}
