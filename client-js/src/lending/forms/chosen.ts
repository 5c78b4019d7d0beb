// What a combobox shows as chosen. It may stand before a box for typing in, where only its class tells it from a label.

const CHIP = /chip|pill-root|tag\b|multi-?value/i;
const SINGLE = /single-?value|selection|selected-item|select-label-container|ng-value\b/i;
/** What stands for no value, and what the host keeps from the assistant. */
const UNREAD =
  "[data-lendhand~=ignore], [data-placeholder], .p-placeholder, .is-transparent, [class*=select-placeholder], [class*=selection-placeholder]";

// biome-ignore lint/performance/useDomNodeTextContent: hidden text must stay out, and line breaks in
export const drawnText = (element: Element): string => ((element as HTMLElement).innerText ?? "").trim();

/** Its list may be drawn inside it. */
function textOf(element: Element): string {
  const [text, list] = [drawnText(element), element.querySelector("[role=listbox]")];
  const at = list && drawnText(list) ? text.lastIndexOf(drawnText(list)) : -1;
  if (element.matches(UNREAD) || element.querySelector(UNREAD)) return "";
  return (at < 0 ? text : text.slice(0, at)).replace(/[\s\u200b]+/g, " ").trim();
}

function beside(box: HTMLElement, classes: RegExp): string[] {
  const isAlone = box.parentElement?.querySelectorAll(":scope > :not([aria-hidden=true])").length === 1;
  const around = (isAlone && box.parentElement) || box;
  const others = box instanceof HTMLInputElement ? [...(around.parentElement?.children ?? [])] : [];
  return others
    .filter(
      (other) =>
        other !== around && [other, other.firstElementChild].some((one) => classes.test(`${one?.className}`)),
    )
    .map((other) => textOf(other).replace(/^× ?| ?[,×]$/g, ""))
    .filter(Boolean);
}

/** Of a box that takes several options. */
export function chipsOf(box: HTMLElement): string[] {
  return beside(box, box.closest("[class*=-multiple]") ? /selection|ng-value\b/ : CHIP);
}

export function chosenIn(box: HTMLElement): string {
  if (!(box instanceof HTMLInputElement)) return textOf(box);
  const around = box.parentElement?.matches("[class*=select-content-has-value]")
    ? textOf(box.parentElement)
    : "";
  return chipsOf(box).join(", ") || box.value || beside(box, SINGLE).join(", ") || around;
}
