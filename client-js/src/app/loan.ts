// An app as one thread borrows it: the request's `app` key, and the tools that work the page.

import { failure } from "../calls.ts";
import { isStandard, type JsonSchema, parse, type Schema, type ToolSpec, toJsonSchema } from "../tools.ts";
import type { PageChange, Published, Ran, RevisedProposal } from "../wire.ts";
import type { Destination } from "./adapters.ts";
import type { AppState, Confirm } from "./app.ts";
import { type Catalog, catalogOf } from "./catalog.ts";
import { shapes } from "./payloads.ts";
import type { Sorting } from "./published.ts";

export const MOVED = { error: "You've moved to another page since asking.", refused: true } as const;

export interface AppTool {
  /** Absent for navigate, filter and sort, which the server builds. */
  spec?: ToolSpec;
  /** Throws only what `confirm` throws. */
  run(input: unknown, confirm: Confirm): Promise<object>;
}

type Pinned<T> = T & { route?: string };

class Moved extends Error {}

export class Loan {
  readonly #app: AppState;
  /** The page that the person asked on, or that the assistant has taken them to since. */
  #askedOn?: string;
  #catalog?: Catalog;
  readonly #heard = new Set<string | undefined>();
  /** Controls run one at a time, in the order that they were called. */
  #controls: Promise<unknown> = Promise.resolve();

  constructor(app: AppState) {
    this.#app = app;
  }

  /** The catalog whose hash was sent last. */
  get catalog(): Catalog | undefined {
    return this.#catalog;
  }

  asked(): void {
    this.#askedOn = this.#app.pageKey();
  }

  hasMoved(): boolean {
    return this.#askedOn !== undefined && this.#askedOn !== this.#app.pageKey();
  }

  async published(): Promise<Published> {
    const page = this.#page();
    this.#catalog = await catalogOf(this.#app.router);
    return { v: 1, catalog: { hash: this.#catalog.hash }, ...page };
  }

  /** Takes a data chunk. A stream is replayed after a reconnect, so each is passed on only once. */
  hear({ type, id, data }: { type: string; id?: string; data: unknown }): void {
    if (type !== "data-proposal" || this.#heard.has(id)) return;
    this.#heard.add(id);
    for (const show of this.#app.revisions) show((data as RevisedProposal).proposal as object);
  }

  takeRan(): Ran[] {
    return this.#app.ran.splice(0);
  }

  specs(): Record<string, ToolSpec> {
    return Object.fromEntries([...this.tools()].flatMap(([name, { spec }]) => (spec ? [[name, spec]] : [])));
  }

  tools(): Map<string, AppTool> {
    const tools = new Map<string, AppTool>();
    for (const [name, { title, description = title, input }] of this.#app.actions.all()) {
      tools.set(name, {
        spec: { description, parameters: input ? toJsonSchema(input) : { type: "object", properties: {} } },
        run: (given, confirm) => this.#action(name, given, confirm),
      });
    }
    const control = <T>(name: string, work: (input: T) => Promise<object>): void => {
      tools.set(name, { run: (input) => this.#control(input as Pinned<T>, work) });
    };
    control("navigate", (input: Destination) => this.#navigate(input));
    if (this.#app.filters.get(""))
      control("filter", (input: { mode: string; filters: object }) => this.#filter(input));
    if (this.#app.sorts.get("")) control("sort", (input: Sorting) => this.#sort(input));
    return tools;
  }

  #page(): PageChange {
    return { view: this.#app.view(), payloads: shapes() };
  }

  readonly #stay = (route?: string): void => {
    if (this.hasMoved() || (route && route !== this.#app.router.location().to)) throw new Moved();
  };

  /** Answers only when the page has settled, and says what it has become if that is news. */
  async #report(
    work: () => Promise<object>,
    passOn: (error: unknown) => boolean = () => false,
  ): Promise<object> {
    const before = JSON.stringify(this.#page());
    try {
      const outcome = await work();
      if ("declined" in outcome) return outcome;
      await this.#app.settled();
      this.asked();
      const app = this.#page();
      if (JSON.stringify(app) === before) return { done: true, ...outcome };
      const route = this.#app.route();
      return {
        ...outcome,
        note: route ? `The page is ${route.title}. ${route.purpose}` : "The page changed.",
        app,
      };
    } catch (error) {
      if (passOn(error)) throw error;
      return error instanceof Moved ? MOVED : failure(error);
    }
  }

  #action(name: string, input: unknown, confirm: Confirm): Promise<object> {
    let asking = false;
    const ask: Confirm = async (question) => {
      asking = true;
      const answer = await confirm(question);
      asking = false;
      return answer;
    };
    const earlier = this.#controls;
    return this.#report(
      () => earlier.then(() => this.#app.perform(name, input, ask, this.#stay)),
      () => asking,
    );
  }

  #control<T>(input: Pinned<T>, work: (input: T) => Promise<object>): Promise<object> {
    const done = this.#controls.then(() =>
      this.#report(() => {
        this.#stay(input.route);
        return work(input);
      }),
    );
    this.#controls = done.catch(() => {});
    return done;
  }

  async #navigate({ to, params = {}, search = {} }: Destination): Promise<object> {
    const route = this.#app.route(to);
    if (!route) throw new Error(`There is no route ${to}.`);
    const check = (schema: Schema | JsonSchema | undefined, value: object): unknown =>
      schema && isStandard(schema) && parse(schema, value);
    await check(route.params, params);
    await check(route.search, search);
    const from = this.#app.router.location();
    await this.#app.router.go({ to, params, search });
    return { was: from };
  }

  async #filter({ mode, filters }: { mode: string; filters: object }): Promise<object> {
    const control = this.#app.filters.get("");
    if (!control) throw new Moved();
    await control.apply(
      await parse(control.schema, mode === "merge" ? { ...control.values, ...filters } : filters),
    );
    return { was: control.values };
  }

  async #sort({ field, direction }: Sorting): Promise<object> {
    const control = this.#app.sorts.get("");
    if (!control) throw new Moved();
    if (!control.fields.includes(field) || !["asc", "desc"].includes(direction)) {
      throw new Error(`This page sorts by ${control.fields.join(", ")}, asc or desc.`);
    }
    await control.apply({ field, direction });
    return { was: control.current };
  }
}
