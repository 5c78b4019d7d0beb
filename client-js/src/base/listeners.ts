/** Those who hear of one kind of event. */
export class Listeners<Args extends unknown[] = []> {
  readonly #entries = new Set<{ listener(...args: Args): unknown }>();

  get size(): number {
    return this.#entries.size;
  }

  /** Returns a function that removes it. */
  readonly add = (listener: (...args: Args) => unknown): (() => void) => {
    const entry = { listener };
    this.#entries.add(entry);
    return () => void this.#entries.delete(entry);
  };

  readonly tell = (...args: Args): void => {
    for (const { listener } of [...this.#entries]) listener(...args);
  };

  /** Resolves once `holds` does, which is asked now and after each event, or once `signal` has aborted. */
  until(holds: () => boolean, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!signal?.aborted && !holds()) return;
        remove();
        signal?.removeEventListener("abort", check);
        resolve();
      };
      const remove = this.add(check);
      signal?.addEventListener("abort", check);
      check();
    });
  }
}
