import { type ReactNode, useState } from "react";

const HINT = "Type a number, such as 1.25.";
/** A point or a comma before three digits groups thousands, and before fewer it starts the fraction. */
const NUMBER = /^(\d*|[1-9]\d{0,2}(?:[.,']\d{3})+)(?:[.,](\d{0,2}))?$/;

function numberIn(text: string): number | undefined {
  const [, whole = "", fraction = ""] = NUMBER.exec(text.normalize("NFKC").replace(/[\s$%]/g, "")) ?? [];
  return whole || fraction ? Number(`${whole.replace(/\D/g, "")}.${fraction}`) : undefined;
}

interface Props {
  label: string;
  value: number;
  change(value: number): void;
}

/** A browser's own number field drops a comma that its language does not expect, and so reads 1,5 as 15. */
export function NumberField({ label, value, change }: Props): ReactNode {
  const [typed, setTyped] = useState<{ text: string; over: number }>();
  if (typed && typed.over !== value) setTyped(undefined);
  const text = typed?.text ?? String(value);
  const isWrong = !!typed && numberIn(text) === undefined;
  return (
    <span className="number">
      <input
        ref={(input) => input?.setCustomValidity(isWrong ? HINT : "")}
        inputMode="decimal"
        aria-label={label}
        aria-invalid={isWrong}
        value={text}
        onChange={({ target }) => {
          const next = numberIn(target.value) ?? value;
          setTyped({ text: target.value, over: next });
          change(next);
        }}
        onBlur={() => isWrong || setTyped(undefined)}
      />
      {isWrong && <small>{HINT}</small>}
    </span>
  );
}
