// Gives each control a name, and a handle that no other has.

import { around, type Box, holds, isWorked, textIn } from "./boxes.ts";
import { labelOf } from "./forms/groups.ts";
import { pathOf } from "./kinds.ts";
import type { Control } from "./lent-page.ts";
import { nameOf, shortened } from "./naming.ts";
import type { Place, Rows } from "./rows.ts";
import { tidy } from "./seen.ts";
import { isTickable } from "./values.ts";

/** Working a name out in full may search the whole document, so one reading does it for no more fields, or other controls. */
const NAMED_IN_FULL = 300;
const ICON_CLASS =
  /\b(?:fa|bi|mdi|pi|ti|icon|lucide|glyphicon)-(?!solid|regular|light|fw|lg|sm|button)([a-z][a-z-]+)/;
/** An icon font draws a word such as "delete" as its picture. */
const ICON_TEXT = /^([a-z_]{2,30}|\S)$/u;

export interface Found extends Control {
  box: Box;
  /** Its row is one of a table's records. */
  isTabled: boolean;
  /** The heading that it stands under. */
  heading: string;
  /** Nothing but its number tells it from another. */
  isNumbered?: boolean;
}

/** For a control with no name, what its icon is called. */
function hintOf(element: HTMLElement): string {
  const text = tidy(element.textContent ?? "");
  const isIcon = ICON_TEXT.test(text) && !!element.querySelector("[aria-hidden=true]:not([data-lendhand])");
  const drawn = [element, ...element.querySelectorAll("i, span, svg")]
    .map((one) => one.getAttribute("class"))
    .join(" ");
  return isIcon
    ? text
    : (ICON_CLASS.exec(drawn)?.[1] ??
        (element.id || (element.matches("button") ? "button" : (element.classList[0] ?? ""))));
}

/** `column` is the heading over it, if it is in a table. A tick box with no name under no heading selects its row. */
function fieldName(element: HTMLElement, column: string | undefined, isInFull: boolean): string {
  if (column === undefined) return isInFull ? labelOf(element) : "";
  return (isInFull && nameOf(element)) || column || (isTickable(element) ? "Select" : "");
}

export function controlsIn(boxes: Box[], rows: Rows): Found[] {
  const named = new Map<string, string>();
  const left = { fields: NAMED_IN_FULL, others: NAMED_IN_FULL };

  function nameFor(box: Box, place: Place | undefined): string {
    const { element, kind, role } = box;
    if (role === "row") return place?.name || shortened(textIn(box));
    const isLabelled = element.hasAttribute("aria-labelledby");
    const label = !isLabelled && tidy(element.getAttribute("aria-label") ?? "");
    if (label && !(role === "combobox" && label === textIn(box))) return shortened(label);
    if (kind === "field") return fieldName(element, place?.column, left.fields-- > 0);
    const text = box.isGuess ? textIn(box, isWorked) : textIn(box);
    const isPlain = box.isGuess || !element.firstElementChild || text === tidy(element.textContent ?? "");
    if (text && isPlain && !isLabelled) return shortened(text);
    const markup =
      element.id || isLabelled || element.shadowRoot || element.querySelector("slot")
        ? ""
        : `${element.className} ${element.title} ${element.getAttribute("value")} ${element.innerHTML}`;
    const name =
      named.get(markup) ??
      ((left.others-- > 0 && nameOf(element)) || shortened(text || element.title || hintOf(element)));
    if (markup) named.set(markup, name);
    return name;
  }

  let heading = "";
  const all = boxes.flatMap((box): Found | [] => {
    const { element, kind, role } = box;
    if (role === "heading") heading = shortened(textIn(box));
    const isSortMark =
      kind === "button" &&
      !textIn(box) &&
      !element.ariaLabel &&
      around(box, (outer) => outer.role === "columnheader" && outer.kind);
    if (!kind || isSortMark) return [];
    const place = rows.of(box);
    const path = kind === "link" ? pathOf(element as HTMLAnchorElement) : undefined;
    const name = nameFor(box, place) || (path ?? "");
    if (rows.hides(box) || (!name && kind !== "field")) return [];
    const isTabled = !!rows.tabled(box);
    return {
      box,
      element,
      kind,
      name,
      row: place?.name,
      handle: "",
      path,
      beside: place?.text,
      heading,
      isTabled,
    };
  });
  // Of a tab or a menu's item and the link or button that is all of it, the inner one does the work.
  const controls = all.filter(({ box, name }, at) => {
    const next = all[at + 1];
    return !(next?.name === name && next.kind !== "field" && box.kind === "button" && holds(box, next.box));
  });
  for (const control of controls) control.handle = handleOf(control);
  for (const alike of namesakes(controls)) tellApart(alike, rows);
  for (const alike of namesakes(controls))
    for (const [at, control] of alike.entries())
      Object.assign(control, { handle: `${control.handle} (${at + 1})`, isNumbered: true });
  return controls;
}

function handleOf({ name, row }: Control): string {
  return row && !name.includes(row) ? [name, row].filter(Boolean).join(": ") : name;
}

/** Links to one address are as good as each other, and a field is never taken for a button. */
function namesakes(controls: Found[]): Found[][] {
  const groups = Map.groupBy(controls, ({ handle, kind }) => `${kind === "field"} ${handle}`);
  return [...groups.values()].filter(
    (alike) => alike.length > 1 && new Set(alike.map((one) => one.path ?? one)).size > 1,
  );
}

function tellApart(alike: Found[], rows: Rows): void {
  const isUnderOwnHeading = new Set(alike.map(({ heading }) => heading)).size === alike.length;
  alike.forEach((control, at) => {
    if (control.row) return;
    const isShared = (box: Box): boolean =>
      [alike[at - 1], alike[at + 1]].some((other) => other && holds(box, other.box));
    const place = rows.apart(control.box, isShared);
    Object.assign(control, {
      row: place?.name ?? (isUnderOwnHeading ? control.heading : undefined),
      beside: place?.text,
    });
    control.handle = handleOf(control);
  });
}
