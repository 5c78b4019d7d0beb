// Works an element as a pointer would.

/** Some widgets open when the pointer comes over them or its button goes down, and never listen for a click. */
export function click(element: HTMLElement): void {
  const { left, top, width, height } = element.getBoundingClientRect();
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
    element.dispatchEvent(
      type.startsWith("mouse") ? new MouseEvent(type, init) : new PointerEvent(type, init),
    );
  }
}
