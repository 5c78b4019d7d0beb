// The document as it is drawn: through open shadow roots and their slots.

export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

export function drawnIn(element: Element): Iterable<Node> {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  return assigned?.length ? assigned : (element.shadowRoot ?? element).childNodes;
}

/** The element itself, or the nearest around it that matches. */
export function closest(element: Element | null, selector: string): HTMLElement | undefined {
  for (let at = element; at; at = parentOf(at)) if (at.matches(selector)) return at as HTMLElement;
  return undefined;
}

export function contains(outer: Element, inner: Element | null): boolean {
  for (let at = inner; at; at = parentOf(at)) if (at === outer) return true;
  return false;
}

/** The elements that an attribute such as `aria-controls` names. */
export function referredBy(element: Element, attribute: string): HTMLElement[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}
