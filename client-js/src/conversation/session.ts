// One thread's conversation, for any UI to draw: connected, saved, and with every call answered once.

import type { LendhandError } from "../base/errors.ts";
import type { CallPart, UIMessage } from "../base/ui-message.ts";
import type { Chunk, RevisedProposal } from "../base/wire.ts";
import type { Keeper } from "../lending/keeper.ts";
import type { Undo } from "../lending/lent.ts";
import {
  callOf,
  clock,
  errorOf,
  failure,
  importAnew,
  isCall,
  isOpen,
  localOf,
  mapCalls,
  newId,
  noteCode,
  outcomeOf,
  textOf,
  withLocal,
} from "../lending/shared.ts";
import { undoOf } from "../lending/undo.ts";
import type { Done, Message, OpenTurn } from "../storage/messages.ts";
import { reportChange } from "../transport/changes.ts";
import { HttpTransport } from "../transport/http-transport.ts";
import { SocketTransport } from "../transport/socket-transport.ts";
import { type ApprovalResponse, decide } from "./approvals.ts";
import { compose, hasFileList, type Outbound, type RequestOptions, readFiles } from "./compose.ts";
import { details } from "./details.ts";
import { History } from "./history.ts";
import { inboxOf } from "./inbox.ts";
import { takeEdit } from "./merge.ts";
import { again, type Opening, withMessage } from "./openings.ts";
import { withEdits, withRan } from "./outbox.ts";
import { Publisher } from "./publisher.ts";
import { withAgedResults } from "./request.ts";
import { Runner } from "./runner.ts";
import { appOf, type Services } from "./services.ts";
import { endTurn, makeWay, openTurns, spliced, stopTurn } from "./spans.ts";
import type { Host } from "./step.ts";
import { stepOf } from "./steps.ts";
import { asked, type Context } from "./turn.ts";
import { type SessionState, View } from "./view.ts";

/** A write on the server may take this long, and its outcome comes even after Stop. */
const WRITE_MS = 125_000;

export type ToolOutput = { toolCallId: string } & (
  | { state?: "output-available"; output: unknown }
  | { state: "output-error"; errorText: string }
);

export class Session {
  readonly thread: string;
  /** For the package's own cards. */
  readonly keeper: Keeper;
  readonly #services: Services;
  readonly #context: Context;
  readonly #history: History;
  readonly #view = new View();
  readonly #publisher: Publisher;
  /** A stream is replayed after a reconnect, and each revision is passed on only once. */
  readonly #revisions = new Set<string>();
  #open?: { runner: Runner; close(): void };
  #isLoaded = false;
  #connectionError?: LendhandError;
  #stoppedAt = 0;

  /** Hosts use `createSession`. */
  constructor(services: Services, thread: string, host: Host) {
    const [app, { conversations, recorder, report }] = [appOf(services), services];
    const history = new History(conversations, thread, report);
    this.thread = thread;
    this.#services = services;
    this.#history = history;
    this.keeper = {
      app,
      thread,
      store: conversations,
      messages: () => history.messages,
      change: (change, ran) => history.change(change, ran && withRan(ran)),
      audit: (...change) => void reportChange(services.endpoint, ...change),
      report,
    };

    this.#publisher = new Publisher(report, () => ({
      ...this.#view.draw(history.messages, this.#open?.runner.turns ?? new Map()),
      ran: this.#isLoaded ? [...recorder.unfiled, ...history.outbox.ran] : [],
      isLoaded: this.#isLoaded,
      connectionError: this.#connectionError,
    }));
    const changed = (): void => this.#publisher.changed();
    this.#context = {
      history,
      host: { ...host, keeper: this.keeper },
      app,
      isLeft: false,
      hear: (chunk) => this.#hear(chunk),
      report,
      changed,
    };
    history.changes.add(() => {
      this.#open?.runner.changed();
      if (this.#open) details.add(this.keeper);
      changed();
    });
  }

  /** A new object after each change. */
  get state(): SessionState {
    return this.#publisher.state;
  }

  /** Calls `listener` at once and after each change. The session is connected while it has listeners. */
  readonly subscribe = (listener: (state: SessionState) => void): (() => void) => {
    this.#runner();
    const unsubscribe = this.#publisher.subscribe(listener);
    return () => {
      unsubscribe();
      // React's Strict Mode subscribes again at once.
      setTimeout(() => this.#publisher.isHeard || this.#context.isLeft || this.#open?.close());
    };
  };

  /** The person is looking at this thread, so what they run by hand belongs to it. Opening or writing to it says so too. */
  readonly attend = (): void => {
    const [{ app }, { recorder }] = [this.#context, this.#services];
    if (app) app.declared.record = recorder.record;
    recorder.attend(this.#file);
  };

  /** The person has gone to another thread. A reply goes on until it needs them or the page, and then says so. */
  readonly leave = (): void => {
    const [open, { recorder, lingering }] = [this.#open, this.#services];
    if (!open) return;
    this.#context.isLeft = true;
    recorder.leave(this.#file);
    lingering.set(this.thread, open.close);
    // An approval waits in the conversation, and a call of the page's cannot.
    const [running] = this.state.calls.length > 0 ? open.runner.turns.keys() : [];
    if (running) void this.#history.change((messages) => endTurn(messages, running, errorOf("left")));
    const isOver = (): boolean => [...open.runner.turns.values()].every(({ phase }) => phase === "calls");
    void this.#publisher.flushes
      .until(isOver)
      .then(() => setTimeout(open.close, Math.max(0, this.#stoppedAt + WRITE_MS - Date.now())));
  };

  /** Saves the message, then sends it. Resolves when its first reply has ended, well or badly. */
  readonly sendMessage = async (given?: Outbound, options?: RequestOptions): Promise<void> => {
    if (!given) return this.#begin(again(this.#history.messages, this.#history.messages.length), options);
    const whole = hasFileList(given) ? { ...given, files: await readFiles(given.files) } : given;
    const { messages, outbox } = this.#history;
    const dropped = given.messageId ? messages.slice(this.#indexOf(given.messageId)) : [];
    const written = compose(whole as Parameters<typeof compose>[0]);
    return this.#begin(withMessage(written, dropped, this.#services.recorder.take(), outbox), options);
  };

  /** Drops the last reply, or the one named and all after it, and asks again. No change that it made is repeated. */
  readonly regenerate = async ({
    messageId,
    ...options
  }: { messageId?: string } & RequestOptions = {}): Promise<void> => {
    const { messages } = this.#history;
    const at = messageId ? this.#indexOf(messageId) : messages.length - 1;
    return this.#begin(again(messages, messages[at]?.role === "assistant" ? at : at + 1), options);
  };

  /** Ends the thread's open turns, whichever tab has them. */
  readonly stop = (): Promise<void> => {
    const isHeldUp = [...(this.#open?.runner.turns.values() ?? [])].some((turn) => turn.isHeldUp);
    const stops = openTurns(this.#history.messages).map(({ turn }, at) => ({
      id: turn.id,
      why: errorOf(turn.unsent && (isHeldUp || at > 0) ? "not-sent" : "stopped"),
    }));
    this.#stoppedAt = Date.now();
    return this.#history.change((messages) =>
      stops.reduce((all, { id, why }) => stopTurn(all, id, why), messages),
    );
  };

  /** Answers one of `state.calls`. The first answer wins. */
  readonly addToolOutput = async (result: ToolOutput): Promise<void> => {
    const output =
      result.state === "output-error" ? failure(result.errorText.replace(/^Error: /, "")) : result.output;
    await stepOf(result.toolCallId)?.answer(result.toolCallId, output);
  };

  /** Answers a call whose part has the state `approval-requested`. The first answer wins, from any tab. */
  readonly addToolApprovalResponse = (response: ApprovalResponse): Promise<void> =>
    this.#history.change((messages) => decide(messages, response));

  /** Gives a function that takes a call back in the page, or nothing if the page cannot do that now. */
  readonly undoOf = (part: CallPart): (() => Promise<void>) | undefined => {
    const [{ app }, { id, name }, { undo, isUndone, detail }] = [this.#context, callOf(part), localOf(part)];
    if (detail?.kind === "change" && Object(detail.data).canUndo && !isUndone && outcomeOf(part) === "done")
      return async () =>
        (await import("../lending/collections/changes/undoing.ts").catch(importAnew)).undoChange(
          this.keeper,
          id,
        );
    const find = (): Undo | undefined => (app && undo && !isUndone ? undoOf(app, name, undo) : undefined);
    const mark = (one: CallPart): CallPart =>
      one.toolCallId === id ? withLocal(one, { isUndone: true }) : one;
    if (!find()) return undefined;
    return async () => {
      const takeBack = find();
      if (!takeBack) return;
      await takeBack();
      this.keeper.audit(part, "undo");
      const change = (messages: Message[]): Message[] => messages.map((message) => mapCalls(message, mark));
      await this.#history.change(change, withRan({ name: "undo", input: { of: name } }));
    };
  };

  /** Only what differs from `state.messages` is changed, so what another tab adds meanwhile stays. */
  readonly setMessages = (change: UIMessage[] | ((messages: UIMessage[]) => UIMessage[])): void => {
    const before = this.state.messages;
    const after = (typeof change === "function" ? change(before) : change).filter(
      ({ parts }) => noteCode(parts[0]) !== "waiting",
    );
    const [shown, kept] = [new Set(before), new Set(after.map(({ id }) => id))];
    const changed = after.filter((message) => !shown.has(message));
    const unchanged = new Set(after.filter((message) => shown.has(message)).map(({ id }) => id));
    const gone = before.map(({ id }) => id).filter((id) => !kept.has(id));
    for (const part of changed.flatMap(({ parts }) => parts.filter(isCall))) {
      if (!isOpen(part)) void this.addToolOutput(part as ToolOutput);
    }
    const edited = changed.map(({ id }) => id);
    void this.#history.change(
      (messages) => takeEdit(messages, after, unchanged, new Set(gone)),
      withEdits(gone, edited),
    );
    this.#publisher.flush();
  };

  /** Empties the thread, here and on the server. */
  readonly clearHistory = (): void => {
    const { messages, outbox } = this.#history;
    this.#open?.runner.transport.clear?.();
    const gone = messages.map(({ id }) => id);
    void this.#history.change(() => [], withEdits(gone, [], outbox.ran));
  };

  /** The failure's sentence is then shown in its turn's messages. */
  readonly clearError = (): void => {
    if (this.state.error) this.#view.dismissed = this.#history.messages.at(-1)?.id;
    this.#publisher.changed();
  };

  readonly #file = (done: Done): void => void this.#history.change(undefined, withRan(done));

  #hear(chunk: Chunk): void {
    if (chunk.type !== "data-proposal" || this.#revisions.has(chunk.id)) return;
    this.#revisions.add(chunk.id);
    for (const lent of this.#context.app?.lent ?? []) lent.revised?.(chunk.data as RevisedProposal);
  }

  #indexOf(id: string): number {
    const at = this.#history.messages.findIndex((message) => message.id === id);
    if (at < 0) throw new TypeError(`There is no message ${id}.`);
    return at;
  }

  async #begin(
    { question, change, changeOutbox, manner }: Opening,
    { body, headers }: RequestOptions = {},
  ): Promise<void> {
    const [{ app }, { endpoint, threads, report }] = [this.#context, this.#services];
    const runner = this.#runner();
    const own = new Set(runner.turns.keys());
    const turn: OpenTurn = {
      id: newId(),
      tab: runner.transport.tab,
      clock: clock(textOf(question)),
      body,
      ...manner,
    };
    let why = endpoint.isEnded ? errorOf("signed-out") : undefined;
    try {
      Object.assign(turn, { page: app?.pin(), unsent: asked(this.#context) });
    } catch (error) {
      report(error);
      why = errorOf("page", error);
    }
    if (!endpoint.isEnded) {
      this.attend();
      threads?.written(this.thread);
    }
    if (!why) runner.begin(turn.id, headers);
    void this.#history.change((before) => {
      const messages = change(makeWay(before, own));
      const at = messages.findLastIndex(({ role }) => role === "user");
      const [message, earlier]: [Message | undefined, Message[]] = [messages[at], messages.slice(0, at)];
      if (!message) return messages;
      const opened = spliced(messages, 0, at + 1, ...earlier.map(withAgedResults), {
        ...message,
        lendhand: turn,
      });
      return why ? endTurn(opened, turn.id, why) : opened;
    }, changeOutbox);
    this.#publisher.flush();
    await this.#publisher.flushes.until(() => (runner.turns.get(turn.id)?.phase ?? "calls") === "calls");
  }

  #runner(): Runner {
    if (this.#open) return this.#open.runner;
    const [{ transport, endpoint, threads, recorder, lingering }, history] = [this.#services, this.#history];
    lingering.get(this.thread)?.();
    const inbox = inboxOf(this.#context, this.#services, (error) => {
      this.#connectionError = error;
      this.#publisher.changed();
    });
    const Transport = transport === "http" ? HttpTransport : SocketTransport;
    const runner = new Runner(this.#context, new Transport(endpoint, this.thread, inbox));
    // The hub says which threads were deleted while this browser was away.
    const ends = [history.follow(), threads?.subscribe(() => {})];
    globalThis.addEventListener?.("pagehide", history.sync);
    const close = (): void => {
      if (this.#open?.runner !== runner) return;
      [this.#open, this.#context.isLeft] = [undefined, false];
      if (lingering.get(this.thread) === close) lingering.delete(this.thread);
      runner.close();
      details.drop(this.keeper);
      recorder.leave(this.#file);
      for (const end of ends) end?.();
      globalThis.removeEventListener?.("pagehide", history.sync);
      void history.sync();
      this.#publisher.changed();
    };
    this.#open = { runner, close };
    if (!endpoint.isEnded) this.attend();
    void history.sync().then(() => {
      this.#isLoaded = true;
      runner.loaded();
      if (this.#open) details.add(this.keeper);
      this.#publisher.changed();
    });
    return runner;
  }
}
