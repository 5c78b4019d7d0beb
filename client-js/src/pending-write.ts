// Over HTTP the server cannot deliver a write's outcome after a hang-up, so one that is under way is waited for.

/** The outcome follows its call at once, and the page then has to draw it. */
const SETTLE_MS = 10;

export class PendingWrite {
  ended?: Promise<void>;
  #resolve?: () => void;

  start(): void {
    this.ended = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  readonly end = (): void => {
    if (this.#resolve) setTimeout(this.#resolve, SETTLE_MS);
    this.ended = this.#resolve = undefined;
  };
}
