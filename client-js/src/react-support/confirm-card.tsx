import { Fragment, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { detailsOf } from "../lending/questions.ts";
import { keepOverModal } from "../cards/over-modal.ts";
import { useLatest } from "./latest.ts";

/** Unstyled. While a modal dialog is open, it is shown in that. */
export function ConfirmCard({
  question,
  input,
  answer,
}: {
  question: string;
  /** Of a call that needs approval. */
  input?: unknown;
  answer(isYes: boolean): void;
}): ReactNode {
  const own = useRef<HTMLFieldSetElement>(null);
  const [isLifted, setLifted] = useState(false);
  const latest = useLatest(answer);
  const details = useMemo(() => (input === undefined ? [] : detailsOf(input)), [input]);
  useLayoutEffect(() => {
    const card = {
      question,
      details,
      yes: "Confirm",
      no: "Decline",
      answer: (isYes: boolean) => latest.current(isYes),
    };
    return own.current ? keepOverModal(own.current, card, setLifted) : undefined;
  }, [question, details, latest]);
  return (
    <fieldset ref={own} className="lendhand-confirm" style={isLifted ? { display: "none" } : undefined}>
      <legend>{question}</legend>
      {details.length > 0 && (
        <dl>
          {details.map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
        </dl>
      )}
      <button type="button" onClick={() => answer(true)}>
        Confirm
      </button>
      <button type="button" onClick={() => answer(false)}>
        Decline
      </button>
    </fieldset>
  );
}
