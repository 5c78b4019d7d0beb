const EVENTS = ["popstate", "pagehide", "click", "keydown"];

/** Notices whatever the person does that could open a page. A router does not say who asked it to move. */
export class Gestures {
  any = false;
  readonly #before: () => void;
  readonly #isOwnMove: () => boolean;

  /**
   * `before` is called at the first click or key, while the page is still as it was.
   * `isOwnMove` is needed because a link to a hash fires the same event as Back.
   */
  constructor(before: () => void, isOwnMove: () => boolean) {
    this.#before = before;
    this.#isOwnMove = isOwnMove;
    for (const type of EVENTS) globalThis.addEventListener?.(type, this.#hear, true);
  }

  end(): void {
    for (const type of EVENTS) globalThis.removeEventListener?.(type, this.#hear, true);
  }

  readonly #hear = (event: Event): void => {
    if (this.any) return;
    if (event.type === "click" || event.type === "keydown") {
      const isTyping = event.type === "keydown" && Object(event.composedPath()[0]).tagName === "TEXTAREA";
      // The second click of a double click, such as on Confirm, opens nothing.
      if (isTyping || !event.isTrusted || (event as UIEvent).detail > 1) return;
      this.#before();
    }
    this.any = event.type !== "popstate" || !this.#isOwnMove();
  };
}
