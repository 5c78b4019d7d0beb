// Works an element as a pointer would.

/** A pointer lands on the link that fills a tab, and that may be what listens. One to another page is a control of its own. */
function landingIn(element: Element): Element {
  const inner = element.firstElementChild;
  const isAll = inner?.matches("a:only-child") && inner.textContent.trim() === element.textContent.trim();
  return inner && isAll && inner.getAttribute("href")?.startsWith("#") ? inner : element;
}

/** Some widgets open when the pointer comes over them or its button goes down, and never listen for a click. */
export function click(element: HTMLElement): void {
  const { left, top, width, height } = element.getBoundingClientRect();
  const target = landingIn(element);
  const place = { clientX: left + width / 2, clientY: top + height / 2 };
  const shared = { ...place, cancelable: true, composed: true, view: window, detail: 1 };
  for (const type of [
    "pointerover",
    "mouseover",
    "mouseenter",
    "pointerdown",
    "mousedown",
    "pointerup",
    "mouseup",
    "click",
  ]) {
    const init = {
      ...shared,
      bubbles: type !== "mouseenter",
      buttons: Number(type.endsWith("down")),
      pointerType: "mouse",
      pointerId: 1,
      isPrimary: true,
      width: 1,
      height: 1,
    };
    target.dispatchEvent(
      type.startsWith("mouse") ? new MouseEvent(type, init) : new PointerEvent(type, init),
    );
  }
}
