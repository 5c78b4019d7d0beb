// The routes as the server gets them, and their hash.

// @ts-expect-error It has no types. `crypto.subtle` would need a secure context.
import sha256 from "tiny-hashes/sha256/index.mjs";
import { lendable, toJsonSchema } from "../base/schemas.ts";
import type { CatalogRef, Route } from "../base/wire.ts";
import type { ListedRoute, RouterAdapter } from "./adapters.ts";

/** Past this many, the catalog has only the main ones, and the others are searched for. */
export const MOST_ROUTES = 48;
const MAIN_ROUTES = 20;

/** The main routes are those with the shortest paths, and of those the first. */
export function catalogued(routes: ListedRoute[]): ListedRoute[] {
  if (routes.length <= MOST_ROUTES) return routes;
  const depth = ({ path }: ListedRoute): number => path.split(/\/(?=.)/).length;
  return routes.toSorted((a, b) => depth(a) - depth(b)).slice(0, MAIN_ROUTES);
}

export function described(routes: ListedRoute[]): Route[] {
  return routes.flatMap(({ path, title, purpose, params, search, filters, sort, makes, starters }) =>
    lendable(`route ${path}`, () => ({
      path,
      title,
      purpose,
      params: params && toJsonSchema(params),
      search: search && lendable(`search of ${path}`, () => toJsonSchema(search))[0],
      filters: filters && lendable(`filter of ${path}`, () => toJsonSchema(filters))[0],
      sort: sort && [...sort],
      makes,
      starters,
    })),
  );
}

export function catalogOf(router: RouterAdapter): Required<CatalogRef> {
  const routes = described(catalogued(router.routes()));
  return { hash: sha256(JSON.stringify(routes)), routes };
}
