// An app, as it is lent: its routes, its screen, and what its mounted pages publish.

import { Redaction } from "../screen/redaction.ts";
import { checkScreen, type Screen, type ScreenOptions, screenOf, warnOfCuts } from "../screen/screen.ts";
import { lendable, parse, type ToolSpec, toJsonSchema } from "../base/schemas.ts";
import type { PageChange, Ran, View } from "../base/wire.ts";
import type { CacheAdapter, RouterAdapter, RouteView } from "./adapters.ts";
import { shapes } from "./payloads.ts";
import { pageKey } from "./place.ts";
import {
  type Action,
  type FilterControl,
  type Found,
  type Lookup,
  type PageAction,
  Registry,
  type SortControl,
} from "./published.ts";
import { Settling } from "./settling.ts";
import { titled, titleFromName } from "../base/titles.ts";

const RAN_KEPT = 5;
const RAN_ITEMS = 10;
export const LEAVE = "Leave this page? What you have entered here is not saved.";

export interface AppOptions {
  router: RouterAdapter;
  cache?: CacheAdapter;
  /** What the model is shown of the page. */
  screen?: ScreenOptions;
  /** Read-only tools for every page, each from `defineLookup`. */
  lookups?: Lookup[];
}

export type TitledRan = Ran & { title?: string };

export type Confirm = (question: string) => boolean | Promise<boolean>;

declare const opaque: unique symbol;

/** Pass it to `createLendhand` and to `AppProvider`. */
export type App = { readonly [opaque]: true };

export function createApp(options: AppOptions): App {
  return new AppState(options) as unknown as App;
}

/** Gives `run` the type of its `input`. */
export function defineLookup<Input = undefined>(lookup: Lookup<Input>): Lookup {
  return lookup as Lookup;
}

export function stateOf(app: App): AppState {
  if (app instanceof AppState) return app;
  throw new TypeError("This is not an app from createApp().");
}

export class AppState {
  readonly router: RouterAdapter;
  readonly settling: Settling;
  readonly actions: Registry<PageAction> = new Registry();
  readonly filters: Registry<FilterControl> = new Registry();
  readonly sorts: Registry<SortControl> = new Registry();
  readonly meta: Registry<unknown> = new Registry();
  /** Each says whether it holds something that the person has entered and not saved. */
  readonly unsaved: Set<() => boolean> = new Set();
  /** Those who show a proposal. */
  readonly revisions: Set<(proposal: object) => void> = new Set();
  /** Those who hear when the page, as it is at that moment, is sent to the model. */
  readonly witnesses: Set<() => void> = new Set();
  /** What the person has run since their last message. */
  ran: TitledRan[] = [];
  /** Those who hear when the person has run something. */
  readonly ranListeners: Set<() => void> = new Set();
  readonly #lookups: Map<string, Lookup>;
  readonly #cache?: CacheAdapter;
  readonly #screen: ScreenOptions;

  constructor({ router, cache, screen = {}, lookups = [] }: AppOptions) {
    checkScreen(screen);
    this.router = router;
    this.settling = new Settling(router, cache);
    this.#lookups = new Map(lookups.map((lookup) => [lookup.name, lookup]));
    this.#cache = cache;
    this.#screen = screen;
  }

  route(path: string = this.router.location().to): RouteView | undefined {
    return this.router.routes().find((route) => route.path === path);
  }

  screen(): Screen {
    return screenOf(this.#cache?.activeQueries() ?? [], this.#screen);
  }

  page(screen: Screen = this.screen()): PageChange {
    return { view: this.#view(screen), payloads: shapes() };
  }

  /** The page, for sending to the model. */
  show(screen: Screen = this.screen()): PageChange {
    warnOfCuts(this.router.location().to, screen);
    for (const witness of this.witnesses) witness();
    return this.page(screen);
  }

  /** What an action returns is meant for the model, so there only the app's own list applies. */
  redaction({ hidesSecrets = true }: { hidesSecrets?: boolean } = {}): Redaction {
    return new Redaction(this.#screen, hidesSecrets);
  }

  controlNames(): string[] {
    return ["navigate", ...(this.filters.get("") ? ["filter"] : []), ...(this.sorts.get("") ? ["sort"] : [])];
  }

  toolNames(): string[] {
    return [...new Set([...this.#lookups.keys(), ...this.actions.all().keys(), ...this.controlNames()])];
  }

  /** A control or a page's action of the same name comes first. */
  lookup(name: string): Lookup | undefined {
    return this.actions.get(name) || this.controlNames().includes(name) ? undefined : this.#lookups.get(name);
  }

  /** Nothing for a control, which a chat words by itself. */
  titleOf(name: string, input: unknown): string | undefined {
    const tool = this.controlNames().includes(name)
      ? undefined
      : (this.actions.get(name) ?? this.lookup(name));
    return tool && titled(tool.title ?? titleFromName(name), input);
  }

  /** The look-ups and the page's actions. The server builds navigate, filter and sort. */
  specs(): Record<string, ToolSpec> {
    const controls = this.controlNames();
    const tools = [...this.#lookups, ...this.actions.all()].filter(([name]) => !controls.includes(name));
    return Object.fromEntries(
      tools.flatMap(([name, { title, description = title, input }]) =>
        lendable(`action "${name}"`, () => {
          const parameters = input ? toJsonSchema(input) : { type: "object", properties: {} };
          return [name, { description, parameters }] as const;
        }),
      ),
    );
  }

  #view({ queries }: Screen): View {
    const { to, params, search } = this.router.location();
    const [filters, sort, redaction] = [this.filters.get(""), this.sorts.get(""), this.redaction()];
    // A proposal goes to its reviser, and never to the model.
    const meta = [...this.meta.all()].map(([key, value]) => [
      key,
      key === "proposal" ? value : redaction.copy(value),
    ]);
    return {
      route: to,
      params,
      search: search && redaction.copy(search),
      filters:
        filters &&
        lendable(`filter of ${to}`, () => ({
          schema: toJsonSchema(filters.schema),
          values: redaction.copy(filters.values),
        }))[0],
      sort: sort && { fields: [...sort.fields], current: sort.current },
      queries,
      meta: Object.fromEntries(meta),
    };
  }

  pageKey(): string {
    return pageKey(this.router.location());
  }

  /** Asks the person, if they would lose something by leaving the page. */
  async mayLeave(confirm: Confirm): Promise<boolean> {
    return ![...this.unsaved].some((isUnsaved) => isUnsaved()) || confirm(LEAVE);
  }

  /** The one path by which the person and the assistant both run an action. `check` throws to stop it. */
  async perform(
    name: string,
    given: unknown,
    confirm: Confirm,
    check?: () => void,
  ): Promise<{ declined: true } | { result: unknown; title: string }> {
    const current = (): PageAction => {
      check?.();
      const action = this.actions.get(name);
      if (!action) throw new Error(`The action "${name}" is not on this page.`);
      return action;
    };
    const ask = async (question: string): Promise<boolean> => {
      current();
      const isYes = await confirm(question);
      if (isYes) current();
      return isYes;
    };
    const { input: schema, confirm: question, isForAssistant } = current();
    const input = (schema && (await parse(schema, given))) as never;
    if (question && !(await ask(typeof question === "string" ? question : await question(input))))
      return { declined: true };
    const action = current();
    const title = action.done?.(input) ?? titled(action.title, given);
    const result = await (isForAssistant ? action.run(input, ask) : (action as Action).run(input));
    return { result, title };
  }

  remember(name: string, input: unknown, { result, title }: { result: unknown; title: string }): void {
    const { items, total, was }: Partial<Found> & { was?: unknown } = Object(result);
    const ran = this.redaction({ hidesSecrets: false }).copy({ name, input, was }) as Ran;
    if (Array.isArray(items) && items.every((item) => typeof item?.label === "string")) {
      ran.total = total ?? items.length;
      ran.items = items
        .slice(0, RAN_ITEMS)
        .map(({ label, kind, id }) => ({ label, kind, id: id?.toString() }));
    }
    this.ran = [...this.ran, { ...ran, title }].slice(-RAN_KEPT);
    for (const listener of this.ranListeners) listener();
  }
}
