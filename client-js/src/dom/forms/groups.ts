// Gathers a page's controls into fields, and gives each the key that the model fills it in by.

import { chosenIn } from "../../lending/forms/chosen.ts";
import { isPassword, RADIO, TOGGLE, twinOf } from "../../lending/forms/controls.ts";
import { pickerOf } from "../../lending/forms/pickers.ts";
import { isSecretLabel } from "../../lending/shared.ts";
import type { Reading } from "../lent-page.ts";
import { nameOf, shortened } from "../naming.ts";
import { isIllegible, isSeen, textOf, tidy } from "../seen.ts";
import { closest, contains, referredBy } from "../tree.ts";
import { formOf, ROW } from "./saving.ts";

/** More would crowd out the conversation. */
const MOST = 60;
/** More boxes to tick than this in a table's rows are left to `press`. */
const MOST_TICKS = 60;
/** A few words, and no sentence. */
const LABEL = /^.{0,39}[^.!。…]$/u;
const CARD = /\b(cc|card|credit ?card) ?(num|number|no)\b|\b(cvv2?|cvc2?|csc|security code|pin)$/;
const CONTROLS = "input:not([type=hidden]), select, textarea, button, [contenteditable], [role=combobox]";
const TABLE_ROW = "tr, [role=row]";
/** The box for typing in, of a combobox that is drawn around it. */
const INNER = "[role=combobox] input:not([type=hidden], [aria-hidden=true])";
const GROUP = "fieldset, [role=radiogroup], [role=group]";

type Elements = [HTMLElement, ...HTMLElement[]];

export interface Group {
  key: string;
  label: string;
  elements: Elements;
  /** It holds a list, even if it has one control. */
  isList: boolean;
}

export interface Groups {
  /** Those that the assistant may read. */
  groups: Group[];
  /** How many are left out for want of room. */
  left: number;
  optionName(element: HTMLElement): string;
}

/** A password stays one when its box is switched to show it. */
const passwords = new WeakSet<HTMLElement>();

/** What a form would send it as. A custom element has the name of the control inside it. */
function nameIn(element: HTMLElement): string {
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  const isWrapped = host?.shadowRoot?.querySelectorAll("input, select, textarea").length === 1;
  const own = (one: Element | undefined): string | null | undefined =>
    one?.getAttribute("name") || one?.getAttribute("formcontrolname");
  const inner = element.matches(INNER) ? element.parentElement?.querySelector("[name]") : undefined;
  return (
    own(twinOf(element) ?? pickerOf(element)?.input ?? inner ?? undefined) ||
    own(element) ||
    (isWrapped && own(host)) ||
    ""
  );
}

/** The words just before a control, or just after a box to tick, which many pages have in place of a label. */
function nearby(element: Element, way: "previousSibling" | "nextSibling"): string {
  for (let at: Element | null = element, depth = 0; at && depth < 3; at = at.parentElement, depth++) {
    for (let node = at[way]; node; node = node[way]) {
      if (node instanceof Element && (node.matches(CONTROLS) || node.querySelector(CONTROLS))) return "";
      const own = node instanceof Text && !isIllegible(at.parentElement ?? at) ? tidy(node.data) : "";
      const text = node instanceof Element && isSeen(node) ? textOf(node) : own;
      if (text) return LABEL.test(text) ? text : "";
    }
  }
  return "";
}

export function labelOf(element: HTMLElement): string {
  // A select that is drawn by script may name itself after its value too.
  const [named] = element.matches("[role=combobox]") ? referredBy(element, "aria-labelledby") : [];
  const own = named && named !== element && !element.contains(named) && isSeen(named) ? textOf(named) : "";
  const label = (twinOf(element) ?? pickerOf(element)?.input)?.labels?.[0];
  const isNamedByValue =
    element.role === "combobox" && !!element.ariaLabel && element.ariaLabel === chosenIn(element);
  const isBox = element.matches(`${TOGGLE}, ${RADIO}`);
  const text =
    own ||
    (label && isSeen(label) && textOf(label)) ||
    (!isNamedByValue && nameOf(element)) ||
    (isBox && nearby(element, "nextSibling")) ||
    nearby(element, "previousSibling");
  return shortened(text.replace(/\s*[:：*]+$/, ""));
}

export function isSecret(element: HTMLElement, label: string): boolean {
  if (isPassword([element]) || element.matches("[autocomplete*=cc-exp]")) passwords.add(element);
  const names = [nameIn(element), element.id, label];
  const words = (name: string): string =>
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replace(/[^\p{L}\d]+/gu, " ")
      .toLowerCase()
      .trim();
  const isText = element.matches("input, textarea") && !element.matches(`${TOGGLE}, ${RADIO}`);
  return (
    passwords.has(element) ||
    (isText && names.some((name) => isSecretLabel(name, "") || CARD.test(words(name))))
  );
}

function gathered(elements: HTMLElement[]): Elements[] {
  const scopes = new Map<unknown, Map<string, Elements>>();
  const all: Elements[] = [];
  for (const element of elements) {
    const [name, isRadio] = [nameIn(element), element.matches(RADIO)];
    const radios = isRadio && !(name && element instanceof HTMLInputElement) && closest(element, GROUP);
    const isShared = radios || (name && (isRadio || element.matches(TOGGLE) || name.endsWith("[]")));
    const scope = isShared ? radios || (formOf(element) ?? element.getRootNode()) : element;
    const named = scopes.get(scope) ?? new Map<string, Elements>();
    const group = named.get(name);
    if (group) group.push(element);
    else {
      const own: Elements = [element];
      all.push(own);
      scopes.set(scope, named.set(name, own));
    }
  }
  return all;
}

function groupLabel(elements: Elements): string {
  const [first] = elements;
  const isChoice = first.matches(RADIO) || (elements.length > 1 && first.matches(TOGGLE));
  if (!isChoice) return labelOf(first);
  const group = closest(first, GROUP);
  return (group && nameOf(group)) || nearby(group ?? first.closest("label") ?? first, "previousSibling");
}

/** Names the form that a control is in. */
function placeOf(element: HTMLElement): string | undefined {
  const around = formOf(element) ?? closest(element, `${GROUP}, section, dialog`);
  const heading = around?.querySelector("h1, h2, h3, h4, legend");
  const button = around?.querySelector("button:not([type=button]), [type=submit]");
  const names = [around, heading, button].map((one) => (one && isSeen(one) ? nameOf(one) : ""));
  return names.find(Boolean);
}

/** Adds its place to each key that several have, where their places differ. */
function tellApart(
  groups: Group[],
  placeOf: (first: HTMLElement, label: string) => string | undefined,
): void {
  for (const alike of Map.groupBy(groups, ({ key }) => key).values()) {
    const places = alike.length > 1 ? alike.map(({ elements, label }) => placeOf(elements[0], label)) : [];
    if (new Set(places).size < 2) continue;
    for (const [at, group] of alike.entries()) if (places[at]) group.key += ` (${places[at]})`;
  }
}

function keyOf(first: HTMLElement, label: string): string {
  return nameIn(first) || label || first.id || first.role || first.getAttribute("type") || first.localName;
}

export function groupsOf(
  { fields, controls, modal }: Reading,
  isCovered: (element: HTMLElement) => boolean,
): Groups {
  const rows = new Map(controls.map(({ element, row }) => [element, row]));
  /** A card must say whose box it is. */
  const inRow = (element: HTMLElement, label: string): string => {
    const row = element.closest(ROW) && rows.get(element);
    return !row || label.includes(row) ? label : label ? `${label} (${row})` : row;
  };
  const lists = fields
    .filter((one) => one.ariaExpanded === "true")
    .flatMap((one) => referredBy(one, "aria-controls"));
  const wrappers = new Set(
    fields.filter((one) => one.matches(INNER)).map((one) => one.parentElement?.closest("[role=combobox]")),
  );
  const isOwn = (element: HTMLElement): boolean =>
    !isCovered(element) &&
    !wrappers.has(element) &&
    (!modal || contains(modal, element)) &&
    !element.matches("[type=file], [cmdk-list], [role=combobox] [role=listbox]") &&
    !element.querySelector('[data-lendhand~="ignore"]') &&
    !lists.some((list) => list.contains(element));
  const ticks = new Set(fields.filter((one) => one.matches(`${TOGGLE}, ${RADIO}`) && one.closest(TABLE_ROW)));
  const all = gathered(fields.filter((one) => !(ticks.size > MOST_TICKS && ticks.has(one)) && isOwn(one)));
  // A long table's own boxes give way to the page's forms.
  const isTabled = ([first]: Elements): number => Number(!!first.closest(TABLE_ROW));
  const kept = new Set(all.toSorted((a, b) => isTabled(a) - isTabled(b)).slice(0, MOST));
  const groups = all
    .filter((elements) => kept.has(elements))
    .flatMap((elements): Group | [] => {
      const [[first], label] = [
        elements,
        groupLabel(elements) || (elements.length === 1 && rows.get(elements[0])) || "",
      ];
      if (elements.some((element) => isSecret(element, label))) return [];
      const isList = nameIn(first).endsWith("[]");
      return {
        key: keyOf(first, label),
        label: elements.length > 1 ? label : inRow(first, label),
        elements,
        isList,
      };
    });
  tellApart(groups, (first) => rows.get(first));
  tellApart(groups, placeOf);
  tellApart(groups, (_, label) => label);
  for (const alike of Map.groupBy(groups, ({ key }) => key).values())
    if (alike.length > 1) for (const [at, group] of alike.entries()) group.key += ` ${at + 1}`;
  const names = new Map<HTMLElement, string>();
  const optionName = (element: HTMLElement): string => {
    if (!element.matches(`${TOGGLE}, ${RADIO}`)) return nameOf(element) || textOf(element);
    names.set(
      element,
      names.get(element) ??
        (element.closest(TABLE_ROW) ? inRow(element, labelOf(element)) : labelOf(element)),
    );
    return String(names.get(element));
  };
  return { groups, optionName, left: all.length - kept.size };
}
