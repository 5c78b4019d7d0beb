// A socket that reconnects, and that notices when its connection has died without closing.

import ReconnectingWebSocket from "partysocket/ws";
import type { UIMessage } from "../base/ui-message.ts";
import type { Code, Notice, ServerFrame } from "../base/wire.ts";

const PING = '{"type":"lendhand_ping"}';
const QUIET_MS = 12_000;
const PONG_MS = 8_000;
const LONGEST_MS = 120_000;
/** A normal close would tell the server that all it sent had been read. */
const GIVEN_UP = 3_000;

/** The last two are Cloudflare's frames, which the server writes without a type of its own. */
export type Frame =
  | ServerFrame
  | Notice
  | { type: "lendhand_pong" }
  | { type: "cf_agent_chat_messages"; messages: UIMessage[]; removed?: string[] }
  | { type: "cf_agent_message_updated"; message: UIMessage }
  | { type: "rpc"; id: string; success: boolean; result?: unknown; error: string; code?: Code };

/** How long to wait before trying again, at first and at most, on either transport. */
export const BACKOFF_MS = { least: 300, most: 4_000 };

export interface SocketEvents {
  opened(): void;
  /** The connection has ended, or could not be made. */
  closed(): void;
  frame(frame: Frame): void;
}

/** Gives the user's JWT. */
export type Token = () => string | undefined | Promise<string | undefined>;

export class Socket {
  readonly #raw: ReconnectingWebSocket;
  /** One for each ping that has had no answer. */
  #pings: (() => void)[] = [];
  #timer?: ReturnType<typeof setTimeout>;
  #renewal?: ReturnType<typeof setTimeout>;
  #isOpen = false;
  #isClosed = false;
  /** It grows while no pong comes, since one may be behind a large frame on a slow line. */
  #patience = PONG_MS;

  constructor(url: () => Promise<string>, events: SocketEvents, token?: Token) {
    this.#raw = new ReconnectingWebSocket(url, undefined, {
      minReconnectionDelay: BACKOFF_MS.least,
      maxReconnectionDelay: BACKOFF_MS.most,
      connectionTimeout: PONG_MS,
    });
    this.#raw.onopen = () => {
      this.#isOpen = true;
      this.#watch();
      events.opened();
      this.ping();
    };
    this.#raw.onclose = this.#raw.onerror = () => {
      this.#forget();
      events.closed();
    };
    this.#raw.onmessage = ({ data }) => {
      const frame: Frame = JSON.parse(data);
      const answered = frame.type === "lendhand_pong" ? this.#pings.shift() : undefined;
      if (answered) this.#patience = PONG_MS;
      this.#watch();
      if (answered) answered();
      else if (frame.type === "lendhand_warning") console.warn(`lendhand: ${frame.message}`);
      else if (frame.type !== "lendhand_renew") events.frame(frame);
      else if (token) this.#renew(token, frame.ms);
    };
    globalThis.addEventListener?.("pagehide", this.#giveUp);
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** For good. */
  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Nothing is queued: what was not sent is for the caller to send on the next connection. */
  send(frame: object | string): void {
    if (this.#isOpen) this.#raw.send(typeof frame === "string" ? frame : JSON.stringify(frame));
  }

  /** Calls back once all that was sent so far has arrived, unless this connection ends first. */
  ping(answered: () => void = () => {}): void {
    if (!this.#isOpen) return;
    this.#raw.send(PING);
    if (this.#pings.push(answered) === 1) this.#watch();
  }

  close(): void {
    this.#isClosed = true;
    this.#forget();
    this.#raw.onopen = this.#raw.onclose = this.#raw.onerror = this.#raw.onmessage = null;
    this.#raw.close(GIVEN_UP);
    globalThis.removeEventListener?.("pagehide", this.#giveUp);
  }

  readonly #giveUp = (): void => this.#raw.reconnect(GIVEN_UP);

  /** The server asks again after each answer, even one with no token. */
  #renew(token: Token, ms: number): void {
    clearTimeout(this.#renewal);
    this.#renewal = setTimeout(async () => {
      const fresh = await Promise.resolve()
        .then(token)
        .catch(() => {});
      this.send({ type: "lendhand_token", token: fresh });
    }, ms);
  }

  #forget(): void {
    this.#isOpen = false;
    this.#pings = [];
    clearTimeout(this.#renewal);
    clearTimeout(this.#timer);
  }

  #watch(): void {
    clearTimeout(this.#timer);
    const unsent = this.#raw.bufferedAmount;
    const check = (): void => {
      // A ping may be behind megabytes that are still going out.
      if (unsent > PING.length && this.#raw.bufferedAmount < unsent) this.#watch();
      else {
        this.#patience = Math.min(2 * this.#patience, LONGEST_MS);
        this.#giveUp();
      }
    };
    this.#timer =
      this.#pings.length > 0 ? setTimeout(check, this.#patience) : setTimeout(() => this.ping(), QUIET_MS);
  }
}
