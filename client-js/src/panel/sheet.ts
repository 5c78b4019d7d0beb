// The panel on a phone: a sheet that fills the screen, or is lowered to show the page. While it fills the screen it
// has an entry of its own in the history, so that Back closes it.

import { PHONE } from "./frame-styles.ts";
import type { Frame } from "./surface.ts";

const MARK = "lendhandSheet";

const isOnEntry = (): boolean => !!history.state?.[MARK];

export class Sheet {
  isLowered = false;
  readonly #frame: Frame;
  /** The address of its entry, while that is the current one. */
  #address?: string;
  #isGoingBack = false;

  constructor(frame: Frame, signal: AbortSignal) {
    this.#frame = frame;
    matchMedia(PHONE).addEventListener("change", frame.changed, { signal });
    addEventListener("popstate", this.#popped, { capture: true, signal });
    // A router that blocks leaving undoes a step of no length with `history.go(0)`, which would reload the page.
    const keepPage = (event: Event): unknown =>
      this.#isOffEntry && Object(event).navigationType === "reload" && event.preventDefault();
    Object(globalThis).navigation?.addEventListener("navigate", keepPage, { signal });
  }

  get isSheet(): boolean {
    return !!this.#frame.element.open && matchMedia(PHONE).matches;
  }

  get fillsScreen(): boolean {
    return this.isSheet && !this.isLowered;
  }

  /** Its entry has just been left for the page's own, or a router has written over it. */
  get #isOffEntry(): boolean {
    return this.#address === location.href && !isOnEntry();
  }

  lower(isLowered: boolean): void {
    this.isLowered = isLowered && this.isSheet;
    this.#frame.changed();
  }

  /** Call it before drawing. */
  settle(): void {
    // A router may hear of Back first, and cause a drawing before this has heard.
    if (this.#isOffEntry) setTimeout(() => this.#isOffEntry && this.#forget());
    if (this.#isGoingBack || this.#isOffEntry) return;
    const hasMoved = !!this.#address && this.#address !== location.href;
    this.isLowered = this.isSheet && (this.isLowered || hasMoved);
    // Routers replace `history.pushState` to hear of a new page, and this is none.
    if (this.fillsScreen && !isOnEntry())
      History.prototype.pushState.call(history, { ...history.state, [MARK]: true }, "");
    this.#isGoingBack = !this.#frame.element.open && isOnEntry() && this.#address === location.href;
    this.#address =
      isOnEntry() && (this.#frame.element.open || this.#isGoingBack) ? location.href : undefined;
    if (this.#isGoingBack) history.back();
  }

  readonly #popped = (event: Event): void => {
    if (this.#isOffEntry) {
      event.stopImmediatePropagation();
      if (!this.#isGoingBack) this.#frame.element.open = false;
    }
    this.#forget();
  };

  #forget(): void {
    [this.#address, this.#isGoingBack] = [undefined, false];
    this.#frame.changed();
  }
}
