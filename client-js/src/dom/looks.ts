// What an element is and how it is drawn. On a large page, that is worked out once for all that are alike.

import { type Kind, kindOf } from "./kinds.ts";
import { listeningTest } from "./listening.ts";
import { roleOf } from "./naming.ts";
import { isConcealed, isInline, isKeptOut, isOpaque } from "./seen.ts";

/** So many elements are each measured. One that comes later is drawn as any other with its place, tag, class and style. */
const MEASURED = 1_000;
const MESSAGE_CLASS = /(^|[\s_-])(alert|errors?|errorlist|flash|notice|toast|snackbar|feedback)($|\s)/i;
/** With no attribute but these, an element's role follows from its tag. */
const IDLE = /^(class|style|id|title|action|method|d|data-(?!lendhand).*|_ng.*)$/;

export interface Look {
  tag: string;
  role: string;
  kind: Kind | undefined;
  isMessage: boolean;
  isOpaque: boolean;
  isInline: boolean;
  isPointer: boolean;
  isListening: boolean;
  isIllegible: boolean | undefined;
  /** The looks of its children. */
  within: Map<string, Look>;
}

type Meaning = Pick<Look, "role" | "kind" | "isMessage">;

function meaningOf(element: HTMLElement, tag: string, classes: string): Meaning {
  const role = roleOf(element);
  const isMessage =
    role === "alert" ||
    role === "status" ||
    tag === "mat-error" ||
    MESSAGE_CLASS.test(classes) ||
    element.hasAttribute("aria-live");
  return { role, kind: kindOf(element, role), isMessage };
}

export class Looks {
  readonly #isListening = listeningTest();
  #measured = 0;

  /** Nothing if it is concealed or kept out. */
  of(element: HTMLElement, outer: Look | undefined): Look | undefined {
    const tag = element.localName;
    const names = element.hasAttributes() ? element.getAttributeNames() : undefined;
    const isIdle = !names || names.every((name) => IDLE.test(name));
    if (!isIdle && isKeptOut(element)) return undefined;
    const classes = names?.includes("class") ? (element.getAttribute("class") ?? "") : "";
    const shape = names
      ? `${tag} ${isIdle} ${classes} ${names.includes("style") && element.getAttribute("style")}`
      : tag;
    const known = this.#measured >= MEASURED ? outer?.within.get(shape) : undefined;
    if (known && isIdle) return known;
    const { role, kind, isMessage } = meaningOf(element, tag, classes);
    if (known && known.role === role && known.kind === kind && known.isMessage === isMessage) return known;
    this.#measured++;
    if (isKeptOut(element) || isConcealed(element)) return undefined;
    const isPointer = getComputedStyle(element).cursor === "pointer";
    const look = {
      tag,
      role,
      kind,
      isMessage,
      isOpaque: isOpaque(element),
      isInline: isInline(element),
      isPointer,
      isListening: !kind && this.#isListening(element),
      isIllegible: undefined,
      within: new Map(),
    };
    outer?.within.set(shape, look);
    return look;
  }
}
