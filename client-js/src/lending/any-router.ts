// An adapter for any router, from a list of routes and a function that opens an address.

import { sleep } from "../base/sleep.ts";
import type { ListedRoute, RouterAdapter } from "./adapters.ts";
import { addressOf, destinationOf, routePaths } from "./addresses.ts";
import { ARRIVE_MS } from "./settling.ts";

const POLL_MS = 15;
const WATCH_MS = 200;

export interface AnyRouterOptions {
  /** A param is written `:id`, `$id` or `[id]`. */
  routes: ListedRoute[];
  /** Opens an address such as `/books/7?tab=loans`. If it returns no promise, the address is watched. */
  go(address: string): unknown;
  /** The address that is open, in the same form. The default is the browser's. */
  address?(): string;
}

export function anyRouter({
  routes,
  go,
  address = () => location.pathname + location.search,
}: AnyRouterOptions): RouterAdapter {
  const listed = routes.flatMap((route) => routePaths(route.path).map((path) => ({ ...route, path })));
  const paths = listed.map(({ path }) => path);
  return {
    routes: () => listed,
    location: () => destinationOf(address(), paths),
    async go(destination) {
      const [from, to, deadline] = [address(), addressOf(destination), Date.now() + ARRIVE_MS];
      const going = go(to);
      if (going instanceof Promise) return void (await going);
      const isThere = JSON.stringify(destinationOf(from, paths)) === JSON.stringify(destinationOf(to, paths));
      while (!isThere && address() === from && Date.now() < deadline) await sleep(POLL_MS);
    },
    isBusy: () => false,
    // Browsers have no event for a change of address that every router would cause.
    subscribe(listener) {
      let last = address();
      const timer = setInterval(() => {
        if (last === address()) return;
        last = address();
        listener();
      }, WATCH_MS);
      return () => clearInterval(timer);
    },
  };
}
