// One call that fills a form in. It enters what it may, reads it all back, and says what became of each value.

import { failure } from "../../base/errors.ts";
import type { Ask } from "../questions.ts";
import { type Entered, type Field, type FormAdapter, isAlike, isBlank } from "./field.ts";
import type { Fill } from "./fills.ts";
import { resized, surplus, unresized } from "./rows.ts";

const QUOTED_CHARS = 80;

/** The form, as a call needs to know it. */
export interface Filled {
  adapter: FormAdapter;
  /** The fields as the model last saw them. */
  shown: Map<string, Field>;
  /** Whether what it holds is the person's own, and not saved. */
  isTyped(field: Field): boolean;
  /** Its value, as the model may know it. */
  told(field: Field): unknown;
  /** Throws if it is no longer the form that the model saw. */
  check(): void;
}

interface Wish extends Entered {
  /** As it was before. */
  field: Field;
  given: unknown;
  value: unknown;
}

export class Filling {
  /** What can be taken back. */
  readonly changes: Fill["changes"] = new Map();
  readonly #form: Filled;
  readonly #ask: Ask;
  readonly #filled: string[] = [];
  readonly #readBack = new Map<string, unknown>();
  readonly #suggested = new Map<string, string[]>();
  readonly #notFilled = new Map<string, string>();
  readonly #kept: string[] = [];
  readonly #declined: string[] = [];
  readonly #sent: string[] = [];

  constructor(form: Filled, ask: Ask) {
    this.#form = form;
    this.#ask = async (question) => {
      const isYes = await ask(question);
      form.check();
      return isYes;
    };
  }

  async run(given: Record<string, unknown>): Promise<object> {
    this.#form.check();
    const values = new Map<string, unknown>();
    for (const [name, value] of Object.entries(given)) await this.#spread(name, value, values);
    const wishes = await this.#allowed(this.#read(values));
    const entered = await this.#enter(wishes);
    await this.#form.adapter.settled(entered.map(({ field }) => field.name));
    const held = entered.filter(({ submit, field }) => submit && !field.savesAtOnce);
    const refused = (await this.#maySave(held)) ? [] : held;
    for (const { field } of refused) await field.restore();
    const stay = entered.filter((wish) => !refused.includes(wish));
    await this.#readAllBack(stay);
    const result = this.#result();
    stay.findLast(({ submit }) => submit)?.submit?.();
    return result;
  }

  get #fields(): Map<string, Field> {
    return new Map(this.#form.adapter.fields().map((field) => [field.name, field]));
  }

  #isAsShown({ name, value }: Field): boolean {
    return isAlike(value, this.#form.shown.get(name)?.value);
  }

  /** Gives each field its own value, out of the objects and lists that hold them. */
  async #spread(name: string, value: unknown, values: Map<string, unknown>): Promise<void> {
    const field = this.#fields.get(name);
    const hasCells = (): boolean => [...this.#fields.keys()].some((other) => other.startsWith(`${name}.`));
    const inner = field?.hasRows && field.kind ? [value ?? []].flat() : value;
    if (field?.hasRows && field.kind) {
      if (!(await this.#resize(field, inner as unknown[]))) return;
      if (isBlank(inner)) return;
    } else if (field || typeof value !== "object") return void values.set(name, value);
    if (!hasCells()) return void values.set(name, inner);
    for (const [key, own] of Object.entries(inner ?? {})) await this.#spread(`${name}.${key}`, own, values);
  }

  async #resize(list: Field, given: unknown[]): Promise<boolean> {
    const { name } = list;
    const { adapter, shown, isTyped } = this.#form;
    const rows = list.value as unknown[];
    if (rows.length === given.length) return true;
    const cellsOf = (path: string): Field[] =>
      adapter.fields().filter((field) => `${field.name}.`.startsWith(`${path}.`) && !field.hasRows);
    const isShrinking = given.length < rows.length;
    const isAsShown = (): boolean =>
      Object(shown.get(name)?.value ?? []).length === Object(this.#fields.get(name)?.value).length &&
      (!isShrinking || cellsOf(name).every((cell) => this.#isAsShown(cell)));
    const lost = surplus(rows, given).flatMap((at) => cellsOf(`${name}.${at}`).filter(isTyped));
    const wishes = lost.map((field) => ({ field, given: "", value: "" }));
    if (!isAsShown() || !(await this.#mayReplace(wishes)) || !isAsShown()) {
      this.#kept.push(name);
      return false;
    }
    const known = new Set(isShrinking ? [] : this.#fields.keys());
    await list.enter(resized(this.#fields.get(name)?.value as unknown[], given));
    for (const [own, field] of this.#fields)
      if (own === name || (own.startsWith(`${name}.`) && !known.has(own)))
        shown.set(own, isShrinking ? field : { ...field, initial: field.value });
    const left = this.#fields.get(name)?.value as unknown[];
    const back = async (): Promise<unknown> => {
      const now = this.#fields.get(name);
      const before = now && unresized(now.value as unknown[], rows, left);
      return before && now.enter(before);
    };
    this.changes.set(name, { value: left, elements: [], back });
    this.#filled.push(name);
    return true;
  }

  /** In the form's order, since one field may decide what a later one takes. */
  #read(values: Map<string, unknown>): Wish[] {
    const fields = this.#fields;
    const settable = [...fields.values()].filter(({ kind, isSecret }) => kind && !isSecret);
    for (const name of values.keys()) {
      if (settable.some((field) => field.name === name)) continue;
      const others = settable.map((field) => field.name).join(", ");
      const reason = fields.has(name)
        ? "You may not set it."
        : `There is no such field. The form has: ${others}.`;
      this.#notFilled.set(name, reason);
    }
    return settable
      .filter(({ name }) => values.has(name))
      .flatMap((field) => {
        const given = values.get(field.name);
        try {
          if (this.#form.shown.get(field.name)?.identity !== field.identity)
            throw new Error("It is not the field that you saw: the page has changed since.");
          const value = field.kind?.read(given);
          return isAlike(field.value, value) ? [] : { field, given, value };
        } catch (error) {
          this.#notFilled.set(field.name, failure(error).error);
          return [];
        }
      });
  }

  /** What the person typed since the model saw the form stays. What they typed before goes only if they agree. */
  async #allowed(wishes: Wish[]): Promise<Wish[]> {
    const { shown, isTyped } = this.#form;
    const free = (): Wish[] => {
      const fields = this.#fields;
      return wishes.filter(({ field }) => {
        const now = fields.get(field.name);
        return !!now && now.identity === field.identity && this.#isAsShown(now);
      });
    };
    const typed = free().filter(({ field }) => !field.savesAtOnce && isTyped(shown.get(field.name) ?? field));
    const kept = (await this.#mayReplace(typed)) ? [] : typed;
    const saving = free().filter(({ field }) => field.savesAtOnce);
    const declined = (await this.#maySave(saving)) ? [] : saving;
    const open = wishes.filter((wish) => !declined.includes(wish));
    const isAgreed = (wish: Wish): boolean => !wish.field.savesAtOnce || saving.includes(wish);
    const allowed = free().filter((wish) => open.includes(wish) && !kept.includes(wish) && isAgreed(wish));
    this.#kept.push(...open.filter((wish) => !allowed.includes(wish)).map(({ field }) => field.name));
    return allowed;
  }

  async #mayReplace(wishes: Wish[]): Promise<boolean> {
    const question = { label: "replace", text: "Change what you entered?" } as const;
    return wishes.length === 0 || this.#ask({ ...question, input: changesOf(wishes, QUOTED_CHARS) });
  }

  async #maySave(wishes: Wish[]): Promise<boolean> {
    if (wishes.length === 0) return true;
    const isYes = await this.#ask({
      text: this.#form.adapter.savingQuestion?.() ?? "",
      input: changesOf(wishes),
    });
    (isYes ? this.#sent : this.#declined).push(...wishes.map(({ field }) => field.name));
    return isYes;
  }

  async #enter(wishes: Wish[]): Promise<Wish[]> {
    // One field's change may change another, so only an event tells that the person has.
    const [touched, end] = [new Set<unknown>(), new AbortController()];
    const hear = (event: Event): void => void (event.isTrusted && touched.add(event.composedPath()[0]));
    globalThis.addEventListener?.("input", hear, { capture: true, signal: end.signal });
    const entered: Wish[] = [];
    for (const wish of wishes) {
      const { name } = wish.field;
      const now = wish.field.again?.() ?? this.#fields.get(name);
      try {
        if (!now?.kind) throw new Error("It was taken away or locked when an earlier field changed.");
        if (now.elements.some((element) => touched.has(element))) this.#kept.push(name);
        else entered.push({ ...wish, ...(await now.enter(now.kind.read(wish.given))) });
      } catch (error) {
        await this.#giveUp(wish, failure(error).error);
      }
    }
    end.abort();
    return entered;
  }

  async #giveUp({ field }: Wish, reason: string): Promise<void> {
    this.#notFilled.set(field.name, reason);
    const now = this.#fields.get(field.name);
    if (!now || isAlike(now.value, field.value)) return;
    await field.restore().catch(() => {});
    const left = this.#fields.get(field.name);
    if (left && !isAlike(left.value, field.value))
      this.#notFilled.set(
        field.name,
        `${reason} It could not be put back, and now holds ${JSON.stringify(this.#form.told(left))}.`,
      );
  }

  async #readAllBack(wishes: Wish[]): Promise<void> {
    const fields = this.#fields;
    for (const wish of wishes) {
      const { field, given, value, picked = value } = wish;
      const [{ name }, now] = [field, fields.get(field.name)];
      const isTaken = !now || [now.value, now.shows ?? now.value].some((own) => isAlike(own, picked));
      if (!isTaken && (isBlank(now.value) || isAlike(now.value, field.value))) {
        await this.#giveUp(
          wish,
          isBlank(wish.picked) || !isBlank(now.value)
            ? `It did not take the value, and holds ${JSON.stringify(this.#form.told(field))}.`
            : "The option was clicked, and the field does not show whether it took it. Ask the person to look.",
        );
        continue;
      }
      if (!this.#filled.includes(name)) this.#filled.push(name);
      if (!now) continue;
      if (!isAlike(now.value, given)) this.#readBack.set(name, this.#form.told(now));
      if (wish.suggested?.length) this.#suggested.set(name, wish.suggested);
      this.#form.shown.set(name, now);
      // To take back what has been saved would be to save again.
      if (this.#sent.includes(name)) continue;
      const resize = this.changes.get(name);
      this.changes.set(name, {
        value: now.value,
        elements: now.elements,
        back: () => field.restore().then(resize?.back),
      });
    }
  }

  #result(): object {
    const notFilled = Object.fromEntries(this.#notFilled);
    if (this.#filled.length === 0 && this.#declined.length > 0) return { declined: true };
    if (this.#filled.length + this.#kept.length === 0 && this.#notFilled.size > 0) {
      const reasons = [...this.#notFilled].map(([name, reason]) => `${name}: ${reason}`);
      throw new Error(`Nothing was filled in. ${reasons.join(" ")}`);
    }
    const fields = [...this.#fields.values()];
    const needed = fields.filter(({ isRequired, value }) => isRequired && isAlike(value, ""));
    const sent = this.#sent.filter((name) => this.#filled.includes(name));
    const more = {
      readBack: Object.fromEntries(this.#readBack),
      notFilled,
      suggestedInstead: Object.fromEntries(this.#suggested),
      keptAsThePersonTyped: this.#kept,
      declinedByThePerson: this.#declined,
      errors: errorsOf(fields) ?? {},
      stillNeeded: needed.map(({ name }) => name),
      appliedAtOnce: sent,
    };
    return {
      filled: this.#filled,
      ...Object.fromEntries(Object.entries(more).filter(([, some]) => Object.keys(some).length > 0)),
      ...((sent.length === 0 || sent.length < this.#filled.length) && { saved: false }),
    };
  }
}

export function errorsOf(fields: Field[]): object | undefined {
  const errors = fields.flatMap(({ name, error }) => (error ? [[name, error]] : []));
  return errors.length > 0 ? Object.fromEntries(errors) : undefined;
}

/** For a card: what each field holds, and what it would. */
function changesOf(wishes: Wish[], most?: number): object {
  const quoted = (value: unknown): string =>
    typeof value === "boolean" ? (value ? "☑" : "☐") : `“${String(value ?? "").slice(0, most)}”`;
  const labelled = Map.groupBy(wishes, ({ field }) => field.label ?? field.name);
  const changes = [...labelled].flatMap(([label, alike]) =>
    alike.map(({ field, value }, at) => [
      alike.length > 1 ? `${label} ${at + 1}` : label,
      `${quoted(field.value)} → ${quoted(value)}`,
    ]),
  );
  return Object.fromEntries(changes);
}
