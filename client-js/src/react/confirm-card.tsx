import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { keepOverModal } from "../over-modal.ts";
import { useLatest } from "./latest.ts";

/** Unstyled. While a modal dialog is open, it is shown in that. */
export function ConfirmCard({
  question,
  answer,
}: {
  question: string;
  answer(isYes: boolean): void;
}): ReactNode {
  const own = useRef<HTMLFieldSetElement>(null);
  const [isLifted, setLifted] = useState(false);
  const latest = useLatest(answer);
  useLayoutEffect(() => {
    const card = {
      question,
      yes: "Confirm",
      no: "Decline",
      answer: (isYes: boolean) => latest.current(isYes),
    };
    return own.current ? keepOverModal(own.current, card, setLifted) : undefined;
  }, [question, latest]);
  return (
    <fieldset ref={own} className="lendhand-confirm" style={isLifted ? { display: "none" } : undefined}>
      <legend>{question}</legend>
      <button type="button" onClick={() => answer(true)}>
        Confirm
      </button>
      <button type="button" onClick={() => answer(false)}>
        Decline
      </button>
    </fieldset>
  );
}
