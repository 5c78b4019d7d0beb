// Tells what has been entered in a control from what the page put there.

import { isInFramework } from "../../lending/forms/controls.ts";
import { isAlike } from "../../lending/forms/field.ts";
import { pickerOf } from "../../lending/forms/pickers.ts";

const NATIVE = "input, select, textarea";

function differsFromMarkup(element: HTMLElement): boolean {
  if (isInFramework(element) || !element.matches(NATIVE) || pickerOf(element))
    return element.matches(".ng-dirty");
  if (element instanceof HTMLSelectElement) {
    const isUnset = !element.multiple && element.selectedIndex <= 0 && !element.querySelector("[selected]");
    return (
      !isUnset && [...element.options].some(({ selected, defaultSelected }) => selected !== defaultSelected)
    );
  }
  const { type, value, defaultValue, checked, defaultChecked } = element as HTMLInputElement;
  if (type === "checkbox" || type === "radio") return checked !== defaultChecked;
  return value !== defaultValue && type !== "range" && type !== "color";
}

export class Edits {
  readonly #edited = new WeakSet<EventTarget>();
  /** What each field held when it was last seen unedited, by its first control. */
  readonly #starts = new WeakMap<HTMLElement, unknown>();

  /** The error that each came with, and the value that it was about. */
  readonly #verdicts = new WeakMap<HTMLElement, { error: string | undefined; value: unknown }>();

  /** Hears of the assistant's edits too. */
  readonly hear = (event: Event): void => void this.#edited.add(event.composedPath()[0] as EventTarget);

  /** A server's error stays on its page, though the value that it was about has gone. */
  standing(element: HTMLElement, value: unknown, error: string | undefined): string | undefined {
    const first = this.#verdicts.get(element) ?? { error, value };
    this.#verdicts.set(element, first);
    return error === first.error && !isAlike(value, first.value) && !isInFramework(element)
      ? undefined
      : error;
  }

  note(elements: HTMLElement[]): void {
    for (const element of elements) this.#edited.add(element);
  }

  /** The person may have typed before any of this was loaded, which the browser and the markup still show. */
  initial(elements: HTMLElement[], value: unknown): unknown {
    const [first] = elements as [HTMLElement];
    const isEdited = (element: HTMLElement): boolean =>
      this.#edited.has(element) ||
      (CSS.supports("selector(:user-valid)") && element.matches(":user-valid, :user-invalid")) ||
      differsFromMarkup(element);
    // A widget tells of no edit, so any change of one counts.
    const isKnown = this.#starts.has(first) && !first.matches(`${NATIVE}, [contenteditable]`);
    if (!isKnown && !elements.some(isEdited)) this.#starts.set(first, value);
    else if (!this.#starts.has(first)) this.#starts.set(first, isAlike(value, "") ? value : "");
    return this.#starts.get(first);
  }
}
