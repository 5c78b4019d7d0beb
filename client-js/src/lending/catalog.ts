// The routes as the server gets them, and their hash.

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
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
  return { hash: bytesToHex(sha256(utf8ToBytes(JSON.stringify(routes)))), routes };
}
