// The app's tools for the calls of one step. Each acts only on the page that the model was shown.

import { failure } from "../base/errors.ts";
import { snapshot } from "../base/json.ts";
import { isStandard, type JsonSchema, parse, type Schema } from "../base/schemas.ts";
import { titled, titleFromName } from "../base/titles.ts";
import { REDACTED } from "../screen/copier.ts";
import { withNames } from "../screen/names.ts";
import { fresh } from "../screen/results.ts";
import type { Call, Local, Undoable } from "../storage/messages.ts";
import { perform } from "./actions.ts";
import type { Destination } from "./adapters.ts";
import type { AppState } from "./app.ts";
import type { Calling } from "./feature.ts";
import { callFeature } from "./feature-calls.ts";
import { Gestures } from "./gestures.ts";
import type { Lookup, Sorting } from "./lent.ts";
import { isSamePage, NOWHERE, pinOf } from "./pin.ts";
import { mustAsk } from "./policy.ts";
import type { Ask } from "./questions.ts";
import { ARRIVE_MS, type Readiness } from "./settling.ts";

const refused = (error: string): object => ({ error, refused: true });
const MOVED = refused("You've moved to another page since asking.");
const LEFT = refused("An earlier call of this step opened another page, so this did not run.");
const OVER = refused("The turn had ended, so this did not run.");
const HIDDEN = refused(
  `${REDACTED} stands for something that is hidden from you, so it cannot be passed on.`,
);

const STAYED = "The app stayed on this page, and did not open that one.";
const NOT_LOADED = "The next page is taking too long to load. Tell the person so.";

/** One call, as it runs. */
interface Job extends Call {
  ask: Ask;
  /** Throws if the call may no longer go on. */
  check(): void;
}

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
  /** The page that this step's calls may act on. It follows their own changes of its search. */
  #shown: string;
  readonly #app: AppState;
  readonly #gestures = new Gestures(() => this.#running > 0 && this.#arrive(true));
  /** By call, for those that have run. */
  readonly #notes = new Map<string, Local & { title?: string }>();
  /** How many calls are under way, and not waiting for the person. */
  #running = 0;
  /** A control waits for all calls before it, and an action for the controls before it. */
  #all: Promise<unknown> = Promise.resolve();
  #controls: Promise<unknown> = Promise.resolve();

  constructor(app: AppState, shown: string) {
    this.#app = app;
    this.reached = this.#shown = shown;
  }

  has(name: string): boolean {
    return this.#app.toolNames.includes(name);
  }

  /** What is stored with a call, since its action and its records may be gone when the chat is next drawn. */
  describe({ id, name, input }: Call): Local & { title?: string } {
    const app = this.#app;
    const [action, lookup, notes] = [app.actions.get(name), app.lookup(name), this.#notes.get(id)];
    const named = (subject: string): unknown => withNames(input, app.screen().queries, subject);
    const feature = app.featureTool(name);
    if (feature) return { isHarmless: feature.effect !== "change" || undefined, ...notes };
    // A chat words a control by itself.
    if (app.controls.includes(name))
      return { isHarmless: true, named: named(String(Object(input).to)), ...notes };
    const tool = action ?? lookup;
    return {
      isHarmless: !!lookup || action?.effect === "reversible" || undefined,
      title: notes?.title ?? (tool && titled(tool.title ?? titleFromName(name), named(name))),
      undo: notes?.undo,
    };
  }

  /** Why a call must not run now, if it must not. A look-up runs anywhere. */
  refusal(name = ""): object | undefined {
    if (this.#app.lookup(name) || this.#app.featureTool(name) || this.#app.isAt(this.#shown))
      return undefined;
    return this.#app.isAt(this.reached) ? LEFT : MOVED;
  }

  /** Something is about to be done. Any move that no call has made, or that is still under way, was the person's. */
  begin(): void {
    this.#arrive(this.#running > 0 && !this.#gestures.any);
    this.#gestures.any = (this.#running === 0 || this.#gestures.any) && this.#app.router.isBusy();
  }

  end(): void {
    this.#gestures.end();
  }

  /** After one of the host's own tools, which may have opened a page. Gives its result, as the model may see it. */
  async follow(result: unknown): Promise<unknown> {
    if (this.#app.router.isBusy() || !this.#app.isAt(this.reached)) {
      await this.#app.settling.settled();
      this.#arrive(!this.#gestures.any);
    }
    return fresh(result, this.#app.redaction().json);
  }

  /** Throws only what `confirm` throws. `isWanted` is asked just before anything is done. */
  run(
    call: Call,
    confirm: Ask,
    isWanted: () => boolean,
    turn: Pick<Calling, "messages" | "signal"> = { messages: [], signal: new AbortController().signal },
  ): Promise<object> {
    const { id, name, input } = call;
    if (JSON.stringify(input)?.includes(REDACTED)) return Promise.resolve(HIDDEN);
    const [lookup, feature] = [this.#app.lookup(name), this.#app.featureTool(name)];
    const keep: Calling["keep"] = (local) => void this.#notes.set(id, { ...this.#notes.get(id), ...local });
    if (feature) return callFeature(feature, { ...call, ...turn, ask: confirm, keep }, this.#app.redaction());
    if (lookup) return this.#lookUp(lookup, call, confirm, isWanted);
    const control = new Map([
      ["navigate", this.#navigate],
      ["filter", this.#filter],
      ["sort", this.#sort],
    ]).get(this.#app.controls.includes(name) ? name : "");
    const done = (control ? this.#all : this.#controls).then(() =>
      this.#report(control ?? this.#action, call, confirm, isWanted),
    );
    this.#all = Promise.allSettled([this.#all, done]);
    if (control) this.#controls = this.#all;
    return done;
  }

  #arrive(isOwnMove: boolean): void {
    const [here, isThere] = [this.#app.pin(), this.#app.isAt(this.reached)];
    const isOwn = isThere || (isOwnMove && this.reached !== NOWHERE);
    if (isOwn && this.#shown === this.reached && isSamePage(this.#shown, here, () => true))
      this.#shown = here;
    this.reached = isOwn ? here : NOWHERE;
  }

  /** `start` is the page on which the call began. Others may add to its search, as a dialog does, but not replace it. */
  #whyNot({ name, input }: Call, start: string): object | undefined {
    const app = this.#app;
    if (name === "navigate" && app.isAt(this.reached)) return undefined;
    const isOpenedBeside = app.isAt(start, (_, was) => was === undefined);
    if (isOpenedBeside && !this.#gestures.any) this.#arrive(true);
    const { route } = Object(name === "filter" || name === "sort" ? input : {});
    const isElsewhere = !isOpenedBeside || (route && route !== app.place().route);
    return this.refusal() ?? (isElsewhere ? MOVED : undefined);
  }

  /** Answers only when the page has settled, and says what it has become if that is news. */
  async #report(
    work: (job: Job) => Promise<object>,
    call: Call,
    confirm: Ask,
    isWanted: () => boolean,
  ): Promise<object> {
    const app = this.#app;
    let isAsking = false;
    const ask: Ask = async (question) => {
      [isAsking, this.#running] = [true, this.#running - 1];
      const answer = await confirm(question);
      [isAsking, this.#running] = [false, this.#running + 1];
      return answer;
    };
    this.begin();
    this.#running++;
    try {
      const [before, from] = [JSON.stringify(app.page()), app.pin()];
      const check = (): void => {
        const refusal = isWanted() ? this.#whyNot(call, from) : OVER;
        if (refusal) throw new Refused(refusal);
      };
      const { readiness: known, ...outcome }: { readiness?: Readiness } = await work({ ...call, ask, check });
      if ("declined" in outcome) return outcome;
      const hasMoved = !app.isAt(from, () => true);
      const readiness = known ?? (await app.settling.settled(hasMoved ? ARRIVE_MS : undefined));
      this.#arrive(!this.#gestures.any);
      this.#completeUndo(call, from);
      if (this.reached === NOWHERE)
        return { done: true, ...outcome, note: "The person has since moved to another page." };
      if (readiness === "stale" && hasMoved) {
        this.reached = NOWHERE;
        return { done: true, ...outcome, note: NOT_LOADED };
      }
      const screen = app.screen();
      if (JSON.stringify(app.page(screen)) === before) return { done: true, ...outcome };
      const route = app.route();
      const about = route ? `The page is ${route.title}. ${route.purpose}` : "The page changed.";
      const note = readiness === "ready" ? about : `${about} Parts of it are still loading.`;
      return { ...outcome, note, app: snapshot(app.show(screen)) };
    } catch (error) {
      if (isAsking) throw error;
      return error instanceof Refused ? error.answer : app.redaction().copy(failure(error));
    } finally {
      if (!isAsking) this.#running--;
    }
  }

  /** A control's values are read back, since the page may hold them in another form than it was given. */
  #completeUndo({ id, name }: Call, from: string): void {
    const [{ filters, sort }, undo] = [this.#app, this.#notes.get(id)?.undo];
    if (!undo) return;
    undo.pins = [from, this.#app.pin()];
    undo.after ??= snapshot(name === "filter" ? filters?.values : (sort?.current ?? null));
  }

  async #lookUp(
    lookup: Lookup,
    { input, caution }: Call,
    ask: Ask,
    isWanted: () => boolean,
  ): Promise<object> {
    const text = lookup.title ?? titleFromName(lookup.name);
    if (mustAsk("read", true, caution) && !(await ask({ text, input, caution }))) return { declined: true };
    if (!isWanted()) return OVER;
    const redaction = this.#app.redaction();
    try {
      const found = await lookup.run((lookup.input && (await parse(lookup.input, input))) as never);
      return { done: true, result: fresh(found, redaction.json) };
    } catch (error) {
      return redaction.copy(failure(error));
    }
  }

  readonly #action = async ({ id, name, input, caution, ask, check }: Job): Promise<object> => {
    const undoable = (undo: Undoable): void => void this.#notes.set(id, { undo });
    const outcome = await perform(this.#app, name, input, ask, { caution, check, undoable });
    if (!("result" in outcome)) return outcome;
    const redaction = this.#app.redaction();
    this.#notes.set(id, { ...this.#notes.get(id), title: redaction.copy(outcome.title) });
    return { result: outcome.result === undefined ? undefined : fresh(outcome.result, redaction.json) };
  };

  readonly #navigate = async ({ input, ask, check }: Job): Promise<object> => {
    const [app, { to, params = {}, search = {} }] = [this.#app, input as Destination];
    const { router, settling } = app;
    const route = app.route(to);
    if (!route) throw new Error(`There is no route ${to}.`);
    const validate = (schema: Schema | JsonSchema | undefined, value: object): unknown =>
      schema && isStandard(schema) && parse(schema, value);
    await validate(route.params, params);
    await validate(route.search, search);
    check();
    if (!(await app.mayLeave(ask))) return { declined: true };
    check();
    const [{ route: left, ...from }, origin, deadline] = [app.place(), app.pin(), Date.now() + ARRIVE_MS];
    await router.go({ to, params, search });
    await settling.committed(deadline - Date.now());
    let landed = app.pin();
    // A page may redirect as it renders.
    for (let rendered = ""; rendered !== landed && !this.#gestures.any && Date.now() < deadline; ) {
      rendered = landed;
      await settling.committed(deadline - Date.now());
      if (!this.#gestures.any) landed = app.pin();
    }
    // A redirect by the router is the assistant's move too. Any after that is taken for the person's.
    const isRedirect = landed !== origin && !this.#gestures.any;
    const readiness = await settling.settled(deadline - Date.now());
    const here = app.pin();
    // A router may add defaults to the search, or leave them out.
    const isDefault = (_: string, asked: unknown, now: unknown): boolean =>
      (asked === undefined || now === undefined) && (here === landed || !this.#gestures.any);
    const hasArrived =
      app.isAt(pinOf({ to, params, search }), isDefault) || (isRedirect && app.isAt(landed, isDefault));
    const hasStayed = !hasArrived && here === origin && landed === origin && !this.#gestures.any;
    if (hasStayed && readiness !== "stale") throw new Error(STAYED);
    if (hasArrived && readiness !== "stale") {
      if (this.reached === NOWHERE) this.reached = here;
      this.#arrive(true);
    } else this.reached = NOWHERE;
    if (readiness === "stale" && (hasArrived || hasStayed)) throw new Error(NOT_LOADED);
    if (!hasArrived) throw new Refused(MOVED);
    return { was: { to: left, ...from }, readiness };
  };

  readonly #filter = async ({ id, input, check }: Job): Promise<object> => {
    check();
    const [control, { mode, filters }] = [this.#app.filters, Object(input)];
    if (!control) throw new Refused(MOVED);
    const values = await parse(
      control.schema,
      mode === "merge" ? { ...control.values, ...filters } : filters,
    );
    check();
    const before = snapshot(control.values);
    await control.apply(values);
    this.#notes.set(id, { undo: { before } });
    return { was: this.#app.redaction().copy(before) };
  };

  readonly #sort = async ({ id, input, check }: Job): Promise<object> => {
    check();
    const [control, { field, direction }] = [this.#app.sort, input as Sorting];
    if (!control) throw new Refused(MOVED);
    if (!control.fields.includes(field) || !["asc", "desc"].includes(direction)) {
      throw new Error(`This page sorts by ${control.fields.join(", ")}, asc or desc.`);
    }
    const before = snapshot(control.current ?? null);
    await control.apply({ field, direction });
    this.#notes.set(id, { undo: { before } });
    return { was: before };
  };
}
