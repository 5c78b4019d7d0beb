// What lendhand needs from an app's router and its data cache.

import type { JsonSchema, Schema } from "../base/schemas.ts";
import type { ActiveQuery } from "../screen/merge.ts";

/** What a route says of itself. It must be literal: the same on every visit and for every user. */
export interface RouteView {
  title: string;
  purpose: string;
  params?: Schema | JsonSchema;
  search?: Schema | JsonSchema;
  /** Keys of `search` that change only how the page looks, such as a tab. A change of any other is another page. */
  cosmetic?: string[];
  /** The kinds of payload that can be made here. */
  makes?: string[];
  starters?: string[];
  /** The filters and the sort fields that its page lends, so that the model knows them before it goes there. */
  filters?: Schema | JsonSchema;
  sort?: string[];
  /** What can be done here, for `search` to find from other pages: each a title, or an action from `defineAction`. */
  actions?: readonly (string | { title: string; description?: string })[];
}

export type ListedRoute = RouteView & { path: string };

export interface Destination {
  /** A route's path, with its params unfilled. */
  to: string;
  params?: Record<string, unknown>;
  search?: Record<string, unknown>;
}

export interface RouterAdapter {
  /** The routes that the assistant may open. A segment that starts with `$` or `:` is a param. */
  routes(): ListedRoute[];
  location(): Destination;
  /** Adds a history entry, so that Back undoes it. */
  go(destination: Destination): Promise<void>;
  isBusy(): boolean;
  subscribe(listener: () => void): () => void;
}

export interface CacheAdapter {
  /** The queries that something on screen is reading, less those that opted out. */
  activeQueries(): ActiveQuery[];
  isBusy(): boolean;
  /** Loads the data again, after a change to a collection. */
  refresh?(): unknown;
}
