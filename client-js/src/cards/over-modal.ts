// Keeps a confirm card within reach while a modal dialog is open. A modal makes all else inert, or closes at a
// click outside itself, so a copy of the card is put inside it.

import type { Detail } from "../lending/questions.ts";

const WATCH_MS = 100;
const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog]";

const CARD: Partial<CSSStyleDeclaration> = {
  inset: "auto 16px 16px",
  margin: "0 auto",
  boxSizing: "border-box",
  width: "min(28rem, 100vw - 32px)",
  minWidth: "0",
  maxHeight: "calc(100dvh - 32px)",
  padding: "14px 16px",
  border: "1px solid var(--lendhand-accent, #6d4aff)",
  borderRadius: "12px",
  background: "Canvas",
  color: "CanvasText",
  boxShadow: "0 12px 40px rgb(0 0 0 / 0.3)",
  pointerEvents: "auto",
};

export interface Card {
  question: string;
  /** What exactly is being approved. */
  details?: Detail[];
  yes: string;
  no: string;
  answer(isYes: boolean): void;
}

function isModal(dialog: Element): boolean {
  if (!dialog.checkVisibility()) return false;
  // Radix marks no dialog as modal, and turns the rest of the page off instead.
  const blocksThePage = document.body.style.pointerEvents === "none" && dialog.matches("[data-state=open]");
  return blocksThePage || dialog.matches(":modal, [aria-modal=true]");
}

/** The modal that keeps the person from `element`, if one does. */
function blocking(element: Element): Element | undefined {
  const modals = [...document.querySelectorAll(DIALOGS)].filter(isModal);
  const top = modals.findLast((modal) => modal.contains(document.activeElement)) ?? modals.at(-1);
  return top?.contains(element) ? undefined : top;
}

function draw({ question, details = [], yes, no, answer }: Card): HTMLElement {
  const make = <Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    fields: Partial<HTMLElementTagNameMap[Tag]>,
    style: Partial<CSSStyleDeclaration>,
  ): HTMLElementTagNameMap[Tag] => {
    const element = Object.assign(document.createElement(tag), fields);
    Object.assign(element.style, style);
    return element;
  };
  const button = (textContent: string, isYes: boolean): HTMLElement =>
    make("button", { type: "button", textContent, onclick: () => answer(isYes) }, { marginInlineEnd: "8px" });
  const card = make(
    "fieldset",
    { className: "lendhand-confirm lendhand-over-modal", popover: "manual" },
    CARD,
  );
  const legend = make(
    "legend",
    { dir: "auto" },
    { float: "left", width: "100%", margin: "0 0 10px", padding: "0" },
  );
  legend.append(make("span", { role: "alert", textContent: question }, {}));
  const line = ([name, value]: Detail): HTMLElement =>
    make(
      "p",
      { textContent: `${name}: ${value}` },
      { margin: "0 0 8px", overflowWrap: "anywhere", whiteSpace: "pre-wrap" },
    );
  card.append(legend, ...details.map(line), button(yes, true), button(no, false));
  return card;
}

/** `anchor` is where the card is otherwise. `lifted` hears whether the copy is showing. Returns a function that stops. */
export function keepOverModal(anchor: Element, card: Card, lifted: (isLifted: boolean) => void): () => void {
  let copy: HTMLElement | undefined;
  function remove(): void {
    const focused = copy?.contains(document.activeElement) && copy.parentElement;
    copy?.remove();
    copy = undefined;
    if (focused) focused.focus();
  }
  function place(): void {
    const modal = blocking(anchor);
    if (modal === copy?.parentElement) return;
    remove();
    copy = modal?.appendChild(draw(card));
    copy?.showPopover();
    lifted(!!copy);
  }
  place();
  const timer = setInterval(place, WATCH_MS);
  return () => {
    clearInterval(timer);
    remove();
  };
}
