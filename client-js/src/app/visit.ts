// The app's tools for the calls of one step. Each acts only on the page that the model was shown.

import { failure } from "../errors.ts";
import { fresh } from "../results.ts";
import { type Call, isStandard, type JsonSchema, parse, type Schema } from "../tools.ts";
import type { Destination } from "./adapters.ts";
import type { AppState, Confirm } from "./app.ts";
import { Gestures, pageKey } from "./place.ts";
import type { Sorting } from "./published.ts";

/** The key of no page. Once the person has moved, the turn acts on nothing more. */
export const NOWHERE = "";

const MOVED = { error: "You've moved to another page since asking.", refused: true };
const LEFT = {
  error: "An earlier call of this step opened another page, so this did not run.",
  refused: true,
};
const OVER = { error: "The turn had ended, so this did not run.", refused: true };

class Refused extends Error {
  readonly answer: object;

  constructor(answer: object) {
    super();
    this.answer = answer;
  }
}

export class Visit {
  /** The page that the model was shown, or that its calls have taken the person to since. */
  reached: string;
  readonly #app: AppState;
  readonly #shown: string;
  readonly #gestures = new Gestures();
  /** A control waits for all calls before it, and an action for the controls before it. */
  #all: Promise<unknown> = Promise.resolve();
  #controls: Promise<unknown> = Promise.resolve();

  constructor(app: AppState, shown: string) {
    this.#app = app;
    this.reached = this.#shown = shown;
  }

  has(name: string): boolean {
    return this.#app.toolNames().includes(name);
  }

  /** Why a call must not run now, if it must not. */
  refusal(): object | undefined {
    const here = this.#app.pageKey();
    return here === this.#shown ? undefined : here === this.reached ? LEFT : MOVED;
  }

  /** Something is about to be done. Any move until now, or still under way, was the person's. */
  begin(): void {
    this.#arrive(false);
    this.#gestures.any = this.#app.router.isBusy();
  }

  end(): void {
    this.#gestures.end();
  }

  /** After one of the host's own tools, which may have opened a page. */
  async follow(): Promise<void> {
    if (!this.#app.router.isBusy() && this.#app.pageKey() === this.reached) return;
    await this.#app.settled();
    this.#arrive(!this.#gestures.any);
  }

  /** Throws only what `confirm` throws. `isWanted` is asked just before anything is done. */
  run({ name, input }: Call, confirm: Confirm, isWanted: () => boolean): Promise<object> {
    const check = (): void => {
      const { route } = Object(name === "filter" || name === "sort" ? input : {});
      const mayGoOn = name === "navigate" && this.#app.pageKey() === this.reached;
      const isElsewhere = route && route !== this.#app.router.location().to;
      const refusal = !isWanted() ? OVER : mayGoOn ? undefined : (this.refusal() ?? (isElsewhere && MOVED));
      if (refusal) throw new Refused(refusal);
    };
    const control = new Map<string, () => Promise<object>>([
      ["navigate", () => this.#navigate(input as Destination, check)],
      ["filter", () => this.#filter(input as never, check)],
      ["sort", () => this.#sort(input as Sorting, check)],
    ]).get(this.#app.controlNames().includes(name) ? name : "");
    const done = control
      ? this.#all.then(() => this.#report(control))
      : this.#controls.then(() => this.#action(name, input, confirm, check));
    this.#all = Promise.allSettled([this.#all, done]);
    if (control) this.#controls = this.#all;
    return done;
  }

  #arrive(isOwnMove: boolean): void {
    const here = this.#app.pageKey();
    if (here !== this.reached) this.reached = isOwnMove && this.reached !== NOWHERE ? here : NOWHERE;
  }

  /** Answers only when the page has settled, and says what it has become if that is news. */
  async #report(work: () => Promise<object>, passOn: () => boolean = () => false): Promise<object> {
    try {
      const before = JSON.stringify(this.#app.page());
      this.begin();
      const outcome = await work();
      if ("declined" in outcome) return outcome;
      await this.#app.settled();
      this.#arrive(!this.#gestures.any);
      if (this.reached === NOWHERE)
        return { done: true, ...outcome, note: "The person has since moved to another page." };
      const app = JSON.stringify(this.#app.page());
      if (app === before) return { done: true, ...outcome };
      const route = this.#app.route();
      const note = route ? `The page is ${route.title}. ${route.purpose}` : "The page changed.";
      return { ...outcome, note, app: JSON.parse(app) };
    } catch (error) {
      if (passOn()) throw error;
      return error instanceof Refused ? error.answer : failure(error);
    }
  }

  #action(name: string, input: unknown, confirm: Confirm, check: () => void): Promise<object> {
    let isAsking = false;
    const ask: Confirm = async (question) => {
      isAsking = true;
      const answer = await confirm(question);
      isAsking = false;
      return answer;
    };
    const perform = async (): Promise<object> => {
      const outcome = await this.#app.perform(name, input, ask, check);
      return "result" in outcome && outcome.result !== undefined
        ? { result: fresh(outcome.result) }
        : outcome;
    };
    return this.#report(perform, () => isAsking);
  }

  async #navigate({ to, params = {}, search = {} }: Destination, check: () => void): Promise<object> {
    const route = this.#app.route(to);
    if (!route) throw new Error(`There is no route ${to}.`);
    const validate = (schema: Schema | JsonSchema | undefined, value: object): unknown =>
      schema && isStandard(schema) && parse(schema, value);
    await validate(route.params, params);
    await validate(route.search, search);
    check();
    const [from, origin] = [this.#app.router.location(), this.reached];
    await this.#app.router.go({ to, params, search });
    const landed = this.#app.pageKey();
    // A redirect by the router is the assistant's move too. Any after that is taken for the person's.
    const isRedirect = landed !== origin && !this.#gestures.any;
    await this.#app.settled();
    const here = this.#app.pageKey();
    const hasArrived = here === pageKey({ to, params, search }) || (isRedirect && here === landed);
    this.reached = hasArrived ? here : NOWHERE;
    if (!hasArrived) throw new Refused(MOVED);
    return { was: from };
  }

  async #filter({ mode, filters }: { mode: string; filters: object }, check: () => void): Promise<object> {
    check();
    const control = this.#app.filters.get("");
    if (!control) throw new Refused(MOVED);
    const values = await parse(
      control.schema,
      mode === "merge" ? { ...control.values, ...filters } : filters,
    );
    check();
    await control.apply(values);
    return { was: control.values };
  }

  async #sort({ field, direction }: Sorting, check: () => void): Promise<object> {
    check();
    const control = this.#app.sorts.get("");
    if (!control) throw new Refused(MOVED);
    if (!control.fields.includes(field) || !["asc", "desc"].includes(direction)) {
      throw new Error(`This page sorts by ${control.fields.join(", ")}, asc or desc.`);
    }
    await control.apply({ field, direction });
    return { was: control.current };
  }
}
