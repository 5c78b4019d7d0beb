// Runs one turn for the tab that owns it: a stream, its calls, the next stream, and so on to the end.
// All that it knows is in the history, so a page that has reloaded carries on from the same place.

import { errorOf, LendhandError } from "../base/errors.ts";
import { importAnew, isNotFetched } from "../base/imports.ts";
import { snapshot } from "../base/json.ts";
import type { ToolSpec } from "../base/schemas.ts";
import { sleep } from "../base/sleep.ts";
import type { Chunk } from "../base/wire.ts";
import type { AppState } from "../lending/app.ts";
import { catalogOf } from "../lending/catalog.ts";
import { NOWHERE } from "../lending/pin.ts";
import {
  type Asked,
  type Call,
  callOf,
  closeCalls,
  handledOf,
  isApproval,
  isCall,
  isOpen,
  type Message,
  type OpenTurn,
  openCalls,
} from "../storage/messages.ts";
import { Reply } from "../transport/reply.ts";
import { BACKOFF_MS } from "../transport/socket.ts";
import type { Exchange, Transport } from "../transport/transport.ts";
import type { History } from "./history.ts";
import { labelled } from "./labels.ts";
import { less } from "./outbox.ts";
import { outgoing } from "./request.ts";
import {
  endTurn,
  hasOpenCalls,
  isWriting,
  openTurns,
  putReply,
  type Span,
  spanOf,
  updateTurn,
} from "./spans.ts";
import type { Host, Step } from "./step.ts";

/** A connection that is back sooner than this is not worth a word. */
const PATIENCE_MS = 2_000;
/** After a write's outcome, the page is given this long to draw it. */
const DRAW_MS = 20;

export interface Context {
  history: History;
  host: Host;
  app: AppState | undefined;
  /** The person has gone to another thread, where no call of this one may run or ask. */
  isLeft: boolean;
  /** Passes a revision on to the page. */
  hear(chunk: Chunk): void;
  changed(): void;
  report(error: unknown): void;
}

const loadCalls = (): Promise<typeof import("./calls.ts")> => import("./calls.ts").catch(importAnew);

function systemNow({ host, app }: Context): string | undefined {
  return [host.system(), app?.features.system].filter(Boolean).join("\n\n") || undefined;
}

function toolsNow({ host, app }: Context): Record<string, ToolSpec> {
  return app?.specs(host.tools()) ?? host.tools();
}

export function asked(context: Context): Asked {
  return snapshot({ system: systemNow(context), tools: toolsNow(context), page: context.app?.show() });
}

export class Turn {
  phase: "submitted" | "streaming" | "calls" = "submitted";
  /** The connection has held it up for long enough to say so. */
  isHeldUp = false;
  readonly #id: string;
  readonly #context: Context;
  readonly #transport: Transport;
  readonly #signal: AbortSignal;
  #patience?: ReturnType<typeof setTimeout>;

  /** `signal` aborts when the turn is no longer open, or no longer this tab's. */
  constructor(id: string, context: Context, transport: Transport, signal: AbortSignal) {
    this.#id = id;
    this.#context = context;
    this.#transport = transport;
    this.#signal = signal;
  }

  async run(isResumed: boolean, headers?: HeadersInit): Promise<void> {
    try {
      await this.#waitForEarlier();
      await this.#prepare();
      let span = this.#span();
      const open = span?.replies.flatMap(openCalls) ?? [];
      // They may have run on the page that is gone.
      if (open.length > 0 && !(await this.#answer(open))) return await this.#end(errorOf("interrupted"));
      span = this.#span();
      const approval = span?.replies.flatMap(({ parts }) => parts).find(isApproval);
      if (approval) await this.#wait(approval.toolCallId);
      span = this.#span();
      void this.#stopAfterWrite();
      for (let isFirst = true; span; span = this.#span(), isFirst = false) {
        await this.#stream(span, isFirst && isResumed, headers);
        await this.#prepare();
      }
    } catch (error) {
      if (!(error instanceof LendhandError)) this.#context.report(error);
      await this.#end(error instanceof LendhandError ? error : errorOf("page", error));
    } finally {
      clearTimeout(this.#patience);
    }
  }

  #span(): Span | undefined {
    return this.#signal.aborted ? undefined : spanOf(this.#context.history.messages, this.#id);
  }

  #update(change: (turn: OpenTurn) => Partial<OpenTurn>): Promise<void> {
    return this.#context.history.change((messages) => updateTurn(messages, this.#id, change));
  }

  async #end(why?: LendhandError): Promise<void> {
    if (this.#span()) await this.#context.history.change((messages) => endTurn(messages, this.#id, why));
  }

  /** Messages go in the order that they were saved. One that waits for the person gives way. */
  async #waitForEarlier(): Promise<void> {
    const { history, app } = this.#context;
    const earlier = (): OpenTurn | undefined => {
      const first = this.#span() && openTurns(history.messages)[0]?.turn;
      return first?.id === this.#id ? undefined : first;
    };
    await history.sync();
    if (!earlier()) return;
    while (earlier()) {
      await history.changes.until(() => !earlier() || !!earlier()?.asking?.length, this.#signal);
      const id = earlier()?.id;
      if (id) await history.change((messages) => endTurn(messages, id, errorOf("expired")));
    }
    // The earlier turn may have changed what this page shows.
    await app?.settling.settled();
    const now = (app?.isAt(this.#span()?.turn.page ?? NOWHERE) ?? true) && asked(this.#context);
    if (now) await this.#update(({ unsent }) => ({ unsent: unsent && now }));
  }

  /** The features that this loads add to what goes with the message. */
  async #prepare(): Promise<void> {
    const { app, history } = this.#context;
    const isInUse =
      app && (await this.#load(({ end }) => app.features.prepare(history.messages.slice(0, end))));
    const span = isInUse ? this.#span() : undefined;
    if (!span?.turn.unsent) return;
    const now = asked(this.#context);
    const isThere = app?.isAt(span.turn.page ?? NOWHERE);
    await this.#update(({ unsent }) => ({ unsent: unsent && (isThere ? now : unsent) }));
  }

  /** Code that cannot be fetched holds the turn up, as a lost connection does. Gives nothing if the turn ends first. */
  async #load<Loaded>(load: (span: Span) => Promise<Loaded>): Promise<Loaded | undefined> {
    const stopped = new Promise<undefined>((resolve) =>
      this.#signal.addEventListener("abort", () => resolve(undefined)),
    );
    let pause = BACKOFF_MS.least;
    for (let span = this.#span(); span; span = this.#span()) {
      try {
        return await Promise.race([load(span), stopped]);
      } catch (error) {
        if (!isNotFetched(error)) throw error;
        this.#heldUp();
        await sleep(pause, this.#signal);
        pause = Math.min(2 * pause, BACKOFF_MS.most);
      }
    }
    return undefined;
  }

  /** Only a lent page can tell what came of calls that were begun before it loaded. */
  async #answer(open: Call[]): Promise<boolean | undefined> {
    const calls = this.#context.app?.reader && (await this.#load(loadCalls));
    return calls?.answerOpenCalls(open, this.#id, this.#context, this.#signal);
  }

  async #stopAfterWrite(): Promise<void> {
    const isDue = (span = this.#span()): boolean => !!span?.turn.stopping && !isWriting(span);
    await this.#context.history.changes.until(isDue, this.#signal);
    await sleep(DRAW_MS, this.#signal);
    await this.#end(errorOf("stopped"));
  }

  async #stream(span: Span, isResumed: boolean, headers?: HeadersInit): Promise<void> {
    // After a reload, the page may not have published its actions yet.
    const mounted = isResumed ? this.#context.app?.settling.settled() : undefined;
    if (span.replies.some(({ parts }) => parts.some(isCall))) await mounted;
    if (!this.#span()) return;
    const reply = new Reply((id) => continued(this.#span(), id));
    const chunk = (next: Chunk): void => this.#take(reply, next);
    const { failure, confirm } = await this.#transport.exchange({
      ...this.#exchange(span),
      isResumed,
      headers,
      chunk,
    });
    this.#reached();
    const [message, { finishReason }] = [reply.message && (await labelled(reply.message)), reply];
    if (message && message !== reply.message) this.#show(message);
    const isStopping = this.#span()?.turn.stopping;
    if (message?.parts.some(isOpen) && !failure && !isStopping) {
      await mounted;
      return this.#step(message, confirm);
    }
    const cutShort = isStopping ? "stopped" : finishReason === "length" ? "output-limit" : "interrupted";
    await this.#end(failure ?? (finishReason === "stop" ? undefined : errorOf(cutShort)));
    confirm?.();
  }

  #take(reply: Reply, chunk: Chunk): void {
    reply.add(chunk);
    this.#context.hear(chunk);
    this.phase = "streaming";
    if (reply.message) this.#show(reply.message);
    if (chunk.type === "data-started") void this.#context.history.sync();
  }

  /** A call is stored only together with the claim to run it. */
  #show(message: Message): void {
    if (message.parts.length === 0 || message.parts.some(isOpen)) return;
    this.#context.history.stream(message.id, (messages) => putReply(messages, this.#id, message));
  }

  #exchange({ turn, replies }: Span): Omit<Exchange, "isResumed" | "chunk"> {
    const calls = replies.findLast(({ parts }) => parts.some(isCall))?.parts.filter(isCall) ?? [];
    const last = replies.at(-1)?.parts.at(-1);
    const { history } = this.#context;
    const told = history.outbox;
    let isHeard = !turn.unsent;
    return {
      id: turn.id,
      tab: turn.tab,
      isPartial: !!last && !isCall(last),
      results: calls.map((part) => ({
        toolCallId: part.toolCallId,
        toolName: callOf(part).name,
        output: part.output,
        approved: part.approval?.approved,
        handled: handledOf(part),
      })),
      signal: this.#signal,
      body: () => this.#body(told.removed),
      tools: () => turn.unsent?.tools ?? toolsNow(this.#context),
      isHeard: () => isHeard,
      heard: () => {
        this.#reached();
        if (isHeard) return;
        isHeard = true;
        void history.change(
          (messages) =>
            updateTurn(messages, this.#id, ({ unsent }) => ({
              unsent: undefined,
              began: unsent?.page?.view,
            })),
          less(told),
        );
      },
      heldUp: () => this.#heldUp(),
    };
  }

  #body(removed: string[]): Record<string, unknown> {
    const { history, app } = this.#context;
    const span = this.#span();
    if (!span) return {};
    const { unsent, page, clock, body, regenerates, answerOnly, began } = span.turn;
    const messages = outgoing(history.messages, span);
    const { system, page: shown } = unsent ?? { system: systemNow(this.#context), page: app?.show() };
    const last = messages.at(-1);
    if (last?.role === "assistant") {
      const continues = { id: last.id, parts: last.parts.length };
      // If the person has moved, the model is about to be shown their page, and must act on neither.
      const pin = unsent || (app?.isAt(page ?? NOWHERE) ?? true) ? page : NOWHERE;
      void this.#update(() => ({ continues, page: pin }));
    }
    return {
      messages,
      trigger: regenerates ? "regenerate-message" : "submit-message",
      system,
      clock,
      app: app && shown && { v: 1, catalog: { hash: catalogOf(app.router).hash }, began, ...shown },
      answerOnly,
      removed,
      ...body,
    };
  }

  async #step(message: Message, confirm?: () => void): Promise<void> {
    const calls = this.#context.isLeft ? undefined : await this.#load(loadCalls);
    this.#reached();
    const { history, host, app, isLeft } = this.#context;
    const [span, first] = [this.#span(), message.parts.filter(isCall).find(isOpen)?.toolCallId ?? ""];
    const isKnown = span?.replies.some(({ parts }) =>
      parts.some((part) => isCall(part) && part.toolCallId === first),
    );
    if (!span || isKnown) return this.#end(errorOf("interrupted"));
    if (isLeft || !calls) {
      this.#transport.hold?.(first, () => {})(false);
      await history.change((messages) =>
        endTurn(putReply(messages, this.#id, closeCalls(message)), this.#id, errorOf("left")),
      );
      return confirm?.();
    }
    const step = new calls.Step(
      this.#id,
      history,
      host,
      app && new calls.Visit(app, span.turn.page ?? NOWHERE),
    );
    await this.#wait(first, step, async () => {
      await step.claim(message);
      confirm?.();
    });
  }

  /** Until every open call has its answer. `call` is one of them. */
  async #wait(call: string, step?: Step, claim?: () => Promise<void>): Promise<void> {
    const { history } = this.#context;
    const release = this.#transport.hold?.(call, () => void this.#end(errorOf("expired")));
    const stop = (): void => {
      step?.end();
      release?.(false);
    };
    this.#signal.addEventListener("abort", stop);
    await claim?.();
    this.#set({ phase: "calls" });
    step?.start();
    await history.changes.until((now = this.#span()) => !now || !hasOpenCalls(now), this.#signal);
    this.#set({ phase: "submitted" });
    await history.sync();
    this.#signal.removeEventListener("abort", stop);
    step?.end();
    release?.(true);
  }

  #heldUp(): void {
    this.#patience ??= setTimeout(() => this.#set({ isHeldUp: true }), PATIENCE_MS);
  }

  #reached(): void {
    clearTimeout(this.#patience);
    this.#patience = undefined;
    if (this.isHeldUp) this.#set({ isHeldUp: false });
  }

  #set(fields: Partial<Pick<Turn, "phase" | "isHeldUp">>): void {
    Object.assign(this, fields);
    this.#context.changed();
  }
}

/** The message with this id as it was when the request was made, if the request ended in it. */
function continued(span: Span | undefined, id: string): Message | undefined {
  const continues = span?.turn.continues;
  const message = continues?.id === id ? span?.replies.find((reply) => reply.id === id) : undefined;
  return message && { ...message, parts: message.parts.slice(0, continues?.parts) };
}
