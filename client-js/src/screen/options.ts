// What a host says of its screen.

import type { RedactionOptions } from "./redaction.ts";

export const BUDGET = 16_000;

export interface ScreenOptions extends RedactionOptions {
  /** Gives what to show of a query: its data, a part of that, or `undefined` for nothing. */
  select?(query: { key: unknown; data: unknown }): unknown;
  /** In characters of JSON. The default is 16,000. */
  budget?: number;
}

export function checkScreen({ budget = BUDGET }: ScreenOptions): void {
  if (!(budget >= 500 && budget <= 48_000)) {
    throw new TypeError("createApp() needs `screen.budget` to be a number from 500 to 48000.");
  }
}
