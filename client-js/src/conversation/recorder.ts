// Files what a user does by hand with the thread that they have open. With none open, it waits in this tab for their
// next message.

import type { Done } from "../storage/messages.ts";
import { keyFor, recall, remember } from "../storage/tab-memory.ts";

type Filer = (done: Done) => void;

export class Recorder {
  readonly #key: string;
  #unfiled?: Done[];
  #filers: Filer[] = [];
  #isClosed = false;

  constructor(user: string) {
    this.#key = keyFor(user, "ran");
  }

  get unfiled(): Done[] {
    this.#unfiled ??= JSON.parse(recall(this.#key) ?? "[]");
    return this.#unfiled ?? [];
  }

  readonly record = (done: Done): void => {
    const filer = this.#filers.at(-1);
    if (filer) filer(done);
    else this.#keep([...this.unfiled, done]);
  };

  /** `filer` gets what is done from now on, until it leaves or another attends. */
  attend(filer: Filer): void {
    this.leave(filer);
    this.#filers.push(filer);
  }

  leave(filer: Filer): void {
    this.#filers = this.#filers.filter((other) => other !== filer);
  }

  take(): Done[] {
    const { unfiled } = this;
    this.#keep([]);
    return unfiled;
  }

  /** The user has signed out. */
  close(): void {
    this.#keep([]);
    this.#isClosed = true;
  }

  #keep(unfiled: Done[]): void {
    if (this.#isClosed) return;
    this.#unfiled = unfiled;
    remember(this.#key, unfiled.length > 0 ? JSON.stringify(unfiled) : undefined);
  }
}
