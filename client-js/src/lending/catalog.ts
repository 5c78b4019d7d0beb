// The routes as the server gets them, and their hash.

// @ts-expect-error It has no types. `crypto.subtle` would need a secure context.
import sha256 from "tiny-hashes/sha256/index.mjs";
import { lendable, toJsonSchema } from "../base/schemas.ts";
import type { CatalogRef } from "../base/wire.ts";
import type { RouterAdapter } from "./adapters.ts";

export function catalogOf(router: RouterAdapter): Required<CatalogRef> {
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
  return { hash: sha256(JSON.stringify(routes)), routes };
}
