// react-hook-form behind the shape that a lent form needs.

import { type FieldValues, get, type UseFormReturn } from "react-hook-form";
import { mountedFields } from "../base/internals.ts";
import type { JsonSchema } from "../base/schemas.ts";
import { isLocked, isPassword, labelOf, schemaOf } from "../lending/controls.ts";
import type { Field, FormAdapter } from "../lending/form.ts";

const isMounted = (node: unknown): node is HTMLElement => node instanceof HTMLElement && node.isConnected;

/** A `Controller` keeps its control to itself, so that is found by its name. */
function elementsOf(name: string, refs: unknown[]): HTMLElement[] {
  const own = refs.filter(isMounted);
  if (own.length > 0) return own;
  const named = [...document.getElementsByName(name)] as HTMLInputElement[];
  // Of two forms with the name, the later is in a dialog over the other.
  return named.filter(({ form }) => form === named.at(-1)?.form);
}

function declared(schema: JsonSchema | undefined, name: string): JsonSchema | undefined {
  const step = (outer: JsonSchema | undefined, key: string): JsonSchema | undefined =>
    (/^\d+$/.test(key) ? outer?.items : Object(outer?.properties)[key]) as JsonSchema | undefined;
  const found = name.split(".").reduce(step, schema);
  return JSON.stringify(found)?.includes('"$ref"') ? undefined : found;
}

export function adapterOf(
  current: () => { form: UseFormReturn<FieldValues>; schema?: JsonSchema },
): FormAdapter {
  const first = new Map<string, unknown>();
  function fields(): Field[] {
    const { form, schema } = current();
    const [values, defaults] = [form.getValues(), form.formState.defaultValues];
    return mountedFields(form.control).map(({ name, disabled, refs }): Field => {
      const [elements, value] = [elementsOf(name, refs), get(values, name)];
      const label = elements.length === 1 ? labelOf(elements[0]) : undefined;
      const error = form.getFieldState(name).error;
      const canBeSet = !disabled && !isLocked(elements);
      const own = canBeSet ? declared(schema, name) : undefined;
      // With no default, a field starts on whatever its control holds, such as a select's first option.
      if (!first.has(name)) first.set(name, value);
      const initial = get(defaults, name, first.get(name));
      return {
        name,
        label: label ?? name,
        value,
        initial,
        error: error && (error.message || String(error.type)),
        schema: own
          ? { description: label, ...own }
          : canBeSet
            ? schemaOf(elements, value, label)
            : undefined,
        isSecret: isPassword(elements),
        elements,
      };
    });
  }
  return {
    fields,
    record: () => current().form.formState.defaultValues?.id,
    async set(values) {
      const { form } = current();
      for (const [name, value] of values) {
        form.setValue(name, value, { shouldDirty: true, shouldTouch: true });
      }
      await form.trigger([...values.keys()]);
    },
  };
}
