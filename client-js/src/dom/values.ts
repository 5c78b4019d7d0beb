// What a field shows, for a table's cell or for a card.

import { isSecret } from "./forms/groups.ts";
import { textOf } from "./seen.ts";

const TICKED = "✓";
export const SECRET_VALUE = "••••••";

export function isTickable(element: HTMLElement): boolean {
  return element.matches("[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch]");
}

/** Empty if it is empty or not ticked. */
export function valueIn(element: HTMLElement, label = ""): string {
  if (isTickable(element)) return element.matches(":checked, [aria-checked=true]") ? TICKED : "";
  if (element instanceof HTMLSelectElement)
    return Array.from(element.selectedOptions, ({ value, text }) => value && text)
      .filter(Boolean)
      .join(", ");
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement))
    return element.ariaValueText ?? element.ariaValueNow ?? chosenIn(element);
  return isSecret(element, label) ? element.value && SECRET_VALUE : element.value;
}

function chosenIn(element: HTMLElement): string {
  const chosen = element.role === "listbox" ? element.querySelectorAll("[aria-selected=true]") : [element];
  return Array.from(chosen, textOf).join(", ");
}
