// Runs the thread's open turns that fall to this tab, for as long as its session is in use.

import type { Transport } from "../transport/transport.ts";
import { inherit, own } from "./ownership.ts";
import { openTurns } from "./spans.ts";
import { type Context, Turn } from "./turn.ts";

export class Runner {
  /** The turns that this tab owns. */
  readonly turns: Map<string, Turn> = new Map();
  readonly transport: Transport;
  readonly #context: Context;
  /** One for every open turn, whichever tab has it. */
  readonly #stops = new Map<string, AbortController>();
  readonly #listening = new AbortController();
  #hasLoaded = false;
  #isClosed = false;

  constructor(context: Context, transport: Transport) {
    this.#context = context;
    this.transport = transport;
    globalThis.addEventListener?.("pagehide", this.#putAway, this.#listening);
    globalThis.addEventListener?.("pageshow", this.#bringBack, this.#listening);
  }

  /** Takes a turn that is about to be added to the history. */
  begin(id: string, headers?: HeadersInit): void {
    const signal = this.#watch(id);
    const turn = this.#take(id, signal);
    void own(id, signal).then((isOwned) => (isOwned ? turn.run(false, headers) : undefined));
  }

  /** The history has been read. */
  loaded(): void {
    this.#follow(true);
    this.#hasLoaded = true;
  }

  /** The history has changed. */
  changed(): void {
    this.#follow(false);
  }

  close(): void {
    this.#isClosed = true;
    this.#listening.abort();
    this.#letGo();
  }

  /** The transport goes first, so that the server takes this for a reload and not for Stop. */
  #letGo(): void {
    this.transport.close?.();
    for (const stop of this.#stops.values()) stop.abort();
    this.#stops.clear();
    this.turns.clear();
  }

  /** A page that is kept for Back leaves its turns to the next. */
  readonly #putAway = ({ persisted }: PageTransitionEvent): void => {
    if (!persisted) return;
    this.#hasLoaded = false;
    this.#letGo();
  };

  readonly #bringBack = ({ persisted }: PageTransitionEvent): void => {
    if (!persisted) return;
    void this.#context.history.sync().then(() => {
      this.loaded();
      this.#context.changed();
    });
  };

  #follow(isLoading: boolean): void {
    const open = new Set(openTurns(this.#context.history.messages).map(({ turn }) => turn.id));
    for (const [id, stop] of this.#stops) {
      if (open.has(id)) continue;
      this.#stops.delete(id);
      this.turns.delete(id);
      stop.abort();
    }
    if (this.#isClosed || !(isLoading || this.#hasLoaded)) return;
    for (const id of open) if (!this.#stops.has(id)) void this.#inherit(id, isLoading);
    // Not sooner, or the server might take this tab for the one that has the turn.
    if (open.size === 0) this.transport.idle?.();
  }

  async #inherit(id: string, wasLoaded: boolean): Promise<void> {
    const signal = this.#watch(id);
    if (!(await inherit(id, signal, wasLoaded)) || signal.aborted) return;
    const turn = this.#take(id, signal);
    this.#context.changed();
    await turn.run(true);
  }

  #watch(id: string): AbortSignal {
    const stop = new AbortController();
    this.#stops.set(id, stop);
    return stop.signal;
  }

  #take(id: string, signal: AbortSignal): Turn {
    const turn = new Turn(id, this.#context, this.transport, signal);
    this.turns.set(id, turn);
    return turn;
  }
}
