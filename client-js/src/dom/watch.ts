// Follows one call's effect on the page: requests, drawing, the browser's own dialogs, and the loading of another page.

import { sleep } from "../base/sleep.ts";
import type { Standing, Watch } from "../lending/page.ts";
import { ARRIVE_MS, type Readiness } from "../lending/settling.ts";
import { Activity, wrapping } from "./activity.ts";
import { type Deed, Departure } from "./departure.ts";

const POLL_MS = 50;

export class PageWatch implements Omit<Watch, "hear"> {
  readonly activity: Activity;
  readonly departure: Departure;
  /** What the page has said with `alert`. */
  readonly alerts: string[] = [];
  /** The page asked a question of its own, which is the person's to answer, and they said no. */
  isDeclined = false;
  readonly #ends: (() => void)[];
  #settled?: Promise<Readiness>;

  constructor(call: string, standing: Standing, shadowRoots: ShadowRoot[], ended: () => void) {
    this.activity = new Activity(shadowRoots);
    this.departure = new Departure(call, standing);
    this.#ends = [() => this.activity.end(), () => this.departure.end(), ended];
  }

  /** Just before a control is pressed. */
  begin(deed: Deed): void {
    this.activity.restart();
    this.departure.deed = deed;
    this.departure.expect();
    this.#ends.push(
      wrapping(window, "confirm", (own) => (text) => {
        const isYes = own.call(window, text);
        this.isDeclined = !isYes;
        return isYes;
      }),
      wrapping(window, "alert", (own) => (text) => {
        this.alerts.push(String(text));
        own.call(window, text);
      }),
    );
  }

  /** If another document comes, this one never hears the end of it. */
  settled(patience: number = ARRIVE_MS): Promise<Readiness> {
    this.#settled ??= (async () => {
      const readiness = await this.activity.settled();
      if (!this.departure.isPending) return readiness;
      for (const deadline = Date.now() + patience; this.departure.isPending; await sleep(POLL_MS))
        if (Date.now() > deadline) return "stale";
      return this.activity.settled();
    })();
    return this.#settled;
  }

  end(): void {
    for (const end of this.#ends) end();
  }
}
