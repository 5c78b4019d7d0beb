// Filling in saves nothing. These are the controls for which that may not hold, and the guard on all others.

import { isSearch } from "../../lending/forms/controls.ts";
import { closest, parentOf } from "../tree.ts";

/** A button that holds a value, or belongs to a control, saves nothing. */
const BUTTONS = `:is(button, [role=button], input:is([type=submit], [type=button], [type=image])):not(
  [role=combobox], [role=checkbox], [role=switch], [role=radio], [role=tab], [aria-haspopup], [tabindex="-1"])`;
const WRITES = ["post", "put", "patch", "delete"]
  .flatMap((verb) => [`[hx-${verb}]`, `[data-hx-${verb}]`])
  .join();
export const ROW = "tr, [role=row], li";
const BOUNDS = "dialog, [role=dialog], section, article, main, body";
const HEADINGS = "h1, h2, h3, h4, h5, h6";

export function formOf(element: HTMLElement): HTMLFormElement | undefined {
  return (element as HTMLInputElement).form ?? (closest(element, "form") as HTMLFormElement | undefined);
}

/** It only looks something up. */
export function isLookup(element: HTMLElement): boolean {
  return isSearch(element) || !!formOf(element)?.matches("[method=get i], [role=search], search *");
}

/** Its own markup says so, as in `onchange="save()"`, htmx's and Stimulus's attributes, and Rails' `data-remote`. */
function saysSo(element: Element): boolean {
  const isOnChange = ({ name, value }: Attr): boolean =>
    /auto-?(save|submit)/i.test(name + (name === "data-controller" ? value : "")) ||
    (/^(on|@|x-on:|wire:)(change|input|blur)/.test(name) && /submit|save|fetch|ajax|post\b/i.test(value)) ||
    (name === "data-action" && /(change|input|blur|keyup)->\S*(submit|save)/i.test(value)) ||
    (/^(data-)?hx-trigger$/.test(name) && /change|input|keyup|blur/.test(value) && element.matches(WRITES));
  const isOwnRequest = element.matches(`${WRITES}, [data-remote=true]`) && element.localName !== "form";
  return isOwnRequest || [...element.attributes].some(isOnChange);
}

const follows = (first: Element, second: Element): boolean =>
  !!(first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING);

/** The first button that comes after it, under the same heading. */
export function buttonAfter(element: HTMLElement): Element | undefined {
  for (let at = parentOf(element); at; at = parentOf(at)) {
    const inner = hostIn(at, element);
    const next = [...at.querySelectorAll(`${BUTTONS}, ${HEADINGS}`)].find(
      (other) => follows(inner, other) && other.checkVisibility(),
    );
    if (next || at.matches(BOUNDS)) return next?.matches(HEADINGS) ? undefined : next;
  }
  return undefined;
}

/** What stands for `inner` in the tree that `outer` is in. */
function hostIn(outer: Element, inner: Element): Element {
  const { host } = inner.getRootNode() as Partial<ShadowRoot>;
  return !host || inner.getRootNode() === outer.getRootNode() ? inner : hostIn(outer, host);
}

/** Whether a button is there to save it. */
export function hasButton(element: HTMLElement): boolean {
  const form = formOf(element);
  const isInForm =
    form?.querySelector(BUTTONS) || [...(form?.elements ?? [])].some((own) => own.matches(BUTTONS));
  return !!(isInForm || buttonAfter(element));
}

/** No script can be read for what it will do, so a control that no button would save is taken to save itself. */
export function savesAtOnce(element: HTMLElement, isText: boolean): boolean {
  const form = formOf(element);
  if (saysSo(element) || (form && saysSo(form))) return true;
  if (isLookup(element)) return false;
  if (form?.querySelector(BUTTONS)) return false;
  // A row's buttons are for other things, such as deleting it.
  const row = !closest(element, "dialog, [role=dialog]") && closest(element, ROW);
  if (row && !(form && hasButton(element) && !row.contains(form)))
    return !isText || !row.querySelector(BUTTONS);
  return !isText && !hasButton(element);
}

/** Holds back any form that is submitted during `work`, and gives what lets it go. */
export async function holdingSubmits<Result>(
  element: HTMLElement,
  work: () => Promise<Result>,
): Promise<{ result: Result; submit?: () => void }> {
  let submit: (() => void) | undefined;
  let isByPerson = false;
  const end = new AbortController();
  const hold = (event: Event): void => {
    const [form, { submitter }] = [event.target as HTMLFormElement, event as SubmitEvent];
    // The person's own click or Enter, while a list is being waited for.
    if (isByPerson) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    submit = () => HTMLFormElement.prototype.requestSubmit.call(form, submitter);
  };
  const hear = ({ isTrusted }: Event): void => {
    isByPerson = isTrusted;
    setTimeout(() => {
      isByPerson = false;
    });
  };
  const listening = { capture: true, signal: end.signal };
  for (const root of new Set([window, element.getRootNode()]))
    root.addEventListener("submit", hold, listening);
  for (const type of ["click", "keypress"]) addEventListener(type, hear, listening);
  // `submit()` sends no event.
  const forms = [...new Set([...document.forms, formOf(element)])].filter(
    (form): form is HTMLFormElement => !!form && !Object.hasOwn(form, "submit"),
  );
  for (const form of forms)
    form.submit = () => {
      submit = () => HTMLFormElement.prototype.submit.call(form);
    };
  try {
    return { result: await work(), submit };
  } finally {
    end.abort();
    for (const form of forms) Reflect.deleteProperty(form, "submit");
  }
}
