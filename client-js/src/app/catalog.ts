// The routes as the server gets them, and their hash.

import { toJsonSchema } from "../tools.ts";
import type { Route } from "../wire.ts";
import type { RouterAdapter } from "./adapters.ts";

export interface Catalog {
  hash: string;
  routes: Route[];
}

export async function catalogOf(router: RouterAdapter): Promise<Catalog> {
  const routes = router.routes().map(({ path, title, purpose, params, search, makes, starters }) => ({
    path,
    title,
    purpose,
    params: params && toJsonSchema(params),
    search: search && toJsonSchema(search),
    makes,
    starters,
  }));
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(routes)));
  return {
    hash: Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join(""),
    routes,
  };
}
