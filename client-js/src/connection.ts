// Reaches the Worker, with a fresh token for every connection and request.

import { AgentClient } from "agents/client";
import type { Notice } from "./wire.ts";

export interface ConnectionOptions {
  /** The Worker's address. The default is the page's own origin. */
  url?: string;
  /** Gives the user's JWT. It is asked again each time, so it should renew one that has expired. */
  token?: () => string | undefined | Promise<string | undefined>;
}

export class Connection {
  readonly #options: ConnectionOptions;
  readonly #report: (error: unknown) => void;
  readonly #open = new Set<AgentClient>();
  #ended = false;

  constructor(options: ConnectionOptions, report: (error: unknown) => void) {
    this.#options = options;
    this.#report = report;
  }

  url(path: string): URL {
    const given = this.#options.url?.trim() || "/";
    const bare = !given.startsWith("/") && !given.includes("://");
    const base = new URL(bare ? `${location.protocol}//${given}` : given, location.href);
    return new URL(`${base.origin.replace(/^ws/, "http")}${base.pathname.replace(/\/+$/, "")}${path}`);
  }

  async headers(): Promise<Record<string, string>> {
    const token = await this.#options.token?.();
    return token ? { authorization: `Bearer ${token}` } : {};
  }

  /** A socket that stays shut until it is passed to `open`. */
  socket(agent: "chat" | "thread-hub", name: string): AgentClient {
    const url = this.url(`/agents/${agent}/${encodeURIComponent(name)}`);
    const socket = new AgentClient({
      agent,
      name,
      host: url.host,
      protocol: url.protocol === "https:" ? "wss" : "ws",
      basePath: url.pathname.slice(1),
      query: async () => ({ token: (await this.#options.token?.()) ?? null }),
      startClosed: true,
      minReconnectionDelay: 300,
    });
    onNotice(socket, (notice) => {
      if (notice.type === "lendhand_warning") console.warn(`lendhand: ${notice.message}`);
    });
    let failures = 0;
    socket.addEventListener("open", () => {
      failures = 0;
    });
    socket.addEventListener("error", () => {
      if (++failures === 3) void this.#explain(name).then(this.#report);
    });
    return socket;
  }

  /** Returns a function that closes the socket again. */
  open(socket: AgentClient): () => void {
    if (!this.#ended) {
      this.#open.add(socket);
      socket.reconnect();
    }
    return () => {
      this.#open.delete(socket);
      socket.close();
    };
  }

  end(): void {
    this.#ended = true;
    for (const socket of this.#open) socket.close();
  }

  /** A browser hides why an upgrade was refused, so the same checks are asked of a plain request. */
  async #explain(name: string): Promise<Error> {
    try {
      const url = this.url(`/agents/chat/${encodeURIComponent(name)}`);
      const response = await fetch(url, { headers: await this.headers() });
      const { error } = (await response.json()) as { error?: string };
      return new Error(
        response.status === 426 || !error ? "The assistant's socket cannot be opened." : error,
      );
    } catch (cause) {
      return new Error("The assistant cannot be reached, or does not allow this origin.", { cause });
    }
  }
}

/** Listens for lendhand's own frames, without parsing any other. */
export function onNotice(socket: AgentClient, listener: (notice: Notice) => void): () => void {
  const hear = ({ data }: MessageEvent): void => {
    if (typeof data === "string" && data.startsWith('{"type":"lendhand_')) listener(JSON.parse(data));
  };
  socket.addEventListener("message", hear);
  return () => socket.removeEventListener("message", hear);
}
