// Reaches the Worker, with a fresh token for every connection and request.

import { errorOf, LendhandError } from "../base/errors.ts";
import { Listeners } from "../base/listeners.ts";
import { sleep } from "../base/sleep.ts";
import type { Code } from "../base/wire.ts";
import { BACKOFF_MS, Socket, type SocketEvents, type Token } from "./socket.ts";

/** How many tries in a row may fail before the reason is looked for. */
const TRIES = 3;
const HEALTH_MS = 8_000;

export interface EndpointOptions {
  /** The Worker's address. The default is the page's own origin. */
  url?: string;
  /** Gives the user's JWT. It is asked again each time, so it should renew one that has expired. */
  token?: Token;
  /** `include` sends cookies to a Worker on another origin, as Cloudflare Access needs. */
  credentials?: RequestCredentials;
}

export class Endpoint {
  /** Those who hear when a socket has opened. */
  readonly opens: Listeners = new Listeners();
  readonly #options: EndpointOptions;
  readonly #report: (error: unknown) => void;
  readonly #open = new Set<Socket>();
  #ended = false;

  constructor(options: EndpointOptions, report: (error: unknown) => void) {
    this.#options = options;
    this.#report = report;
  }

  url(path: string): URL {
    const given = this.#options.url?.trim() || "/";
    const bare = !given.startsWith("/") && !given.includes("://");
    const base = new URL(bare ? `${location.protocol}//${given}` : given, globalThis.location?.href);
    return new URL(`${base.origin.replace(/^ws/, "http")}${base.pathname.replace(/\/+$/, "")}${path}`);
  }

  /** A request as the user. */
  async fetch(path: string, init?: RequestInit): Promise<Response> {
    const [token, headers] = [await this.#options.token?.(), new Headers(init?.headers)];
    if (token && !headers.has("authorization")) headers.set("authorization", `Bearer ${token}`);
    return fetch(this.url(path), { ...init, headers, credentials: this.#options.credentials });
  }

  get isEnded(): boolean {
    return this.#ended;
  }

  /** Opens a socket as the tab `tab`. `refused` hears when the Worker is there and turns it away. */
  socket(path: string, tab: string, events: SocketEvents & { refused(error: LendhandError): void }): Socket {
    let [tries, counted] = [0, 0];
    const address = async (): Promise<string> => {
      tries++;
      const url = this.url(path);
      const token = await this.#options.token?.();
      url.search = String(new URLSearchParams(token ? { _pk: tab, token } : { _pk: tab }));
      return url.href.replace(/^http/, "ws");
    };
    const heard: SocketEvents = {
      ...events,
      opened: () => {
        tries = counted = 0;
        events.opened();
        this.opens.tell();
      },
      closed: () => {
        events.closed();
        if (tries > counted)
          this.#failed(path, tries, () => !socket.isOpen && !socket.isClosed, events.refused);
        counted = tries;
      },
    };
    const socket = new Socket(address, heard, this.#options.token?.bind(this.#options));
    for (const other of this.#open) if (other.isClosed) this.#open.delete(other);
    this.#open.add(socket);
    if (this.#ended) socket.close();
    return socket;
  }

  /** Waits until the Worker answers, with longer and longer pauses. `tries` is how many have failed so far. */
  async reached(tries: number, signal: AbortSignal): Promise<void> {
    for (let failed = 1; !signal.aborted; failed++) {
      await sleep(Math.min(BACKOFF_MS.least * 2 ** (tries + failed), BACKOFF_MS.most), signal);
      const answer = fetch(this.url("/health"), {
        credentials: this.#options.credentials,
        signal: AbortSignal.any([signal, AbortSignal.timeout(HEALTH_MS)]),
      });
      if (
        await answer
          .then((response) => response.json())
          .then((body) => "ok" in body)
          .catch(() => false)
      )
        return;
      this.#failed("/health", failed, () => !signal.aborted);
    }
  }

  /** After a few failed tries in a row, finds out why, and reports it the first time. */
  #failed(
    path: string,
    tries: number,
    isFailing: () => boolean,
    refused?: (error: LendhandError) => void,
  ): void {
    if (tries % TRIES !== 0) return;
    void this.#explain(path).then((error) => {
      if (!isFailing()) return;
      if (tries === TRIES) this.#report(error);
      if (error.code !== "offline") refused?.(error);
    });
  }

  end(): void {
    this.#ended = true;
    for (const socket of this.#open) socket.close();
  }

  /** A browser hides why an upgrade was refused, so the same checks are asked of a plain request. */
  async #explain(path: string): Promise<LendhandError> {
    try {
      const response = await this.fetch(path);
      const { error, code = "unavailable" } = (await response.json()) as { error?: string; code?: Code };
      return response.status === 426 || !error ? errorOf("offline") : new LendhandError(code, error);
    } catch (cause) {
      const sentence = "The assistant cannot be reached, or does not allow this origin.";
      return new LendhandError("offline", sentence, { cause });
    }
  }
}
