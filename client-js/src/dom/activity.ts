// Whether the page is still at work: fetching, drawing, or saying that it is busy.

import { Listeners } from "../base/listeners.ts";
import { sleep } from "../base/sleep.ts";
import type { Readiness } from "../lending/settling.ts";
import { isSeen } from "./seen.ts";

export const CHANGES: MutationObserverInit = {
  subtree: true,
  childList: true,
  attributes: true,
  characterData: true,
};
const POLL_MS = 25;
/** A little longer than a search box usually waits before it searches. */
const QUIET_MS = 350;
/** A page with a clock or a ticker is never quiet. */
const RESTLESS_MS = 1_500;
const LOAD_MS = 10_000;
const BUSY = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:indeterminate";

const requests = new Listeners<[ended: Promise<unknown>]>();

/** Puts `wrap`'s function in a method's place, until the returned function is called. One that was wrapped again stays. */
export function wrapping<Holder, Name extends keyof Holder>(
  holder: Holder,
  name: Name,
  wrap: (own: Holder[Name]) => Holder[Name],
): () => void {
  const own = holder[name];
  const wrapped = wrap(own);
  holder[name] = wrapped;
  return () => {
    if (holder[name] === wrapped) holder[name] = own;
  };
}

let unwrap: (() => void)[] = [];

/** No event tells of a request that has begun, so the two ways to make one are wrapped while someone listens. */
function hearRequests(listener: (ended: Promise<unknown>) => void): () => void {
  if (requests.size === 0)
    unwrap = [
      wrapping(window, "fetch", (own) => (...given) => {
        const response = own(...given);
        requests.tell(response);
        // A new promise, so that a failure which the page does not handle is still reported.
        return response.then();
      }),
      wrapping(
        XMLHttpRequest.prototype,
        "send",
        (own) =>
          function (this: XMLHttpRequest, body) {
            const ended = new Promise((resolve) => this.addEventListener("loadend", resolve));
            own.call(this, body);
            requests.tell(ended);
          },
      ),
    ];
  const remove = requests.add(listener);
  return () => {
    remove();
    if (requests.size === 0) for (const undo of unwrap.splice(0)) undo();
  };
}

function busyElements(): Element[] {
  return [...document.querySelectorAll(BUSY)].filter(isSeen);
}

/** Something is fading or sliding into place. */
function isAnimating(): boolean {
  return document
    .getAnimations()
    .some(
      ({ playState, effect }) =>
        playState === "running" && Number(effect?.getComputedTiming().endTime) < RESTLESS_MS,
    );
}

export class Activity {
  hasChanged = false;
  readonly #observer = new MutationObserver(() => this.#stir(true));
  /** What was busy before has nothing to do with this. */
  readonly #busyBefore: Set<Element>;
  readonly #pending = new Set<Promise<unknown>>();
  readonly #stop: () => void;
  #stirred = 0;

  /** `isNew` is for a page that has only just loaded. */
  constructor(shadowRoots: ShadowRoot[], isNew = false) {
    this.#busyBefore = new Set(isNew ? [] : busyElements());
    for (const root of [document, ...shadowRoots]) this.#observer.observe(root, CHANGES);
    this.#stop = hearRequests((ended) => {
      const end = (): void => void this.#pending.delete(ended);
      this.#pending.add(ended);
      ended.then(end, end);
    });
  }

  /** What the page did while the person was being asked is not the call's doing. */
  restart(): void {
    this.#pending.clear();
    this.hasChanged = false;
  }

  async settled(): Promise<Readiness> {
    const began = Date.now();
    this.#stir(false);
    for (let loaded = began; Date.now() - began < LOAD_MS; await sleep(POLL_MS)) {
      const isLoading =
        this.#pending.size > 0 ||
        document.readyState === "loading" ||
        busyElements().some((one) => !this.#busyBefore.has(one));
      if (isLoading) loaded = Date.now();
      if (isLoading || isAnimating()) this.#stir(false);
      if (Date.now() - this.#stirred >= QUIET_MS || Date.now() - loaded >= RESTLESS_MS) return "ready";
    }
    return "loading";
  }

  end(): void {
    this.#observer.disconnect();
    this.#stop();
  }

  #stir(isChange: boolean): void {
    this.#stirred = Date.now();
    this.hasChanged ||= isChange;
  }
}
