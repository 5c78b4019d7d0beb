// What the person can see, and the host has not kept from the assistant.

import { closest, drawnIn, parentOf } from "./tree.ts";

const IGNORED = '[data-lendhand~="ignore"], lendhand-panel';
const KEPT_OUT = `${IGNORED}, [aria-hidden="true"], [inert]`;
/** When these are styled, the control itself is often a clear or tiny one under a drawing. */
const DRAWN_OVER = "[type=checkbox], [type=radio], [type=range], select, [role=combobox]";
/** What is in these is not the page's text. */
const OPAQUE = new Set("select textarea svg iframe object video audio canvas noscript".split(" "));
const DRAWN = { opacityProperty: true, visibilityProperty: true };
/** In pixels. Nothing can be read in a box, or at a size, under this. */
const TINY = 3;
const FAR_PX = 999;
const FAINT = 0.1;
const CLEAR = /^rgba\(.*, 0(\.0\d*)?\)$|\/ 0\)$/;
const CLIPPED = /^rect\([01]px, [01]px, [01]px, [01]px\)|^inset\((50|100)%\)|^circle\(0/;

export function isIgnored(element: Element): boolean {
  return !!closest(element, IGNORED);
}

export function isSeen(element: Element): boolean {
  for (let at: Element | null = element; at; at = parentOf(at)) if (isHiddenHere(at)) return false;
  return true;
}

/** For a walk from the top, which has already asked this of all that is around the element. */
function isHiddenHere(element: Element): boolean {
  return isKeptOut(element) || !isDrawn(element) || isConcealed(element);
}

export function isKeptOut(element: Element): boolean {
  return element.matches(KEPT_OUT);
}

/** A select that is drawn by script may hide its input inside a wrapper that has nothing else. */
function isDrawnOver(element: Element): boolean {
  if (element.matches(DRAWN_OVER)) return true;
  const isWrapper =
    element.childElementCount === 1 && element.firstElementChild?.matches("input[role=combobox][readonly]");
  return !!isWrapper && !element.textContent.trim();
}

export function isDrawn(element: Element): boolean {
  if (element.checkVisibility(DRAWN)) return true;
  if (!isDrawnOver(element)) return getComputedStyle(element).display === "contents";
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const labels = element instanceof HTMLInputElement ? [...(element.labels ?? [])] : [];
  return labels.some((label) => label.checkVisibility(DRAWN));
}

/** It is drawn, but faintly, cut down to nothing, or where no scrolling reaches. */
export function isConcealed(element: Element): boolean {
  if (element.matches("html, body") || isDrawnOver(element)) return false;
  const style = getComputedStyle(element);
  if (Number(style.opacity) < FAINT || CLIPPED.test(style.clip) || CLIPPED.test(style.clipPath)) return true;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  if (width < TINY || height < TINY) {
    const isScaled = style.scale !== "none" || /^matrix\((0,|[^,]+, 0, 0, 0,)/.test(style.transform);
    return (
      isScaled ||
      element.localName === "img" ||
      (style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display))
    );
  }
  if (right > 0 && bottom > 0) return false;
  let [x, y] = [right, bottom];
  for (let at = parentOf(element); at; at = parentOf(at)) {
    // Right to left, a page or a pane runs on past its left edge.
    const overhang = style.direction === "rtl" ? at.scrollWidth - at.clientWidth : 0;
    [x, y] = [x + at.scrollLeft + overhang, y + at.scrollTop];
  }
  return x <= 0 || y <= 0;
}

/** Whether the element's own text is not drawn, too small to read, clear, or in the colour of what is behind it. */
export function isIllegible(element: Element): boolean {
  const style = getComputedStyle(element);
  const { color } = style;
  if (element.matches("details:not([open])") || style.contentVisibility === "hidden") return true;
  if (style.visibility !== "visible" || Number.parseFloat(style.fontSize) < TINY) return true;
  if (Number.parseFloat(style.textIndent) <= -FAR_PX) return true;
  if (CLEAR.test(color)) return !style.backgroundClip.includes("text");
  for (let at: Element | null = element; at; at = parentOf(at)) {
    const { backgroundColor, backgroundImage, position } = getComputedStyle(at);
    if (backgroundImage !== "none") return false;
    if (!CLEAR.test(backgroundColor)) return backgroundColor === color && !hasBackdrop(element);
    // It may lie over anything.
    if (position === "absolute" || position === "fixed") return false;
  }
  return color === "rgb(255, 255, 255)" && !style.colorScheme.includes("dark") && !hasBackdrop(element);
}

/** Some buttons and badges draw their colour with a pseudo-element. */
function hasBackdrop(element: Element): boolean {
  return [element, parentOf(element) ?? element].some(
    (one) => !CLEAR.test(getComputedStyle(one, "::before").backgroundColor),
  );
}

export function isOpaque(element: Element): boolean {
  return OPAQUE.has(element.localName);
}

export function isInline(element: Element): boolean {
  return /^(inline|contents|ruby)/.test(getComputedStyle(element).display);
}

export function tidy(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The text that is seen in an element, on one line. It does not ask whether the element itself is seen. */
export function textOf(element: Element): string {
  const gather = (outer: Element): string => {
    let text = "";
    for (const child of drawnIn(outer)) {
      if (child instanceof Text) text += child.data.trim() && isIllegible(outer) ? " " : child.data;
      else if (child instanceof Element && !isOpaque(child) && !isHiddenHere(child)) {
        const gap = child.localName === "br" || !isInline(child) ? " " : "";
        text += gap + gather(child) + gap;
      }
    }
    return text;
  };
  return tidy(gather(element));
}
