// What a host declares of its app. A page needs no more of it than this until a chat is opened.

import { Listeners } from "../base/listeners.ts";
import { checkScreen, type ScreenOptions } from "../screen/options.ts";
import type { Done } from "../storage/messages.ts";
import type { CacheAdapter, RouterAdapter } from "./adapters.ts";
import type { Collection } from "./collections/collection.ts";
import type { Help } from "./help/given.ts";
import type { Action, Lendable, Lent, Lookup } from "./lent.ts";
import type { Page } from "./page.ts";

export interface AppOptions {
  router?: RouterAdapter;
  /** Lends the rendered page, from `readPage` in `lendhand/dom`. What the app declares comes first. */
  page?: Page;
  cache?: CacheAdapter;
  /** What the model is shown of the page. */
  screen?: ScreenOptions;
  /** Read-only tools for every page, each from `defineLookup`. */
  lookups?: Lookup[];
  /** Kinds of record for exact answers and bulk changes, each from `defineCollection`. */
  collections?: Collection[];
  /** The app's own help, for the assistant to search. */
  help?: Help;
}

declare const opaque: unique symbol;

/** Pass it to `createLendhand`, and to `lend` or your framework's provider. */
export type App = { readonly [opaque]: true };

export function createApp(options: AppOptions): App {
  return new Declared(options) as unknown as App;
}

/** Gives `run` the type of its `input`. */
export function defineLookup<Input = undefined>(lookup: Lookup<Input>): Lookup {
  return lookup as Lookup;
}

/** Gives `run` the type of its `input`. */
export function defineAction<Input = undefined>(action: Action<Input>): Action<Input> {
  return action;
}

/** Lends these until the returned function is called. A function is asked anew each time that they are needed. */
export function lend<Inputs extends unknown[], Values extends object, Field extends string>(
  app: App,
  lent: Lendable<Inputs, Values, Field> | (() => Lendable<Inputs, Values, Field>),
): () => void {
  const read = (typeof lent === "function" ? lent : () => lent) as () => Lent;
  const { actions = [] } = read();
  if (!Array.isArray(actions) || actions.some((action) => action && !(action.name && action.run)))
    throw new TypeError("lend() needs `actions` to be a list, each with a `name` and a `run`.");
  return declaredOf(app).lend(read);
}

export function declaredOf(app: App): Declared {
  if (app instanceof Declared) return app;
  throw new TypeError("This is not an app from createApp().");
}

export class Declared {
  readonly options: Omit<AppOptions, "lookups">;
  readonly lookups: Map<string, Lookup>;
  /** Those who hear when something is lent or withdrawn. */
  readonly changes: Listeners = new Listeners();
  /** A new list after each such change. Of two that lend one name, the later wins. */
  lenders: readonly (() => Lent)[] = [];
  /** Takes what the person runs. The client of whoever is signed in sets it. */
  record?: (done: Done) => void;

  constructor({ lookups = [], ...options }: AppOptions) {
    checkScreen(options.screen ?? {});
    if (options.page && !options.page.load)
      throw new TypeError("createApp() needs `page` to be what readPage() returns.");
    this.options = options;
    this.lookups = new Map(lookups.map((lookup) => [lookup.name, lookup]));
  }

  lend(read: () => Lent): () => void {
    const lender = (): Lent => read();
    const set = (lenders: Declared["lenders"]): void => {
      this.lenders = lenders;
      this.changes.tell();
    };
    set([...this.lenders, lender]);
    return () => set(this.lenders.filter((other) => other !== lender));
  }
}
