// Fetches the inside of the panel when it is first needed, and stands in for it until then.

import { html, nothing, type TemplateResult } from "lit";
import type { Lendhand } from "../client/client.ts";
import type { Body } from "./body.ts";
import { icon } from "./icons.ts";
import { Memory } from "./memory.ts";
import type { Surface } from "./surface.ts";
import { textBox } from "./text-box.ts";

export class Loader {
  readonly memory: Memory;
  body?: Body;
  readonly #client: Lendhand;
  readonly #surface: Surface;
  readonly #ending = new AbortController();
  #state: "idle" | "loading" | "failed" = "idle";
  /** Enter was pressed meanwhile. */
  #isSent = false;

  constructor(client: Lendhand, surface: Surface) {
    this.memory = new Memory(client.user, !!client.threads);
    this.#client = client;
    this.#surface = surface;
    addEventListener("online", this.#retry, this.#ending);
  }

  start(): void {
    if (this.#state === "idle") void this.#load();
  }

  close(): void {
    this.#ending.abort();
    this.body?.close();
  }

  /** `buttons` end the header. */
  draw(buttons: TemplateResult): unknown {
    if (this.body || this.#state === "idle") return this.body?.draw(buttons);
    const { say } = this.#surface.words();
    const send = (): void => {
      this.#isSent = true;
      this.#retry();
    };
    const failure = html`<div class="notice" part="notice">${icon("warning")}<p role="alert">${say("notLoaded")}</p>
      <button type="button" class="button" part="button" @click=${this.#retry}>${say("retry")}</button></div>`;
    return html`<header part="header"><h2>${say("title")}</h2>${buttons}</header><slot></slot><div class="filler"></div>
      ${this.#state === "failed" ? failure : nothing}
      <div class="composer" part="composer">${textBox(this.#surface, this.memory, this.memory.thread, send)}</div>`;
  }

  readonly #retry = (): void => {
    if (this.#state === "failed") void this.#load();
  };

  async #load(): Promise<void> {
    this.#state = "loading";
    const loaded = await import("./body.ts").catch(() => undefined);
    if (this.#ending.signal.aborted) return;
    if (loaded) this.body = new loaded.Body(this.#client, this.#surface, this.memory);
    else this.#state = "failed";
    if (this.#isSent) this.body?.submit();
    this.#surface.changed();
  }
}
