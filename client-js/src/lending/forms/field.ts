// What is needed of a form, whether a library holds its values or the page does.

import { isRecord } from "../../base/json.ts";
import type { JsonSchema } from "../../base/schemas.ts";

/** The values that a field takes. */
export interface Kind {
  schema: JsonSchema;
  /** Tells the model how to write one. */
  hint?: string;
  /** Gives the value as the field would hold it. Throws the reason if it has no reading, or more than one. */
  read(given: unknown): unknown;
}

/** What came of entering a value. */
export interface Entered {
  /** The option that was picked, where the options were not known before. */
  picked?: unknown;
  /** What a box that takes any text offered in its place. */
  suggested?: string[];
  /** The page tried to submit a form, and was held back. This lets it go. */
  submit?(): void;
}

/** A field at one moment. */
export interface Field {
  /** A path, such as `address.city`. */
  name: string;
  label: string | undefined;
  /** As JSON holds it, and as the model writes it. */
  value: unknown;
  initial: unknown;
  /** What its control shows, where that may be another thing than its value. */
  shows?: unknown;
  error: string | undefined;
  /** Absent if it cannot be set. */
  kind: Kind | undefined;
  isSecret: boolean;
  isRequired?: boolean;
  /** Its value is a list of rows, whose cells are fields such as `items.0.price`. */
  hasRows?: boolean;
  /** The page may save it as soon as it changes. */
  savesAtOnce?: boolean;
  /** If this changes, another field has taken the name. */
  identity?: unknown;
  elements: HTMLElement[];
  /** The same field now, if that is known without a look at the whole form. */
  again?(): Field | undefined;
  /** Sets it as the person would. Throws the reason if it cannot. */
  enter(value: unknown): Promise<Entered>;
  /** Puts back what it held at this moment. */
  restore(): Promise<unknown>;
}

export interface FormAdapter {
  /** Those that are on screen, in their order there. */
  fields(): Field[];
  /** It changes when the form is given another record. */
  record?(): unknown;
  /** After these have been set. It resolves when the form has drawn and checked them. */
  settled(names: string[]): Promise<unknown>;
  /** The question before a change that the page may save at once. */
  savingQuestion?(): string;
}

export const isBlank = (value: unknown): boolean =>
  value == null || value === "" || Number.isNaN(value) || (Array.isArray(value) && value.length === 0);

/** A control may hold "5" for 5, and nothing for false. */
export function isAlike(first: unknown, second: unknown): boolean {
  if ([first, second].every((value) => isBlank(value) || value === false)) return true;
  if (Array.isArray(first) && Array.isArray(second))
    return first.length === second.length && first.every((item, at) => isAlike(item, second[at]));
  if (first instanceof Date || second instanceof Date) return Number(first) === Number(second);
  if (isRecord(first) && isRecord(second))
    return Object.keys({ ...first, ...second }).every((key) => isAlike(first[key], second[key]));
  return typeof first !== "object" && typeof second !== "object" && String(first) === String(second);
}

export function schemaOf({ name, label, kind }: Field): JsonSchema {
  const description = [label !== name && label, kind?.hint].filter(Boolean).join(", ");
  return { ...(description && { description }), ...kind?.schema };
}
