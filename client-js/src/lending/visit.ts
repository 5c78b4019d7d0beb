// The app's tools for the calls of one step. Each acts only on the page that the model was shown.

import { withNames } from "../screen/names.ts";
import type { Screen } from "../screen/screen.ts";
import type { Call, Undoable } from "../storage/messages.ts";
import { perform } from "./actions.ts";
import type { AppState } from "./app.ts";
import { Bearings } from "./bearings.ts";
import type { Calling } from "./feature.ts";
import { callFeature } from "./feature-calls.ts";
import { type Job, NOT_LOADED, type Notes, OVER, placeholderRefusal, Refused, type Work } from "./job.ts";
import type { Lookup } from "./lent.ts";
import { mustAsk } from "./policy.ts";
import type { Ask } from "./questions.ts";
import type { Readiness } from "./settling.ts";
import {
  ANY_SEARCH,
  ARRIVE_MS,
  failure,
  fresh,
  NOWHERE,
  parse,
  snapshot,
  titled,
  titleFromName,
} from "./shared.ts";
import { CONTROLS } from "./steering.ts";

/** What a feature's tool is given of its turn. */
type InTurn = Omit<Calling, keyof Call | "ask" | "keep">;

/** The part of a result that says what the page has become. */
export function newsOf(app: AppState, readiness: Readiness, screen?: Screen): object {
  const route = app.route();
  const unlisted = app.reader ? `The page is ${JSON.stringify(app.place().route)}.` : "The page changed.";
  const about = route ? `The page is ${route.title}. ${route.purpose}` : unlisted;
  const note = readiness === "ready" ? about : `${about} Parts of it are still loading.`;
  return { note, app: snapshot(app.show(screen)) };
}

export class Visit {
  readonly #app: AppState;
  readonly #bearings: Bearings;
  /** By call, for those that have run. */
  readonly #notes = new Map<string, Notes>();
  /** The calls that wait for others. */
  readonly #waiting = new Set<string>();
  /** As the step began, or as the last call left it. */
  #lastScreen?: Screen;
  /** A control waits for all calls before it, and an action for the controls before it. */
  #all: Promise<unknown> = Promise.resolve();
  #controls: Promise<unknown> = Promise.resolve();

  constructor(app: AppState, shown: string) {
    this.#app = app;
    this.#bearings = new Bearings(app, shown);
    app.reader?.beginStep();
  }

  /** The page that the model was shown, or that its calls have taken the person to since. */
  get reached(): string {
    return this.#bearings.reached;
  }

  get #screen(): Screen {
    this.#lastScreen ??= this.#app.screen();
    return this.#lastScreen;
  }

  has(name: string): boolean {
    return this.#app.toolNames.includes(name);
  }

  /** What is stored with a call, since its action and its records may be gone when the chat is next drawn. */
  describe(call: Call): Notes {
    const [app, { id, name, input }] = [this.#app, call];
    const [action, lookup, notes] = [app.actions.get(name), app.lookup(name), this.#notes.get(id)];
    const named = (subject: string): unknown => withNames(input, this.#screen.queries, subject);
    const feature = app.featureTool(name);
    if (feature) return { isHarmless: feature.effect !== "change" || undefined, ...notes };
    const isOnPage = action?.work || (name === "navigate" && !app.route(String(Object(input).to)));
    const onPage = isOnPage && app.reader?.describe(call);
    if (onPage) return onPage;
    // A chat words a control by itself.
    if (app.controls.includes(name))
      return { isHarmless: true, named: named(String(Object(input).to)), ...notes };
    const tool = action ?? lookup;
    return {
      isHarmless: !!lookup || action?.effect === "reversible" || undefined,
      title: tool && titled(tool.title ?? titleFromName(name), named(name)),
      ...notes,
    };
  }

  /** Why a call must not run now, if it must not. A look-up runs anywhere. */
  refusal(name = ""): object | undefined {
    return this.#app.lookup(name) || this.#app.featureTool(name) ? undefined : this.#bearings.refusal();
  }

  /** Something is about to be done. */
  begin(): void {
    this.#bearings.begin();
  }

  end(): void {
    this.#bearings.end();
  }

  /** After one of the host's own tools, which may have opened a page. Gives its result, as the model may see it. */
  async follow(result: unknown): Promise<unknown> {
    if (this.#app.router.isBusy() || !this.#app.isAt(this.reached)) {
      await this.#app.settling.settled();
      this.#bearings.arrive();
    }
    return fresh(result, this.#app.redaction().json);
  }

  /** Throws only what `confirm` throws. `isWanted` is asked just before anything is done. */
  run(
    given: Call,
    confirm: Ask,
    isWanted: () => boolean,
    turn: InTurn = { messages: [], signal: new AbortController().signal },
  ): Promise<object> {
    const [app, { id, name, input }] = [this.#app, given];
    const call = { ...given, input: app.actions.get(name)?.mend?.(input) ?? input };
    const refusal = placeholderRefusal(call.input);
    if (refusal) return Promise.resolve(refusal);
    const [lookup, feature] = [app.lookup(name), app.featureTool(name)];
    const keep: Job["keep"] = (notes) => void this.#notes.set(id, { ...this.#notes.get(id), ...notes });
    if (feature) return callFeature(feature, { ...call, ...turn, ask: confirm, keep }, app.redaction());
    if (lookup) return this.#lookUp(lookup, call, confirm, isWanted);
    const builtIn = app.controls.includes(name) ? CONTROLS.get(name) : undefined;
    const control = builtIn ? (job: Job) => builtIn(job, app, this.#bearings) : app.actions.get(name)?.work;
    this.#waiting.add(id);
    const done = (control ? this.#all : this.#controls).then(() => {
      this.#waiting.delete(id);
      return this.#report(control ?? this.#action, { ...call, keep }, confirm, isWanted);
    });
    this.#all = Promise.allSettled([this.#all, done]);
    if (control) this.#controls = this.#all;
    return done;
  }

  /** Answers only when the page has settled, and says what it has become if that is news. */
  async #report(
    work: Work,
    call: Call & Pick<Job, "keep">,
    confirm: Ask,
    isWanted: () => boolean,
  ): Promise<object> {
    const [app, bearings] = [this.#app, this.#bearings];
    let isAsking = false;
    const ask: Ask = async (question) => {
      [isAsking, bearings.running] = [true, bearings.running - 1];
      const answer = await confirm(question);
      [isAsking, bearings.running] = [false, bearings.running + 1];
      return answer;
    };
    bearings.begin();
    bearings.running++;
    const watch = app.reader?.watch(call, {
      isAlone: () => !isAsking && bearings.running === 1 && !bearings.isDisturbed,
      waiting: () => [...this.#waiting],
    });
    try {
      const [{ queries }, before, from] = [this.#screen, JSON.stringify(app.page(this.#screen)), app.pin()];
      const check = (): void => {
        const refusal = isWanted() ? bearings.whyNot(call, from) : OVER;
        if (refusal) throw new Refused(refusal);
      };
      const { readiness: known, ...outcome } = await work({ ...call, queries, ask, check });
      watch?.hear(outcome);
      if ("declined" in outcome) return outcome;
      const drawn = await watch?.settled();
      const hasMoved = !app.isAt(from, ANY_SEARCH);
      const loaded = known ?? (await app.settling.settled(hasMoved ? ARRIVE_MS : undefined));
      const readiness = loaded === "ready" ? (drawn ?? loaded) : loaded;
      bearings.arrive();
      this.#completeUndo(call, from);
      const done = outcome.error ? outcome : { done: true, ...outcome };
      if (bearings.reached === NOWHERE)
        return { ...done, note: "The person has since moved to another page." };
      if (readiness === "stale" && hasMoved) {
        bearings.reached = NOWHERE;
        return { ...done, note: NOT_LOADED };
      }
      this.#lastScreen = app.screen();
      if (JSON.stringify(app.page(this.#screen)) === before) return done;
      return { ...outcome, ...newsOf(app, readiness, this.#screen) };
    } catch (error) {
      if (isAsking) throw error;
      watch?.hear({ error });
      return app.redaction().copy(error instanceof Refused ? error.answer : failure(error));
    } finally {
      watch?.end();
      if (!isAsking) bearings.running--;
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

  readonly #action: Work = async ({ name, input, caution, queries, ask, check, keep }) => {
    const undoable = (undo: Undoable): void => keep({ undo });
    const outcome = await perform(this.#app, name, input, ask, { caution, queries, check, undoable });
    if (!("result" in outcome)) return outcome;
    const redaction = this.#app.redaction();
    keep({ title: redaction.copy(outcome.title) });
    return { result: outcome.result === undefined ? undefined : fresh(outcome.result, redaction.json) };
  };
}
