// Leads the person from control to control. Only what they do moves it on.

import { modalOver, recall, remember, sleep } from "../../lending/shared.ts";
import { findControl } from "../finding.ts";
import type { Control, LentPage } from "../lent-page.ts";
import { nameOf, shortened } from "../naming.ts";
import { isSeen } from "../seen.ts";
import { contains } from "../tree.ts";
import { say } from "./labels.ts";
import { mark } from "./mark.ts";

const LOOK_MS = 200;
/** How long a control is waited for: one that is being drawn anew, or the next before the person is asked to look. */
const PATIENCE_MS = 2_000;
const KEY = "tour";
/** A tour goes on in the page that a click has opened, but not in one opened much later. */
const CARRY_MS = 30_000;

export interface Step {
  control: string;
  text?: string;
}

/** A field is done with when it has changed or been left, and a menu's button may open it with no click. */
function usesOf({ kind, element }: Control): string[] {
  if (kind === "field") return ["change", "focusout"];
  return element.matches("[aria-haspopup]") ? ["click", "pointerdown", "keydown"] : ["click"];
}

function carry(tour?: { steps: Step[]; at: number }): void {
  remember(KEY, tour && JSON.stringify({ ...tour, until: Date.now() + CARRY_MS }));
}

export class Tours {
  readonly #page: LentPage;
  #current = new AbortController();

  constructor(page: LentPage) {
    this.#page = page;
  }

  /** Goes on with the tour that the last page left off. */
  resume(): void {
    const { steps, at, until } = JSON.parse(recall(KEY) ?? "{}");
    if (Date.now() < until) this.start(steps, at);
    else carry();
  }

  /** In place of any other. `first` is the control of the step `from`, where that has been found. */
  start(steps: Step[], from: number, first?: Control): void {
    this.#end();
    const tour = new AbortController();
    this.#current = tour;
    addEventListener("keydown", this.#escape, { capture: true, signal: tour.signal });
    addEventListener("pagehide", () => tour.abort(), { signal: tour.signal });
    void this.#lead(steps, from, first, tour.signal).finally(() => tour.signal.aborted || this.#end());
  }

  readonly #end = (): void => {
    this.#current.abort();
    carry();
  };

  /** The first Escape is the pointer's, so that it closes neither the panel nor a dialog. */
  readonly #escape = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    this.#end();
  };

  async #lead(steps: Step[], from: number, first: Control | undefined, tour: AbortSignal): Promise<void> {
    for (let at = from; at < steps.length && !tour.aborted; at++) {
      const step = steps[at] as Step;
      const progress = steps.length > 1 ? say("step", { at: at + 1, count: steps.length }) : undefined;
      let control = (at === from && first) || (await this.#await(step, progress, tour));
      const used = (): void => carry(at + 1 < steps.length ? { steps, at: at + 1 } : undefined);
      while (control && !(await this.#show(control, step, progress, used, tour)))
        control = await this.#again(control, tour);
      if (!control) return;
    }
  }

  /** Gives whether the person used it, or else it has gone. */
  async #show(
    control: Control,
    step: Step,
    progress: string | undefined,
    used: () => void,
    tour: AbortSignal,
  ): Promise<boolean> {
    const [shown, { element }] = [new AbortController(), control];
    const signal = AbortSignal.any([tour, shown.signal]);
    const home = this.#page.read().modal ?? document.body;
    mark({ control, text: step.text || control.name, progress, home, close: this.#end }, signal);
    function hear(event: Event): void {
      if (event instanceof KeyboardEvent && !["Enter", " ", "ArrowDown"].includes(event.key)) return;
      used();
      shown.abort();
    }
    for (const type of usesOf(control)) element.addEventListener(type, hear, { capture: true, signal });
    const name = nameOf(element);
    const isThere = (modal = modalOver(element)): boolean =>
      element.isConnected &&
      isSeen(element) &&
      nameOf(element) === name &&
      (!modal || contains(modal, element));
    do await sleep(LOOK_MS, signal);
    while (!signal.aborted && isThere());
    const isUsed = shown.signal.aborted;
    shown.abort();
    return isUsed;
  }

  /** The same control, if the page has only drawn it anew. */
  async #again({ name, row }: Control, tour: AbortSignal): Promise<Control | undefined> {
    for (let waited = 0; waited < PATIENCE_MS && !tour.aborted; waited += LOOK_MS) {
      const same = this.#page.read().controls.filter((one) => one.name === name && one.row === row);
      if (same.length === 1) return same[0];
      await sleep(LOOK_MS, tour);
    }
    return undefined;
  }

  /** The model named this one before it could be seen, so it may be called something else. */
  async #await(step: Step, progress: string | undefined, tour: AbortSignal): Promise<Control | undefined> {
    const asking = new AbortController();
    await this.#page.settled();
    for (let waited = 0; !tour.aborted; waited += LOOK_MS) {
      const { controls, modal = document.body } = this.#page.read();
      try {
        const control = findControl(controls, step.control);
        asking.abort();
        return control;
      } catch {
        const text = `${say("lookFor", { name: shortened(step.control) })} ${step.text ?? ""}`.trim();
        if (waited === PATIENCE_MS)
          mark({ text, progress, home: modal, close: this.#end }, AbortSignal.any([tour, asking.signal]));
      }
      // Reading a page that keeps changing is not free.
      await sleep(waited < PATIENCE_MS ? LOOK_MS : 4 * LOOK_MS, tour);
    }
    return undefined;
  }
}
