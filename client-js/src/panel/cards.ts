// Cards for what the assistant has made, and links that lead into the app.

import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { until } from "lit/directives/until.js";
import type { Payload } from "../base/wire.ts";
import { destinationOf, routePath } from "../lending/addresses.ts";
import { type Openable, openable } from "../lending/payloads.ts";
import type { Conversation } from "./conversation.ts";
import { icon } from "./icons.ts";
import type { Surface } from "./surface.ts";

/** The id of the question that is asked before a card or a link leaves a half-filled form. */
export const LEAVING = "leaving";

export class Cards {
  readonly #conversation: Conversation;
  readonly #surface: Surface;
  readonly #report: (error: unknown) => void;

  constructor(conversation: Conversation, surface: Surface, report: (error: unknown) => void) {
    this.#conversation = conversation;
    this.#surface = surface;
    this.#report = report;
  }

  draw(payload: Payload): unknown {
    const words = this.#surface.words();
    const button = (card: Openable | undefined): unknown =>
      card
        ? html`<button type="button" class="card lendhand-payload" part="card" @click=${() => this.#open(card.open)}>
            ${icon("file")}<span><small>${card.title}</small> <strong dir="auto">${card.label}</strong></span>${icon("next")}
          </button>`
        : nothing;
    const misfit = (): unknown => html`<p class="note">${words.say("misfit")}</p>`;
    return guard([payload, words], () => until(openable(payload).then(button, misfit)));
  }

  /** Takes a click on a link to one of the app's routes to its router. Any other link opens a new tab. */
  readonly follow = (event: MouseEvent): void => {
    const [link, { app }] = [(event.target as Element).closest("a"), this.#conversation];
    const isPlain = !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
    if (!link || !app || !isPlain || link.origin !== location.origin) return;
    const paths = app.router.routes().map(({ path }) => path);
    const destination = destinationOf(link.pathname + link.search, paths);
    const to = paths.find((path) => routePath(path) === destination.to);
    if (to === undefined) return;
    event.preventDefault();
    this.#open((opener) => opener.go({ ...destination, to }));
  };

  #open(open: Openable["open"]): void {
    const { app, questions } = this.#conversation;
    const revealing: Openable["open"] = (opener) => {
      this.#surface.revealPage();
      return open(opener);
    };
    app?.open(revealing, async (question) => !!(await questions.ask(LEAVING, question))).catch(this.#report);
  }
}
