// What leads out of the conversation: cards for what the assistant has made, and links.

import { html, nothing, render } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Payload } from "../base/wire.ts";
import type { Destination } from "../lending/adapters.ts";
import { type Openable, openable } from "../lending/payloads.ts";
import { pageText } from "../lending/shared.ts";
import type { Conversation } from "./conversation.ts";
import { icon } from "./icons.ts";
import { addressesIn, judge, type Verdict } from "./provenance.ts";
import type { Surface } from "./surface.ts";

/** The id of the question that is asked before a card or a link is opened. */
export const OPENING = "opening";
/** How long what was read of the page is used for, so that a reply full of links reads it once. */
const PAGE_MS = 1_000;

export class Openers {
  readonly #conversation: Conversation;
  readonly #surface: Surface;
  readonly #report: (error: unknown) => void;
  /** A link that was given stays so when the page has changed. */
  readonly #given = new Set<string>();
  #page?: Set<string>;

  constructor(conversation: Conversation, surface: Surface, report: (error: unknown) => void) {
    this.#conversation = conversation;
    this.#surface = surface;
    this.#report = report;
  }

  card(payload: Payload): unknown {
    const words = this.#surface.words();
    const button = (card: Openable | undefined): unknown =>
      card
        ? html`<button type="button" class="card lendhand-payload" part="card" @click=${() => this.#open(card.open)}>
            ${icon("file")}<span><small>${card.title}</small> <strong dir="auto">${card.label}</strong></span>${icon("next")}
          </button>`
        : nothing;
    const misfit = (): unknown => html`<p class="note">${words.say("misfit")}</p>`;
    return guard([payload, words], () => {
      const holder = Object.assign(document.createElement("div"), { className: "made" });
      void openable(payload)
        .then(button, misfit)
        .then((drawn) => render(drawn, holder));
      return holder;
    });
  }

  readonly go = (to: Destination): void => this.#open((opener) => opener.go(to));

  /** A link out says where it leads, unless its words are its address. One that was made up has no `href` to follow. */
  readonly link = (address: string, content: unknown, words: string): unknown => {
    const url = URL.parse(address, location.href);
    if (!url || !/^(https?|mailto|tel):$/.test(url.protocol)) return content;
    const verdict = this.#judge(url);
    const place = url.origin === location.origin || !url.host ? url.pathname : url.host;
    const isPlain = !url.username && [address, place].includes(words);
    const where =
      isPlain || typeof verdict === "object" ? nothing : html` <small dir="ltr">(${place})</small>`;
    const follow = (event: MouseEvent | KeyboardEvent): void => {
      if (verdict === "made-up") void this.#ask(url, place);
      if (typeof verdict === "string" || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey)
        return;
      event.preventDefault();
      this.go(verdict.route);
    };
    return verdict === "made-up"
      ? html`<a role="link" tabindex="0" @click=${follow}
          @keydown=${(event: KeyboardEvent) => event.key === "Enter" && follow(event)}>${content}</a>${where}`
      : html`<a href=${url.href} title=${url.href} target="_blank" rel="noopener noreferrer"
          @click=${follow}>${content}</a>${where}`;
  };

  #judge(url: URL): Verdict {
    if (this.#given.has(url.href)) return "given";
    const { app, state } = this.#conversation;
    const routes = app?.router.routes().map(({ path }) => path) ?? [];
    const verdict = judge(url, {
      origin: location.origin,
      routes,
      messages: state.messages,
      page: this.#readPage,
    });
    if (verdict === "given") this.#given.add(url.href);
    return verdict;
  }

  readonly #readPage = (): Set<string> => {
    if (this.#page) return this.#page;
    setTimeout(() => {
      this.#page = undefined;
    }, PAGE_MS);
    const links = Array.from(document.links, ({ href }) => href);
    this.#page = addressesIn([pageText(), links, this.#conversation.shown()]);
    return this.#page;
  };

  async #ask({ href }: URL, place: string): Promise<void> {
    const { say } = this.#surface.words();
    const asked = { text: say("link", { place }), input: href, warning: say("linkCaution") };
    const answer = this.#conversation.questions.ask(OPENING, asked);
    this.#surface.focus(".content > .lendhand-confirm");
    if (await answer) window.open(href, "_blank", "noopener,noreferrer");
  }

  #open(open: Openable["open"]): void {
    const { app, questions } = this.#conversation;
    const revealing: Openable["open"] = (opener) => {
      this.#surface.revealPage();
      return open(opener);
    };
    app?.open(revealing, async (question) => !!(await questions.ask(OPENING, question))).catch(this.#report);
  }
}
