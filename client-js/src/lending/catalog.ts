// The routes as the server gets them, and their hash.

import { hex } from "../base/ids.ts";
import { lendable, toJsonSchema } from "../base/schemas.ts";
import type { Route } from "../base/wire.ts";
import type { RouterAdapter } from "./adapters.ts";

export interface Catalog {
  hash: string;
  routes: Route[];
}

export async function catalogOf(router: RouterAdapter): Promise<Catalog> {
  const routes = router.routes().flatMap(({ path, title, purpose, params, search, makes, starters }) =>
    lendable(`route ${path}`, () => ({
      path,
      title,
      purpose,
      params: params && toJsonSchema(params),
      search: search && lendable(`search of ${path}`, () => toJsonSchema(search))[0],
      makes,
      starters,
    })),
  );
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(routes)));
  return { hash: hex(new Uint8Array(digest)), routes };
}
