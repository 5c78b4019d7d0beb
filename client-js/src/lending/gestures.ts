const EVENTS = ["popstate", "click", "keydown"];

/** Notices whatever the person does that could open a page. A router does not say who asked it to move. */
export class Gestures {
  any = false;
  readonly #before: () => void;

  /** `before` is called at the first click or key, while the page is still as it was. */
  constructor(before: () => void) {
    this.#before = before;
    for (const type of EVENTS) globalThis.addEventListener?.(type, this.#hear, true);
  }

  end(): void {
    for (const type of EVENTS) globalThis.removeEventListener?.(type, this.#hear, true);
  }

  readonly #hear = (event: Event): void => {
    if (this.any || (event.type === "keydown" && Object(event.composedPath()[0]).tagName === "TEXTAREA"))
      return;
    if (event.type !== "popstate") this.#before();
    this.any = true;
  };
}
