// Holds on to the control that a call means, from the model's choice until it is pressed.

import { click } from "./click.ts";
import type { Found } from "./handles.ts";
import { formSentBy, isHarmless, seemsToAct } from "./kinds.ts";
import { type Menus, type Opening, revealedIn } from "./menus.ts";
import type { Readings, WholeReading } from "./reading.ts";
import { stillThere } from "./shown.ts";
import { closest } from "./tree.ts";

const POPUP = "[role=menu], [role=listbox]";
const OPENS_A_MENU = "[aria-haspopup], [aria-expanded], [popovertarget], [data-bs-toggle], [data-toggle]";

export class Aim {
  #control: Found;
  #shown: WholeReading;
  #opening?: Opening;
  readonly #readings: Readings;
  readonly #menus: Menus;

  constructor(control: Found, shown: WholeReading, readings: Readings, menus: Menus) {
    this.#control = control;
    this.#shown = shown;
    this.#opening = menus.of(control.element);
    this.#readings = readings;
    this.#menus = menus;
  }

  /** The control and its page as they are now. Throws if it is no longer what the model was shown. */
  current(): [Found, WholeReading] {
    const now = this.#readings.fresh();
    return [stillThere(this.#control, this.#shown, now), now];
  }

  /** An open menu may put a backdrop over the card, or keep the focus from it. */
  async shutMenu(): Promise<void> {
    const { element } = this.#control;
    if (!this.#opening || !closest(element, POPUP)) return;
    const key = {
      key: "Escape",
      code: "Escape",
      keyCode: 27,
      bubbles: true,
      cancelable: true,
      composed: true,
    };
    element.dispatchEvent(new KeyboardEvent("keydown", key));
    await this.#readings.settled();
  }

  /** If its menu has shut, opens that with the same button. The item may then be a new element, with the same name and target. */
  async reopenMenu(): Promise<void> {
    const [opening, before] = [this.#opening, this.#readings.fresh()];
    if (!opening || before.controls.some(({ element }) => opening.items.has(element))) return;
    const opener = stillThere(opening.opener, opening.before, before);
    click(opener.element);
    await this.#readings.settled();
    this.#opening = this.#note(opener, before);
    const { items } = this.#opening;
    const [now, { handle }, target] = [
      this.#readings.now(),
      this.#control,
      this.#shown.targets.get(this.#control),
    ];
    const again = now.controls.find(
      (one) => items.has(one.element) && one.handle === handle && now.targets.get(one) === target,
    );
    if (again) [this.#control, this.#shown] = [again, now];
  }

  /** It has been pressed, and may have revealed others. One that was asked about counts only if a menu is all that came of it. */
  pressed(control: Found, before: WholeReading): void {
    const { element } = control;
    if (element.role === "tab" || formSentBy(element) || seemsToAct(control)) return;
    const revealed = revealedIn(this.#readings.now(), before);
    const isMenu = revealed.length > 0 && revealed.every(({ box }) => box.role.startsWith("menuitem"));
    if (isMenu || (element.matches(OPENS_A_MENU) && isHarmless(control))) this.#note(control, before);
  }

  #note(opener: Found, before: WholeReading): Opening {
    const opening = this.#menus.opened(opener, before, this.#readings.now());
    // Its items are now named after the opener's row.
    if (opener.row) this.#readings.forget();
    return opening;
  }
}
