// An app, as it is lent: its routes, its screen, and what its mounted pages publish.

import { sleep } from "../sleep.ts";
import { lendable, parse, toJsonSchema } from "../tools.ts";
import type { PageChange, Ran, View } from "../wire.ts";
import type { CacheAdapter, RouterAdapter, RouteView } from "./adapters.ts";
import { shapes } from "./payloads.ts";
import { pageKey } from "./place.ts";
import { type Action, type FilterControl, type Found, Registry, type SortControl } from "./published.ts";
import { screenOf } from "./screen.ts";

const SETTLE_MS = 5_000;
const POLL_MS = 15;
const RAN_KEPT = 5;
const RAN_ITEMS = 10;

export interface AppOptions {
  router: RouterAdapter;
  cache?: CacheAdapter;
}

export type Confirm = (question: string) => boolean | Promise<boolean>;

declare const opaque: unique symbol;

/** Pass it to `createLendhand` and to `AppProvider`. */
export type App = { readonly [opaque]: true };

export function createApp(options: AppOptions): App {
  return new AppState(options) as unknown as App;
}

export function stateOf(app: App): AppState {
  if (app instanceof AppState) return app;
  throw new TypeError("This is not an app from createApp().");
}

export class AppState {
  readonly router: RouterAdapter;
  readonly actions: Registry<Action> = new Registry();
  readonly filters: Registry<FilterControl> = new Registry();
  readonly sorts: Registry<SortControl> = new Registry();
  readonly meta: Registry<unknown> = new Registry();
  /** Those who show a proposal. */
  readonly revisions: Set<(proposal: object) => void> = new Set();
  /** Resolves when the UI has committed every update so far. `AppProvider` sets it. */
  rendered?: () => Promise<void>;
  /** What the person has run since their last message. */
  ran: Ran[] = [];
  readonly #cache?: CacheAdapter;

  constructor({ router, cache }: AppOptions) {
    this.router = router;
    this.#cache = cache;
  }

  route(path: string = this.router.location().to): RouteView | undefined {
    return this.router.routes().find((route) => route.path === path);
  }

  page(): PageChange {
    return { view: this.#view(), payloads: shapes() };
  }

  controlNames(): string[] {
    return ["navigate", ...(this.filters.get("") ? ["filter"] : []), ...(this.sorts.get("") ? ["sort"] : [])];
  }

  toolNames(): string[] {
    return [...this.actions.all().keys(), ...this.controlNames()];
  }

  #view(): View {
    const { to, params, search } = this.router.location();
    const [filters, sort] = [this.filters.get(""), this.sorts.get("")];
    return {
      route: to,
      params,
      search,
      filters:
        filters &&
        lendable(`filter of ${to}`, () => ({
          schema: toJsonSchema(filters.schema),
          values: filters.values,
        }))[0],
      sort: sort && { fields: [...sort.fields], current: sort.current },
      queries: screenOf(this.#cache?.activeQueries() ?? []),
      meta: Object.fromEntries(this.meta.all()),
    };
  }

  pageKey(): string {
    return pageKey(this.router.location());
  }

  /** Waits until the page has mounted and loaded, or for a few seconds if it keeps loading. */
  async settled(): Promise<void> {
    const deadline = Date.now() + SETTLE_MS;
    for (let calm = 0; calm < 2 && Date.now() < deadline; ) {
      await sleep(POLL_MS);
      await Promise.race([this.rendered?.(), sleep(deadline - Date.now())]);
      calm = this.router.isBusy() || this.#cache?.isBusy() ? 0 : calm + 1;
    }
  }

  /** The one path by which the person and the assistant both run an action. `check` throws to stop it. */
  async perform(
    name: string,
    given: unknown,
    confirm: Confirm,
    check?: () => void,
  ): Promise<{ declined: true } | { result: unknown }> {
    const current = (): Action => {
      check?.();
      const action = this.actions.get(name);
      if (!action) throw new Error(`The action "${name}" is not on this page.`);
      return action;
    };
    const { input: schema, confirm: question } = current();
    const input = (schema && (await parse(schema, given))) as never;
    if (question && !(await confirm(typeof question === "string" ? question : question(input))))
      return { declined: true };
    return { result: await current().run(input) };
  }

  remember(name: string, input: unknown, result: unknown): void {
    const { items, total, was }: Partial<Found> & { was?: unknown } = Object(result);
    const ran: Ran = { name, input, was };
    if (Array.isArray(items) && items.every((item) => typeof item?.label === "string")) {
      ran.total = total ?? items.length;
      ran.items = items
        .slice(0, RAN_ITEMS)
        .map(({ label, kind, id }) => ({ label, kind, id: id?.toString() }));
    }
    this.ran = [...this.ran, ran].slice(-RAN_KEPT);
  }
}
