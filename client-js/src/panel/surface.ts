// What the panel's parts need of the element that they are drawn in.

import type { Words } from "../cards/labels.ts";

/** The box that the person types in. */
export const COMPOSER = ".composer textarea";

export interface Surface {
  readonly element: HTMLElement;
  words(): Words;
  /** Draws again, soon. */
  changed(): void;
  /** Tells a screen reader. */
  announce(text: string): void;
  /** Moves the focus there after the next drawing. */
  focus(selector: string): void;
  find(selector: string): HTMLElement | null;
  isOverModal(): boolean;
  /** Opens the panel, whole. */
  show(): void;
  /** Lowers the panel, if it covers the page. */
  revealPage(): void;
}

/** Safari ends a composition before it sends the Enter that did so, and marks that key with 229. */
export function isComposing({ isComposing, keyCode }: KeyboardEvent): boolean {
  return isComposing || keyCode === 229;
}

export function isSubmit(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !isComposing(event);
}
