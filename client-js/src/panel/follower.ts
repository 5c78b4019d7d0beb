// Keeps a scrolling box at its end as it grows, unless the person has scrolled up.

const NEAR_PX = 24;

export class Follower {
  isFollowing = true;
  #box?: Element;
  #top = 0;
  #size = "";
  /** The distance from the end to hold through the next drawing, which adds above. */
  #held?: number;
  readonly #changed: () => void;
  readonly #sizes = new ResizeObserver(() => {
    this.measure();
    this.settle();
  });

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** Call it after drawing, with the box if there is one. */
  drawn(box?: Element): void {
    if (box !== this.#box) {
      [this.#box, this.#top] = [box, 0];
      this.#sizes.disconnect();
      for (const one of box ? [box, ...box.children] : []) this.#sizes.observe(one);
    }
    this.settle();
  }

  get isNearTop(): boolean {
    return !!this.#box && this.#box.scrollTop < this.#box.clientHeight;
  }

  /** Also call it just before drawing, since a scroll event comes a frame late. */
  measure(): void {
    if (!this.#box?.clientHeight) return;
    const { scrollTop, scrollHeight, clientHeight, clientWidth } = this.#box;
    // Turning a phone, or opening its keyboard, moves the text too.
    const isResized = this.#size !== `${clientWidth} ${clientHeight}`;
    this.#size = `${clientWidth} ${clientHeight}`;
    const left = scrollHeight - clientHeight - scrollTop;
    const isUp = !isResized && scrollTop < this.#top - 1 && left > 2;
    const isFollowing = !isUp && (this.isFollowing || (scrollTop > this.#top && left < NEAR_PX) || left <= 2);
    this.#top = scrollTop;
    if (isFollowing === this.isFollowing) return;
    this.isFollowing = isFollowing;
    this.#changed();
  }

  follow(): void {
    this.isFollowing = true;
    this.settle();
  }

  /** A box that is moved in the document loses its place. */
  restore(): void {
    if (this.#box) this.#box.scrollTop = this.#top;
    this.settle();
  }

  hold(): void {
    this.isFollowing = false;
    this.#held = this.#box && this.#box.scrollHeight - this.#box.scrollTop;
  }

  settle(): void {
    const [box, held] = [this.#box, this.#held];
    this.#held = undefined;
    if (!box || (held === undefined && !this.isFollowing)) return;
    box.scrollTop = box.scrollHeight - (held ?? 0);
    this.#top = box.scrollTop;
  }
}
