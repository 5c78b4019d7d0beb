import type { Router } from "vue-router";
import type { RouterAdapter, RouteView } from "../lending/adapters.ts";
import { addressOf, destinationOf, routePaths } from "../lending/addresses.ts";

declare module "vue-router" {
  interface RouteMeta {
    /** Lists the route for the assistant. */
    view?: RouteView;
  }
}

/** Without a param's own pattern, as in `:id(\d+)`. */
const pathsOf = (path: string): string[] => routePaths(path.replace(/\(.*?\)[*+]?/g, ""));

/** Lists each route that has `meta: { view }`. */
export function vueRouter(router: Router): RouterAdapter {
  let pending: unknown;
  const ended = (to: unknown): void => {
    if (pending === to) pending = undefined;
  };
  router.beforeEach((to) => {
    pending = to;
  });
  router.afterEach(ended);
  router.onError((_, to) => ended(to));
  return {
    routes: () =>
      router
        .getRoutes()
        .flatMap(({ path, meta: { view } }) =>
          view ? pathsOf(path).map((one) => ({ ...view, path: one })) : [],
        ),
    location() {
      const { fullPath, matched } = router.currentRoute.value;
      return destinationOf(fullPath, pathsOf(matched.at(-1)?.path ?? "/"));
    },
    go: async (destination) => void (await router.push(addressOf(destination))),
    isBusy: () => !!pending,
    subscribe: (listener) => router.afterEach(listener),
  };
}
