// Where the person writes. Stop has a place of its own beside Send, so no second click can land on it.

import { html, nothing, type TemplateResult } from "lit";
import type { Attachments } from "./attachments.ts";
import type { Conversation } from "./conversation.ts";
import { icon, iconButton } from "./icons.ts";
import type { Memory } from "./memory.ts";
import type { Surface } from "./surface.ts";
import { textBox } from "./text-box.ts";

export class Composer {
  readonly attachments: Attachments;
  readonly #conversation: Conversation;
  readonly #surface: Surface;
  readonly #memory: Memory;
  readonly #sent: () => void;
  #isSending = false;

  constructor(
    conversation: Conversation,
    surface: Surface,
    memory: Memory,
    files: Attachments,
    sent: () => void,
  ) {
    this.attachments = files;
    this.#conversation = conversation;
    this.#surface = surface;
    this.#memory = memory;
    this.#sent = sent;
  }

  get #text(): string {
    return this.#memory.typed(this.#conversation.thread);
  }

  get isEmpty(): boolean {
    return !this.#text.trim() && this.attachments.isEmpty;
  }

  draw(): TemplateResult {
    const { say } = this.#surface.words();
    const pick = (): void => this.#surface.find("[type=file]")?.click();
    const stop = (): void => this.#conversation.stop();
    return html`${this.#starters()}
      <form class="composer" part="composer" @submit=${this.submit} @paste=${{ handleEvent: this.#pasted, capture: true }}>
        ${this.attachments.draw()}
        <div class="row">
          ${iconButton("clip", say("attach"), pick)}
          <input type="file" multiple hidden @change=${this.#picked}>
          ${textBox(this.#surface, this.#memory, this.#conversation.thread, this.submit)}
          ${this.#conversation.state.isBusy ? iconButton("stop", say("stop"), stop) : nothing}
          <button class="icon-button send" part="button send" aria-label=${say("send")} title=${say("send")}
            aria-disabled=${this.isEmpty}>${icon("up")}</button>
        </div>
      </form>`;
  }

  #starters(): TemplateResult | typeof nothing {
    const { app, state } = this.#conversation;
    const starters = app?.route()?.starters ?? [];
    const ask = (text: string): unknown => this.#conversation.state.isBusy || this.#send(() => text);
    if (starters.length === 0) return nothing;
    return html`<div class="chips starters" part="starters" role="group" aria-label=${this.#surface.words().say("starters")}
      ?data-compact=${state.messages.length > 0}>
      ${starters.map(
        (text) =>
          html`<button type="button" part="starter" dir="auto" aria-disabled=${state.isBusy} @click=${() => ask(text)}>${text}</button>`,
      )}
    </div>`;
  }

  readonly #picked = ({ target }: Event): void => {
    const input = target as HTMLInputElement;
    this.attachments.add(input.files ?? []);
    input.value = "";
  };

  /** A spreadsheet or a word processor copies a picture of the text along with it, and the text is what is meant. */
  readonly #pasted = (event: ClipboardEvent): void => {
    const { files, types } = event.clipboardData ?? {};
    if (!files?.length || (types?.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    this.attachments.add(files);
  };

  readonly submit = (event?: Event): void => {
    event?.preventDefault();
    if (this.isEmpty) return;
    void this.#send(() => {
      const text = this.#text.trim();
      this.#memory.keepTyped(this.#conversation.thread, "");
      return text;
    });
  };

  /** The text is taken once the files have been read, since the person may type on. */
  async #send(takeText: () => string): Promise<void> {
    if (this.#isSending) return;
    this.#isSending = true;
    const files = await this.attachments.take();
    this.#isSending = false;
    this.#conversation.send(takeText(), files);
    this.#sent();
  }
}
