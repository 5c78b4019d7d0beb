// Where what the assistant has made meets the page.

import { type ReactNode, useContext, useEffect, useState, useSyncExternalStore } from "react";
import { failure } from "../base/errors.ts";
import type { Payload } from "../base/wire.ts";
import { type Draft, type DraftDeclaration, type Openable, openable } from "../lending/payloads.ts";
import type { Question } from "../lending/questions.ts";
import { ConfirmCard } from "../react-support/confirm-card.tsx";
import { AppContext } from "../react-support/lending.ts";

/** The draft that this form was opened with, if any. It is gone once the form unmounts. */
export function useDraft<Value>({ slot }: DraftDeclaration<Value>): Draft<Value> | undefined {
  return useSyncExternalStore(slot.subscribe, slot.read, slot.read);
}

/** The unstyled card for a `data-payload` part. */
export function PayloadCard({ data }: { data: Payload }): ReactNode {
  const app = useContext(AppContext);
  const [card, setCard] = useState<Openable>();
  const [fault, setFault] = useState<string>();
  const [asking, setAsking] = useState<{ question: Question; answer(isYes: boolean): void }>();
  useEffect(() => {
    let current = true;
    openable(data).then(
      (found) => current && setCard(found),
      () => current && setFault("This draft does not fit the form, so ask for it again."),
    );
    return () => {
      current = false;
    };
  }, [data]);

  const ask = (question: Question): Promise<boolean> =>
    new Promise<boolean>((answer) => setAsking({ question, answer })).finally(() => setAsking(undefined));
  const open = (): void => {
    setFault(undefined);
    if (card) app?.open(card.open, ask).catch((error) => setFault(failure(error).error));
  };
  return (
    <>
      {card && app && (
        <button type="button" className="lendhand-payload" onClick={open}>
          <small>{card.title}</small> <strong>{card.label}</strong>
        </button>
      )}
      {asking && <ConfirmCard {...asking} />}
      {fault && <p role="alert">{fault}</p>}
    </>
  );
}
