// What the person can see, and the host has not kept from the assistant.

import { closest, forEachChild, parentOf } from "./tree.ts";

export const IGNORED = '[data-lendhand~="ignore"], lendhand-panel, lendhand-inspector';
const KEPT_OUT = `${IGNORED}, [aria-hidden="true"], [inert]`;
/** What is in these is not the page's text. */
const OPAQUE = new Set("select textarea svg iframe object video audio canvas noscript".split(" "));
const DRAWN = { opacityProperty: true, visibilityProperty: true };
/** In pixels. Nothing can be read in a box, or at a size, under this. */
const TINY = 3;
const CLEAR = /^rgba\(.*, 0\)$|\/ 0\)$/;

export function isIgnored(element: Element): boolean {
  return !!closest(element, IGNORED);
}

export function isSeen(element: Element): boolean {
  for (let at: Element | null = element; at; at = parentOf(at)) if (isHiddenHere(at)) return false;
  return true;
}

/** For a walk from the top, which has already asked this of all that is around the element. */
export function isHiddenHere(element: Element): boolean {
  if (element.hasAttributes() && element.matches(KEPT_OUT)) return true;
  // A styled checkbox, radio button or select is often a clear or tiny one under a drawing.
  if (element.matches("[type=checkbox], [type=radio], select"))
    return !element.checkVisibility({ visibilityProperty: true });
  if (!element.checkVisibility(DRAWN)) return getComputedStyle(element).display !== "contents";
  return element !== document.body && element !== document.documentElement && isOutOfSight(element);
}

/** It is cut down to nothing, or put where no scrolling reaches. */
function isOutOfSight(element: Element): boolean {
  const { width, height, right, bottom } = element.getBoundingClientRect();
  if (width >= TINY && height >= TINY && right > 0 && bottom > 0) return false;
  const { overflow, position, display } = getComputedStyle(element);
  if (width < TINY || height < TINY) return overflow !== "visible" && display !== "inline";
  if (position === "static") return false;
  let [x, y] = [right, bottom];
  for (let at = parentOf(element); at; at = parentOf(at))
    [x, y] = [x + Math.abs(at.scrollLeft), y + at.scrollTop];
  return x <= 0 || y <= 0;
}

/** Whether the element's own text is too small to read, clear, or in the colour of what is behind it. */
export function isIllegible(element: Element): boolean {
  const style = getComputedStyle(element);
  const { color } = style;
  if (Number.parseFloat(style.fontSize) < TINY) return true;
  if (CLEAR.test(color)) return !style.backgroundClip.includes("text");
  for (let at: Element | null = element; at; at = parentOf(at)) {
    const { backgroundColor, backgroundImage, position } = getComputedStyle(at);
    if (backgroundImage !== "none") return false;
    if (!CLEAR.test(backgroundColor)) return backgroundColor === color;
    // It may lie over anything.
    if (position === "absolute" || position === "fixed") return false;
  }
  return color === "rgb(255, 255, 255)" && !style.colorScheme.includes("dark");
}

export function isOpaque(element: Element): boolean {
  return OPAQUE.has(element.localName);
}

export function tidy(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The text that is seen in an element, on one line. It does not ask whether the element itself is seen. */
export function textOf(element: Element): string {
  const gather = (outer: Element): string => {
    let text = "";
    forEachChild(outer, (child) => {
      if (child instanceof Text) text += child.data.trim() && isIllegible(outer) ? " " : child.data;
      else if (child instanceof Element && !isOpaque(child) && !isHiddenHere(child)) {
        const gap = child.localName === "br" || getComputedStyle(child).display !== "inline" ? " " : "";
        text += gap + gather(child) + gap;
      }
    });
    return text;
  };
  return tidy(gather(element));
}
