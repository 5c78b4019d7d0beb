// What a form's own controls say about a field: its label, and the values that it takes.

import type { JsonSchema } from "../base/schemas.ts";

const FORMATS: Record<string, string> = {
  date: "as 2031-03-04",
  "datetime-local": "as 2031-03-04T09:30",
  time: "as 09:30",
  month: "as 2031-03",
};
const OPTIONS_NAMED = 60;

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** Less the text of any control that is inside the label. */
export function labelOf(element: HTMLElement | undefined): string | undefined {
  const label = (element as Control | undefined)?.labels?.[0]?.cloneNode(true) as HTMLElement | undefined;
  for (const inner of label?.querySelectorAll("select, textarea, button, [role=alert]") ?? []) inner.remove();
  return (
    (element?.getAttribute("aria-label") ?? label?.textContent)?.replace(/\s+/g, " ").trim() || undefined
  );
}

export function isPassword([element]: HTMLElement[]): boolean {
  const { type, autocomplete = "" } = (element ?? {}) as Partial<HTMLInputElement>;
  return type === "password" || /password|one-time-code|cc-(number|csc)/.test(autocomplete);
}

export function isLocked(elements: HTMLElement[]): boolean {
  const locks = ":disabled, [readonly], [type=file], [type=hidden]";
  return elements.length > 0 && elements.every((element) => element.matches(locks));
}

/** A field with no control of the browser's takes what it holds now. */
export function schemaOf(elements: HTMLElement[], value: unknown, label: string | undefined): JsonSchema {
  const [first] = elements as Control[];
  const described = (schema: JsonSchema, hint?: string): JsonSchema => {
    const description = [label, hint].filter(Boolean).join(", ");
    return description ? { ...schema, description } : schema;
  };
  const choice = (options: [value: string, text: string | undefined][], isMany: boolean): JsonSchema => {
    const isNumeric = typeof value === "number" && options.every(([own]) => String(Number(own)) === own);
    const one = { enum: [...new Set(options.map(([own]) => (isNumeric ? Number(own) : own)))] };
    const named = options.filter(([own, text]) => text && text.toLowerCase() !== own.toLowerCase());
    const hint = named.slice(0, OPTIONS_NAMED).map(([own, text]) => `${own} is ${text}`);
    return described(isMany ? { type: "array", items: one } : one, hint.join("; "));
  };
  if (first?.matches("select")) {
    const { options, multiple } = first as HTMLSelectElement;
    const open = [...options].filter((option) => option.value && !option.disabled);
    if (open.length > 0)
      return choice(
        open.map((option) => [option.value, option.text]),
        multiple,
      );
  }
  if (first?.type === "radio" || (first?.type === "checkbox" && elements.length > 1)) {
    return choice(
      (elements as Control[]).map((one) => [one.value, labelOf(one)]),
      first.type === "checkbox",
    );
  }
  if (first?.type === "checkbox" || typeof value === "boolean") return described({ type: "boolean" });
  if (
    first?.type === "number" ||
    first?.type === "range" ||
    (typeof value === "number" && !Number.isNaN(value))
  ) {
    return described({ type: "number" });
  }
  if (Array.isArray(value)) return described({ type: "array", items: {} });
  return described({ type: "string" }, FORMATS[first?.type ?? ""]);
}
