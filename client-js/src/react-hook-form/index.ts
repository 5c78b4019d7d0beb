"use client";

import { useEffect, useLayoutEffect, useMemo, useReducer } from "react";
import { type FieldValues, type UseFormReturn, useFormContext } from "react-hook-form";
import { LentForm } from "../lending/form.ts";
import type { PageAction } from "../lending/published.ts";
import { useAppState } from "../react-support/app.tsx";
import { useLatest } from "../react-support/latest.ts";
import { useAction } from "../react/publish.ts";
import { lendable, type Schema, toJsonSchema } from "../base/schemas.ts";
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
  const [app, inContext] = [useAppState(), useFormContext()];
  const form = (given ?? inContext) as UseFormReturn | null;
  if (!form)
    throw new TypeError("useLentForm() needs the result of useForm(), or a <FormProvider> above it.");
  const json = schema && lendable("schema of a form", () => toJsonSchema(schema))[0];
  const latest = useLatest({ form, schema: json, title });
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const lent = useMemo(
    () =>
      new LentForm(
        adapterOf(() => latest.current),
        () => app.redaction(),
        redraw,
      ),
    [app, latest],
  );
  const key = name ? `${name}-form` : "form";

  useLayoutEffect(() => {
    const fill = (): PageAction => ({
      name: `fill-${key}`,
      title: "Fill in the form",
      done: () => "Filled in the form",
      description: `Fills in fields of the form on screen${latest.current.title ? `, "${latest.current.title}"` : ""}. Give only those to change. The person saves it.`,
      input: lent.input() as Schema<never>,
      isForAssistant: true,
      run: (values, ask) => lent.fill(values, ask),
    });
    const ends = [
      app.actions.add(`fill-${key}`, fill),
      app.meta.add(key, () => ({ title: latest.current.title, ...lent.describe() })),
    ];
    app.unsaved.add(lent.isUnsaved);
    app.witnesses.add(lent.witness);
    return () => {
      for (const end of ends) end();
      app.unsaved.delete(lent.isUnsaved);
      app.witnesses.delete(lent.witness);
    };
  }, [app, lent, key, latest]);

  const { subscribe } = form;
  useEffect(() => {
    lent.refresh();
    let submits = 0;
    return subscribe({
      formState: { values: true, submitCount: true, isSubmitSuccessful: true } as object,
      callback({ submitCount = submits, isSubmitSuccessful }) {
        if (submitCount > submits && isSubmitSuccessful) lent.accept();
        submits = submitCount;
        lent.refresh();
      },
    });
  }, [subscribe, lent]);

  const { filled, undo } = lent;
  const description = "Takes back what you last filled in.";
  useAction(
    filled.length > 0
      ? { name: `undo-fill-${key}`, title: "Undo what the assistant filled in", description, run: undo }
      : undefined,
  );
  return { filled, undo };
}
