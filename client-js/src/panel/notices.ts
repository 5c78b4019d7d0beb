// The line above the composer, for trouble that belongs to no message.

import { html, nothing, type TemplateResult } from "lit";
import { type ErrorCode, LendhandError } from "../base/errors.ts";
import { internalsOf, type Lendhand } from "../client/client.ts";
import { icon, iconButton } from "./icons.ts";
import type { Surface } from "./surface.ts";

/** These are over once the Worker has been reached. */
const PASSING = new Set<ErrorCode | undefined>([
  "offline",
  "unauthorized",
  "forbidden",
  "unavailable",
  "disconnected",
]);

export class Notices {
  readonly close: () => void;
  readonly #surface: Surface;
  #trouble?: { code?: ErrorCode; message: string };

  constructor(client: Lendhand, surface: Surface) {
    const { reporters, endpoint } = internalsOf(client);
    // Any other error is the developer's to read.
    const hear = (error: Error): unknown => error instanceof LendhandError && this.show(error);
    const ending = new AbortController();
    this.#surface = surface;
    const ends = [reporters.add(hear), endpoint.opens.add(this.reached)];
    addEventListener("offline", surface.changed, ending);
    addEventListener("online", () => this.reached(true), ending);
    this.close = () => {
      for (const end of ends) end();
      ending.abort();
    };
  }

  readonly show = (trouble: unknown): void => {
    const { code, message = trouble } = Object(trouble);
    this.#trouble = { code, message: String(message) };
    this.#surface.changed();
  };

  readonly reached = (isNews?: boolean): void => {
    const isOver = PASSING.has(this.#trouble?.code);
    if (isOver) this.#trouble = undefined;
    if (isOver || isNews) this.#surface.changed();
  };

  /** `shown` is a failure that the conversation tells of already. */
  draw(shown?: ErrorCode): TemplateResult {
    const words = this.#surface.words();
    const dismiss = (): void => {
      this.#trouble = undefined;
      this.#surface.changed();
    };
    const trouble = this.#trouble && (!shown || this.#trouble.code !== shown) ? this.#trouble : undefined;
    const isOffline = !navigator.onLine && (!trouble || PASSING.has(trouble.code));
    const text = isOffline ? words.say("offline") : trouble && words.failure(trouble);
    return html`<div role="status">${
      text
        ? html`<div class="notice" part="notice">${icon("warning")}<p>${text}</p>
            ${isOffline ? nothing : iconButton("close", words.say("dismiss"), dismiss)}</div>`
        : nothing
    }</div>`;
  }
}
