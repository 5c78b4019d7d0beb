// Gives a field a value of the type that it holds, which its control may not.

import { isRecord } from "../base/json.ts";
import type { JsonSchema } from "../base/schemas.ts";
import { choiceOfValues, UNOPENED } from "../lending/forms/choices.ts";
import { type Control, controlOf, RADIO, TOGGLE } from "../lending/forms/controls.ts";
import { type Field, isAlike, isBlank, type Kind } from "../lending/forms/field.ts";
import { declaredKind, kindLike } from "../lending/forms/kinds.ts";
import { dateOfText, isDay, momentKind, textOfDate } from "../lending/forms/moments.ts";
import { type Drawn, labelOf } from "./elements.ts";

interface Slot extends Drawn {
  held: unknown;
  /** A value of the type that it holds, if it has held any. */
  sample: unknown;
  declared?: JsonSchema;
  get(): unknown;
  set(value: unknown): Promise<void>;
}

interface Holder extends Pick<Field, "enter" | "restore" | "shows"> {
  kind: Kind;
  /** A value that it holds, as the model writes it. */
  told(value: unknown): unknown;
}

/** The library changes lists and objects in place. */
export function copyOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyOf);
  if (!isRecord(value) || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, own]) => [key, copyOf(own)]));
}

export function holderOf(slot: Slot): Holder {
  const { controls, sample, declared, held, set } = slot;
  const isOne =
    controls.length === 1 || [RADIO, TOGGLE].some((like) => controls.every((one) => one.matches(like)));
  const isList = Array.isArray(sample) && !!controls[0]?.matches(TOGGLE);
  const control = isOne ? controlOf(controls, labelOf, isList) : undefined;
  const plain = (kind: Kind): Holder => ({
    kind,
    told: (value) => value,
    enter: (value) =>
      set(value === "" && typeof sample === "number" && !slot.isRegistered ? null : value).then(() => ({})),
    restore: () => set(held === undefined ? "" : held),
  });
  if (sample instanceof Date || control?.moment) return moment(slot, control);
  if (control?.options?.length) return choice(slot, control);
  if (declared) return plain(declaredKind(declared));
  if (control?.kind === UNOPENED && !control.options && !slot.isRegistered) return worked(slot, control);
  const isTyped = !isBlank(sample)
    ? typeof sample !== "string"
    : Array.isArray(sample) || Number.isNaN(sample);
  return plain(isTyped || !control || control.kind === UNOPENED ? kindLike(sample) : control.kind);
}

/** Through its control, so that the app's own `onChange` makes the value, and a widget with a state of its own shows it. */
function worked({ held, get, set }: Slot, control: Control): Holder {
  const shows = control.value();
  return {
    kind: control.kind,
    told: (value) => value,
    shows,
    enter: async (value) => (await control.enter(value)) ?? {},
    async restore() {
      if (control.kind !== UNOPENED) await control.enter(shows);
      if (get() !== held) await set(held === undefined ? "" : held);
    },
  };
}

function choice(slot: Slot, control: Control): Holder {
  const { sample, declared, controls, isRegistered, held, get, set } = slot;
  const { options = [], isMany = false } = control;
  const types = JSON.stringify(declared ?? {});
  const holdsNumbers =
    typeof [sample].flat()[0] === "number" || /"(number|integer)"|"(enum":\[|const":)-?\d/.test(types);
  const open = options.filter(({ value }) => value !== "");
  const each = (value: unknown, change: (one: unknown) => unknown): unknown =>
    Array.isArray(value) ? value.map(change) : change(value);
  const textOf = (one: unknown): string => open.find(({ value }) => value === String(one))?.text ?? "";
  const widget = worked(slot, control);
  // The library finds a radio button, a checkbox or one of several options only by a string.
  const isByString = isMany || !controls[0]?.matches("select");
  return {
    kind: choiceOfValues(open, isMany, holdsNumbers),
    told: widget.told,
    shows: widget.shows,
    async enter(value) {
      if (isRegistered) return set(isByString ? each(value, String) : value).then(() => ({}));
      const picked = each(value, textOf);
      await control.enter(picked);
      if (isAlike(get(), held) || (holdsNumbers && isAlike(get(), value))) await set(value);
      return isAlike(get(), value) ? {} : { picked };
    },
    restore: isRegistered ? () => set(held === undefined ? "" : held) : widget.restore,
  };
}

function moment(slot: Slot, control: Control | undefined): Holder {
  const { sample, isRegistered, held, get, set } = slot;
  const date = sample instanceof Date ? (Number.isNaN(+sample) ? new Date(0) : sample) : undefined;
  const type = control?.moment ?? (date && !isDay(date) ? "datetime-local" : "date");
  const told = (value: unknown): unknown => (value instanceof Date ? textOfDate(value, type) : value);
  const kind = momentKind(type);
  if (isRegistered || !date) {
    const [shows, widget] = [control?.value(), control && worked(slot, control)];
    // The library makes the value from the control's text, as it does when the person types.
    if (isRegistered || !widget) {
      const enter = (text: unknown): Promise<object> => set(text).then(() => ({}));
      return { kind, told, shows, enter, restore: () => set(shows || (held === undefined ? "" : held)) };
    }
    const enter = async (text: unknown): Promise<object> => {
      await widget.enter(text);
      if (get() instanceof Date && text && control?.value() !== text)
        await set(dateOfText(`${text}`, type, new Date(0)));
      return {};
    };
    return { ...widget, told, enter };
  }
  // A picker with no control of the browser's may be for a day, though its value has a time, as `new Date()` has.
  const typeOf = (text: string): typeof type =>
    control?.moment ? type : /\d[:hH]\d\d|\d ?[ap]m/i.test(text) ? "datetime-local" : "date";
  return {
    kind: { ...kind, read: (given) => momentKind(typeOf(String(given))).read(given) },
    told,
    async enter(text) {
      const value = text ? dateOfText(`${text}`, typeOf(`${text}`), date) : null;
      await set(value);
      return { picked: told(value) };
    },
    restore: () => set(held ?? null),
  };
}
