// What a field shows, for a table's cell or for a card.

import { chosenIn } from "../lending/forms/chosen.ts";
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
    return element.ariaValueText ?? element.ariaValueNow ?? shownIn(element);
  const value = element.role === "combobox" ? chosenIn(element) : element.value;
  return isSecret(element, label) ? value && SECRET_VALUE : value;
}

/** A widget may have its label inside it. */
function shownIn(element: HTMLElement): string {
  if (element.role === "combobox" && !chosenIn(element)) return "";
  if (element.role === "listbox")
    return Array.from(element.querySelectorAll("[aria-selected=true]"), textOf).join(", ");
  const labels = [...element.querySelectorAll("label")].filter(isSeen);
  return labels.reduce((text, label) => text.replace(textOf(label), ""), textOf(element)).trim();
}
