// Long work on the page's thread, in slices.

import { sleep } from "../base/sleep.ts";

const SLICE_MS = 30;

/** Await what it gives between two pieces of work. That lets the page draw once a slice has been used up. */
export function pacer(): () => Promise<void> | undefined {
  let rested = performance.now();
  const rest = async (): Promise<void> => {
    await sleep(0);
    rested = performance.now();
  };
  return () => (performance.now() - rested > SLICE_MS ? rest() : undefined);
}
