// Keeps a confirm card within reach while a modal dialog is open. A modal makes all else inert, or closes at a
// click outside itself, so the card is moved into it.

import { modalOver, watchModals } from "../base/modal.ts";
import { markOverModal } from "./card.ts";

/** It outweighs a reset such as Tailwind's, and gives way to a host's own rule for the class. */
const STYLE = `
fieldset:where(.lendhand-over-modal) {
  --_accent: var(--lendhand-accent, #4f46e5);
  inset: auto 16px 16px; box-sizing: border-box; width: min(28rem, 100vw - 32px); min-width: 0; max-height: calc(100dvh - 32px);
  margin: 0 auto; padding: 14px 16px; border: 1px solid var(--_accent); border-radius: 12px; background: Canvas; color: CanvasText;
  box-shadow: 0 12px 40px rgb(0 0 0 / 0.3); pointer-events: auto; overflow-wrap: anywhere; white-space: pre-wrap;
}
.lendhand-over-modal legend { float: inline-start; width: 100%; margin: 0 0 10px; padding: 0; font-weight: 600; }
.lendhand-over-modal dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 2px 14px; clear: both; margin: 0 0 12px; }
.lendhand-over-modal dd { margin: 0; }
.lendhand-over-modal > p { clear: both; margin: 0 0 12px; padding: 8px 10px; border-radius: 8px; background: #fff4d6; color: #5f4200; }
.lendhand-over-modal button {
  margin: 0; margin-inline-end: 8px; padding: 6px 14px; border: 1px solid #8888; border-radius: 8px;
  background: none; color: inherit; font: inherit; cursor: pointer;
}
.lendhand-over-modal > button:first-of-type { border-color: transparent; background: var(--_accent); color: var(--lendhand-on-accent, #fff); }`;

/** Shows `card` in `home`, or in the modal over that, until `signal` aborts. */
export function keepInReach(card: HTMLElement, home: Element, signal: AbortSignal): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  function remove(): void {
    if (card.popover && card.contains(document.activeElement)) card.parentElement?.focus();
    card.remove();
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  }
  function place(): void {
    const modal = modalOver(home);
    if (card.parentElement === (modal ?? home)) return;
    remove();
    markOverModal(card, !!modal).popover = modal ? "manual" : null;
    (modal ?? home).append(card);
    if (!modal) return;
    document.adoptedStyleSheets.push(sheet);
    card.showPopover();
  }
  place();
  watchModals(place, signal);
  signal.addEventListener("abort", remove);
}
