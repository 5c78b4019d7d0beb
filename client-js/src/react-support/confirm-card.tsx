import { Fragment, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { keepOverModal } from "../cards/over-modal.ts";
import { detailsOf, type Question } from "../lending/questions.ts";
import { useLatest } from "./latest.ts";

/** Unstyled. While a modal dialog is open, it is shown in that. */
export function ConfirmCard({
  question,
  answer,
}: {
  question: Question;
  answer(isYes: boolean): void;
}): ReactNode {
  const own = useRef<HTMLFieldSetElement>(null);
  const [isLifted, setLifted] = useState(false);
  const latest = useLatest(answer);
  const details = useMemo(() => detailsOf(question.input), [question.input]);
  useLayoutEffect(() => {
    const card = {
      question: question.text,
      details,
      yes: "Confirm",
      no: "Decline",
      answer: (isYes: boolean) => latest.current(isYes),
    };
    return own.current ? keepOverModal(own.current, card, setLifted) : undefined;
  }, [question.text, details, latest]);
  return (
    <fieldset ref={own} className="lendhand-confirm" style={isLifted ? { display: "none" } : undefined}>
      <legend>{question.text}</legend>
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
