// Calls to the user's hub, over a socket that is open for as long as anyone needs it.

import { errorOf, LendhandError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import type { Thread } from "../base/wire.ts";
import type { Endpoint } from "../transport/endpoint.ts";
import type { Frame, Socket } from "../transport/socket.ts";

const CALL_TIMEOUT_MS = 30_000;
/** An unused socket is closed after this long, so a client that has been replaced does not keep one. */
const LINGER_MS = 5_000;

interface HubEvents {
  opened(isFirst: boolean): void;
  changed(id: string, thread: Thread | null): void;
}

export class Rpc {
  readonly #endpoint: Endpoint;
  readonly #path: string;
  readonly #events: HubEvents;
  readonly #calls = new Map<string, { frame: object; end(error?: LendhandError, result?: unknown): void }>();
  #socket?: Socket;
  #users = 0;
  #linger?: ReturnType<typeof setTimeout>;

  constructor(endpoint: Endpoint, name: string, events: HubEvents) {
    this.#endpoint = endpoint;
    this.#path = `/agents/thread-hub/${encodeURIComponent(name)}`;
    this.#events = events;
  }

  /** Keeps the socket open until the returned function is called. */
  use(): () => void {
    let isUsed = true;
    this.#users++;
    clearTimeout(this.#linger);
    this.#socket ??= this.#connect();
    return () => {
      if (isUsed && --this.#users === 0) this.#linger = setTimeout(this.#close, LINGER_MS);
      isUsed = false;
    };
  }

  /** Every method can be repeated, so a call is sent again on each connection until it is answered. */
  call<T>(method: string, ...args: unknown[]): Promise<T> {
    if (this.#endpoint.isEnded) return Promise.reject(errorOf("signed-out"));
    const [id, release] = [newId(), this.use()];
    return new Promise((resolve, reject) => {
      const end = (error?: LendhandError, result?: unknown): void => {
        clearTimeout(timer);
        this.#calls.delete(id);
        release();
        if (error) reject(error);
        else resolve(result as T);
      };
      const timer = setTimeout(() => end(errorOf("offline")), CALL_TIMEOUT_MS);
      const frame = { type: "rpc", id, method, args };
      this.#calls.set(id, { frame, end });
      this.#socket?.send(frame);
      this.#socket?.ping();
    });
  }

  readonly #close = (): void => {
    this.#socket?.close();
    this.#socket = undefined;
  };

  #connect(): Socket {
    let opens = 0;
    return this.#endpoint.socket(this.#path, newId(), {
      opened: () => {
        for (const { frame } of this.#calls.values()) this.#socket?.send(frame);
        this.#events.opened(opens++ === 0);
      },
      closed() {},
      frame: (frame) => this.#frame(frame),
      refused: (error) => {
        for (const call of [...this.#calls.values()]) call.end(error);
      },
    });
  }

  #frame(frame: Frame): void {
    if (frame.type === "lendhand_thread") this.#events.changed(frame.id, frame.thread);
    if (frame.type !== "rpc") return;
    const error = frame.success ? undefined : new LendhandError(frame.code ?? "unavailable", frame.error);
    this.#calls.get(frame.id)?.end(error, frame.result);
  }
}
