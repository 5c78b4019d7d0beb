// How an icon is drawn, and the two that the panel needs before the rest of it has loaded.

import { html, nothing, type TemplateResult } from "lit";

/** Strokes on a grid of 20. */
export const FRAME_PATHS = {
  chat: "M6 3.5h8a3.5 3.5 0 0 1 3.5 3.5v4a3.5 3.5 0 0 1-3.5 3.5h-4l-4 3v-3a3.5 3.5 0 0 1-3.5-3.5v-4a3.5 3.5 0 0 1 3.5-3.5M7 7.5h6M7 10.5h3.5",
  close: "M5 5l10 10M15 5l-10 10",
};

export function drawIcon(name: string, path: string): TemplateResult {
  return html`<svg class="icon icon-${name}" viewBox="0 0 20 20" aria-hidden="true"><path d=${path}></path></svg>`;
}

export function drawButton(
  name: string,
  path: string,
  label: string,
  press: () => unknown,
  isPressed?: boolean,
): TemplateResult {
  return html`<button type="button" class="icon-button" part="button" data-icon=${name} aria-label=${label}
    title=${label} aria-pressed=${isPressed ?? nothing} @click=${press}>${drawIcon(name, path)}</button>`;
}
