// The scrolling conversation. It draws the latest messages, and earlier ones as the person scrolls up.

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import type { UIMessage } from "../base/ui-message.ts";
import { isCall, localOf, noteCode } from "../storage/messages.ts";
import { outcomeOf } from "../storage/outcome.ts";
import { ranLine } from "./activity.ts";
import type { Conversation } from "./conversation.ts";
import { Follower } from "./follower.ts";
import { icon, iconButton } from "./icons.ts";
import { Messages, type Place } from "./messages.ts";
import { OPENING, Openers } from "./openers.ts";
import type { Surface } from "./surface.ts";

const PAGE = 60;

export class Log {
  readonly follower: Follower;
  readonly #conversation: Conversation;
  readonly #surface: Surface;
  readonly #messages: Messages;
  /** The index of the first message that is drawn. */
  #first = 0;

  constructor(conversation: Conversation, surface: Surface, report: (error: unknown) => void) {
    this.follower = new Follower(surface.changed);
    this.#conversation = conversation;
    this.#surface = surface;
    this.#messages = new Messages(conversation, surface, new Openers(conversation, surface, report), report);
  }

  /** With `isElsewhere`, the thread has messages that this browser lacks. */
  draw(isElsewhere: boolean): TemplateResult {
    const [words, { state, questions }] = [this.#surface.words(), this.#conversation];
    const { messages, isLoaded } = state;
    const newest = Math.max(0, messages.length - PAGE);
    this.#first = this.follower.isFollowing ? newest : Math.min(this.#first, newest);
    const shown = repeat(
      messages.slice(this.#first),
      ({ id }) => id,
      (message, at) => {
        const place = this.#placeOf(this.#first + at);
        return guard([message, place, words, this.#messages.stateOf(message)], () =>
          this.#messages.draw(message, place),
        );
      },
    );
    const earlier = html`<button type="button" class="button more" part="button" @click=${this.#showEarlier}>
      ${words.say("earlier")}</button>`;
    const toLatest = (): void => {
      this.follower.follow();
      this.#surface.changed();
    };
    return html`<div class="scroller">
      <div class="log" part="log" role="log" aria-live="off" aria-label=${words.say("conversation")} tabindex="0"
        @scroll=${this.#scrolled}>
        <div class="content">
          ${isLoaded && messages.length === 0 ? this.#empty(isElsewhere) : nothing}
          ${this.#first > 0 ? earlier : nothing}${shown}${this.#status(messages.at(-1))}
          ${state.ran.map((ran) => ranLine(ran, words))}${questions.card(OPENING)}
        </div>
      </div>
      ${this.follower.isFollowing ? nothing : iconButton("down", words.say("latest"), toLatest)}
    </div>`;
  }

  #placeOf(at: number): Place {
    const { messages, isBusy, error } = this.#conversation.state;
    const next = messages[at + 1];
    if (next) return next.role === "user" || next.parts.every(noteCode) ? "ends-turn" : "within";
    return isBusy || error ? "within" : "ends-thread";
  }

  #empty(isElsewhere: boolean): TemplateResult {
    const { say } = this.#surface.words();
    return html`<div class="welcome" part="welcome">${icon("chat")}
      ${isElsewhere ? html`<p>${say("elsewhere")}</p>` : html`<strong>${say("welcome")}</strong><p>${say("welcomeHint")}</p>`}
    </div>`;
  }

  /** Under the last message: that work goes on, or why it does not. */
  #status(last: UIMessage | undefined): TemplateResult | typeof nothing {
    const [words, { error, isBusy, calls }] = [this.#surface.words(), this.#conversation.state];
    const retry = html`<button type="button" class="button" part="button" @click=${() => this.#conversation.retry()}>
      ${words.say("retry")}</button>`;
    if (error)
      return html`<article class="failure" part="failure">${icon("warning")}
        <p role="alert">${words.failure(error)}</p>${isBusy ? nothing : retry}</article>`;
    if (!isBusy) return last?.role === "user" ? html`<div class="choices">${retry}</div>` : nothing;
    const part = last?.role === "assistant" ? last.parts.at(-1) : undefined;
    const isWaiting = part && (noteCode(part) || (isCall(part) && outcomeOf(part) === "waiting"));
    const showsProgress = calls.length > 0 && part && isCall(part) && localOf(part).detail?.kind === "change";
    if (isWaiting || showsProgress || this.#conversation.questions.ids.length > 0) return nothing;
    const dots = html`<div class="working" role="img" aria-label=${words.say("working")}><i></i><i></i><i></i></div>`;
    const slow = html`<p class="note" part="note" role="status">${icon("clock")}${words.say("slow")}</p>`;
    return html`${calls.length > 0 || part?.type === "text" ? nothing : dots}${this.#conversation.isSlow ? slow : nothing}`;
  }

  readonly #scrolled = (): void => {
    this.follower.measure();
    if (!this.follower.isFollowing && this.follower.isNearTop) this.#showEarlier();
  };

  readonly #showEarlier = (): void => {
    if (this.#first === 0) return;
    this.#first = Math.max(0, this.#first - PAGE);
    this.follower.hold();
    this.#surface.changed();
  };
}
