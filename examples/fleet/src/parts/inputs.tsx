import { type InputProps, useInput, ValidationError } from "ra-core";
import type { FormEvent, ReactNode } from "react";

interface Props extends InputProps {
  label: string;
  choices?: readonly { id: string | number; name: string }[];
}

/** A number field drops a comma that its language does not expect, and so would read 1,5 as 15. */
function commaAsPoint(event: FormEvent & { data?: string }): void {
  if (event.data !== ",") return;
  event.preventDefault();
  document.execCommand("insertText", false, ".");
}

/** A point before three digits groups thousands. */
const numberIn = (text: string): number => Number(text.replace(/^(-?[1-9]\d*)\.(\d{3})$/, "$1$2"));

/** A select if it has choices, and else an input. */
export function Input({ label, choices, type = "text", ...props }: Props): ReactNode {
  const isNumber = type === "number" || typeof choices?.[0]?.id === "number";
  const parse = (text: string): unknown => (text === "" ? null : isNumber ? numberIn(text) : text);
  const { id, field, fieldState } = useInput({ ...props, parse });
  return (
    <p className="field">
      <label htmlFor={id}>{label}</label>
      {choices ? (
        <select id={id} {...field}>
          <option value="" />
          {choices.map((choice) => (
            <option key={choice.id} value={choice.id}>
              {choice.name}
            </option>
          ))}
        </select>
      ) : (
        <input id={id} type={type} onBeforeInput={isNumber ? commaAsPoint : undefined} {...field} />
      )}
      {fieldState.error?.message && (
        <small role="alert">
          <ValidationError error={fieldState.error.message} />
        </small>
      )}
    </p>
  );
}
