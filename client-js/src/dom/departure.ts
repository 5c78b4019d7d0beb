// A call that loads another page leaves word for that page, in the tab's memory.

import type { Standing } from "../lending/page.ts";
import { recall, remember } from "../storage/tab-memory.ts";

const KEY = "departure";

export interface Word {
  call: string;
  waiting: string[];
  /** What the call had done. */
  deed: Deed;
  /** The history entry that it left. */
  from?: string;
}

export interface Deed {
  /** The handle of what was pressed. */
  pressed?: string;
  /** It sent a form, or some fields with it. */
  isSent?: boolean;
  /** The page that a link left. */
  was?: object;
}

/** Older browsers have none. */
const navigationOf = (): Navigation | undefined => globalThis.navigation;

/** The word that was left for this very page. It is given once, so Back or a reload finds none. */
export function takeWord(): Word | undefined {
  const word: Word | undefined = JSON.parse(recall(KEY) ?? "null") ?? undefined;
  remember(KEY, undefined);
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const isNext = word?.from ? word.from === navigationOf()?.activation?.from?.id : load?.type === "navigate";
  return isNext ? word : undefined;
}

export class Departure {
  /** Another document has been asked for, and has not come yet. */
  isPending = false;
  /** The call, and not the person, made the latest change of address. */
  isOwn = false;
  deed: Deed = {};
  readonly #call: string;
  readonly #standing: Standing;
  readonly #listening = new AbortController();
  /** The page itself asked for the next. The address bar and Reload fire no `navigate`. */
  #isAnnounced = false;
  #hasLeftWord = false;

  constructor(call: string, standing: Standing) {
    this.#call = call;
    this.#standing = standing;
    const { signal } = this.#listening;
    navigationOf()?.addEventListener("navigate", this.#navigate, { signal });
    for (const type of ["navigateerror", "navigatesuccess"])
      navigationOf()?.addEventListener(type, this.#stay, { signal });
    addEventListener("beforeunload", this.#unload, { signal });
    addEventListener("pageshow", this.#stay, { signal });
  }

  /** For a browser that does not say who changed the address. */
  expect(): void {
    this.isOwn = !navigationOf();
  }

  end(): void {
    this.#listening.abort();
    this.#leaveWord(false);
  }

  readonly #navigate = ({
    navigationType,
    userInitiated,
    destination,
    downloadRequest,
  }: NavigateEvent): void => {
    this.isOwn = this.#standing.isAlone() && !(navigationType === "traverse" && userInitiated);
    if (destination.sameDocument || downloadRequest !== null || !destination.url.startsWith("http")) return;
    this.isPending = this.#isAnnounced = true;
    this.#leaveWord(this.isOwn);
  };

  readonly #unload = (): void => {
    this.isPending = true;
    if (!this.#isAnnounced) this.#leaveWord(!navigationOf() && this.#standing.isAlone());
    this.#isAnnounced = false;
  };

  readonly #stay = (event: Event): void => {
    // A page may tidy its own address while the next one loads, which does not stop that.
    const isTidied = event.type === "navigatesuccess" && !this.#isAnnounced;
    if (isTidied || (event.type === "pageshow" && !(event as PageTransitionEvent).persisted)) return;
    this.isPending = this.#isAnnounced = false;
    this.#leaveWord(false);
  };

  #leaveWord(isOwn: boolean): void {
    const word: Word = {
      call: this.#call,
      waiting: this.#standing.waiting(),
      deed: this.deed,
      from: navigationOf()?.currentEntry?.id,
    };
    if (isOwn || this.#hasLeftWord) remember(KEY, isOwn ? JSON.stringify(word) : undefined);
    this.#hasLeftWord = isOwn;
  }
}
