"use client";

import { useMemo } from "react";
import { type DataRouter, type RouteObject, useLocation, useNavigate } from "react-router";
import type { ListedRoute, RouterAdapter, RouteView } from "../lending/adapters.ts";
import { addressOf, destinationOf, routePath, routePaths } from "../lending/addresses.ts";
import { anyRouter } from "../lending/any-router.ts";
import { useLatest } from "../react-support/latest.ts";

interface Found {
  path: string;
  view?: RouteView;
}

function flattened(routes: RouteObject[], parent = ""): Found[] {
  return routes.flatMap(({ path: own = "", handle, children = [] }) => {
    const full = own.startsWith("/") ? own : `${routePath(parent)}/${own}`;
    return [...routePaths(full).map((path) => ({ path, view: handle?.view })), ...flattened(children, full)];
  });
}

/**
 * For a router from `createBrowserRouter` or `createHashRouter`. It lists each route that has
 * `handle: { view }`, and `routes`, which is for those that a library or a nested `<Routes>` declares.
 */
export function reactRouter(router: DataRouter, routes: ListedRoute[] = []): RouterAdapter {
  const given = routes.flatMap(({ path, ...view }) => routePaths(path).map((one) => ({ path: one, view })));
  const all = (): Found[] => [...flattened(router.routes), ...given];
  const base = routePath(router.basename ?? "/").replace(/\/$/, "");
  return {
    routes() {
      const listed = all().flatMap(({ path, view }) => (view ? [[path, { ...view, path }] as const] : []));
      return [...new Map(listed).values()];
    },
    location() {
      const { pathname, search } = router.state.location;
      const paths = all().map(({ path }) => path);
      return destinationOf(pathname.slice(base.length) + search, paths);
    },
    go: (destination) => router.navigate(addressOf(destination)),
    isBusy() {
      const { initialized, navigation, revalidation } = router.state;
      return !initialized || navigation.state !== "idle" || revalidation !== "idle";
    },
    subscribe: (listener) => router.subscribe(listener),
  };
}

/** For an app under `<BrowserRouter>` or `<HashRouter>`. The adapter stays the same, with the first `routes`. */
export function useReactRouter(routes: ListedRoute[]): RouterAdapter {
  const latest = useLatest({ routes, location: useLocation(), navigate: useNavigate() });
  return useMemo(
    () =>
      anyRouter({
        routes: latest.current.routes,
        go: async (address) => latest.current.navigate(address),
        address: () => latest.current.location.pathname + latest.current.location.search,
      }),
    [latest],
  );
}
