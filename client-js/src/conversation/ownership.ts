// Which tab runs a turn. It holds a Web Lock, which the browser frees when the tab reloads or closes.
// A page that is not a secure context has no locks, and takes over any turn that is open when it loads.

import { sleep } from "../base/sleep.ts";

/** How long the page before a reload may take to let go. */
const UNLOAD_MS = 1_000;
/** How long a tab that was looking on leaves a turn for the tab that is reloading. */
const RELOAD_MS = 5_000;

/** Waits for the turn's lock, at most `ms`, and keeps it until `signal` aborts. Gives whether it has it. */
export function own(turn: string, signal: AbortSignal, ms?: number): Promise<boolean> {
  const locks: LockManager | undefined = globalThis.navigator?.locks;
  if (!locks) return Promise.resolve(!signal.aborted);
  return new Promise((resolve) => {
    const waiting = ms ? AbortSignal.any([signal, AbortSignal.timeout(ms)]) : signal;
    const hold = async (): Promise<void> => {
      resolve(!signal.aborted);
      if (!signal.aborted) await new Promise((release) => signal.addEventListener("abort", release));
    };
    // A frame that is refused storage is refused locks too, and shares nothing with other tabs.
    locks.request(`lendhand:${turn}`, { signal: waiting }, hold).catch(() => resolve(!waiting.aborted));
  });
}

/** Like `own`, for a turn that another page began. `wasLoaded` is whether this page found it on loading. */
export async function inherit(turn: string, signal: AbortSignal, wasLoaded: boolean): Promise<boolean> {
  if (wasLoaded && (await own(turn, signal, UNLOAD_MS))) return true;
  while (globalThis.navigator?.locks && !signal.aborted) {
    const looking = new AbortController();
    await own(turn, AbortSignal.any([signal, looking.signal]));
    looking.abort();
    await sleep(RELOAD_MS, signal);
    if (await own(turn, signal, UNLOAD_MS)) return true;
  }
  return false;
}
