// Puts the panel inside a modal dialog while one is open, since a modal shuts out all that is outside it.
// The element itself is the host's and may be a framework's, so it stays. What it has drawn moves to an empty twin,
// which the page's rules for `lendhand-panel` and its parts match too.

import { languageOf } from "../base/language.ts";
import { modalOver } from "../base/modal.ts";

const PROPERTIES = "accent on-accent background text muted danger font radius width height".split(" ");
/** The dialog would take these for its own: a shortcut, a click on its backdrop, or a scroll of the page behind it. */
const KEPT_IN = "keydown keyup keypress input click dblclick wheel touchmove paste".split(" ");
const LAUNCHER_PX = 80;

export class Perch {
  modal?: HTMLElement;
  #twin?: HTMLElement;
  readonly #home: HTMLElement;
  readonly #makeTwin: () => HTMLElement;
  /** A closed or removed dialog takes the panel with it, which cannot wait for the next look. */
  readonly #observer: MutationObserver;

  constructor(home: HTMLElement, makeTwin: () => HTMLElement, look: () => void) {
    this.#home = home;
    this.#makeTwin = makeTwin;
    this.#observer = new MutationObserver(() => this.#twin?.parentElement?.checkVisibility() || look());
  }

  /** Moves `root` if it has to, and says whether it did. */
  place(root: HTMLElement): boolean {
    const modal = this.#home.isConnected ? modalOver(this.#home) : undefined;
    const mustMove = modal !== this.modal || (!!modal && this.#twin?.parentElement !== modal);
    if (mustMove) this.#move(root, modal);
    if (modal) this.#dress(root, modal);
    return mustMove;
  }

  #move(root: HTMLElement, modal: HTMLElement | undefined): void {
    this.#observer.disconnect();
    this.#twin?.remove();
    this.modal = modal;
    this.#twin = modal?.appendChild(this.#makeTwin());
    root.popover = modal ? "manual" : null;
    (this.#twin ?? this.#home).shadowRoot?.append(root);
    if (!this.#twin) return;
    root.showPopover();
    this.#observer.observe(document, { subtree: true, childList: true, attributeFilter: ["open"] });
    const keep = (event: Event): unknown =>
      Object(event).ctrlKey || Object(event).metaKey || event.stopPropagation();
    for (const type of KEPT_IN) this.#twin.addEventListener(type, keep, { passive: true });
  }

  /** Gives the twin the element's looks, and takes the side that the dialog leaves free. */
  #dress(root: HTMLElement, modal: HTMLElement): void {
    const [home, twin] = [this.#home, this.#twin as HTMLElement];
    const [style, { left, right, bottom }] = [getComputedStyle(home), modal.getBoundingClientRect()];
    const set = (element: Element, name: string, value: string | null): unknown =>
      element.getAttribute(name) === value ||
      (value === null ? element.removeAttribute(name) : element.setAttribute(name, value));
    for (const name of ["class", "theme", "mode", "hidden"]) set(twin, name, home.getAttribute(name));
    set(twin, "dir", style.direction);
    set(twin, "lang", languageOf(home));
    for (const name of PROPERTIES.map((one) => `--lendhand-${one}`))
      twin.style.setProperty(name, style.getPropertyValue(name));
    const [own, sheets] = [twin.shadowRoot as ShadowRoot, home.shadowRoot?.adoptedStyleSheets ?? []];
    if (own.adoptedStyleSheets.length < sheets.length) own.adoptedStyleSheets = [...sheets];
    const spaces = [left, innerWidth - right];
    const [start = 0, end = 0] = style.direction === "rtl" ? spaces.reverse() : spaces;
    const isCramped = Math.max(start, end, innerHeight - bottom) < LAUNCHER_PX;
    set(root, "data-room", isCramped ? "none" : start > end + LAUNCHER_PX ? "start" : "end");
  }
}
