// Keeps track, through one step, of which page its calls may act on, and of who has moved the page.

import type { Call } from "../storage/messages.ts";
import type { AppState } from "./app.ts";
import { Gestures } from "./gestures.ts";
import { LEFT, MOVED } from "./job.ts";
import { ANY_SEARCH, isSamePage, NOWHERE } from "./pin.ts";

export class Bearings {
  /** The page that the model was shown, or that its calls have taken the person to since. */
  reached: string;
  /** How many calls are under way, and not waiting for the person. */
  running = 0;
  /** The page that this step's calls may act on. It follows their own changes of its search. */
  #shown: string;
  readonly #app: AppState;
  readonly #gestures: Gestures;

  constructor(app: AppState, shown: string) {
    this.#app = app;
    this.reached = this.#shown = shown;
    this.#gestures = new Gestures(
      () => this.running > 0 && this.arrive(true),
      () => !!app.reader?.isMoving(),
    );
  }

  /** Since the last call began, the person has done something that could open a page. */
  get isDisturbed(): boolean {
    return this.#gestures.any;
  }

  /** Something is about to be done. Any move that no call has made, or that is still under way, was the person's. */
  begin(): void {
    this.arrive(this.running > 0 && !this.isDisturbed);
    this.#gestures.any = (this.running === 0 || this.isDisturbed) && this.#app.router.isBusy();
  }

  end(): void {
    this.#gestures.end();
  }

  /** Takes note of where the page is now. */
  arrive(isOwnMove: boolean = !this.isDisturbed): void {
    const [here, isThere] = [this.#app.pin(), this.#app.isAt(this.reached)];
    const isOwn = isThere || (isOwnMove && this.reached !== NOWHERE);
    if (isOwn && this.#shown === this.reached && isSamePage(this.#shown, here, ANY_SEARCH))
      this.#shown = here;
    this.reached = isOwn ? here : NOWHERE;
  }

  /** Why no call may act on the page that is open, if none may. */
  refusal(): object | undefined {
    if (this.#app.isAt(this.#shown)) return undefined;
    return this.#app.isAt(this.reached) ? LEFT : MOVED;
  }

  /** `start` is the page on which the call began. Others may add to its search, as a dialog does, but not replace it. */
  whyNot({ name, input }: Call, start: string): object | undefined {
    const app = this.#app;
    if (name === "navigate" && app.isAt(this.reached)) return undefined;
    const isOpenedBeside = app.isAt(start, (_, was) => was === undefined);
    if (isOpenedBeside && !this.isDisturbed) this.arrive(true);
    const { route } = Object(name === "filter" || name === "sort" ? input : {});
    const isElsewhere = !isOpenedBeside || (route && route !== app.place().route);
    return this.refusal() ?? (isElsewhere ? MOVED : undefined);
  }
}
