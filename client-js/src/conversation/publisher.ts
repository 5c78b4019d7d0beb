// Tells listeners of a session's state: at once when its status changes, and otherwise not too often.

import type { SessionState } from "./view.ts";

const STREAMING_MS = 50;

export class Publisher {
  state: SessionState;
  readonly #draw: () => SessionState;
  readonly #report: (error: unknown) => void;
  readonly #listeners = new Set<{ listener(state: SessionState): void }>();
  readonly #waits = new Set<() => void>();
  #timer?: ReturnType<typeof setTimeout>;
  #isDue = false;

  constructor(report: (error: unknown) => void, draw: () => SessionState) {
    this.#report = report;
    this.#draw = draw;
    this.state = draw();
  }

  get isHeard(): boolean {
    return this.#listeners.size > 0;
  }

  subscribe(listener: (state: SessionState) => void): () => void {
    const entry = { listener };
    this.#listeners.add(entry);
    listener(this.state);
    return () => this.#listeners.delete(entry);
  }

  until(holds: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!holds()) return;
        this.#waits.delete(check);
        resolve();
      };
      this.#waits.add(check);
      check();
    });
  }

  /** Listeners hear in a microtask, so that one which calls the session finds it between changes. */
  changed(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      if (this.state.status === "streaming" && this.#draw().status === "streaming") {
        this.#timer ??= setTimeout(() => this.flush(), STREAMING_MS);
      } else this.flush();
    });
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const [before, drawn] = [this.state, this.#draw()];
    const state: SessionState = {
      ...drawn,
      messages: isSame(drawn.messages, before.messages) ? before.messages : drawn.messages,
      calls: isSame(
        drawn.calls.map(({ id }) => id),
        before.calls.map(({ id }) => id),
      )
        ? before.calls
        : drawn.calls,
    };
    if (!isSame(Object.values(state), Object.values(before))) {
      this.state = state;
      for (const { listener } of [...this.#listeners]) {
        try {
          listener(this.state);
        } catch (error) {
          this.#report(error);
        }
      }
    }
    for (const check of [...this.#waits]) check();
  }
}

function isSame(first: unknown[], second: unknown[]): boolean {
  return first.length === second.length && first.every((item, at) => item === second[at]);
}
