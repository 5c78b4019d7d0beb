// The browser's controls and ARIA's behind one shape: what each takes, what it holds, and how a person sets it.

import { choiceOfTexts, distinct, type Option, UNOPENED } from "./choices.ts";
import { chipsOf, chosenIn, drawnText } from "./chosen.ts";
import { dateBoxKind, enterDay, isDateBox, typeIn } from "./date-boxes.ts";
import { arrive, changed, click, drawn, enterText, leave, pressKey, typed } from "./events.ts";
import type { Entered, Kind } from "./field.ts";
import { COLOUR, listKind, numberKind, textKind, writtenNumberKind, YES_OR_NO } from "./kinds.ts";
import { dateOfText, isMoment, type Moment, momentKind, textOfDate } from "./moments.ts";
import { type Picker, pickerOf } from "./pickers.ts";
import { isOn, isOpenTo, type Listed, type Namer, optionsOf, Popup } from "./popups.ts";

export const TOGGLE = "[type=checkbox], [role=checkbox], [role=switch]";
export const RADIO = "[type=radio], [role=radio]";
/** A date that is drawn as its day, month and year, over a hidden box that takes it whole. */
export const SECTIONED =
  "[role=group]:has([role=spinbutton][contenteditable]):has(> input[aria-hidden=true])";
const SUGGESTS =
  "[role=combobox], [role=combobox] input, [aria-autocomplete=list], [aria-autocomplete=both], .ui-autocomplete-input";
const SLIDER_STEPS = 1_000;

export interface Control {
  kind: Kind;
  /** Of a choice, those that can be chosen. */
  options?: Option[];
  isMany?: boolean;
  moment?: Moment;
  /** Of a choice, its text. */
  value(): unknown;
  /** Takes what `kind` has read. */
  enter(value: unknown): Promise<Entered | undefined>;
  /** Gives what puts it back as it is now, where its value does not tell all of that. */
  keep?(): () => Promise<unknown>;
}

/** The hidden control of the browser's in which a widget keeps its name and its value. */
export function twinOf(widget: HTMLElement): HTMLInputElement | HTMLSelectElement | undefined {
  if (widget.matches("input, select, textarea")) return undefined;
  const isTwin = (other: Element | null | undefined): boolean =>
    !!other?.matches(":is(select, input)[aria-hidden=true]");
  // Select2 puts its widget, wrapped, after the select.
  const near = [
    widget.matches(SECTIONED) ? widget.lastElementChild : null,
    widget.nextElementSibling,
    widget.closest(".select2")?.previousElementSibling,
  ];
  return near.find(isTwin) as HTMLSelectElement | undefined;
}

/** React, Vue and Angular hold its value, and its markup says nothing of what it started with. */
export function isInFramework(element: HTMLElement): boolean {
  const isReact = Object.keys(element).some((key) => key.startsWith("__react"));
  return isReact || element.matches("[data-v-app] *, .ng-pristine, .ng-dirty");
}

export function isPassword([element]: HTMLElement[]): boolean {
  const { type, autocomplete = "" } = (element ?? {}) as Partial<HTMLInputElement>;
  // A select may say that only to keep the browser's suggestions away.
  const isList = autocomplete === "new-password" && element?.role === "combobox";
  return type === "password" || (!isList && /password|one-time-code|cc-(number|csc)/.test(autocomplete));
}

export function isLocked(elements: HTMLElement[]): boolean {
  const locks =
    ":disabled, [readonly]:not([role=combobox]), [type=file], [type=hidden], [aria-disabled=true], [aria-readonly=true]";
  return (
    elements.length > 0 &&
    elements.every((element) => element.matches(pickerOf(element) ? ":disabled" : locks))
  );
}

/** `elements` are all those of one field. `isList` says that even one of them holds a list. */
export function controlOf(elements: HTMLElement[], nameOf: Namer, isList = false): Control | undefined {
  const [first] = elements;
  if (!first) return undefined;
  const areAll = (selector: string): boolean => elements.every((element) => element.matches(selector));
  if (areAll(RADIO)) return group(optionsOf(elements, nameOf), false);
  const isSeveral = elements.length > 1 || isList;
  if (areAll(TOGGLE)) return isSeveral ? group(optionsOf(elements, nameOf), true) : toggle(first);
  const all = elements.map((element) => single(element, nameOf));
  const [one] = all;
  return one && isSeveral && !one.isMany && one.kind !== UNOPENED ? several(one, all) : one;
}

function single(element: HTMLElement, nameOf: Namer): Control {
  const [native, picker] = [twinOf(element) ?? element, pickerOf(element)];
  if (picker) return picked(picker);
  if (isDateBox(native)) return dateBox(native);
  if (native instanceof HTMLSelectElement && (native === element || native.length > 1)) return select(native);
  if (element.matches(SUGGESTS) && !isSearch(element)) return combobox(element, nameOf);
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return input(element);
  if (element.role === "listbox") {
    const options = optionsOf([...element.querySelectorAll<HTMLElement>("[role=option]")], nameOf);
    return group(options, element.ariaMultiSelectable === "true");
  }
  return element.isContentEditable ? editable(element) : stepper(element);
}

/** Its suggestions go somewhere or run a command, as a palette's do, so none is picked. */
export function isSearch(element: HTMLElement): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const isPalette = !element.form && (element.ariaExpanded === "true" || element.hasAttribute("cmdk-input"));
  return element.type === "search" || isPalette || !!element.closest("search, [role=search]");
}

function input(element: HTMLInputElement | HTMLTextAreaElement): Control {
  const { type, inputMode, placeholder, maxLength } = element;
  const moment = isMoment(type) ? type : undefined;
  const kind = (): Kind => {
    const { min, max } = element as HTMLInputElement;
    if (moment) return momentKind(moment);
    if (type === "color") return COLOUR;
    if (type === "number") return numberKind();
    if (type === "range") return numberKind(`${min || 0} to ${max || 100}`);
    // Such as "DD/MM/YYYY".
    const text = textKind(
      maxLength,
      /^\w{1,4}([-./]\w{1,4}){1,2}$/.test(placeholder) ? `as ${placeholder}` : "",
    );
    if (inputMode !== "decimal") return text;
    const language = element.closest("[lang]")?.getAttribute("lang") ?? document.documentElement.lang;
    return writtenNumberKind(text, placeholder, language);
  };
  return {
    kind: kind(),
    moment,
    value: () => (element.value && /number|range/.test(type) ? Number(element.value) : element.value),
    async enter(value) {
      await enterText(
        element,
        element instanceof HTMLInputElement ? `${value}`.replace(/\s*\n\s*/g, " ") : `${value}`,
      );
      if (!isSearch(element)) leave(element);
    },
  };
}

function dateBox(box: HTMLInputElement): Control {
  return {
    kind: dateBoxKind(box),
    value: () => box.value,
    enter: (text) => enterDay(box, `${text}`),
    keep() {
      const was = box.value;
      return () => typeIn(box, was);
    },
  };
}

function picked({ moment, get, set }: Picker): Control {
  const value = (date = get()): string => (date ? textOfDate(date, moment) : "");
  return {
    kind: momentKind(moment),
    moment,
    value,
    async enter(text) {
      set(text ? dateOfText(`${text}`, moment, new Date(new Date().setHours(0, 0, 0, 0))) : null);
      await drawn();
    },
  };
}

function choice(all: Listed[], open: Listed[], isMany: boolean): Omit<Control, "enter"> {
  const value = (): unknown => {
    const chosen = all.filter(({ element }) => isOn(element));
    return isMany ? chosen.map(({ text }) => text) : chosen[0]?.value ? chosen[0].text : "";
  };
  const kind = choiceOfTexts(open, isMany);
  // An option such as "All" stands for no value.
  const none = all.find((option) => option.value === "")?.text;
  const read = (given: unknown): unknown => (kind.read(given) === none ? "" : kind.read(given));
  return { kind: open.length > 0 ? { ...kind, read } : UNOPENED, options: open, isMany, value };
}

function select(element: HTMLSelectElement): Control {
  const listed = (option: HTMLOptionElement): Listed => ({
    element: option,
    value: option.value,
    text: option.label,
  });
  const all = distinct(
    [...element.options].filter(({ hidden, selected }) => !hidden || selected).map(listed),
  );
  const open = all.filter((one) => isOpenTo(one) && (one.value || (one.text && !element.required)));
  return {
    ...choice(all, open, element.multiple),
    async enter(value) {
      const wanted = all.filter((one) => [value].flat().includes(one.text) || (value === "" && !one.value));
      arrive(element);
      element.selectedIndex = -1;
      for (const option of wanted) (option.element as HTMLOptionElement).selected = true;
      typed(element);
      changed(element);
      await drawn();
      leave(element);
    },
  };
}

function group(all: Listed[], isMany: boolean): Control {
  return {
    ...choice(all, all.filter(isOpenTo), isMany),
    async enter(value) {
      for (const { element, text } of all.filter(isOpenTo)) {
        const isWanted = [value].flat().includes(text);
        if (isWanted === isOn(element)) continue;
        if (isWanted || isMany) click(element);
        // No click empties a group of radio buttons, and a framework would not hear of this.
        else if (value === "" && element instanceof HTMLInputElement && !isInFramework(element))
          element.checked = false;
        await drawn();
      }
    },
  };
}

function toggle(element: HTMLElement): Control {
  return {
    kind: YES_OR_NO,
    value: () => isOn(element),
    async enter(value) {
      if (value !== isOn(element)) click(element);
      await drawn();
    },
  };
}

function several(first: Control, all: Control[]): Control {
  return {
    kind: listKind(first.kind, all.length),
    value() {
      const values = all.map((one) => one.value());
      return values.slice(0, values.findLastIndex((value) => value !== "") + 1);
    },
    async enter(values) {
      for (const [at, one] of all.entries()) {
        const value = (values as unknown[])[at] ?? "";
        if (value !== one.value()) await one.enter(value);
      }
    },
  };
}

function combobox(box: HTMLElement, nameOf: Namer): Control {
  const value = (): string => chosenIn(box);
  const enter = (wanted: unknown): Promise<Entered> =>
    new Popup(box, nameOf, chipsOf(box)).pick(wanted, value());
  const keep = (): (() => Promise<unknown>) => {
    const was = value();
    // A text that is no option, such as "Choose…", stood for none.
    return () => enter(was).catch(() => enter(""));
  };
  return { kind: UNOPENED, value, enter, keep };
}

function editable(element: HTMLElement): Control {
  return {
    kind: textKind(),
    value: () => drawnText(element),
    async enter(value) {
      element.focus({ preventScroll: true });
      getSelection()?.selectAllChildren(element);
      // An editor learns of the selection from an event, and hears only of edits that the browser makes.
      await drawn();
      if (element.matches(":focus-within"))
        document.execCommand(value ? "insertText" : "delete", false, `${value}`);
      await drawn();
      element.blur();
    },
    keep() {
      const content = [...element.childNodes].map((node) => node.cloneNode(true));
      return async () => {
        element.replaceChildren(...content);
        typed(element);
        await drawn();
      };
    },
  };
}

/** A slider or a spin button, which the arrow keys move. */
function stepper(element: HTMLElement): Control {
  const { ariaValueMin, ariaValueMax } = element;
  const value = (): number | "" => (element.ariaValueNow ? Number(element.ariaValueNow) : "");
  return {
    kind: numberKind(ariaValueMin && ariaValueMax ? `${ariaValueMin} to ${ariaValueMax}` : undefined),
    value,
    async enter(wanted) {
      const gap = (): number => Number(wanted) - Number(value());
      const way = Math.sign(gap());
      arrive(element);
      for (let step = 0, last: unknown; step < SLIDER_STEPS && gap() * way > 0 && last !== value(); step++) {
        last = value();
        pressKey(element, way > 0 ? "ArrowUp" : "ArrowDown");
        await drawn();
      }
      leave(element);
    },
  };
}
