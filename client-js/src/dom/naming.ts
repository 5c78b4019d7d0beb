// What an element is, and what it is called.

import { computeAccessibleName, getRole } from "dom-accessibility-api";
import { isIgnored, isIllegible, textOf, tidy } from "./seen.ts";
import { referredBy } from "./tree.ts";

const NAME_CHARS = 120;
const GONE = {
  getPropertyValue: (name: string) => (name === "display" ? "none" : ""),
} as CSSStyleDeclaration;

export function roleOf(element: Element): string {
  return getRole(element) ?? "";
}

/** Text for screen readers is a part of a name. Text that is ignored, clear or illegible is not. */
function styleOf(element: Element): CSSStyleDeclaration {
  const style = getComputedStyle(element);
  if (element.matches("input, select, textarea")) return isIgnored(element) ? GONE : style;
  const isConcealed =
    style.opacity === "0" || (!element.firstElementChild && !!element.textContent && isIllegible(element));
  return isConcealed || isIgnored(element) ? GONE : style;
}

/** Its accessible name or, if it has none, its placeholder. */
export function nameOf(element: Element): string {
  const name = referredBy(element, "aria-labelledby").some(isIgnored)
    ? textOf(element)
    : computeAccessibleName(element, {
        getComputedStyle: styleOf,
        computedStyleSupportsPseudoElements: false,
      });
  return shortened(name || tidy(element.getAttribute("placeholder") ?? ""));
}

export function shortened(name: string): string {
  return name.length > NAME_CHARS ? `${name.slice(0, NAME_CHARS).toWellFormed().trimEnd()}…` : name;
}
