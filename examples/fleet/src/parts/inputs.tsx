import { type InputProps, useInput, ValidationError } from "ra-core";
import type { ReactNode } from "react";

interface Props extends InputProps {
  label: string;
  choices?: readonly { id: string | number; name: string }[];
}

/** A select if it has choices, and else an input. */
export function Input({ label, choices, type = "text", ...props }: Props): ReactNode {
  const isNumber = type === "number" || typeof choices?.[0]?.id === "number";
  const parse = (text: string): unknown => (text === "" ? null : isNumber ? Number(text) : text);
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
        <input id={id} type={type} {...field} />
      )}
      {fieldState.error?.message && (
        <small role="alert">
          <ValidationError error={fieldState.error.message} />
        </small>
      )}
    </p>
  );
}
