// The browser's own address, for an app that declares no routes.

import type { RouterAdapter } from "../lending/adapters.ts";
import { anyRouter } from "../lending/any-router.ts";

/** A hash such as `#/dogs?page=2` is a route, and so a part of the path. */
function address(): string {
  const [, route = "", query = ""] = /^#(!?\/[^?]*)\??(.*)/.exec(location.hash) ?? [];
  return `${location.pathname}${route && `%23${route}`}?${location.search.slice(1)}&${query}`;
}

export function addressRouter(): RouterAdapter {
  return anyRouter({ routes: [], go: (to) => location.assign(to), address });
}
