// Finds the modal dialog that keeps the person from the rest of the page.

import { isRadixModal, NO_MODAL } from "./internals.ts";

const WATCH_MS = 200;
const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog]";

function isModal(dialog: Element): boolean {
  if (dialog.closest(NO_MODAL) || !dialog.checkVisibility({ visibilityProperty: true })) return false;
  return isRadixModal(dialog) || dialog.matches(":modal, [aria-modal=true]");
}

/** The modal that keeps the person from `element`, if one does. */
export function modalOver(element: Element): HTMLElement | undefined {
  const modals = [...document.querySelectorAll<HTMLElement>(DIALOGS)].filter(isModal);
  const top = modals.findLast((modal) => modal.contains(document.activeElement)) ?? modals.at(-1);
  return top?.contains(element) ? undefined : top;
}

/** Calls `look` whenever a modal may have opened or closed, until `signal` aborts. No event tells of every kind. */
export function watchModals(look: () => void, signal: AbortSignal): void {
  const timer = setInterval(look, WATCH_MS);
  addEventListener("focusin", () => queueMicrotask(() => signal.aborted || look()), {
    capture: true,
    signal,
  });
  signal.addEventListener("abort", () => clearInterval(timer));
}
