// The calls of one reply, from the moment that they are saved until each has its answer.

import { failure } from "../base/errors.ts";
import { snapshot } from "../base/json.ts";
import type { ToolSpec } from "../base/schemas.ts";
import type { CallPart } from "../base/ui-message.ts";
import type { Keeper } from "../lending/keeper.ts";
import type { Ask, Question } from "../lending/questions.ts";
import type { Visit } from "../lending/visit.ts";
import { fresh } from "../screen/results.ts";
import {
  answered,
  type Call,
  callOf,
  isApproval,
  isCall,
  isOpen,
  type Message,
  mapCalls,
  openCalls,
  withLocal,
} from "../storage/messages.ts";
import type { History } from "./history.ts";
import { putReply, spanOf, updateTurn } from "./spans.ts";
import { type OpenStep, steps } from "./steps.ts";

const GONE = { error: "This tool is no longer on the page, so it did not run.", refused: true };

/** What the host gives a session. Each is read at the moment that it is needed. */
export interface Host {
  system(): string | undefined;
  tools(): Record<string, ToolSpec>;
  /** Whether a tool does nothing but wait for the person. */
  onlyAsks?(name: string): boolean;
  /** The session adds it. */
  keeper?: Keeper;
  /** Leave it out when a runtime runs the calls, through `stepOf`. */
  runner?: {
    ask(question: Question, call: string, signal: AbortSignal): ReturnType<Ask>;
    run(call: Call): Promise<unknown>;
  };
}

export class Step implements OpenStep {
  readonly #turn: string;
  readonly #history: History;
  readonly #host: Host;
  readonly #visit?: Visit;
  readonly #answered = new Set<string>();
  readonly #ending = new AbortController();
  #calls: Call[] = [];

  constructor(turn: string, history: History, host: Host, visit: Visit | undefined) {
    this.#turn = turn;
    this.#history = history;
    this.#host = host;
    this.#visit = visit;
  }

  /** Saves the calls before any runs, so that no page runs them again. Those that must not run are answered. */
  claim(message: Message): Promise<void> {
    const tools = this.#host.tools();
    const gone = openCalls(message).filter(
      ({ name }) => !Object.hasOwn(tools, name) && !this.#visit?.has(name),
    );
    const claimed = mapCalls(message, (given) => {
      if (given.state !== "input-available") return given;
      const part = this.#describe(callOf(given))(given);
      const refusal = this.#visit?.refusal(callOf(part).name);
      const isRefused = refusal || gone.some(({ id }) => id === part.toolCallId);
      return isRefused ? answered(part, refusal ?? GONE) : part;
    });
    this.#calls = openCalls(claimed);
    for (const { id } of this.#calls) steps.set(id, this);
    const asking = this.#calls.filter(({ name }) => this.#host.onlyAsks?.(name)).map(({ id }) => id);
    asking.push(...claimed.parts.filter(isApproval).map(({ toolCallId }) => toolCallId));
    return this.#history.change((messages) =>
      updateTurn(putReply(messages, this.#turn, claimed), this.#turn, () => ({ asking })),
    );
  }

  call(id: string): Call | undefined {
    return this.#calls.find((call) => call.id === id);
  }

  start(): void {
    const { runner } = this.#host;
    for (const call of this.#calls) {
      if (!runner || !this.#isOpen(call.id)) continue;
      const confirm: Ask = (question) => runner.ask(question, call.id, this.#ending.signal);
      const running = this.#visit?.has(call.name) ? this.perform(call.id, confirm) : runner.run(call);
      void running.catch(failure).then((output) => this.answer(call.id, output));
    }
  }

  end(): void {
    for (const { id } of this.#calls) steps.delete(id);
    this.#ending.abort();
    this.#visit?.end();
  }

  /** Runs one of the app's tools. Throws only what `confirm` throws. */
  async perform(id: string, confirm: Ask): Promise<unknown> {
    const call = this.call(id);
    if (!call || !this.#visit) return GONE;
    const ask: Ask = (question) => this.ask(id, () => confirm(question));
    const output = await this.#visit.run(call, ask, () => this.#isOpen(id), {
      messages: this.#history.messages,
      signal: this.#ending.signal,
      keeper: this.#host.keeper,
    });
    this.#answered.add(id);
    this.#record(id, output);
    return output;
  }

  /** A yes counts only while the call is open and the page is the same, and is saved before anything runs. */
  async ask(id: string, question: () => boolean | Promise<boolean>): Promise<boolean> {
    await this.#markAsking(id, true);
    if (!this.#isOpen(id) || !(await question())) return false;
    this.#visit?.begin();
    const confirmed = (part: CallPart): CallPart =>
      part.toolCallId === id && isOpen(part) ? withLocal(part, { isConfirmed: true }) : part;
    void this.#history.change((messages) => messages.map((message) => mapCalls(message, confirmed)));
    await this.#markAsking(id, false);
    const refusal = this.#visit?.refusal(this.call(id)?.name);
    if (refusal) this.#record(id, refusal);
    return this.#isOpen(id);
  }

  /** Takes the result of one of the host's own tools. The first wins. */
  async answer(id: string, output: unknown): Promise<void> {
    if (this.#answered.has(id)) return;
    this.#answered.add(id);
    this.#record(id, this.#visit ? await this.#visit.follow(output) : fresh(output));
  }

  /** Gives a change to the call's part that is the same each time that it is applied. */
  #describe(call: Call | undefined): (part: CallPart) => CallPart {
    if (!call || !this.#visit) return (part) => part;
    const { title, ...local } = snapshot(this.#visit.describe(call));
    return (part) => ({ ...withLocal(part, local), ...(title && { title }) });
  }

  #isOpen(id: string): boolean {
    const isIt = (part: CallPart): boolean => part.toolCallId === id && isOpen(part);
    const replies = spanOf(this.#history.messages, this.#turn)?.replies ?? [];
    return steps.has(id) && replies.some(({ parts }) => parts.filter(isCall).some(isIt));
  }

  #markAsking(id: string, isAsking: boolean): Promise<void> {
    return this.#history.change((messages) =>
      updateTurn(messages, this.#turn, ({ asking = [] }) => ({
        asking: isAsking ? [...asking, id] : asking.filter((other) => other !== id),
      })),
    );
  }

  /** A call that was under way when its turn ended still has its outcome recorded. */
  #record(id: string, output: unknown): void {
    const [page, described] = [this.#visit?.reached, this.#describe(this.call(id))];
    const fill = (part: CallPart): CallPart => {
      const { unanswered, started } = Object(part.output);
      return part.toolCallId === id && (isOpen(part) || (unanswered && started))
        ? answered(described(part), output)
        : part;
    };
    void this.#history.change((messages) =>
      updateTurn(
        messages.map((message) => mapCalls(message, fill)),
        this.#turn,
        ({ asking }) => ({ page, asking: asking?.filter((other) => other !== id) }),
      ),
    );
  }
}
