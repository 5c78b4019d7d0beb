// One walk of the document, which keeps what is seen. All else is worked out from that copy.

import { modalOver } from "../cards/modal.ts";
import { type Kind, kindOf } from "./kinds.ts";
import { roleOf } from "./naming.ts";
import { isAbsent, isConcealed, isIllegible, isInline, isOpaque, tidy } from "./seen.ts";
import { forEachChild } from "./tree.ts";

/** So many elements are each measured. One that comes later shares the look of any with its place, tag, class and style. */
const MEASURED = 2_000;
/** These open outside the modal that they belong to. */
const POPUPS = new Set(["listbox", "menu", "dialog", "alertdialog"]);

/** An element that is seen. */
export interface Box {
  element: HTMLElement;
  role: string;
  kind?: Kind;
  /** Only the pointer's shape says that it can be pressed. */
  isGuess?: boolean;
  isInline: boolean;
  /** It is a control, or has one inside. */
  hasControl: boolean;
  parent?: Box;
  children: (Box | string)[];
  /** Its own place in the walk, and that of the first box after it. */
  start: number;
  end: number;
  text?: string;
}

interface Look {
  isInline: boolean;
  isPointer: boolean;
  isIllegible?: boolean;
  /** Those of its children. */
  within: Map<string, Look>;
}

export interface Sight {
  /** The body or, while a modal is open, that and whatever floats over it. */
  tops: Box[];
  /** All in them, in the document's order. */
  boxes: Box[];
  modal?: Box;
}

/** `found` is given each shadow root. */
export function look(found: (root: ShadowRoot) => void): Sight {
  const boxes: Box[] = [];

  function lookOf(element: HTMLElement, { within }: Look): Look | undefined {
    const shape = `${element.localName} ${element.getAttribute("class")} ${element.getAttribute("style")}`;
    const known = boxes.length > MEASURED && within.get(shape);
    if (known) return known;
    if (isConcealed(element)) return undefined;
    const isPointer = getComputedStyle(element).cursor === "pointer";
    const own = { isInline: isInline(element), isPointer, within: new Map() };
    within.set(shape, own);
    return own;
  }

  function walk(
    element: HTMLElement,
    parent: Box | undefined,
    outer: Look,
    isInControl: boolean,
  ): Box | undefined {
    const own = isAbsent(element) ? undefined : lookOf(element, outer);
    if (!own) return undefined;
    const role = roleOf(element);
    const [kind, children, start] = [kindOf(element, role), [] as Box["children"], boxes.length];
    const box: Box = {
      element,
      role,
      kind,
      isInline: own.isInline,
      hasControl: !!kind,
      parent,
      children,
      start,
      end: 0,
    };
    boxes.push(box);
    if (element.shadowRoot) found(element.shadowRoot);
    if (element.localName === "br") children.push(" ");
    else if (role === "img") children.push(` ${element.getAttribute("alt") ?? element.ariaLabel ?? ""} `);
    else if (!isOpaque(element))
      forEachChild(element, (child) => {
        if (child.nodeType === Node.TEXT_NODE) {
          const text = child.nodeValue ?? "";
          if (/\S/.test(text)) own.isIllegible ??= isIllegible(element);
          children.push(own.isIllegible ? " " : text);
        } else if (child.nodeType === Node.ELEMENT_NODE) {
          const inner = walk(child as HTMLElement, box, own, isInControl || !!kind);
          if (inner) children.push(inner);
          if (inner?.hasControl) box.hasControl = true;
        }
      });
    box.end = boxes.length;
    const looksPressable = (own.isPointer && !outer.isPointer) || !!element.onclick;
    const isFree =
      !isInControl && !kind && (!box.hasControl || role === "row") && element.localName !== "label";
    if (looksPressable && isFree && parent)
      Object.assign(box, { kind: "button", isGuess: true, hasControl: true });
    return box;
  }

  const top = { isInline: false, isPointer: false, within: new Map() };
  const body = document.body ? walk(document.body, undefined, top, false) : undefined;
  const over = modalOver(document.documentElement);
  const modal = boxes.findLast(({ element, role }) =>
    over ? element === over : role.endsWith("dialog") && element.matches(":modal, [aria-modal=true]"),
  );
  if (!modal) return { tops: body ? [body] : [], boxes };
  // The browser's own modal makes all else inert.
  const allowsPopups = !modal.element.matches(":modal");
  const isPopup = ({ role, start, element }: Box): boolean =>
    allowsPopups && POPUPS.has(role) && start >= modal.end && element.ariaModal !== "true";
  const isMessage = ({ role, hasControl }: Box): boolean =>
    (role === "alert" || role === "status") && (allowsPopups || !hasControl);
  const isFloating = (box: Box): boolean =>
    box === modal || isPopup(box) || (isMessage(box) && !holds(box, modal));
  const tops = outermost(boxes.filter(isFloating));
  return { tops, boxes: tops.flatMap(({ start, end }) => boxes.slice(start, end)), modal };
}

export function holds(outer: Box, inner: Box): boolean {
  return outer.start <= inner.start && inner.start < outer.end;
}

/** Of boxes in the document's order, those that are in no other. */
export function outermost(boxes: Box[]): Box[] {
  let end = 0;
  return boxes.filter((box) => {
    if (box.start < end) return false;
    end = box.end;
    return true;
  });
}

/** The nearest box around this one that passes the test. */
export function around(box: Box, test: (outer: Box) => unknown): Box | undefined {
  for (let at = box.parent; at; at = at.parent) if (test(at)) return at;
  return undefined;
}

/** The outermost boxes inside this one that pass the test. */
export function within(box: Box, test: (inner: Box) => unknown, found: Box[] = []): Box[] {
  for (const child of box.children) {
    if (typeof child === "string") continue;
    if (test(child)) found.push(child);
    else within(child, test, found);
  }
  return found;
}

/** On one line, and without the boxes that `skips` names. */
export function textIn(box: Box, skips?: (inner: Box) => boolean): string {
  const gather = ({ children }: Box): string => {
    let text = "";
    for (const child of children) {
      if (typeof child === "string") text += child;
      else if (skips?.(child)) text += " ";
      else text += child.isInline && child.kind !== "button" ? gather(child) : ` ${gather(child)} `;
    }
    return text;
  };
  if (skips) return tidy(gather(box));
  box.text ??= tidy(gather(box));
  return box.text;
}

/** A button's words say what it does, and nothing of the record that it is in. */
export function isWorked({ kind, isGuess }: Box): boolean {
  return kind === "field" || (kind === "button" && !isGuess);
}
