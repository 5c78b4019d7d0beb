// The questions that wait for the person, and their cards.

import { nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { type Asked, drawCard, markOverModal, sentencesOf } from "../cards/card.ts";
import type { Surface } from "./surface.ts";

interface Open {
  asked: Asked;
  signal: AbortSignal;
  answer(isYes: boolean | undefined): void;
}

export class Questions {
  readonly #surface: Surface;
  readonly #open = new Map<string, Open>();

  constructor(surface: Surface) {
    this.#surface = surface;
  }

  get ids(): string[] {
    return [...this.#open.keys()];
  }

  has(id: string): boolean {
    return this.#open.has(id);
  }

  /** Gives nothing if the question is withdrawn, as it is by a second under the same id. */
  ask(id: string, asked: Asked): Promise<boolean | undefined> {
    this.withdraw(id);
    const ending = new AbortController();
    return new Promise((resolve) => {
      const answer: Open["answer"] = (isYes) => {
        if (this.#open.get(id)?.answer === answer) this.#open.delete(id);
        ending.abort();
        resolve(isYes);
        this.#surface.changed();
      };
      this.#open.set(id, { asked, answer, signal: ending.signal });
      if (!this.#surface.modal()) this.#surface.announce(sentencesOf(asked, this.#surface.words()).join(" "));
      this.#surface.show();
    });
  }

  withdraw(id: string): void {
    this.#open.get(id)?.answer(undefined);
  }

  card(id: string): unknown {
    const [open, words, isOverModal] = [this.#open.get(id), this.#surface.words(), !!this.#surface.modal()];
    if (!open) return nothing;
    return guard([open, words, isOverModal], () =>
      markOverModal(drawCard(open.asked, { words, signal: open.signal }, open.answer), isOverModal),
    );
  }
}
