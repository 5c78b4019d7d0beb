import type { QueryClient } from "@tanstack/react-query";
import type { CacheAdapter } from "../lending/adapters.ts";

/** A query opts out with `meta: { assistant: false }`, or hides fields with `{ assistant: { redact: [...] } }`. */
export function tanstackQuery(client: QueryClient): CacheAdapter {
  const shown = () =>
    client
      .getQueryCache()
      .findAll({ type: "active" })
      .map((query) => {
        // Observers of one key can differ, and the strictest must win.
        const metas = [query.meta, ...query.observers.map(({ options }) => options.meta)];
        return {
          query,
          rules: metas.map((meta) => meta?.assistant as false | { redact?: string[] } | undefined),
        };
      })
      .filter(({ rules }) => !rules.includes(false));
  return {
    activeQueries: () =>
      shown().map(({ query: { queryKey, state }, rules }) => ({
        key: queryKey,
        data:
          state.data === undefined
            ? `(${state.status === "error" ? "failed to load" : "loading"})`
            : state.data,
        isPending: state.data === undefined,
        redact: rules.flatMap((rule) => (rule ? (rule.redact ?? []) : [])),
      })),
    isBusy: () => shown().some(({ query }) => query.state.fetchStatus === "fetching"),
    refresh: () => client.invalidateQueries(),
  };
}
