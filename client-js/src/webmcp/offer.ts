// Keeps the browser's list of tools the same as what is lent, and runs its agent's calls as a model's are run.

import { failure } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { isSame, snapshot } from "../base/json.ts";
import { warnOnce } from "../base/schemas.ts";
import type { PanelLabels } from "../cards/labels.ts";
import type { AppState } from "../lending/app.ts";
import { catalogOf } from "../lending/catalog.ts";
import type { Ask } from "../lending/questions.ts";
import { Visit } from "../lending/visit.ts";
import { askOverPage } from "./card.ts";
import { check, READ, type Tool, toolsOf } from "./tools.ts";

/** A page that keeps changing is read no more often. */
const REVIEW_MS = 300;

/** What is used of `document.modelContext`. */
export interface ModelContext {
  registerTool(tool: object, options: { signal: AbortSignal }): Promise<void>;
}

export class Offer {
  readonly #app: AppState;
  readonly #context: ModelContext;
  readonly #labels?: PanelLabels;
  readonly #signal: AbortSignal;
  readonly #listed = new Map<string, { tool: Tool; end: AbortController }>();
  /** Calls and changes of the list take turns, since a browser gives up a call whose tool is taken away. */
  #queue: Promise<unknown> = Promise.resolve();
  #isDue = false;

  constructor(app: AppState, context: ModelContext, labels: PanelLabels | undefined, signal: AbortSignal) {
    this.#app = app;
    this.#context = context;
    this.#labels = labels;
    this.#signal = signal;
  }

  async start(): Promise<void> {
    await this.#app.features.prepare([]);
    if (this.#signal.aborted) return;
    const observer = new MutationObserver(this.#review);
    observer.observe(document, { subtree: true, childList: true, attributes: true });
    const ends = [this.#app.declared.changes.add(this.#review), this.#app.router.subscribe(this.#review)];
    this.#signal.addEventListener("abort", () => {
      observer.disconnect();
      for (const end of ends) end();
    });
    await this.#inTurn(() => this.#list());
  }

  readonly #review = (): void => {
    if (this.#isDue) return;
    this.#isDue = true;
    const list = (): Promise<void> => {
      this.#isDue = false;
      return this.#list();
    };
    setTimeout(() => this.#inTurn(list).catch(console.error), REVIEW_MS);
  };

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** A tool that is listed anew, as one is on each page, leaves the agent's old entry useless. */
  async #list(running?: string): Promise<void> {
    if (this.#signal.aborted) return;
    // A lent page finds its forms as it is read.
    if (this.#app.reader) this.#app.page();
    const tools = new Map(toolsOf(this.#app).map((tool) => [tool.name, tool]));
    for (const [name, { tool, end }] of this.#listed) {
      if (name === running || isSame(tool, tools.get(name))) continue;
      end.abort();
      this.#listed.delete(name);
    }
    const added = [...tools.values()].filter(({ name }) => !this.#listed.has(name));
    if (added.length > 0 && !running) this.#app.show();
    await Promise.all(added.map((tool) => this.#register(tool)));
  }

  async #register(tool: Tool): Promise<void> {
    const [{ effect, pin: _, ...described }, end] = [tool, new AbortController()];
    this.#listed.set(tool.name, { tool, end });
    const annotations = {
      readOnlyHint: effect === "read",
      consequentialHint: effect === "change",
      untrustedContentHint: true,
    };
    // A browser hides the message of an error that is thrown.
    const execute = (
      input: unknown,
      { signal = this.#signal }: { signal?: AbortSignal } = {},
    ): Promise<object> =>
      this.#inTurn(() => this.#run(tool, snapshot(input ?? {}), signal))
        .catch((error) => this.#app.redaction().copy(failure(error)))
        .finally(this.#review);
    const signal = AbortSignal.any([end.signal, this.#signal]);
    await this.#context.registerTool({ ...described, annotations, execute }, { signal }).catch((error) => {
      if (!signal.aborted)
        warnOnce(`The browser did not take the tool "${tool.name}": ${failure(error).error}`);
    });
  }

  async #run(tool: Tool, input: unknown, cancelled: AbortSignal): Promise<object> {
    const [app, { name, pin = this.#app.pin() }] = [this.#app, tool];
    check(app, tool, input);
    if (name === READ && !app.toolNames.includes(READ)) {
      await app.settling.settled();
      await app.features.prepare([]);
      await this.#list(name);
      return snapshot({ page: app.show().view, routes: catalogOf(app.router).routes });
    }
    const [visit, over] = [new Visit(app, pin), new AbortController()];
    const signal = AbortSignal.any([cancelled, this.#signal, over.signal]);
    const ask: Ask = (question) => askOverPage(question, this.#labels, signal);
    try {
      if (!visit.has(name)) return { error: `"${name}" is no longer on this page.`, refused: true };
      const answer = await visit.run({ id: newId(), name, input }, ask, () => !signal.aborted, {
        messages: [],
        signal,
      });
      await this.#list(name);
      const { app: now, ...outcome } = Object(answer);
      return snapshot({ ...outcome, page: now?.view });
    } finally {
      visit.end();
      over.abort();
    }
  }
}
