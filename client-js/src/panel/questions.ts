// Confirm cards: the questions that wait for the person.

import { html, nothing, type TemplateResult } from "lit";
import { type Card, keepOverModal } from "../cards/over-modal.ts";
import { type Question as Asked, detailsOf } from "../lending/questions.ts";
import type { Surface } from "./surface.ts";

interface Question extends Card {
  /** It is being shown inside a modal dialog. */
  isLifted?: boolean;
  answer(isYes: boolean | undefined): void;
}

export class Questions {
  readonly #surface: Surface;
  readonly #open = new Map<string, Question>();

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
  ask(id: string, { text, input, label }: Asked): Promise<boolean | undefined> {
    this.withdraw(id);
    const { say } = this.#surface.words();
    return new Promise((resolve) => {
      const card: Question = {
        question: label === "leave" ? say("leave") : text,
        details: detailsOf(input),
        yes: say("confirm"),
        no: say("decline"),
        answer: (isYes) => {
          if (this.#open.get(id) === card) this.#open.delete(id);
          stop();
          resolve(isYes);
          this.#surface.changed();
        },
      };
      this.#open.set(id, card);
      const stop = keepOverModal(this.#surface.element, card, (isLifted) => {
        card.isLifted = isLifted;
        if (!isLifted) this.#surface.show();
        this.#surface.changed();
      });
      if (!card.isLifted) this.#surface.announce(card.question);
      if (!card.isLifted) this.#surface.show();
      this.#surface.changed();
    });
  }

  withdraw(id: string): void {
    this.#open.get(id)?.answer(undefined);
  }

  card(id: string): TemplateResult | typeof nothing {
    const card = this.#open.get(id);
    if (!card || card.isLifted) return nothing;
    return html`<fieldset class="confirm lendhand-confirm" part="confirm">
      <legend dir="auto">${card.question}</legend>
      ${card.details?.length ? html`<dl>${card.details.map(([name, value]) => html`<dt dir="auto">${name}</dt><dd dir="auto">${value}</dd>`)}</dl>` : nothing}
      <div class="choices">
        <button type="button" class="button primary" part="button" @click=${() => card.answer(true)}>${card.yes}</button>
        <button type="button" class="button" part="button" @click=${() => card.answer(false)}>${card.no}</button>
      </div>
    </fieldset>`;
  }
}
