import type { AnyRoute, AnyRouter } from "@tanstack/react-router";
import type { RouterAdapter, RouteView } from "../lending/adapters.ts";

declare module "@tanstack/react-router" {
  interface StaticDataRouteOption {
    /** Lists the route for the assistant. */
    view?: RouteView;
  }
}

/** An index route's full path ends in a slash, which a link to it does not. */
const pathOf = (fullPath: string): string => fullPath.replace(/(?<=.)\/$/, "");

export function tanstackRouter(router: AnyRouter): RouterAdapter {
  return {
    routes: () =>
      Object.values<AnyRoute>(router.routesById).flatMap(({ fullPath, options }) =>
        options.staticData?.view ? [{ path: pathOf(fullPath), ...options.staticData.view }] : [],
      ),
    // From the URL, since the matches that are on screen lag behind it during a load.
    location() {
      const leaf = router.matchRoutes(router.latestLocation).at(-1);
      return { to: pathOf(leaf?.fullPath ?? "/"), params: { ...leaf?.params }, search: { ...leaf?.search } };
    },
    go: (destination) => router.navigate(destination as never),
    isBusy: () => router.state.status === "pending" || router.state.isLoading,
    subscribe: (listener) => router.subscribe("onResolved", listener),
  };
}
