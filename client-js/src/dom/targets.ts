// What a control acts on, beyond what the person reads: its address, its value, and its form's hidden ids.

import type { Found } from "./handles.ts";
import { formSentBy } from "./kinds.ts";

const OWN = ["formaction", "value", "data-id"];
const NAMES_A_RECORD = /(^|[^a-z])ids?\b|Ids?\b|^_method$/;

/** A page may reuse an element for another record, so where each control leads is noted as it is read. */
export function targetsOf(controls: Found[]): Map<Found, string> {
  const hidden = [...document.querySelectorAll<HTMLInputElement>("input[type=hidden]")];
  const ids = Map.groupBy(
    hidden.filter(({ name }) => NAMES_A_RECORD.test(name)),
    ({ form }) => form,
  );
  const written = new Map([...ids].map(([form, inputs]) => [form, inputs.map(({ value }) => value).join()]));
  const ofControl = ({ element, kind, path }: Found): string => {
    if (kind !== "button") return path ?? element.getAttribute("href") ?? "";
    const form = formSentBy(element);
    const own = element.hasAttributes() ? OWN.map((name) => element.getAttribute(name) ?? "").join("") : "";
    return `${own} ${form?.getAttribute("action")} ${form && written.get(form)}`;
  };
  return new Map(controls.map((control) => [control, ofControl(control)]));
}
