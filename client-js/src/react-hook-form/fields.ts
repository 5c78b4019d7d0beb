// react-hook-form behind the shape that a lent form needs.

import { type FieldValues, get, type UseFormReturn } from "react-hook-form";
import { type MountedField, mountedFields } from "../base/internals.ts";
import type { JsonSchema } from "../base/schemas.ts";
import { isLocked, isPassword } from "../lending/forms/controls.ts";
import { drawn } from "../lending/forms/events.ts";
import { type Field, type FormAdapter, isBlank, type Kind, schemaOf } from "../lending/forms/field.ts";
import { declaredKind, kindLike } from "../lending/forms/kinds.ts";
import { type Drawn, elementsOf, labelOf } from "./elements.ts";
import { copyOf, holderOf } from "./holders.ts";

function declared(schema: JsonSchema | undefined, name: string): JsonSchema | undefined {
  const step = (outer: JsonSchema | undefined, key: string): JsonSchema | undefined =>
    (/^\d+$/.test(key) ? outer?.items : Object(outer?.properties)[key]) as JsonSchema | undefined;
  const found = name.split(".").reduce(step, schema);
  return JSON.stringify(found)?.includes('"$ref"') ? undefined : found;
}

/** The schema of what is at `path`, from the fields at and under it. */
function schemaAt(path: string, fields: Field[]): JsonSchema | undefined {
  const own = fields.find(({ name }) => name === path);
  if (own) return own.kind && !own.isSecret ? schemaOf(own) : undefined;
  const keys = fields.flatMap(({ name }) =>
    name.startsWith(`${path}.`) ? name.slice(path.length + 1).split(".", 1) : [],
  );
  const properties = Object.fromEntries(keys.map((key) => [key, schemaAt(`${path}.${key}`, fields)]));
  return keys.length > 0 ? { type: "object", properties } : undefined;
}

export function adapterOf(
  current: () => { form: UseFormReturn<FieldValues>; schema?: JsonSchema },
): FormAdapter & { noteNewFields(): void } {
  /** With no default, a field starts on whatever its control holds, such as a select's first option. */
  const first = new Map<string, unknown>();
  function noteNewFields(): void {
    const { form } = current();
    for (const { name } of mountedFields(form.control))
      if (!first.has(name)) first.set(name, copyOf(form.getValues(name)));
  }

  function fieldOf({ name, disabled, hasRows }: MountedField, elements: Drawn): Field {
    const { form, schema } = current();
    const { defaultValues } = form.formState;
    const [held, initial] = [copyOf(form.getValues(name)), get(defaultValues, name, first.get(name))];
    // A new row's cell is of the type that the first row's is.
    const firstRow = name.replace(/\.\d+(?=\.|$)/g, ".0");
    const samples = [held, initial, form.getValues(firstRow), get(defaultValues, firstRow)];
    const { controls, opener } = elements;
    const own = declared(schema, name);
    const holder = holderOf({
      ...elements,
      held,
      declared: own,
      sample:
        samples.find((one) => one instanceof Date || typeof one === "number") ??
        samples.find((one) => !isBlank(one)) ??
        held,
      get: () => form.getValues(name),
      async set(value) {
        form.setValue(name, value, { shouldDirty: true, shouldTouch: true });
        await drawn();
      },
    });
    const { error } = form.getFieldState(name);
    const message = hasRows
      ? (error?.root ?? error)?.message
      : error && (error.message || String(error.type));
    const labelled = controls.length === 1 ? controls[0] : opener;
    return {
      name,
      label: (labelled && labelOf(labelled)) || undefined,
      value: holder.told(held),
      initial: holder.told(initial),
      shows: holder.shows,
      error: message,
      kind: disabled || isLocked(controls) ? undefined : holder.kind,
      isSecret: controls.some((control) => isPassword([control])),
      hasRows,
      elements: controls.length === 0 && opener ? [opener] : controls,
      enter: holder.enter,
      restore: holder.restore,
    };
  }

  function rowsKind({ name, value }: Field, fields: Field[]): Kind {
    const cells = schemaAt(`${name}.0`, fields);
    const schema = cells ? { type: "array", items: cells } : declared(current().schema, name);
    return { ...declaredKind(schema ?? kindLike(value).schema), hint: "all of its rows" };
  }

  return {
    noteNewFields,
    fields() {
      noteNewFields();
      const { control } = current().form;
      const mounted = mountedFields(control);
      const elements = elementsOf(control, mounted);
      const isIgnored = ({ name }: MountedField): boolean =>
        !!elements.get(name)?.controls.some((own) => own.closest('[data-lendhand~="ignore"]'));
      const fields = mounted
        .filter((field) => !isIgnored(field))
        .map((field) => fieldOf(field, elements.get(field.name) ?? { controls: [] }));
      const lists = fields.filter(({ hasRows }) => hasRows);
      for (const list of lists.sort((a, b) => b.name.length - a.name.length)) {
        list.value ??= [];
        list.kind &&= rowsKind(list, fields);
      }
      return fields;
    },
    record: () => current().form.formState.defaultValues?.id,
    async settled(names) {
      if (names.length > 0) await current().form.trigger(names);
      await drawn();
    },
  };
}
