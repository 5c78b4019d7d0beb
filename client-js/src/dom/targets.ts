// What a control acts on, beyond what the person reads: its address, its value, and its form's hidden ids.

import type { Found } from "./handles.ts";
import { formSentBy } from "./kinds.ts";

const NAMES_A_RECORD = /(^|[^a-z])ids?\b|Ids?\b|^_method$/;

/** A page may reuse an element for another record, so where each control leads is noted as it is read. */
export function targetsOf(controls: Found[]): Map<Found, string> {
  const forms = new Map<HTMLFormElement, string>();
  const ofForm = (form: HTMLFormElement): string => {
    const hidden = forms.has(form) ? [] : [...form.querySelectorAll<HTMLInputElement>("[type=hidden]")];
    const ids = hidden.filter(({ name }) => NAMES_A_RECORD.test(name)).map(({ value }) => value);
    const target = forms.get(form) ?? `${form.getAttribute("action")} ${ids}`;
    forms.set(form, target);
    return target;
  };
  const ofControl = ({ element, kind }: Found): string => {
    if (kind !== "button") return element.getAttribute("href") ?? "";
    const form = formSentBy(element);
    return `${["formaction", "value", "data-id"].map((name) => element.getAttribute(name))} ${form && ofForm(form)}`;
  };
  return new Map(controls.map((control) => [control, ofControl(control)]));
}
