// Tells listeners of a session's state: at once when its status changes, and otherwise not too often.

import { Listeners } from "../base/listeners.ts";
import type { SessionState } from "./view.ts";

const STREAMING_MS = 50;

export class Publisher {
  state: SessionState;
  readonly #draw: () => SessionState;
  readonly #report: (error: unknown) => void;
  /** Told after each flush, whether or not anything has changed. */
  readonly flushes: Listeners = new Listeners();
  readonly #listeners = new Listeners();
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
    listener(this.state);
    return this.#listeners.add(() => {
      try {
        listener(this.state);
      } catch (error) {
        this.#report(error);
      }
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
      messages: isIdentical(drawn.messages, before.messages) ? before.messages : drawn.messages,
      ran: isIdentical(drawn.ran, before.ran) ? before.ran : drawn.ran,
      calls: isIdentical(
        drawn.calls.map(({ id }) => id),
        before.calls.map(({ id }) => id),
      )
        ? before.calls
        : drawn.calls,
    };
    if (!isIdentical(Object.values(state), Object.values(before))) {
      this.state = state;
      this.#listeners.tell();
    }
    this.flushes.tell();
  }
}

function isIdentical(first: unknown[], second: unknown[]): boolean {
  return first.length === second.length && first.every((item, at) => item === second[at]);
}
