// Who has the keyboard. Only the person takes it from the panel, and Tab reaches all that they can use and no more.

import { isComposing } from "./surface.ts";

const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";
/** A dialog may take the focus only once it has slid in. */
const OPENING_MS = 1_000;

interface Standing {
  modal(): HTMLElement | undefined;
  fillsScreen(): boolean;
  /** One of the assistant's calls is running in the page. */
  isActing(): boolean;
}

function controlsIn(parent: Element): HTMLElement[] {
  return [...parent.querySelectorAll<HTMLElement>(CONTROLS)].filter(
    (one) =>
      one.tabIndex >= 0 && !one.matches(":disabled") && one.checkVisibility({ visibilityProperty: true }),
  );
}

/** Tab, a function key, or a shortcut that does not edit text. */
function mayLeave({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return /^(Tab|F\d+)$/.test(key) || ((ctrlKey || metaKey || altKey) && /^[^acvxyz/]$/i.test(key));
}

export class Keyboard {
  readonly #root: HTMLElement;
  readonly #standing: Standing;
  /** What has the focus in the panel, or had it until something other than the person took it. */
  #held?: HTMLElement;
  #heldBeforeModal?: HTMLElement;
  #isLeaving = false;
  #openedAt = Number.NEGATIVE_INFINITY;

  constructor(root: HTMLElement, standing: Standing, signal: AbortSignal) {
    this.#root = root;
    this.#standing = standing;
    const options = { capture: true, signal };
    const hold = ({ target }: Event): void => {
      [this.#held, this.#isLeaving] = [target as HTMLElement, false];
    };
    const point = (event: Event): void => {
      if (!event.composedPath().includes(root)) this.#held = undefined;
    };
    this.#held = root.querySelector<HTMLElement>(":focus") ?? undefined;
    root.addEventListener("focusin", hold, options);
    addEventListener("pointerdown", point, options);
    addEventListener("keydown", this.#key, options);
  }

  /** Call it when the focus may have gone, with whether the panel has just moved into a modal or out of one. */
  recover(hasMoved: boolean): void {
    if (hasMoved && this.#standing.modal())
      [this.#heldBeforeModal, this.#openedAt] = [this.#held, Date.now()];
    else if (hasMoved) this.#held ??= this.#heldBeforeModal;
    const [held, active] = [this.#held, document.activeElement];
    if (!held || held.matches(":focus") || (this.#root.getRootNode() as ShadowRoot).activeElement) return;
    const isTaken = active !== document.body && active?.checkVisibility();
    const isInterrupted = held.matches("textarea") && Date.now() - this.#openedAt < OPENING_MS;
    if (isTaken) this.#openedAt = Number.NEGATIVE_INFINITY;
    if (isTaken ? !this.#isLeaving && (isInterrupted || this.#standing.isActing()) : hasMoved)
      held.focus({ preventScroll: true });
    else if (isTaken) this.#held = undefined;
  }

  readonly #key = (event: KeyboardEvent): void => {
    const [target, isInside] = [
      event.composedPath()[0] as Element,
      event.composedPath().includes(this.#root),
    ];
    this.#isLeaving = mayLeave(event);
    if (event.key === "Tab") this.#tab(event, target, isInside);
    if (event.key !== "Escape" || !isInside || !this.#standing.modal() || isComposing(event)) return;
    // The dialog would hear it first, and close. A copy that does not leave the panel goes in its place.
    event.preventDefault();
    event.stopPropagation();
    target.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true, cancelable: true }));
  };

  /** At the end of the panel Tab goes to the modal and back, or round again while the panel fills the screen. */
  #tab(event: KeyboardEvent, target: Element, isInside: boolean): void {
    const [modal, isAlone] = [this.#standing.modal(), this.#standing.fillsScreen()];
    if (!(isInside ? (modal || isAlone) && this.#root.contains(target) : isAlone || modal?.contains(target)))
      return;
    const [own, others] = [controlsIn(this.#root), modal && !isAlone ? controlsIn(modal) : []];
    const [from, to] = isInside ? [own, others.length > 0 ? others : own] : [others, own];
    const onward = event.shiftKey ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
    const next = to.at(event.shiftKey ? -1 : 0);
    if (!next || from.some((one) => target.compareDocumentPosition(one) & onward)) return;
    event.preventDefault();
    event.stopPropagation();
    next.focus();
  }
}
