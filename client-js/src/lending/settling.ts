// Waits for the page to become what a call has made it.

import { sleep } from "../base/sleep.ts";
import type { CacheAdapter, RouterAdapter } from "./adapters.ts";

const POLL_MS = 15;
/** For the page's data, once the page is there. */
const LOAD_MS = 5_000;
/** For a new page to take the old one's place, which may mean downloading its code. */
export const ARRIVE_MS = 20_000;

/** What a UI library knows of its own rendering. */
export interface Renderer {
  /** Resolves after the next rendering. */
  committed(): Promise<void>;
  /** Whether an update is being held back until what it needs has loaded. */
  isBehind(): boolean;
  /** Whether a placeholder stands in for something that is still loading. */
  isSuspended(): boolean;
}

/** `loading`: the page is there, and some of it is not. `stale`: what is on screen is still the page before. */
export type Readiness = "ready" | "loading" | "stale";

interface Loading {
  readonly router: RouterAdapter;
  readonly cache?: CacheAdapter;
}

export class Settling {
  /** `AppProvider` sets it. */
  renderer?: Renderer;
  readonly #app: Loading;

  constructor(app: Loading) {
    this.#app = app;
  }

  /** Waits until every update so far is on screen. Gives false if that takes over `ms`. */
  async committed(ms: number): Promise<boolean> {
    const timer = new AbortController();
    const isDone = (async () => {
      await this.renderer?.committed();
      while (this.renderer?.isBehind() && !timer.signal.aborted) await sleep(POLL_MS);
      return true;
    })();
    return Promise.race([isDone, sleep(ms, timer.signal).then(() => false)]).finally(() => timer.abort());
  }

  /** Waits until the page has rendered, for up to `patience`, and then until it has loaded. */
  async settled(patience: number = LOAD_MS): Promise<Readiness> {
    const deadline = Date.now() + patience;
    let loadedBy: number | undefined;
    for (let calm = 0; calm < 2; ) {
      await sleep(POLL_MS);
      const isThere =
        (await this.committed(Math.max(deadline - Date.now(), 1_000))) && !this.#app.router.isBusy();
      if (!isThere && Date.now() >= deadline) return "stale";
      if (isThere) loadedBy ??= Date.now() + LOAD_MS;
      calm = !isThere || this.#app.cache?.isBusy() || this.renderer?.isSuspended() ? 0 : calm + 1;
      if (isThere && calm === 0 && Date.now() >= (loadedBy ?? 0)) return "loading";
    }
    return "ready";
  }
}
