// One walk of the document, which keeps what is seen. All else is worked out from that copy.

import { modalOver } from "../base/modal.ts";
import type { Kind } from "./kinds.ts";
import { type Look, Looks } from "./looks.ts";
import { isDrawn, isIllegible, tidy } from "./seen.ts";
import { drawnIn } from "./tree.ts";

const CARD_ELEMENTS = 40;
const CARD_CHARS = 300;
const COVERED = "input[type=checkbox]";
/** These open outside the modal that they belong to. */
const POPUPS = new Set(["listbox", "menu", "dialog", "alertdialog"]);

/** An element that is seen. */
export interface Box {
  element: HTMLElement;
  role: string;
  kind: Kind | undefined;
  /** Only the pointer's shape says that it can be pressed. */
  isGuess: boolean;
  /** It is an alert, a notice or an error. */
  isMessage: boolean;
  isInline: boolean;
  /** It is a control, or has one inside. */
  hasControl: boolean;
  parent: Box | undefined;
  children: (Box | string)[];
  /** Its own place in the walk, and that of the first box after it. */
  start: number;
  end: number;
  text: string | undefined;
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
  const [boxes, looks] = [[] as Box[], new Looks()];

  function addText({ element, children }: Box, own: Look, text: string): void {
    if (own.isIllegible === undefined && /\S/.test(text)) own.isIllegible = isIllegible(element);
    children.push(own.isIllegible ? " " : text);
  }

  function addChild(box: Box, own: Look, child: Node, isInControl: boolean): void {
    const type = child.nodeType;
    if (type === Node.TEXT_NODE) addText(box, own, child.nodeValue ?? "");
    const inner = type === Node.ELEMENT_NODE && walk(child as HTMLElement, box, own, isInControl);
    if (!inner) return;
    box.children.push(inner);
    box.hasControl ||= inner.hasControl;
  }

  /** A list of children, or a text's node, costs more to ask for than all else that is done with it. */
  function fill(box: Box, own: Look, isShadowed: boolean, isInControl: boolean): void {
    const { element } = box;
    if (isShadowed) for (const child of drawnIn(element)) addChild(box, own, child, isInControl);
    else if (!element.firstElementChild) addText(box, own, element.textContent);
    else
      for (let child = element.firstChild; child; child = child.nextSibling)
        addChild(box, own, child, isInControl);
  }

  function walk(
    element: HTMLElement,
    parent: Box | undefined,
    outer: Look | undefined,
    isInControl: boolean,
  ): Box | undefined {
    const own = isDrawn(element) && looks.of(element, outer);
    if (!own) return undefined;
    const { tag, role, kind, isInline, isMessage } = own;
    const [start, root, isInside] = [boxes.length, element.shadowRoot, isInControl || !!kind];
    const box: Box = {
      element,
      role,
      kind,
      isGuess: false,
      isMessage,
      isInline,
      hasControl: !!kind,
      parent,
      children: [],
      start,
      end: 0,
      text: undefined,
    };
    boxes.push(box);
    if (root) found(root);
    if (tag === "br") box.children.push(" ");
    else if (role === "img") box.children.push(` ${element.getAttribute("alt") ?? element.ariaLabel ?? ""} `);
    else if (!own.isOpaque) fill(box, own, !!root || tag === "slot", isInside);
    box.end = boxes.length;
    const seemsPressable =
      (own.isPointer && !outer?.isPointer) || (own.isListening && role !== "cell") || element.onclick;
    if (seemsPressable && !isInside && parent && !isPartOfField(box, parent) && isOneThing(box)) {
      box.kind = "button";
      box.isGuess = box.hasControl = true;
    }
    return box;
  }

  const body = document.body ? walk(document.body, undefined, undefined, false) : undefined;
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

/** A label, or a wordless drawing of the switch that is beside it. */
function isPartOfField(box: Box, parent: Box): boolean {
  const { element } = box;
  if (element.closest("label")) return true;
  const isCovering = (other: Element | null): boolean =>
    !!other?.matches(`${COVERED}, :has(> ${COVERED})`) && !other.textContent.trim();
  return (
    !parent.role &&
    !textIn(box) &&
    [element.previousElementSibling, element.nextElementSibling].some(isCovering)
  );
}

/** A listener on a whole pane is there for what is inside it. A row or a card may be pressable, and have buttons too. */
function isOneThing(box: Box): boolean {
  if (box.role === "row") return true;
  if (box.end - box.start > CARD_ELEMENTS || textIn(box).length > CARD_CHARS) return false;
  if (box.isMessage || within(box, ({ isMessage }) => isMessage).length > 0) return false;
  const isPlain = !box.role && within(box, ({ kind }) => kind === "field").length === 0;
  return !box.hasControl || (isPlain && !!textIn(box, ({ kind }) => !!kind));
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
