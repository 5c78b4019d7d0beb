// An app, as it is lent: its routes, its screen, and what its mounted pages lend.

import { isRecord, isSame } from "../base/json.ts";
import { lendable, type ToolSpec, toJsonSchema } from "../base/schemas.ts";
import type { PageChange, View } from "../base/wire.ts";
import { REDACTED } from "../screen/copier.ts";
import type { ActiveQuery } from "../screen/merge.ts";
import type { ScreenOptions } from "../screen/options.ts";
import type { Screen } from "../screen/screen.ts";
import type { CacheAdapter, RouterAdapter, RouteView } from "./adapters.ts";
import type { Collection } from "./collections/collection.ts";
import { loadRecords } from "./collections/loader.ts";
import { type App, type Declared, declaredOf } from "./declared.ts";
import type { FeatureTool } from "./feature.ts";
import { Features } from "./features.ts";
import { loadSearch } from "./help/loader.ts";
import type { Lending } from "./lending.ts";
import type { FilterControl, Lent, Lookup, PageAction, SortControl } from "./lent.ts";
import type { Page, Reader } from "./page.ts";
import { type Openable, shapes } from "./payloads.ts";
import { isSamePage, type MayDiffer, pinOf } from "./pin.ts";
import { type Ask, LEAVE } from "./questions.ts";
import { ARRIVE_MS, Settling } from "./settling.ts";
import { importAnew, Redaction } from "./shared.ts";

/** In an address that matches no route, no name says what a segment is. These could be someone's, or a key. */
const PRIVATE_SEGMENT = /[^/]*@[^/]*|(?<=\/)(?=[^/]*\d)[^/]{16,}/g;

/** An app with neither a router nor a lent page is always in one place. */
const NO_ROUTER: RouterAdapter = {
  routes: () => [],
  location: () => ({ to: "/" }),
  go: async () => {},
  isBusy: () => false,
  subscribe: () => () => {},
};

const states = new WeakMap<App, AppState>();

export function stateOf(app: App): AppState {
  const state = states.get(app) ?? new AppState(declaredOf(app));
  states.set(app, state);
  return state;
}

export class AppState implements Lending {
  readonly settling: Settling = new Settling(this);
  /** The rendered page, while it is lent. */
  rendered?: Page;
  readonly declared: Declared;
  readonly lookups: Map<string, Lookup>;
  readonly cache?: CacheAdapter;
  readonly collections: readonly Collection[];
  readonly features: Features;
  readonly #screen: ScreenOptions;
  readonly #router?: RouterAdapter;
  #reader?: Reader;
  #screens?: typeof import("./screens.ts");
  /** How many tools the chat has of its own. */
  hostTools = 0;

  constructor(declared: Declared) {
    const { router, page, cache, screen = {}, collections = [], help } = declared.options;
    this.declared = declared;
    this.#router = router;
    this.rendered = page;
    this.lookups = declared.lookups;
    this.cache = cache;
    this.collections = collections;
    this.#screen = screen;
    this.features = new Features([
      () => this.loadScreens(),
      (messages) => loadRecords(this, collections, messages),
      () => loadSearch(this, help, this.hostTools),
      () => this.rendered?.load(this).then((reader) => (this.#reader ??= reader)),
    ]);
    // A cache is also read outside any turn. If this fails, the first turn tries again.
    if (cache) this.loadScreens().catch(() => {});
  }

  /** Until this is done, the screen has no data. */
  async loadScreens(): Promise<undefined> {
    if (this.cache || this.rendered) this.#screens ??= await import("./screens.ts").catch(importAnew);
  }

  get router(): RouterAdapter {
    return this.#router ?? this.rendered?.router ?? NO_ROUTER;
  }

  /** What reads the rendered page, once a turn has loaded it. */
  get reader(): Reader | undefined {
    return this.rendered && this.#reader;
  }

  lend(read: () => Lent): () => void {
    return this.declared.lend(read);
  }

  get lent(): Lent[] {
    return [...(this.reader?.lent ?? []), ...this.declared.lenders.map((read) => read())];
  }

  get actions(): Map<string, PageAction> {
    const all = this.lent.flatMap(({ actions = [] }) => actions);
    return new Map(all.flatMap((action) => (action ? [[action.name, action]] : [])));
  }

  get filters(): FilterControl | undefined {
    return this.lent.findLast(({ filters }) => filters)?.filters;
  }

  get sort(): SortControl | undefined {
    return this.lent.findLast(({ sort }) => sort)?.sort;
  }

  /** The tools whose schemas the server builds. */
  get controls(): string[] {
    return ["navigate", ...(this.filters ? ["filter"] : []), ...(this.sort ? ["sort"] : [])];
  }

  get toolNames(): string[] {
    return [
      ...new Set([
        ...this.lookups.keys(),
        ...this.actions.keys(),
        ...this.controls,
        ...this.features.tools.keys(),
      ]),
    ];
  }

  /** A control or a page's action of the same name comes first. */
  lookup(name: string): Lookup | undefined {
    return this.actions.has(name) || this.controls.includes(name) ? undefined : this.lookups.get(name);
  }

  /** Whatever the host declares under the same name comes first. */
  featureTool(name: string): FeatureTool | undefined {
    return this.actions.has(name) || this.lookups.has(name) ? undefined : this.features.tools.get(name);
  }

  /** The chat's own tools, the features', the look-ups and the page's actions. */
  specs(hosts?: Record<string, ToolSpec>): Record<string, ToolSpec> {
    if (hosts) this.hostTools = Object.keys(hosts).length;
    const { controls } = this;
    const tools = [...this.lookups, ...this.actions].filter(([name]) => !controls.includes(name));
    const own = [...this.features.tools].map(([name, { description, parameters }]) => [
      name,
      { description, parameters },
    ]);
    const declared = tools.flatMap(([name, { title, description = title, input }]) =>
      lendable(`action "${name}"`, () => {
        const parameters = input ? toJsonSchema(input) : { type: "object", properties: {} };
        return [name, { description, parameters }] as const;
      }),
    );
    return this.features.specs({ ...hosts, ...Object.fromEntries([...own, ...declared]) });
  }

  route(path: string = this.router.location().to): RouteView | undefined {
    return this.router.routes().find((route) => route.path === path);
  }

  redaction(more: string[] = []): Redaction {
    return new Redaction({ ...this.#screen, redact: [...more, ...(this.#screen.redact ?? [])] });
  }

  queries(): ActiveQuery[] {
    const all = [this.cache?.activeQueries(), this.reader?.tables()];
    return (
      this.#screens?.selected(
        all.flatMap((some) => some ?? []),
        this.#screen,
      ) ?? []
    );
  }

  screen(): Screen {
    const all = [this.cache?.activeQueries(), this.reader?.queries()];
    const screen = this.#screens?.screenOf(
      all.flatMap((some) => some ?? []),
      this.#screen,
    );
    return screen ?? { queries: [], withheld: [] };
  }

  page(screen: Screen = this.screen()): PageChange {
    return { view: this.features.view(this.#view(screen)), payloads: shapes() };
  }

  /** The page, for sending to the model. */
  show(screen: Screen = this.screen()): PageChange {
    this.#screens?.warnOfCuts(this.router.location().to, screen);
    for (const lent of this.lent) lent.shown?.();
    return this.page(screen);
  }

  /** Where the page is, as the model may know it. */
  place(): Pick<View, "route" | "params" | "search"> {
    const { to, params, search } = this.router.location();
    const route = this.route(to) ? to : to.replace(PRIVATE_SEGMENT, REDACTED);
    return { route, ...this.redaction().copy({ params, search }) };
  }

  pin(): string {
    return pinOf(this.router.location());
  }

  /** Whether this is still the pinned page. Its search may differ in what the app declares, and where `also` says. */
  isAt(pin: string, also?: MayDiffer): boolean {
    return isSamePage(pin, this.pin(), (...change) => !!also?.(...change) || this.#isDeclared(...change));
  }

  /** Asks the person, if they would lose something by leaving the page. */
  async mayLeave(ask: Ask): Promise<boolean> {
    return !this.lent.some(({ unsaved }) => unsaved) || ask(LEAVE);
  }

  /** Opens a card or a link, unless the person would rather keep what they have entered on this page. */
  async open(open: Openable["open"], ask: Ask): Promise<void> {
    if (!(await this.mayLeave(ask))) return;
    await open({
      go: async (destination) => {
        await this.router.go(destination);
        await this.settling.settled(ARRIVE_MS);
      },
    });
  }

  /** A key is declared by the route, or by holding a filter, all of the filters, or the order. */
  #isDeclared(key: string, was: unknown, now: unknown): boolean {
    const { filters, sort } = this;
    const [schema] = filters ? lendable("filter", () => toJsonSchema(filters.schema)) : [];
    const holdsFilters = filters && isRecord(was ?? now) && isSame(now ?? {}, filters.values);
    const orders = [...(sort?.fields ?? []), "asc", "desc"].map((word) => word.toLowerCase());
    const isOrder = (value: unknown): boolean =>
      (isRecord(value)
        ? Object.values(value)
        : String(value ?? "asc")
            .split(/[-:,]/)
            .filter(Boolean)
      ).every((word) => orders.includes(String(word).toLowerCase()));
    return (
      !!this.route()?.cosmetic?.includes(key) ||
      Object.hasOwn(Object(schema?.properties), key) ||
      !!holdsFilters ||
      (!!sort && isOrder(was) && isOrder(now))
    );
  }

  #view({ queries }: Screen): View {
    const [{ filters, sort }, place, redaction] = [this, this.place(), this.redaction()];
    const published = this.lent
      .flatMap(({ meta = {} }) => Object.entries(meta))
      .map(([key, value]) => [key, typeof value === "function" ? value() : value])
      .filter(([, value]) => value != null);
    // A proposal goes to its reviser, and never to the model.
    const { proposal, ...meta } = Object.fromEntries(published);
    return {
      ...place,
      filters:
        filters &&
        lendable(`filter of ${place.route}`, () => ({
          schema: toJsonSchema(filters.schema),
          values: redaction.copy(filters.values),
        }))[0],
      sort: sort && { fields: [...sort.fields], current: sort.current },
      queries,
      meta: { ...redaction.copy(meta), ...(proposal && { proposal }) },
    };
  }
}
