// One thread's conversation, for any UI to draw: connected, saved, and with every call answered once.

import type { ChatRequestOptions, UIMessage } from "ai";
import { stateOf } from "../lending/app.ts";
import { Loan } from "../lending/loan.ts";
import { type Internals, internalsOf, type Lendhand } from "../client/client.ts";
import { clock } from "../base/clock.ts";
import { errorOf, failure, type LendhandError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { type ApprovalResponse, decide, takeOutcomes } from "./approvals.ts";
import { compose, hasFileList, type Outbound, readFiles } from "./compose.ts";
import { type Change, History } from "./history.ts";
import { HttpTransport } from "../transport/http-transport.ts";
import type { Listener } from "../transport/transport.ts";
import { takeEdit, takeMessage, takeTranscript, without } from "./merge.ts";
import { isCall, isOpen, type Message, noteCode, type OpenTurn } from "../storage/messages.ts";
import { Publisher } from "./publisher.ts";
import { withAgedResults } from "./request.ts";
import { Runner } from "./runner.ts";
import { SocketTransport } from "../transport/socket-transport.ts";
import { type Lent, stepOf } from "./step.ts";
import { asked, type Context } from "./turn.ts";
import { endTurn, makeWay, openTurns, spliced, stopTurn } from "./spans.ts";
import { type SessionState, View } from "./view.ts";

export type ToolOutput = { toolCallId: string } & (
  | { state?: "output-available"; output: unknown }
  | { state: "output-error"; errorText: string }
);

export class Session {
  readonly thread: string;
  readonly #client: Internals;
  readonly #context: Context;
  readonly #view = new View();
  readonly #publisher: Publisher;
  #open?: { runner: Runner; close(): void };
  #isLoaded = false;
  #connectionError?: LendhandError;

  /** Hosts use `createSession`. */
  constructor(client: Lendhand, thread: string, lent: Lent) {
    this.thread = thread;
    this.#client = internalsOf(client);
    const { options, conversations, report } = this.#client;
    const history = new History(conversations, thread, report);
    const loan = options.app && new Loan(stateOf(options.app));
    this.#publisher = new Publisher(report, () => ({
      ...this.#view.draw(history.messages, this.#open?.runner.turns ?? new Map()),
      isLoaded: this.#isLoaded,
      connectionError: this.#connectionError,
    }));
    this.#context = {
      history,
      lent,
      loan,
      removed: new Set(),
      report,
      changed: () => this.#publisher.changed(),
    };
    history.subscribe(() => {
      this.#open?.runner.changed();
      this.#publisher.changed();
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
      setTimeout(() => this.#publisher.isHeard || this.#open?.close());
    };
  };

  /** Saves the message, then sends it. Resolves when its first reply has ended, well or badly. */
  readonly sendMessage = async (given?: Outbound, options?: ChatRequestOptions): Promise<void> => {
    if (!given) return this.#askAgain(new Set(), options);
    const whole = hasFileList(given) ? { ...given, files: await readFiles(given.files) } : given;
    const message = compose(whole as Outbound, this.#context.loan?.takeRan() ?? []);
    const gone = given.messageId ? this.#dropFrom(given.messageId, true) : new Set<string>();
    gone.add(message.id);
    this.#context.removed.delete(message.id);
    return this.#begin((messages) => [...without(messages, gone), message], options);
  };

  /** Drops the last reply, or the one named and all after it, and asks again. After a failure, this is Retry. */
  readonly regenerate = async ({
    messageId,
    ...options
  }: { messageId?: string } & ChatRequestOptions = {}): Promise<void> => {
    const { messages } = this.#context.history;
    const from = messages.find(({ id }) => id === messageId) ?? messages.at(-1);
    const gone = from ? this.#dropFrom(messageId ?? from.id, from.role === "assistant") : new Set<string>();
    return this.#askAgain(gone, options);
  };

  /** Ends the thread's open turns, whichever tab has them. */
  readonly stop = (): Promise<void> => {
    const isHeldUp = [...(this.#open?.runner.turns.values() ?? [])].some((turn) => turn.isHeldUp);
    const stops = openTurns(this.#context.history.messages).map(({ turn }, at) => ({
      id: turn.id,
      why: turn.unsent && (isHeldUp || at > 0) ? errorOf("not-sent") : undefined,
    }));
    return this.#context.history.change((messages) =>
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
    this.#context.history.change((messages) => decide(messages, response));

  /** Only what differs from `state.messages` is changed, so what another tab adds meanwhile stays. */
  readonly setMessages = (change: UIMessage[] | ((messages: UIMessage[]) => UIMessage[])): void => {
    const { history, removed } = this.#context;
    const before = this.state.messages;
    const after = (typeof change === "function" ? change(before) : change).filter(
      ({ parts }) => noteCode(parts[0]) !== "waiting",
    );
    const [shown, kept] = [new Set(before), new Set(after.map(({ id }) => id))];
    const unchanged = new Set(after.filter((message) => shown.has(message)).map(({ id }) => id));
    const gone = new Set(before.map(({ id }) => id).filter((id) => !kept.has(id)));
    for (const id of gone) removed.add(id);
    for (const id of kept) removed.delete(id);
    for (const part of after.flatMap(({ id, parts }) => (unchanged.has(id) ? [] : parts.filter(isCall)))) {
      if (!isOpen(part)) void this.addToolOutput(part as ToolOutput);
    }
    void history.change((messages) => takeEdit(messages, after, unchanged, gone));
    this.#publisher.flush();
  };

  /** Empties the thread, here and on the server. */
  readonly clearHistory = (): void => {
    const { history, removed } = this.#context;
    for (const { id } of history.messages) removed.add(id);
    void history.change(() => []);
    this.#open?.runner.transport.clear();
  };

  /** The failure's sentence is then shown in its turn's messages. */
  readonly clearError = (): void => {
    if (this.state.error) this.#view.dismissed = this.#context.history.messages.at(-1)?.id;
    this.#publisher.changed();
  };

  /** The ids of the messages after this one, and its own if `isGone`. */
  #dropFrom(id: string, isGone: boolean): Set<string> {
    const { history, removed } = this.#context;
    const at = history.messages.findIndex((message) => message.id === id);
    if (at < 0) throw new TypeError(`There is no message ${id}.`);
    const ids = history.messages.slice(isGone ? at : at + 1).map((message) => message.id);
    for (const gone of ids) removed.add(gone);
    return new Set(ids);
  }

  #askAgain(gone: Set<string>, options?: ChatRequestOptions): Promise<void> {
    if (!without(this.#context.history.messages, gone).some(({ role }) => role === "user")) {
      throw new TypeError("There is no message of the person's to answer.");
    }
    const stopped: Change = (all) => openTurns(all).reduce((rest, { turn }) => endTurn(rest, turn.id), all);
    return this.#begin((all) => without(stopped(all), gone), options, true);
  }

  /** Makes `change`, and opens a turn on what is then the person's last message. */
  async #begin(
    change: Change,
    { body, headers }: ChatRequestOptions = {},
    regenerates?: true,
  ): Promise<void> {
    const { history, loan, report } = this.#context;
    const runner = this.#runner();
    const own = new Set(runner.turns.keys());
    const turn: OpenTurn = { id: newId(), tab: runner.transport.tab, clock: clock(), body, regenerates };
    let why = this.#client.endpoint.isEnded ? errorOf("signed-out") : undefined;
    try {
      Object.assign(turn, { page: loan?.pageKey(), unsent: asked(this.#context) });
    } catch (error) {
      report(error);
      why = errorOf("page", error);
    }
    if (!why) runner.begin(turn.id, headers);
    void history.change((before) => {
      const messages = change(makeWay(before, own));
      const at = messages.findLastIndex(({ role }) => role === "user");
      const [message, earlier]: [Message | undefined, Message[]] = [messages[at], messages.slice(0, at)];
      if (!message) return messages;
      const opened = spliced(messages, 0, at + 1, ...earlier.map(withAgedResults), {
        ...message,
        lendhand: turn,
      });
      return why ? endTurn(opened, turn.id, why) : opened;
    });
    this.#publisher.flush();
    await this.#publisher.until(
      () => !runner.turns.has(turn.id) || runner.turns.get(turn.id)?.phase === "calls",
    );
  }

  #runner(): Runner {
    if (this.#open) return this.#open.runner;
    const { options, endpoint, threads } = this.#client;
    const { history } = this.#context;
    const Transport = options.transport === "http" ? HttpTransport : SocketTransport;
    const runner = new Runner(this.#context, new Transport(endpoint, this.thread, this.#listener()));
    // The hub says which threads were deleted while this browser was away.
    const ends = [history.follow(), threads?.subscribe(() => {})];
    globalThis.addEventListener?.("pagehide", history.sync);
    const close = (): void => {
      this.#open = undefined;
      runner.close();
      for (const end of ends) end?.();
      globalThis.removeEventListener?.("pagehide", history.sync);
      void history.sync();
      this.#publisher.changed();
    };
    this.#open = { runner, close };
    void history.sync().then(() => {
      this.#isLoaded = true;
      runner.loaded();
      this.#publisher.changed();
    });
    return runner;
  }

  #listener(): Listener {
    const { history, loan, removed } = this.#context;
    return {
      isBusy: () => openTurns(history.messages).length > 0,
      catalog: async () => loan?.catalog(),
      data: (chunk) => loan?.hear(chunk),
      message: (message) => history.change((messages) => takeMessage(messages, message)),
      updated: (message) => void history.change((messages) => takeOutcomes(messages, message)),
      transcript(transcript, dropped) {
        const gone = new Set([...dropped, ...removed]);
        void history.change((messages) => takeTranscript(messages, transcript, gone));
      },
      cleared: () => void history.change(() => []),
      inspected: (step) => {
        for (const inspect of this.#client.inspectors) inspect(step);
      },
      refused: (error) => {
        this.#connectionError = error;
        this.#publisher.changed();
      },
    };
  }
}
