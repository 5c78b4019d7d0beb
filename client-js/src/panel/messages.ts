// One message: its parts, and the buttons under it.

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Part, UIMessage } from "../base/ui-message.ts";
import type { FeedbackReason, Payload } from "../base/wire.ts";
import { isFalseStart } from "../cards/feature-lines.ts";
import type { Label } from "../cards/labels.ts";
import { notesOf } from "../cards/reply-notes.ts";
import { type Done, isCall, readNote, textOf } from "../storage/messages.ts";
import { callLine, ranLine } from "./activity.ts";
import { fileChip } from "./attachments.ts";
import { copyText } from "./clipboard.ts";
import type { Conversation } from "./conversation.ts";
import { Details } from "./details.ts";
import { icon, iconButton } from "./icons.ts";
import { markdown } from "./markdown.ts";
import type { Openers } from "./openers.ts";
import { COMPOSER, isComposing, isSubmit, type Surface } from "./surface.ts";

const COPIED_MS = 1_500;
const REASONS: [FeedbackReason, Label][] = [
  ["wrong", "reasonWrong"],
  ["not-done", "reasonNotDone"],
  ["unsafe", "reasonUnsafe"],
  ["other", "reasonOther"],
];

/** Where a reply stands in the conversation. The last of a turn that has ended gets the buttons. */
export type Place = "within" | "ends-turn" | "ends-thread";

export class Messages {
  #editing?: { id: string; text: string };
  /** The reply that was just rated down, and may be given a reason. */
  #rated?: string;
  #copied?: string;
  readonly #conversation: Conversation;
  readonly #surface: Surface;
  readonly #openers: Openers;
  readonly #details: Details;
  readonly #report: (error: unknown) => void;

  constructor(
    conversation: Conversation,
    surface: Surface,
    openers: Openers,
    report: (error: unknown) => void,
  ) {
    this.#conversation = conversation;
    this.#surface = surface;
    this.#openers = openers;
    this.#report = report;
    const { keeper, closing } = conversation;
    this.#details = new Details({ keeper, go: openers.go, signal: closing.signal });
  }

  /** All that a message's look depends on besides itself. Nothing for one that must always be drawn. */
  stateOf({ id, parts }: UIMessage): unknown {
    const isAsking = parts.some((part) => isCall(part) && this.#conversation.questions.has(part.toolCallId));
    const { messages } = this.#conversation.state;
    const calls = parts
      .filter(isCall)
      .map((part) => [!!this.#conversation.undoOf(part), isFalseStart(part, messages)]);
    return isAsking || id === this.#editing?.id
      ? {}
      : `${id === this.#rated} ${id === this.#copied} ${calls}`;
  }

  draw(message: UIMessage, place: Place): TemplateResult | typeof nothing {
    if (message.role === "system") return nothing;
    return message.role === "user" ? this.#asked(message) : this.#reply(message, place);
  }

  #asked(message: UIMessage): TemplateResult {
    const [words, text] = [this.#surface.words(), textOf(message)];
    const ran = message.parts.map((part) =>
      part.type === "data-ran"
        ? [ranLine(Object(part.data) as Done, words), this.#details.under(part, words)]
        : nothing,
    );
    const files = message.parts.map((part) => (part.type === "file" ? fileChip(part) : nothing));
    const edit = (): void => this.#edit({ id: message.id, text }, ".editor textarea");
    const bubble = html`<div class="written">
      <div class="actions">${this.#copyButton(message)}${iconButton("pen", words.say("edit"), edit)}</div>
      <p class="bubble" part="bubble" dir="auto">${text}</p>
    </div>`;
    return html`${ran}<article class="message user" part="message user" aria-label=${words.say("you")}>
      ${files}${message.id === this.#editing?.id ? this.#editor(message, this.#editing) : text ? bubble : nothing}
    </article>`;
  }

  #editor(message: UIMessage, editing: { text: string }): TemplateResult {
    const { say } = this.#surface.words();
    const close = (): void => this.#edit(undefined, COMPOSER);
    const submit = (event: Event): void => {
      event.preventDefault();
      const text = editing.text.trim();
      if (!text) return;
      this.#conversation.resend(message, text);
      close();
    };
    const key = (event: KeyboardEvent): void => {
      if (isSubmit(event)) submit(event);
      if (event.key !== "Escape" || isComposing(event)) return;
      event.preventDefault();
      close();
    };
    const typed = ({ target }: Event): void => {
      editing.text = (target as HTMLTextAreaElement).value;
    };
    const isLast = this.#conversation.state.messages.at(-1)?.id === message.id;
    return html`<form class="editor" @submit=${submit}>
      <textarea dir="auto" aria-label=${say("editing")} aria-describedby="drops" .value=${editing.text}
        @input=${typed} @keydown=${key}></textarea>
      <p id="drops" class="note" part="note">${isLast ? nothing : html`${icon("warning")}${say("editDrops")}`}</p>
      <div class="choices">
        <button class="button primary" part="button">${say("resend")}</button>
        <button type="button" class="button" part="button" @click=${close}>${say("cancel")}</button>
      </div>
    </form>`;
  }

  #edit(editing: { id: string; text: string } | undefined, focus: string): void {
    this.#editing = editing;
    this.#surface.focus(focus);
  }

  #reply(message: UIMessage, place: Place): TemplateResult {
    const { say } = this.#surface.words();
    const { rating, reason } = Object(message.metadata);
    const conversation = this.#conversation;
    const rate = (given: "up" | "down"): void => {
      this.#rated = given === "down" ? message.id : undefined;
      void conversation.rate(message, given);
      this.#surface.changed();
    };
    const judging = html`${this.#copyButton(message)}
      ${iconButton("good", say("rateUp"), () => rate("up"), rating === "up")}
      ${iconButton("bad", say("rateDown"), () => rate("down"), rating === "down")}`;
    const retry =
      place === "ends-thread" ? iconButton("retry", say("retry"), () => conversation.retry()) : nothing;
    const hasWords = place !== "within" && textOf(message);
    const reasons = html`<div class="chips reasons" part="reasons" role="group" aria-label=${say("reasons")}>
      <span>${say("reasons")}</span>${REASONS.map(
        ([one, label]) => html`<button type="button" part="button" aria-pressed=${one === reason}
          @click=${() => conversation.rate(message, "down", one)}>${say(label)}</button>`,
      )}</div>`;
    return html`<article class="message reply" part="message reply" data-place=${place} aria-label=${say("title")}>
      ${message.parts.map((part) => this.#part(part))}
      ${notesOf(message.metadata, this.#surface.words()).map((text) => html`<p class="note" part="note">${icon("warning")}<span>${text}</span></p>`)}
      ${hasWords || place === "ends-thread" ? html`<div class="actions">${hasWords ? judging : nothing}${retry}</div>` : nothing}
      ${message.id === this.#rated ? reasons : nothing}
    </article>`;
  }

  #part(part: Part): unknown {
    const [words, note] = [this.#surface.words(), readNote(part)];
    const { questions } = this.#conversation;
    if (note) {
      const role = note.code === "waiting" ? "status" : nothing;
      return html`<p class="note" part="note" role=${role}>${icon(note.code === "waiting" ? "clock" : note.code === "stopped" ? "no" : "warning")}
        <span>${words.failure(note)}</span></p>`;
    }
    if (part.type === "text")
      return html`<div class="prose" part="text">${guard([part.text, words], () => markdown(part.text, { words, link: this.#openers.link }))}</div>`;
    if (part.type === "reasoning" && part.text.trim())
      return html`<details class="reasoning" part="reasoning">
        <summary>${icon("next")}${words.say("reasoning")}</summary><p dir="auto">${part.text.trim()}</p>
      </details>`;
    if (part.type === "data-payload") return this.#openers.card(part.data as Payload);
    if (!isCall(part) || isFalseStart(part, this.#conversation.state.messages)) return nothing;
    return html`${callLine(part, this.#conversation, words)}${questions.card(part.toolCallId)}${this.#details.under(part, words)}`;
  }

  #copyButton(message: UIMessage): TemplateResult {
    const { say } = this.#surface.words();
    const mark = (id: string | undefined): void => {
      this.#copied = id;
      this.#surface.changed();
    };
    const copy = async (): Promise<void> => {
      await copyText(textOf(message));
      this.#surface.announce(say("copied"));
      mark(message.id);
      setTimeout(mark, COPIED_MS, undefined);
    };
    const refused = (): void => this.#report(say("notCopied"));
    return iconButton(message.id === this.#copied ? "check" : "copy", say("copy"), () =>
      copy().catch(refused),
    );
  }
}
