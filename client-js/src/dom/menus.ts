// Remembers which button revealed which controls. A row's menu is drawn far from its row, and shuts at any click outside it.

import type { Found } from "./handles.ts";
import type { WholeReading } from "./reading.ts";

export interface Opening {
  opener: Found;
  /** The page just before it was pressed. */
  before: WholeReading;
  items: Set<HTMLElement>;
}

export function revealedIn(after: WholeReading, before: WholeReading): Found[] {
  const known = new Set(before.controls.map(({ element }) => element));
  return after.controls.filter(({ element }) => !known.has(element));
}

export class Menus {
  #last?: Opening;

  /** `changed` is called when the person uses the page, since they may open the same menu for another row. */
  constructor(changed: () => void) {
    const hear = (event: Event): void => {
      if (!this.#last || !event.isTrusted || Object(event.target).localName === "lendhand-panel") return;
      this.#last = undefined;
      changed();
    };
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, hear, true);
  }

  opened(opener: Found, before: WholeReading, after: WholeReading): Opening {
    const items = new Set(revealedIn(after, before).map(({ element }) => element));
    this.#last = { opener, before, items };
    return this.#last;
  }

  of(element: HTMLElement): Opening | undefined {
    return this.#last?.items.has(element) ? this.#last : undefined;
  }
}
