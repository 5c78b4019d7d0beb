// The calls and details in this tab's open threads, for a chat that knows no more of a call than its id.

import { importAnew } from "../base/imports.ts";
import { Listeners } from "../base/listeners.ts";
import type { CallPart } from "../base/ui-message.ts";
import type { Keeper } from "../lending/keeper.ts";
import { type Detail, detailIn, isCall, isOpen } from "../storage/messages.ts";

interface Found {
  detail: Detail;
  keeper: Keeper;
}

class Details {
  readonly #found = new Map<string, Found>();
  /** The changes that have been looked at since their calls were closed. */
  readonly #settled = new WeakMap<Keeper, Set<string>>();
  readonly #keepers = new Set<Keeper>();
  readonly #changes = new Listeners();

  /** Takes in those that the thread has now. */
  add(keeper: Keeper): void {
    this.#keepers.add(keeper);
    const { size } = this.#found;
    for (const part of keeper.messages().flatMap(({ parts }) => parts)) {
      for (const [call, detail] of detailIn(part)) {
        this.#found.set(call, { detail, keeper });
        if (detail.kind === "change" && !isOpen(part)) this.#settle(keeper, call);
      }
    }
    if (this.#found.size > size) this.#changes.tell();
  }

  drop(keeper: Keeper): void {
    this.#keepers.delete(keeper);
    for (const [call, found] of this.#found) if (found.keeper === keeper) this.#found.delete(call);
  }

  partOf(call: string): CallPart | undefined {
    const messages = [...this.#keepers].flatMap((keeper) => keeper.messages());
    return messages
      .flatMap(({ parts }) => parts.filter(isCall))
      .findLast(({ toolCallId }) => toolCallId === call);
  }

  /** Waits until the call has one. */
  async of(call: string, signal: AbortSignal): Promise<Found | undefined> {
    await this.#changes.until(() => this.#found.has(call), signal);
    return this.#found.get(call);
  }

  /** Its page may have gone half way, and only its ledger then knows what was done. No chat need be drawing it. */
  #settle(keeper: Keeper, call: string): void {
    const settled = this.#settled.get(keeper) ?? new Set();
    if (settled.has(call)) return;
    this.#settled.set(keeper, settled.add(call));
    import("../lending/collections/changes/closing.ts")
      .catch(importAnew)
      .then(({ settle }) => settle(keeper, call))
      .catch(keeper.report);
  }
}

export const details: Details = new Details();
