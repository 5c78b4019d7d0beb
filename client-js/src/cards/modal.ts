// Finds the modal dialog that keeps the person from the rest of the page. All that is known of Radix is here.

const WATCH_MS = 200;
const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog]";

function isModal(dialog: Element): boolean {
  if (!dialog.checkVisibility({ visibilityProperty: true })) return false;
  // Radix marks no dialog as modal, and turns the rest of the page off instead.
  const blocksThePage = document.body.style.pointerEvents === "none" && dialog.matches("[data-state=open]");
  return blocksThePage || dialog.matches(":modal, [aria-modal=true]");
}

/** The modal that keeps the person from `element`, if one does. */
export function modalOver(element: Element): HTMLElement | undefined {
  const modals = [...document.querySelectorAll<HTMLElement>(DIALOGS)].filter(isModal);
  const reachable = modals.filter((modal) => !modal.closest("[aria-hidden=true], [inert]"));
  const top = reachable.findLast((modal) => modal.contains(document.activeElement)) ?? reachable.at(-1);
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
