// What the panel's parts need of the element that they are drawn in.

import type { FrameLabel } from "../cards/frame-labels.ts";
import type { PanelLabels, Words } from "../cards/labels.ts";

/** The box that the person types in. */
export const COMPOSER = ".composer textarea";

/** What the element gives, before the rest has loaded too. */
export interface Frame {
  readonly element: HTMLElement & { open?: boolean; lendPage?: boolean; help?: string };
  /** The host's labels and the translation. It is a new pair after each change. */
  labels(): [given?: PanelLabels, translation?: PanelLabels];
  say(label: FrameLabel): string;
  /** Draws again, soon. */
  changed(): void;
  /** Tells a screen reader. */
  announce(text: string): void;
  /** Moves the focus there after the next drawing. */
  focus(selector: string): void;
  find(selector: string): HTMLElement | null;
  /** The modal that the panel is in. */
  modal(): HTMLElement | undefined;
}

export interface Surface extends Frame {
  words(): Words;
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
