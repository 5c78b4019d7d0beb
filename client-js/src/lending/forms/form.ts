// A form that the person and the assistant fill in together. It knows no form library.

import { isRecord, isSame } from "../../base/json.ts";
import type { JsonSchema, Schema } from "../../base/schemas.ts";
import { REDACTED } from "../../screen/copier.ts";
import type { Redaction } from "../../screen/redaction.ts";
import type { Lent, PageAction, Running } from "../lent.ts";
import { focused } from "./events.ts";
import { type Field, type FormAdapter, isAlike, isBlank, schemaOf } from "./field.ts";
import { errorsOf, Filling } from "./filling.ts";
import { type Fill, Fills } from "./fills.ts";

const SHOWN_CHARS = 2_000;

export interface FormLent extends Lent {
  /** The controls that it speaks for. */
  controls(): HTMLElement[];
}

export const undoAction = (key: string): PageAction => ({
  name: `undo-fill-${key}`,
  title: "Undo what the assistant filled in",
  description: "Takes back what you last filled in.",
  effect: "reversible",
});

export class LentForm {
  readonly #form: FormAdapter;
  readonly #redaction?: Redaction;
  readonly #changed: () => void;
  readonly #fills = new Fills();
  /** The form as the model last saw it. */
  #shown?: { record: unknown; fields: Map<string, Field> };
  readonly #saved = new Map<string, unknown>();
  /** Fills and undos take turns. */
  #work: Promise<unknown> = Promise.resolve();
  #isSetting = false;

  constructor(form: FormAdapter, redaction: Redaction | undefined, changed: () => void = () => {}) {
    this.#form = form;
    this.#redaction = redaction;
    this.#changed = changed;
  }

  /** The fields that hold what the assistant put there. */
  get filled(): string[] {
    return this.#fills.names;
  }

  /** Whether the assistant is filling it in, or taking that back. */
  get isBusy(): boolean {
    return this.#isSetting;
  }

  /** The fields that hold something that is not saved. */
  get unsaved(): Field[] {
    return this.#form.fields().filter((field) => this.#isChanged(field));
  }

  /** `key` names its tools and its part of the screen. */
  lent(key: string, description: string, title?: string): FormLent {
    const form = this;
    const fill: PageAction = {
      name: `fill-${key}`,
      title: "Fill in the form",
      done: () => "Filled in the form",
      description,
      get input() {
        return form.#input() as Schema<never>;
      },
      effect: "reversible",
      mend: (given) => this.#withoutPlaceholders(given),
      runForAssistant: (values, running) => this.#inTurn(() => this.#fill(values, running)),
    };
    const undo: PageAction = { ...undoAction(key), run: () => this.#takeBack(this.#fills.last) };
    return {
      actions: [fill, this.#fills.last && undo],
      meta: { [key]: () => ({ title, ...this.describe() }) },
      get unsaved() {
        return form.unsaved.length > 0;
      },
      shown: () => {
        this.refresh();
        const fields = new Map(this.#form.fields().map((field) => [field.name, field]));
        this.#shown = { record: this.#form.record?.(), fields };
      },
      undoOf: (_, { after }) => {
        const found = this.#fills.find(after);
        return found && (() => this.#takeBack(found));
      },
      controls: () => this.#form.fields().flatMap(({ elements }) => elements),
    };
  }

  /** Takes back the last fill, but for what the person has changed since. */
  readonly undo = async (): Promise<void> => void (await this.#takeBack(this.#fills.last));

  /** To be called after each change to the form. */
  readonly refresh = (): void => {
    if (!this.#isSetting && this.#fills.last && this.#prune()) this.#changed();
  };

  /** These fields have been saved, so nothing in them is the assistant's any more. */
  accept(isSaved: (field: Field) => boolean = () => true): void {
    for (const { name, value } of this.#form.fields().filter(isSaved)) this.#saved.set(name, value);
    this.#prune();
    this.#changed();
  }

  /** Gives whether any field has ceased to hold what the assistant put there. */
  #prune(): boolean {
    const before = this.filled.length;
    this.#fills.review(this.#form.fields(), (field) => this.#isChanged(field));
    return this.filled.length < before;
  }

  /** What the model is shown of it. */
  describe(): { values: object; errors?: object } {
    const fields = this.#form.fields();
    const isInCells = ({ name, hasRows }: Field): boolean =>
      !!hasRows && fields.some((cell) => cell.name.startsWith(`${name}.`));
    const values = fields
      .filter((field) => !isInCells(field))
      .map((field) => [field.name, this.#told(field)]);
    return { values: Object.fromEntries(values), errors: errorsOf(fields) };
  }

  #isHidden({ name, value, isSecret }: Field): boolean {
    return isSecret || name.split(/[.[\]]/).some((part) => this.#redaction?.hides(part, value));
  }

  readonly #told = (field: Field): unknown => {
    const { value } = field;
    if (isBlank(value)) return null;
    if (this.#isHidden(field)) return REDACTED;
    const size = JSON.stringify(value)?.length ?? 0;
    return size > SHOWN_CHARS ? `(cut: ${size} characters)` : value;
  };

  /** A model that is shown a note in place of a field's value, and gives that note back, means to leave the field alone. */
  #withoutPlaceholders(given: unknown): object | undefined {
    const kept = Object.entries(isRecord(given) ? given : {}).filter(([name, value]) => {
      const field = this.#shown?.fields.get(name);
      if (!field || value === null || value === field.value) return true;
      // The screen hides such a field even while it is empty.
      return value !== (this.#isHidden(field) ? REDACTED : this.#told(field));
    });
    return kept.length > 0 ? Object.fromEntries(kept) : undefined;
  }

  /** The input of the tool that fills it in. Each value is judged by itself, as it is entered. */
  #input(): Schema<Record<string, unknown>> {
    const json = (): JsonSchema => {
      const settable = this.#form.fields().filter(({ kind, isSecret }) => kind && !isSecret);
      const properties = Object.fromEntries(settable.map((field) => [field.name, schemaOf(field)]));
      return { type: "object", properties, additionalProperties: false };
    };
    const validate = (value: unknown) =>
      isRecord(value) ? { value } : { issues: [{ message: "give an object of fields and their values" }] };
    return {
      "~standard": { version: 1, vendor: "lendhand", validate, jsonSchema: { input: json, output: json } },
    };
  }

  async #fill(given: Record<string, unknown>, { ask, undoable }: Running): Promise<object> {
    const [adapter, shown, filled] = [this.#form, this.#shown, this.filled];
    const check = (): void => {
      if (!shown || !isSame(shown.record, adapter.record?.()))
        throw new Error(
          "The person has opened another form since you saw the page, so nothing was filled in.",
        );
    };
    const isTyped = (field: Field): boolean =>
      !isBlank(field.value) && this.#isChanged(field) && !filled.includes(field.name);
    const filling = new Filling(
      { adapter, shown: shown?.fields ?? new Map(), isTyped, told: this.#told, check },
      ask,
    );
    try {
      return await filling.run(given);
    } finally {
      if (filling.changes.size > 0) undoable({ after: this.#fills.add(filling.changes).id });
    }
  }

  #takeBack(fill: Fill | undefined): Promise<object | undefined> {
    return this.#inTurn(async () => {
      const names = fill ? await this.#fills.takeBack(fill) : [];
      await this.#form.settled(names);
      const fields = this.#form.fields().filter(({ name }) => names.includes(name));
      for (const field of fields) this.#shown?.fields.set(field.name, field);
      const stuck = fields.filter(({ name, value }) => isAlike(value, fill?.changes.get(name)?.value));
      return stuck.length > 0 ? { notUndone: stuck.map(({ name }) => name) } : undefined;
    });
  }

  /** A widget takes the focus as it opens, and the person may be typing their next message. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#work.then(async () => {
      this.refresh();
      const focus = focused();
      this.#isSetting = true;
      try {
        return await work();
      } finally {
        this.#isSetting = false;
        this.#prune();
        const isTaken = this.#form.fields().some(({ elements }) => elements.some((own) => own === focused()));
        if (isTaken || focused() === globalThis.document?.body) focus?.focus({ preventScroll: true });
        this.#changed();
      }
    });
    this.#work = done.catch(() => {});
    return done;
  }

  #isChanged({ name, value, initial }: Field): boolean {
    return !isAlike(value, initial) && !(this.#saved.has(name) && isAlike(value, this.#saved.get(name)));
  }
}
