// Tells one page from another, and the person's moves from the assistant's.

import type { Destination } from "./adapters.ts";

const NAMES_A_RECORD = /^id$|[a-z]I[dD]$|[_-]id$/;
const EVENTS = ["popstate", "click", "keydown"];

/** A change of search, such as a filter or a tab, is the same page, unless its key is an id's. */
export function pageKey({ to, params = {}, search = {} }: Destination): string {
  const ids = Object.entries(search).filter(
    ([key, value]) => NAMES_A_RECORD.test(key) && typeof value !== "object",
  );
  const facts = [...Object.entries(params), ...ids].filter(([, value]) => value !== undefined);
  return JSON.stringify([to, facts.map(([key, value]) => `${key}=${value}`).sort()]);
}

/** Notices whatever the person does that could open a page. A router does not say who asked it to move. */
export class Gestures {
  any = false;

  constructor() {
    for (const type of EVENTS) globalThis.addEventListener?.(type, this.#hear, true);
  }

  end(): void {
    for (const type of EVENTS) globalThis.removeEventListener?.(type, this.#hear, true);
  }

  readonly #hear = (event: Event): void => {
    this.any ||= event.type !== "keydown" || Object(event.composedPath()[0]).tagName !== "TEXTAREA";
  };
}
