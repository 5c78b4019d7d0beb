// The details in this tab's open threads, by call, for a chat that knows no more of a call than its id.

import { Listeners } from "../base/listeners.ts";
import type { Keeper } from "../lending/keeper.ts";
import { type Detail, detailIn } from "../storage/messages.ts";

interface Found {
  detail: Detail;
  keeper: Keeper;
}

class Details {
  readonly #found = new Map<string, Found>();
  readonly #changes = new Listeners();

  /** Takes in those that the thread has now. */
  add(keeper: Keeper): void {
    const { size } = this.#found;
    for (const { parts } of keeper.messages())
      for (const [call, detail] of parts.flatMap(detailIn)) this.#found.set(call, { detail, keeper });
    if (this.#found.size > size) this.#changes.tell();
  }

  drop(keeper: Keeper): void {
    for (const [call, found] of this.#found) if (found.keeper === keeper) this.#found.delete(call);
  }

  /** Waits until the call has one. */
  async of(call: string, signal: AbortSignal): Promise<Found | undefined> {
    await this.#changes.until(() => this.#found.has(call), signal);
    return this.#found.get(call);
  }
}

export const details: Details = new Details();
