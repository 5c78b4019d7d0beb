// A turn over the socket. After each reconnect it asks the server what it has, and only then sends again.

import { errorOf, type LendhandError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import type { Response } from "../base/wire.ts";
import type { Endpoint } from "./endpoint.ts";
import { Incoming, pushOf } from "./incoming.ts";
import type { Frame, Socket } from "./socket.ts";
import { Strays } from "./strays.ts";
import { type Ending, type Exchange, fits, type Inbox, type Transport, withinLimit } from "./transport.ts";

interface Running {
  exchange: Exchange;
  /** The request may have reached the server. */
  isSent: boolean;
  /** Set while the server is being asked for the stream. */
  probe?: string;
  stream?: Incoming;
  end(ending: Ending): void;
  fail(error: unknown): void;
}

export class SocketTransport implements Transport {
  tab: string = newId();
  readonly #endpoint: Endpoint;
  readonly #path: string;
  readonly #inbox: Inbox;
  readonly #strays: Strays;
  #socket?: Socket;
  #running?: Running;
  #held?: { call: string; expired(): void };
  /** The last turn was stopped, perhaps on a line that was dead. */
  #wasStopped = false;
  /** Edits are on their way. */
  #isTelling = false;

  constructor(endpoint: Endpoint, thread: string, inbox: Inbox) {
    this.#endpoint = endpoint;
    this.#path = `/agents/chat/${encodeURIComponent(thread)}`;
    this.#inbox = inbox;
    this.#strays = new Strays(inbox, (frame) => this.#socket?.send(frame));
  }

  idle(): void {
    this.#connect();
    const edits = this.#socket?.isOpen && !this.#isTelling && this.#inbox.edits();
    const frame = edits && JSON.stringify({ type: "cf_agent_chat_messages", ...edits });
    if (!edits || !frame || !fits(frame)) return;
    this.#isTelling = true;
    this.#socket?.send(frame);
    this.#socket?.ping(() => {
      this.#isTelling = false;
      edits.told();
    });
  }

  #connect(): void {
    this.#socket ??= this.#endpoint.socket(this.#path, this.tab, {
      opened: () => this.#opened(),
      closed: () => this.#closed(),
      frame: (frame) => this.#frame(frame),
      refused: (error) => {
        this.#inbox.refused(error);
        this.#running?.end({ failure: error });
      },
    });
  }

  close(): void {
    this.#socket?.close();
    this.#socket = undefined;
  }

  clear(): void {
    this.#socket?.send({ type: "cf_agent_chat_clear" });
  }

  hold(call: string, expired: () => void): (isAnswered: boolean) => void {
    const held = { call, expired };
    this.#held = held;
    this.#connect();
    return (isAnswered) => {
      if (this.#held === held) this.#held = undefined;
      if (!isAnswered) this.#cancel(call);
    };
  }

  exchange(exchange: Exchange): Promise<Ending> {
    if (exchange.tab !== this.tab) this.close();
    this.tab = exchange.tab;
    this.#wasStopped = false;
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        if (this.#running === running) this.#running = undefined;
        exchange.signal.removeEventListener("abort", stop);
      };
      const stop = (): void => {
        this.#cancel(running.stream?.id ?? exchange.id);
        running.end({});
      };
      const running: Running = {
        exchange,
        isSent: exchange.isResumed,
        end(ending) {
          leave();
          resolve(ending);
        },
        fail(error) {
          leave();
          reject(error);
        },
      };
      this.#running = running;
      exchange.signal.addEventListener("abort", stop);
      this.#connect();
      if (!this.#socket?.isOpen || !exchange.isHeard()) exchange.heldUp();
      if (this.#socket?.isOpen) this.#begin(running);
    });
  }

  #cancel(id: string): void {
    this.#wasStopped = true;
    this.#socket?.send({ type: "cf_agent_chat_request_cancel", id });
  }

  #opened(): void {
    this.#inbox.refused(undefined);
    this.#isTelling = false;
    if (this.#running) this.#begin(this.#running);
    else if (this.#held) this.#socket?.send({ type: "lendhand_awaited", id: this.#held.call });
    else this.#socket?.send({ type: "cf_agent_stream_resume_request", probeId: newId() });
    if (!this.#inbox.isBusy()) this.idle();
  }

  #closed(): void {
    this.#strays.forget();
    // The server would give another tab's turn to a new socket, if that tab's line were down too.
    if (!this.#running && !this.#held && this.#inbox.isBusy()) this.close();
    if (!this.#running) return;
    this.#running.stream = this.#running.probe = undefined;
    this.#running.exchange.heldUp();
  }

  #begin(running: Running): void {
    const isNew = !running.exchange.isHeard() && !running.isSent;
    (isNew ? this.#request(running) : this.#resume(running)).catch(running.fail);
  }

  async #resume(running: Running): Promise<void> {
    const { exchange } = running;
    // The first result for a call wins, so these can be sent any number of times.
    for (const result of exchange.isHeard() ? exchange.results : []) {
      const frame = {
        ...(result.approved === undefined
          ? { type: "cf_agent_tool_result", ...result }
          : { type: "cf_agent_tool_approval", toolCallId: result.toolCallId, approved: result.approved }),
        autoContinue: true,
        clientTools: listed(exchange),
      };
      this.#socket?.send(withinLimit(JSON.stringify(frame)));
    }
    running.probe = newId();
    this.#socket?.send({ type: "cf_agent_stream_resume_request", probeId: running.probe });
    this.#socket?.ping();
  }

  async #request(running: Running): Promise<void> {
    const { exchange } = running;
    this.#follow(running, exchange.id);
    const body = JSON.stringify({ clientTools: listed(exchange), ...exchange.body() });
    const frame = { type: "cf_agent_use_chat_request", id: exchange.id, init: { method: "POST", body } };
    this.#socket?.send(withinLimit(JSON.stringify(frame)));
    running.isSent = true;
    this.#socket?.ping(exchange.heard);
  }

  #follow(running: Running, id: string): void {
    running.probe = undefined;
    running.stream = new Incoming(id, running.exchange.chunk);
  }

  /** Until the server has the request, any stream but the request's own is from an earlier turn. */
  #isOurs({ exchange, probe, stream }: Running, id: string): boolean {
    return id === stream?.id || (!!probe && (exchange.isHeard() || id === exchange.id));
  }

  #frame(frame: Frame): void {
    const running = this.#running;
    if (frame.type === "cf_agent_use_chat_response") this.#response(frame);
    else if (frame.type === "cf_agent_stream_resuming") this.#offered(frame.id);
    else if (
      frame.type === "cf_agent_stream_resume_none" &&
      running?.probe &&
      running.probe === frame.probeId
    ) {
      this.#unlessPushed(running, errorOf("interrupted"));
    } else if (frame.type === "lendhand_expired" && frame.id === this.#held?.call) this.#held.expired();
    else if (frame.type === "lendhand_catalog_request") {
      this.#socket?.send({ type: "lendhand_catalog", ...this.#inbox.catalog() });
    } else if (frame.type === "cf_agent_chat_messages")
      this.#inbox.transcript(frame.messages, frame.removed ?? []);
    else if (frame.type === "cf_agent_message_updated") this.#inbox.updated(frame.message);
    else if (frame.type === "cf_agent_chat_clear") this.#inbox.cleared();
    else if (frame.type === "lendhand_inspect") this.#inbox.inspected(frame.step);
  }

  #offered(id: string): void {
    const running = this.#running;
    if (running && this.#isOurs(running, id)) {
      this.#follow(running, id);
      this.#socket?.send({ type: "cf_agent_stream_resume_ack", id });
      running.exchange.heard();
    } else if (running?.probe) this.#request(running).catch(running.fail);
    else if (this.#inbox.isBusy()) return;
    else if (this.#wasStopped) this.#cancel(id);
    else this.#strays.accept(id);
  }

  /** The server has no stream. A push may be right behind that news, and has come by the time that a pong does. */
  #unlessPushed(running: Running, failure: LendhandError): void {
    const probe = newId();
    Object.assign(running, { probe, stream: undefined });
    this.#socket?.ping(() => {
      if (this.#running?.probe !== probe) return;
      if (running.exchange.isHeard()) running.end({ failure });
      else this.#request(running).catch(running.fail);
    });
  }

  #response(frame: Response): void {
    const running = this.#running;
    const pushed = pushOf(frame.id);
    if (running?.probe && pushed && this.#isOurs(running, pushed)) this.#follow(running, frame.id);
    if (running?.stream?.id !== frame.id) return void this.#strays.read(frame);
    if (!frame.error) running.exchange.heard();
    const failure = running.stream.read(frame);
    if (!frame.done || frame.outcome === "recovering") return;
    if (frame.outcome === "aborted") this.#unlessPushed(running, errorOf("superseded"));
    else
      running.end({
        failure,
        confirm: () => this.#socket?.send({ type: "lendhand_received", id: frame.id }),
      });
  }
}

function listed(exchange: Exchange): object[] {
  return Object.entries(exchange.tools()).map(([name, spec]) => ({ name, ...spec }));
}
