// Finds the controls of a form's fields, and their labels.

import { controllerFinder, type MountedField } from "../base/internals.ts";

const CONTROLS = `input:not([type=hidden]), select, textarea, [contenteditable=true], [role=combobox], [role=listbox],
  [role=checkbox], [role=switch], [role=radio], [role=slider]`;

const isMounted = (node: unknown): node is HTMLElement => node instanceof HTMLElement && node.isConnected;

/** Less the text of any control that is inside the label. */
export function labelOf(element: HTMLElement): string {
  const [id = ""] = element.getAttribute("aria-labelledby")?.split(" ") ?? [];
  const named = id === element.id ? null : document.getElementById(id);
  const own = element.matches("[role=option], [role=radio]") ? element : undefined;
  const label = (named ?? (element as HTMLInputElement).labels?.[0] ?? own)?.cloneNode(true) as
    | Element
    | undefined;
  for (const inner of label?.querySelectorAll("select, textarea, button, [role=alert]") ?? []) inner.remove();
  return (element.ariaLabel ?? label?.textContent ?? "").replace(/\s+/g, " ").trim();
}

export interface Drawn {
  /** Those that hold its value. */
  controls: HTMLElement[];
  /** A button that opens a picker, for a field with no control. */
  opener?: HTMLElement;
  /** The library sets the control itself. */
  isRegistered?: boolean;
}

export function elementsOf(control: object, fields: MountedField[]): Map<string, Drawn> {
  const drawn = new Map<string, Drawn>();
  for (const { name, refs } of fields) {
    const own = refs.filter(isMounted);
    // MUI's select registers the hidden input that follows it.
    const widget = own[0]?.ariaHidden === "true" ? own[0].previousElementSibling : null;
    if (isMounted(widget) && widget.role === "combobox") drawn.set(name, { controls: [widget] });
    else drawn.set(name, { controls: own, isRegistered: own.length > 0 });
  }
  if (fields.every(({ name, hasRows }) => hasRows || drawn.get(name)?.controls[0])) return drawn;
  const taken = new Set([...drawn.values()].flatMap(({ controls }) => controls));
  const controllersOf = controllerFinder(control);
  for (const element of document.querySelectorAll<HTMLElement>(`${CONTROLS}, button[aria-haspopup]`)) {
    const name = element.getAttribute("name") ?? "";
    const names = controllersOf(element) ?? [name];
    const field = drawn.get(names.length === 1 ? String(names[0]) : names.includes(name) ? name : "");
    if (!field || field.isRegistered || taken.has(element) || element.ariaHidden === "true") continue;
    // The list that a combobox has opened is a part of it.
    if (field.controls[0]?.ariaExpanded === "true") continue;
    if (element.matches(CONTROLS)) field.controls.push(element);
    else field.opener ??= element;
  }
  return drawn;
}
