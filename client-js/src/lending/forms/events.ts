// Does to an element what a person's hands would, with the events that frameworks listen for.

import { sleep } from "../../base/sleep.ts";

const DISMISS_TURNS = 20;
const DISMISS_MS = 40;
const HEARD = { bubbles: true, cancelable: true, composed: true };

/** Long enough for a framework to draw what an event has changed. */
export async function drawn(): Promise<void> {
  await sleep(0);
  // React queues its drawing as a message, then its effects, and then what those have changed.
  const { port1, port2 } = new MessageChannel();
  for (let turn = 0; turn < 3; turn++)
    await new Promise((heard) => {
      port1.onmessage = heard;
      port2.postMessage(0);
    });
  port1.close();
}

export function click(element: HTMLElement): void {
  const { x, y, width, height } = element.getBoundingClientRect();
  const at = { ...HEARD, clientX: x + width / 2, clientY: y + height / 2 };
  // With no pointer type, a widget that opens at a mouse's press waits for the click, and so opens once.
  element.dispatchEvent(new PointerEvent("pointerdown", at));
  element.dispatchEvent(new MouseEvent("mousedown", at));
  element.dispatchEvent(new PointerEvent("pointerup", at));
  element.dispatchEvent(new MouseEvent("mouseup", at));
  element.click();
}

/** Closes what a box has left open, by a click beside it. Escape, or a click on a dialog itself, might close that too. */
export async function dismiss(box: HTMLElement): Promise<void> {
  const beside = box.closest<HTMLElement>("form, dialog, [role=dialog], body");
  const isOver = (modal: Element): boolean =>
    !modal.contains(box) && modal.checkVisibility({ visibilityProperty: true });
  const isOpen = (): boolean =>
    box.ariaExpanded === "true" || [...document.querySelectorAll("[aria-modal=true]")].some(isOver);
  // It may start to listen only once it has been drawn, and be a modal until it has faded away.
  for (let turn = 0; turn < DISMISS_TURNS && beside?.matches("form, body") && isOpen(); turn++) {
    click(beside);
    await sleep(DISMISS_MS);
  }
}

const KEY_CODES = { Escape: 27, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Unidentified: 0 };

export function pressKey(element: Element, key: keyof typeof KEY_CODES): void {
  for (const type of ["keydown", "keyup"])
    element.dispatchEvent(new KeyboardEvent(type, { ...HEARD, key, code: key, keyCode: KEY_CODES[key] }));
}

/** The real focus stays where the person has it. */
export function arrive(element: Element): void {
  element.dispatchEvent(new FocusEvent("focus", { composed: true }));
  element.dispatchEvent(new FocusEvent("focusin", HEARD));
}

export function leave(element: Element): void {
  element.dispatchEvent(new FocusEvent("blur", { composed: true }));
  element.dispatchEvent(new FocusEvent("focusout", HEARD));
}

export function changed(element: Element): void {
  element.dispatchEvent(new Event("change", HEARD));
}

export function typed(element: Element, data?: string): void {
  element.dispatchEvent(new InputEvent("input", { ...HEARD, data, inputType: "insertText" }));
}

export function write(element: HTMLInputElement | HTMLTextAreaElement, text: string): void {
  const { prototype } = element instanceof HTMLInputElement ? HTMLInputElement : HTMLTextAreaElement;
  const was = element.value;
  // A mask works from the selection and from this event, and may put the text in by itself.
  if (element.selectionStart !== null) element.setSelectionRange(0, was.length);
  element.dispatchEvent(new InputEvent("beforeinput", { ...HEARD, data: text, inputType: "insertText" }));
  // React watches the element's own `value`, and takes what is set there for no change.
  if (element.value === was) Reflect.set(prototype, "value", text, element);
  typed(element, text);
  pressKey(element, "Unidentified");
}

/** A handler for arriving may draw the box anew, and one for leaving may read what the framework has only just been told. */
export async function enterText(
  element: HTMLInputElement | HTMLTextAreaElement,
  text: string,
): Promise<void> {
  arrive(element);
  await drawn();
  write(element, text);
  changed(element);
  await drawn();
}

export function focused(): HTMLElement | undefined {
  let element = globalThis.document?.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return (element ?? undefined) as HTMLElement | undefined;
}
