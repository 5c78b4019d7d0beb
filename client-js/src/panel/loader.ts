// Fetches the inside of the panel when it is first needed, and stands in for it until then.

import { html, nothing, type TemplateResult } from "lit";
import { importAnew } from "../base/imports.ts";
import type { Lendhand } from "../client/client.ts";
import type { Body } from "./body.ts";
import { Memory } from "./memory.ts";
import type { Frame } from "./surface.ts";
import { textBox } from "./text-box.ts";

export class Loader {
  readonly memory: Memory;
  body?: Body;
  readonly #client: Lendhand;
  readonly #frame: Frame;
  readonly #ending = new AbortController();
  #state: "idle" | "loading" | "failed" = "idle";
  /** Enter was pressed meanwhile. */
  #isSent = false;

  constructor(client: Lendhand, frame: Frame) {
    this.memory = new Memory(client.user, !!client.threads);
    this.#client = client;
    this.#frame = frame;
    addEventListener("online", this.#retry, this.#ending);
  }

  start(): void {
    if (this.#state === "idle") void this.#load();
  }

  close(): void {
    this.#ending.abort();
    this.body?.close();
  }

  /** `closer` is the button that closes the panel. */
  draw(closer: TemplateResult): unknown {
    if (this.body || this.#state === "idle") return this.body?.draw(closer);
    const { say } = this.#frame;
    const send = (): void => {
      this.#isSent = true;
      this.#retry();
    };
    const failure = html`<div class="notice" part="notice"><p role="alert">${say("notLoaded")}</p>
      <button type="button" class="button" part="button" @click=${this.#retry}>${say("retry")}</button></div>`;
    return html`<header part="header"><h2>${say("title")}</h2>${closer}</header><slot></slot><div class="filler"></div>
      ${this.#state === "failed" ? failure : nothing}
      <div class="composer" part="composer">${textBox(this.#frame, this.memory, this.memory.thread, send)}</div>`;
  }

  readonly #retry = (): void => {
    if (this.#state === "failed") void this.#load();
  };

  async #load(): Promise<void> {
    this.#state = "loading";
    const Loaded = await import("./body.ts")
      .catch(importAnew)
      .then(({ readyBody }) => readyBody(this.#client))
      .catch(() => undefined);
    if (this.#ending.signal.aborted) return;
    if (Loaded) this.body = new Loaded(this.#client, this.#frame, this.memory);
    else this.#state = "failed";
    if (this.#isSent) this.body?.submit();
    this.#frame.changed();
  }
}
