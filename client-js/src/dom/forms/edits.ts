// Tells what has been entered in a control from what the page put there.

import { isAlike } from "../../lending/forms/field.ts";

/** Angular and Vue set a control's value and leave its markup as it was. */
const SET_BY_SCRIPT = ".ng-pristine, [data-v-app] *";

function differsFromMarkup(element: HTMLElement): boolean {
  if (element.matches(SET_BY_SCRIPT) || Object.keys(element).some((key) => key.startsWith("__react")))
    return false;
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

  /** Hears of the assistant's edits too. */
  readonly hear = (event: Event): void => void this.#edited.add(event.composedPath()[0] as EventTarget);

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
    const isKnown = this.#starts.has(first) && !first.matches("input, select, textarea, [contenteditable]");
    if (!isKnown && !elements.some(isEdited)) this.#starts.set(first, value);
    else if (!this.#starts.has(first)) this.#starts.set(first, isAlike(value, "") ? value : "");
    return this.#starts.get(first);
  }
}
