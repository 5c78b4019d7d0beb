// A form that the person and the assistant fill in together. It knows no form library.

import { REDACTED } from "../screen/copier.ts";
import type { Redaction } from "../screen/redaction.ts";
import type { JsonSchema, Schema } from "../base/schemas.ts";
import { isSame } from "./rebase.ts";

const MARK = "data-lendhand-filled";
const SHOWN_CHARS = 2_000;

export interface Field {
  /** A path, such as `address.city`. */
  name: string;
  label: string;
  value: unknown;
  initial: unknown;
  error: string | undefined;
  /** Absent if it cannot be set. */
  schema: JsonSchema | undefined;
  isSecret: boolean;
  elements: HTMLElement[];
}

/** What is needed of a form library. */
export interface FormAdapter {
  /** Those that are mounted. */
  fields(): Field[];
  /** It changes when the form is given another record. */
  record(): unknown;
  /** Sets them as the person would, and checks them. */
  set(values: Map<string, unknown>): Promise<void>;
}

const isBlank = (value: unknown): boolean =>
  value == null || value === "" || Number.isNaN(value) || (Array.isArray(value) && value.length === 0);
/** A control may hold "5" for 5. */
const isAlike = (first: unknown, second: unknown): boolean =>
  isSame(first, first instanceof Date && typeof second === "string" ? new Date(second) : second) ||
  (isBlank(first) && isBlank(second)) ||
  (first === false && isBlank(second)) ||
  (typeof first !== "object" && typeof second !== "object" && String(first) === String(second));

export class LentForm {
  readonly #form: FormAdapter;
  readonly #redaction: () => Redaction;
  readonly #changed: () => void;
  /** The form as the model last saw it. */
  #shown?: { record: unknown; values: Map<string, unknown> };
  /** Oldest first. A field leaves a fill when anyone else changes it, or when it is saved. */
  #fills: Map<string, { was: unknown; value: unknown }>[] = [];
  #marked = new Set<HTMLElement>();
  #saved = new Map<string, unknown>();
  #isSetting = false;

  constructor(form: FormAdapter, redaction: () => Redaction, changed: () => void) {
    this.#form = form;
    this.#redaction = redaction;
    this.#changed = changed;
  }

  /** The fields that hold what the assistant put there. */
  get filled(): string[] {
    return [...new Set(this.#fills.flatMap((fill) => [...fill.keys()]))];
  }

  readonly isUnsaved = (): boolean => this.#form.fields().some((field) => this.#isChanged(field));

  readonly witness = (): void => {
    this.#shown = { record: this.#form.record(), values: this.#values() };
  };

  describe(): { values: object; errors?: object } {
    const fields = this.#form.fields();
    const shown = (field: Field): unknown => {
      if (isBlank(field.value)) return null;
      const size = JSON.stringify(field.value)?.length ?? 0;
      return this.#isHidden(field)
        ? REDACTED
        : size > SHOWN_CHARS
          ? `(cut: ${size} characters)`
          : field.value;
    };
    const errors = fields.flatMap(({ name, error }) => (error ? [[name, error]] : []));
    return {
      values: Object.fromEntries(fields.map((field) => [field.name, shown(field)])),
      errors: errors.length > 0 ? Object.fromEntries(errors) : undefined,
    };
  }

  /** The input of the tool that fills it in. The form's own rules judge the values once they are in. */
  input(): Schema<Record<string, unknown>> {
    const settable = (): Field[] => this.#form.fields().filter(({ schema, isSecret }) => schema && !isSecret);
    const properties = Object.fromEntries(settable().map(({ name, schema }) => [name, schema]));
    const json = (): JsonSchema => ({ type: "object", properties, additionalProperties: false });
    const validate = (given: unknown) => {
      const value: Record<string, unknown> = Object(given);
      const names = new Set(settable().map(({ name }) => name));
      const unknown = Object.keys(value).filter((name) => !names.has(name));
      const issues = unknown.map((name) => ({ path: [name], message: "the form has no such field to set" }));
      return issues.length > 0 ? { issues } : { value };
    };
    return {
      "~standard": { version: 1, vendor: "lendhand", validate, jsonSchema: { input: json, output: json } },
    };
  }

  async fill(given: Record<string, unknown>, ask: (question: string) => Promise<boolean>): Promise<object> {
    const shown = this.#shown;
    const changing = (): Field[] => {
      if (!shown || !isSame(shown.record, this.#form.record())) {
        throw new Error(
          "The person has opened another form since you saw the page, so nothing was filled in.",
        );
      }
      const isNew = ({ name, value }: Field): boolean =>
        Object.hasOwn(given, name) && !isAlike(value, given[name]);
      return this.#form.fields().filter(isNew);
    };
    const isAsShown = ({ name, value }: Field): boolean => isAlike(value, shown?.values.get(name));
    const isTyped = (field: Field): boolean =>
      !isBlank(field.value) && this.#isChanged(field) && !this.filled.includes(field.name);

    const typed = changing().filter((field) => isAsShown(field) && isTyped(field));
    const mayReplace = typed.length === 0 || (await ask(replacing(typed, given)));
    const fields = changing();
    const set = fields.filter((field) => isAsShown(field) && (mayReplace || !isTyped(field)));
    const values = new Map(set.map(({ name }) => [name, given[name]]));
    if (set.length > 0) {
      this.#fills.push(
        new Map(set.map(({ name, value }) => [name, { was: copyOf(value), value: given[name] }])),
      );
      await this.#set(values);
    }
    const kept = fields.filter(({ name }) => !values.has(name)).map(({ name }) => name);
    return {
      filled: [...values.keys()],
      ...(kept.length > 0 && { keptAsThePersonTyped: kept }),
      errors: this.describe().errors,
      saved: false,
    };
  }

  /** Takes back the last fill, but for what the person has changed since. */
  readonly undo = async (): Promise<void> => {
    const last = this.#fills.pop();
    if (last) await this.#set(new Map([...last].map(([name, { was }]) => [name, was ?? ""])));
  };

  /** To be called after each change to the form. */
  readonly refresh = (): void => {
    if (this.#isSetting) return;
    const [fields, before] = [this.#form.fields(), this.filled];
    const holds = (name: string): boolean => {
      const field = fields.find((field) => field.name === name);
      const last = this.#fills.findLast((fill) => fill.has(name))?.get(name);
      return !!field && isAlike(field.value, last?.value) && this.#isChanged(field);
    };
    const lost = before.filter((name) => !holds(name));
    for (const fill of this.#fills) for (const name of lost) fill.delete(name);
    this.#fills = this.#fills.filter(({ size }) => size > 0);
    const filled = this.filled;
    this.#mark(fields.filter(({ name }) => filled.includes(name)).flatMap(({ elements }) => elements));
    if (lost.length > 0) this.#changed();
  };

  /** The form has been saved, so nothing in it is the assistant's any more. */
  accept(): void {
    this.#saved = this.#values();
    this.#fills = [];
    this.#mark([]);
    this.#changed();
  }

  #values(): Map<string, unknown> {
    return new Map(this.#form.fields().map(({ name, value }) => [name, copyOf(value)]));
  }

  #isChanged({ name, value, initial }: Field): boolean {
    return !isAlike(value, initial) && !(this.#saved.has(name) && isAlike(value, this.#saved.get(name)));
  }

  #isHidden({ name, value, isSecret }: Field): boolean {
    const { hides } = this.#redaction();
    return isSecret || name.split(".").some((part) => hides(part, value));
  }

  async #set(values: Map<string, unknown>): Promise<void> {
    this.#isSetting = true;
    try {
      await this.#form.set(values);
    } finally {
      this.#isSetting = false;
    }
    for (const [name, value] of values) this.#shown?.values.set(name, value);
    this.refresh();
    this.#changed();
  }

  #mark(elements: HTMLElement[]): void {
    const marked = new Set(elements);
    for (const element of new Set([...this.#marked, ...marked])) {
      element.toggleAttribute(MARK, marked.has(element));
      element.style.boxShadow = marked.has(element) ? "var(--lendhand-filled, 0 0 0 3px #a78bfa88)" : "";
    }
    this.#marked = marked;
  }
}

/** A form library may change a list in place. */
function copyOf(value: unknown): unknown {
  return Array.isArray(value) ? [...value] : value;
}

function replacing(fields: Field[], given: Record<string, unknown>): string {
  const quoted = (value: unknown): string => `“${String(value ?? "").slice(0, 80)}”`;
  const changes = fields.map(
    ({ name, label, value }) => `${label}: ${quoted(value)} to ${quoted(given[name])}`,
  );
  return `Change what you entered? ${changes.join("; ")}`;
}
