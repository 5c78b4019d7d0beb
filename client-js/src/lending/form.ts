// A form that the person and the assistant fill in together. It knows no form library.

import { newId } from "../base/ids.ts";
import { isSame } from "../base/json.ts";
import type { JsonSchema, Schema } from "../base/schemas.ts";
import { REDACTED } from "../screen/copier.ts";
import type { Redaction } from "../screen/redaction.ts";
import type { Lent, PageAction, Running } from "./lent.ts";
import type { Question } from "./questions.ts";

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

type Fill = Map<string, { was: unknown; value: unknown }> & { id: string };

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
  readonly #redaction?: Redaction;
  readonly #changed: () => void;
  /** The form as the model last saw it. */
  #shown?: { record: unknown; values: Map<string, unknown> };
  /** Oldest first. A field leaves a fill when anyone else changes it, or when it is saved. */
  #fills: Fill[] = [];
  #marked = new Set<HTMLElement>();
  #saved = new Map<string, unknown>();
  #isSetting = false;

  constructor(form: FormAdapter, redaction: Redaction | undefined, changed: () => void) {
    this.#form = form;
    this.#redaction = redaction;
    this.#changed = changed;
  }

  /** The fields that hold what the assistant put there. */
  get filled(): string[] {
    return [...new Set(this.#fills.flatMap((fill) => [...fill.keys()]))];
  }

  /** `key` names its tools and its part of the screen. */
  lent(key: string, title: string | undefined): Lent {
    const [form, name] = [this, `fill-${key}`];
    const fill: PageAction = {
      name,
      title: "Fill in the form",
      done: () => "Filled in the form",
      description: `Fills in fields of the form on screen${title ? `, "${title}"` : ""}. Give only those to change. The person saves it.`,
      get input() {
        return form.#input() as Schema<never>;
      },
      effect: "reversible",
      run() {},
      runForAssistant: (values, running) => this.#fill(values, running),
    };
    const undo: PageAction = {
      name: `undo-${name}`,
      title: "Undo what the assistant filled in",
      description: "Takes back what you last filled in.",
      effect: "reversible",
      run: this.undo,
    };
    return {
      actions: [fill, this.#fills.length > 0 ? undo : undefined],
      meta: { [key]: () => ({ title, ...this.#describe() }) },
      get unsaved() {
        return form.#form.fields().some((field) => form.#isChanged(field));
      },
      shown: () => {
        this.#shown = { record: this.#form.record(), values: this.#values() };
      },
      undoOf: (_, { after }) => {
        const found = this.#fills.find(({ id }) => id === after);
        return found && (() => this.#takeBack(found));
      },
    };
  }

  #describe(): { values: object; errors?: object } {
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
  #input(): Schema<Record<string, unknown>> {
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

  async #fill(given: Record<string, unknown>, { ask, undoable }: Running): Promise<object> {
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
      const fill = new Map(set.map(({ name, value }) => [name, { was: copyOf(value), value: given[name] }]));
      const id = newId();
      this.#fills.push(Object.assign(fill, { id }));
      undoable({ after: id });
      await this.#set(values);
    }
    const kept = fields.filter(({ name }) => !values.has(name)).map(({ name }) => name);
    return {
      filled: [...values.keys()],
      ...(kept.length > 0 && { keptAsThePersonTyped: kept }),
      errors: this.#describe().errors,
      saved: false,
    };
  }

  /** Takes back the last fill, but for what the person has changed since. */
  readonly undo = (): Promise<void> => this.#takeBack(this.#fills.at(-1));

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

  /** A field that a later fill has changed again stays, and that fill now goes back to what this one found. */
  async #takeBack(fill: Fill | undefined): Promise<void> {
    if (!fill) return;
    const later = this.#fills.slice(this.#fills.indexOf(fill) + 1);
    this.#fills = this.#fills.filter((other) => other !== fill);
    const values = new Map<string, unknown>();
    for (const [name, { was }] of fill) {
      const next = later.find((other) => other.has(name))?.get(name);
      if (next) next.was = was;
      else values.set(name, was ?? "");
    }
    await this.#set(values);
  }

  #values(): Map<string, unknown> {
    return new Map(this.#form.fields().map(({ name, value }) => [name, copyOf(value)]));
  }

  #isChanged({ name, value, initial }: Field): boolean {
    return !isAlike(value, initial) && !(this.#saved.has(name) && isAlike(value, this.#saved.get(name)));
  }

  #isHidden({ name, value, isSecret }: Field): boolean {
    return isSecret || name.split(".").some((part) => this.#redaction?.hides(part, value));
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

function replacing(fields: Field[], given: Record<string, unknown>): Question {
  const quoted = (value: unknown): string => `“${String(value ?? "").slice(0, 80)}”`;
  const changes = fields.map(({ name, label, value }) => [
    label,
    `${quoted(value)} → ${quoted(given[name])}`,
  ]);
  return { label: "replace", text: "Change what you entered?", input: Object.fromEntries(changes) };
}
