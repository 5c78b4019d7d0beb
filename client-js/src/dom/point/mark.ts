// Draws a ring around one control, and a line of text beside it. It takes neither the focus nor a click from the control.

import { make } from "../../lending/shared.ts";
import type { Control } from "../lent-page.ts";
import { say } from "./labels.ts";
import { STYLE } from "./style.ts";

const POINTED = "data-lendhand-pointed";
const GAP = 6;
const MARGIN = 8;
/** A live region speaks only of what is added after a screen reader has seen it. */
const SPEAK_MS = 100;
/** A scroll is over when the control has stood still for so many frames. */
const STILL_FRAMES = 6;
/** A phone's panel leaves its history entry as it closes, and the browser then scrolls back to where the page was. */
const HELD_MS = 1_000;

export interface Marking {
  /** Without it there is only the text. */
  control?: Control;
  text: string;
  /** Which of several steps this is. */
  progress?: string;
  /** A modal dialog keeps all that is outside it from the person. */
  home: Element;
  close(): void;
}

const within = (value: number, most: number): number => Math.max(MARGIN, Math.min(value, most - MARGIN));

const scrollTo = (target: Element, behavior: ScrollBehavior): void =>
  target.scrollIntoView({ behavior, block: "center", inline: "nearest" });

/** A styled checkbox is often a tiny or clear one in its label. */
function drawnAs(element: HTMLElement): HTMLElement {
  const isDrawn = element.checkVisibility({ opacityProperty: true }) && element.offsetWidth > 3;
  return isDrawn ? element : ((element as HTMLInputElement).labels?.[0] ?? element);
}

/** On a phone the panel covers the whole page. Gives whether it had to close. */
function uncover({ x, y, width, height }: DOMRect): boolean {
  const over = document.elementsFromPoint(x + width / 2, y + height / 2);
  if (!over.some((element) => element.localName === "lendhand-panel")) return false;
  for (const panel of document.querySelectorAll("lendhand-panel")) Object.assign(panel, { open: false });
  return true;
}

function place(note: HTMLElement, box?: DOMRect): void {
  const [{ offsetWidth: width, offsetHeight: height }, screen] = [note, note.parentElement as HTMLElement];
  const [right, bottom] = [screen.clientWidth - width, screen.clientHeight - height];
  const below = (box?.bottom ?? 0) + 2 * GAP;
  const top = box && below > bottom - MARGIN ? box.top - 2 * GAP - height : below;
  note.style.left = `${within(box ? box.x + (box.width - width) / 2 : right / 2, right)}px`;
  note.style.top = `${within(top, bottom)}px`;
}

function follow(target: HTMLElement, ring: HTMLElement, note: HTMLElement, signal: AbortSignal): void {
  const observer = new IntersectionObserver((entries) => {
    ring.hidden = !entries.at(-1)?.isIntersecting;
  });
  observer.observe(target);
  let [last, stillFor, hasArrived, heldUntil] = ["", 0, false, 0];
  function draw(): void {
    if (signal.aborted) {
      observer.disconnect();
      return;
    }
    if (performance.now() < heldUntil) scrollTo(target, "instant");
    const box = target.getBoundingClientRect();
    const css = `left: ${box.x - GAP}px; top: ${box.y - GAP}px; width: ${box.width + 2 * GAP}px; height: ${box.height + 2 * GAP}px`;
    stillFor = css === last ? stillFor + 1 : 0;
    if (stillFor === 0) ring.style.cssText = css;
    last = css;
    place(note, box);
    if (!hasArrived && stillFor === STILL_FRAMES) {
      hasArrived = true;
      if (uncover(box)) heldUntil = performance.now() + HELD_MS;
    }
    requestAnimationFrame(draw);
  }
  draw();
}

/** Until `signal` aborts. */
export function mark({ control, text, progress, home, close }: Marking, signal: AbortSignal): void {
  const host = make("div", { "data-lendhand": "ignore", class: "lendhand-pointer" });
  const line = make("p", { role: "status", dir: "auto" }, make("span", { "aria-hidden": "true" }, text));
  const closer = make("button", { type: "button", class: "close", "aria-label": say("close") }, "×");
  const note = make("div", { class: "note", part: "note" }, line, closer);
  const ring = make("div", { class: "ring", part: "ring" });
  const screen = make("div", { popover: "manual" }, control ? ring : "", note);
  const [root, sheet] = [host.attachShadow({ mode: "open" }), new CSSStyleSheet()];
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  root.append(screen);
  home.append(host);
  screen.showPopover();
  closer.onclick = close;
  const speak = setTimeout(() => {
    const spoken = control
      ? make("span", { class: "spoken" }, `${say("pointed", { name: control.name })}. `)
      : "";
    line.replaceChildren(spoken, text, progress ? make("small", {}, progress) : "");
    if (!control) place(note);
  }, SPEAK_MS);
  signal.addEventListener("abort", () => {
    clearTimeout(speak);
    if (root.activeElement) control?.element.focus({ preventScroll: true });
    host.remove();
  });
  if (!control) {
    place(note);
    return;
  }

  const { element, name } = control;
  const go = make("button", { type: "button", class: "go" }, say("goTo", { name }));
  go.onclick = () => element.focus();
  closer.before(go);
  const added = [POINTED, "aria-description"].filter((attribute) => !element.hasAttribute(attribute));
  for (const attribute of added) element.setAttribute(attribute, attribute === POINTED ? "" : text);
  signal.addEventListener("abort", () => {
    for (const attribute of added) element.removeAttribute(attribute);
  });
  const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
  scrollTo(drawnAs(element), behavior);
  follow(drawnAs(element), ring, note, signal);
}
