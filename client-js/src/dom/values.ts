// What a field shows, for a table's cell or for a card.

import { isSecret } from "./forms/groups.ts";
import { isSeen, textOf } from "./seen.ts";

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

/** A widget may have its label inside it. */
function chosenIn(element: HTMLElement): string {
  if (element.role === "listbox")
    return Array.from(element.querySelectorAll("[aria-selected=true]"), textOf).join(", ");
  const labels = [...element.querySelectorAll("label")].filter(isSeen);
  return labels.reduce((text, label) => text.replace(textOf(label), ""), textOf(element)).trim();
}
