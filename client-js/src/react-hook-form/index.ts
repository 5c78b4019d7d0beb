"use client";

import { useContext, useEffect, useMemo, useReducer } from "react";
import { type FieldValues, type UseFormReturn, useFormContext, useFormState } from "react-hook-form";
import { lendable, type Schema, toJsonSchema } from "../base/schemas.ts";
import { LentForm } from "../lending/forms/form.ts";
import { useLatest } from "../react-support/latest.ts";
import { AppContext, useLend } from "../react-support/lending.ts";
import { adapterOf } from "./fields.ts";

export interface FormOptions {
  /** What the form is for, such as "New book". */
  title?: string;
  /** Tells it from another form on the same page. */
  name?: string;
  /** Describes fields whose controls do not, such as a custom select. */
  schema?: Schema;
}

export interface FormLoan {
  /** The names of the fields that hold what the assistant put there. */
  filled: string[];
  /** Takes back the assistant's last fill. */
  undo(): Promise<void>;
}

/** Lets the assistant read this form and fill it in, for as long as it is mounted. The default is the context's form. */
export function useLentForm<Values extends FieldValues>(
  given?: UseFormReturn<Values>,
  { title, name, schema }: FormOptions = {},
): FormLoan {
  const [app, inContext] = [useContext(AppContext), useFormContext()];
  const form = (given ?? inContext) as UseFormReturn | null;
  if (!form)
    throw new TypeError("useLentForm() needs the result of useForm(), or a <FormProvider> above it.");
  const latest = useLatest({
    form,
    schema: schema && lendable("schema of a form", () => toJsonSchema(schema))[0],
  });
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const adapter = useMemo(() => adapterOf(() => latest.current), [latest]);
  const lent = useMemo(() => new LentForm(adapter, app?.redaction(), redraw), [app, adapter]);
  const { filled, undo } = lent;
  const description = `Fills in fields of the form on screen${title ? `, "${title}"` : ""}. Give only those to change. The person saves it.`;
  useLend(() => lent.lent(name ? `${name}-form` : "form", description, title), filled.length > 0);

  const { control, watch } = form;
  useEffect(() => watch(lent.refresh).unsubscribe, [watch, lent]);
  useEffect(() => {
    adapter.noteNewFields();
    lent.refresh();
  });
  const { submitCount, isSubmitSuccessful } = useFormState({ control });
  useEffect(() => {
    if (submitCount > 0 && isSubmitSuccessful) lent.accept();
  }, [submitCount, isSubmitSuccessful, lent]);
  return { filled, undo };
}
