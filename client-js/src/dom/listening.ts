// Signs that an element with no role can be pressed all the same. The browser does not tell of listeners.

type Sign = (element: HTMLElement & Record<string | symbol, unknown>) => unknown;

/** Where jQuery, d3, Angular's zone and Vue each keep an element's listeners. React sets `onclick`. */
const LISTENERS: Sign[] = [
  (element) =>
    Object(globalThis)
      .jQuery?._data?.(element, "events")
      ?.click?.some(({ selector }: { selector?: string }) => !selector),
  ({ __on, __onclick }) => __onclick || (Array.isArray(__on) && __on.some(({ type }) => type === "click")),
  ({ __zone_symbol__clickfalse: listeners }) => Object(listeners).length,
  (element) =>
    Object.getOwnPropertySymbols(element).some(
      (key) => key.description === "_vei" && Object(element[key]).onClick,
    ),
];
const MOST_RULES = 200;

function rulesOf(sheet: CSSStyleSheet): CSSRule[] {
  try {
    return [...sheet.cssRules];
  } catch {
    // It is another origin's.
    return [];
  }
}

const hovered = new WeakMap<CSSStyleSheet, string[]>();

/** The selectors of what gets a pointer only once the mouse is over it. */
function pointedOnHover(sheet: CSSStyleSheet): string[] {
  const selectors =
    hovered.get(sheet) ??
    rulesOf(sheet)
      .flatMap((rule) =>
        rule instanceof CSSStyleRule && rule.style.cursor === "pointer" ? rule.selectorText.split(", ") : [],
      )
      .filter((selector) => /^[^()]*[\w\]]:hover$/.test(selector))
      .map((selector) => selector.replaceAll(":hover", ""));
  hovered.set(sheet, selectors);
  return selectors;
}

/** Gives a test for the page as it is now. */
export function listeningTest(): (element: HTMLElement) => boolean {
  const selector = `:is(${[...document.styleSheets].flatMap(pointedOnHover).slice(0, MOST_RULES)})`;
  return (element) => element.matches(selector) || LISTENERS.some((sign) => sign(element as never));
}
