// The app's tools for the calls of one step. Each acts only on the page that the model was shown.

import { failure } from "../base/errors.ts";
import { fresh } from "../screen/results.ts";
import { type Call, isStandard, type JsonSchema, parse, type Schema } from "../base/schemas.ts";
import type { Destination } from "./adapters.ts";
import type { AppState, Confirm } from "./app.ts";
import { Gestures, pageKey } from "./place.ts";
import type { Lookup, Sorting } from "./published.ts";
import { ARRIVE_MS, type Readiness } from "./settling.ts";

/** The key of no page. Once the person has moved, the turn acts on nothing more. */
export const NOWHERE = "";

const MOVED = { error: "You've moved to another page since asking.", refused: true };
const LEFT = {
  error: "An earlier call of this step opened another page, so this did not run.",
  refused: true,
};
const OVER = { error: "The turn had ended, so this did not run.", refused: true };

const STAYED = "The app stayed on this page, and did not open that one.";
const NOT_LOADED = "The next page is taking too long to load. Tell the person so.";

type Work = (ask: Confirm) => Promise<object>;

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
  /** By call, for the actions that have run. */
  readonly #titles = new Map<string, string>();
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

  /** How a chat names the call. */
  titleOf({ id, name, input }: Call): string | undefined {
    return this.#titles.get(id) ?? this.#app.titleOf(name, input);
  }

  /** Why a call must not run now, if it must not. A look-up runs anywhere. */
  refusal(name = ""): object | undefined {
    if (this.#app.lookup(name)) return undefined;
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
    await this.#app.settling.settled();
    this.#arrive(!this.#gestures.any);
  }

  /** Throws only what `confirm` throws. `isWanted` is asked just before anything is done. */
  run(call: Call, confirm: Confirm, isWanted: () => boolean): Promise<object> {
    const { name, input } = call;
    const lookup = this.#app.lookup(name);
    if (lookup) return isWanted() ? this.#lookUp(lookup, input) : Promise.resolve(OVER);
    const check = (): void => {
      const { route } = Object(name === "filter" || name === "sort" ? input : {});
      const mayGoOn = name === "navigate" && this.#app.pageKey() === this.reached;
      const isElsewhere = route && route !== this.#app.router.location().to;
      const refusal = !isWanted() ? OVER : mayGoOn ? undefined : (this.refusal() ?? (isElsewhere && MOVED));
      if (refusal) throw new Refused(refusal);
    };
    const control = new Map<string, Work>([
      ["navigate", (ask) => this.#navigate(input as Destination, ask, check)],
      ["filter", () => this.#filter(input as never, check)],
      ["sort", () => this.#sort(input as Sorting, check)],
    ]).get(this.#app.controlNames().includes(name) ? name : "");
    const done = control
      ? this.#all.then(() => this.#report(control, confirm))
      : this.#controls.then(() => this.#report((ask) => this.#action(call, ask, check), confirm));
    this.#all = Promise.allSettled([this.#all, done]);
    if (control) this.#controls = this.#all;
    return done;
  }

  #arrive(isOwnMove: boolean): void {
    const here = this.#app.pageKey();
    if (here !== this.reached) this.reached = isOwnMove && this.reached !== NOWHERE ? here : NOWHERE;
  }

  /** Answers only when the page has settled, and says what it has become if that is news. */
  async #report(work: Work, confirm: Confirm): Promise<object> {
    let isAsking = false;
    const ask: Confirm = async (question) => {
      isAsking = true;
      const answer = await confirm(question);
      isAsking = false;
      return answer;
    };
    try {
      const [before, from] = [JSON.stringify(this.#app.page()), this.#app.pageKey()];
      this.begin();
      const { readiness: known, ...outcome }: { readiness?: Readiness } = await work(ask);
      if ("declined" in outcome) return outcome;
      const hasMoved = this.#app.pageKey() !== from;
      const readiness = known ?? (await this.#app.settling.settled(hasMoved ? ARRIVE_MS : undefined));
      this.#arrive(!this.#gestures.any);
      if (this.reached === NOWHERE)
        return { done: true, ...outcome, note: "The person has since moved to another page." };
      if (readiness === "stale" && hasMoved) {
        this.reached = NOWHERE;
        return { done: true, ...outcome, note: NOT_LOADED };
      }
      const screen = this.#app.screen();
      if (JSON.stringify(this.#app.page(screen)) === before) return { done: true, ...outcome };
      const route = this.#app.route();
      const about = route ? `The page is ${route.title}. ${route.purpose}` : "The page changed.";
      const note = readiness === "ready" ? about : `${about} Parts of it are still loading.`;
      return { ...outcome, note, app: JSON.parse(JSON.stringify(this.#app.show(screen))) };
    } catch (error) {
      if (isAsking) throw error;
      return error instanceof Refused ? error.answer : failure(error);
    }
  }

  async #lookUp(lookup: Lookup, given: unknown): Promise<object> {
    try {
      const found = await lookup.run((lookup.input && (await parse(lookup.input, given))) as never);
      return { done: true, result: fresh(found, this.#app.redaction().json) };
    } catch (error) {
      return failure(error);
    }
  }

  async #action({ id, name, input }: Call, ask: Confirm, check: () => void): Promise<object> {
    const outcome = await this.#app.perform(name, input, ask, check);
    if (!("result" in outcome)) return outcome;
    this.#titles.set(id, outcome.title);
    const { json } = this.#app.redaction({ hidesSecrets: false });
    return { result: outcome.result === undefined ? undefined : fresh(outcome.result, json) };
  }

  async #navigate(
    { to, params = {}, search = {} }: Destination,
    ask: Confirm,
    check: () => void,
  ): Promise<object> {
    const { router, settling } = this.#app;
    const route = this.#app.route(to);
    if (!route) throw new Error(`There is no route ${to}.`);
    const validate = (schema: Schema | JsonSchema | undefined, value: object): unknown =>
      schema && isStandard(schema) && parse(schema, value);
    await validate(route.params, params);
    await validate(route.search, search);
    check();
    if (!(await this.#app.mayLeave(ask))) return { declined: true };
    check();
    const [from, origin, deadline] = [router.location(), this.reached, Date.now() + ARRIVE_MS];
    await router.go({ to, params, search });
    await settling.committed(deadline - Date.now());
    let landed = this.#app.pageKey();
    // A page may redirect as it renders.
    for (let rendered = ""; rendered !== landed && !this.#gestures.any && Date.now() < deadline; ) {
      rendered = landed;
      await settling.committed(deadline - Date.now());
      if (!this.#gestures.any) landed = this.#app.pageKey();
    }
    // A redirect by the router is the assistant's move too. Any after that is taken for the person's.
    const isRedirect = landed !== origin && !this.#gestures.any;
    const readiness = await settling.settled(deadline - Date.now());
    const here = this.#app.pageKey();
    const hasArrived = here === pageKey({ to, params, search }) || (isRedirect && here === landed);
    const hasStayed = !hasArrived && here === origin && landed === origin && !this.#gestures.any;
    if (hasStayed && readiness !== "stale") throw new Error(STAYED);
    this.reached = hasArrived && readiness !== "stale" ? here : NOWHERE;
    if (readiness === "stale" && (hasArrived || hasStayed)) throw new Error(NOT_LOADED);
    if (!hasArrived) throw new Refused(MOVED);
    return { was: this.#app.redaction().copy(from), readiness };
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
    return { was: this.#app.redaction().copy(control.values) };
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
