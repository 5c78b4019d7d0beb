// Where what the assistant has made, or revised, meets the page.

import { type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import { type Draft, type DraftDeclaration, type Openable, openable, openCard } from "../lending/payloads.ts";
import { failure } from "../base/errors.ts";
import type { Payload } from "../base/wire.ts";
import { useAppState } from "../react-support/app.tsx";
import { ConfirmCard } from "../react-support/confirm-card.tsx";
import { useLatest } from "../react-support/latest.ts";

/** The draft that this form was opened with, if any. It is gone once the form unmounts. */
export function useDraft<Value>({ slot }: DraftDeclaration<Value>): Draft<Value> | undefined {
  return useSyncExternalStore(slot.subscribe, slot.read, slot.read);
}

/** Hears each revision that the assistant has written to a proposal of this kind. */
export function useRevised<Proposal>(kind: string, show: (proposal: Proposal) => void): void {
  const { revisions } = useAppState();
  const latest = useLatest(show);
  useEffect(() => {
    const hear = (proposal: { kind?: unknown }): void => {
      if ((proposal.kind ?? kind) === kind) latest.current(proposal as Proposal);
    };
    revisions.add(hear);
    return () => void revisions.delete(hear);
  }, [revisions, kind, latest]);
}

/** The unstyled card for a `data-payload` part. */
export function PayloadCard({ data }: { data: Payload }): ReactNode {
  const app = useAppState();
  const [card, setCard] = useState<Openable>();
  const [fault, setFault] = useState<string>();
  const [asking, setAsking] = useState<{ question: string; answer(isYes: boolean): void }>();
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

  const ask = (question: string): Promise<boolean> =>
    new Promise<boolean>((answer) => setAsking({ question, answer })).finally(() => setAsking(undefined));
  const open = (): void => {
    setFault(undefined);
    if (card) openCard(card, app, ask).catch((error) => setFault(failure(error).error));
  };
  return (
    <>
      {card && (
        <button type="button" className="lendhand-payload" onClick={open}>
          <small>{card.title}</small> <strong>{card.label}</strong>
        </button>
      )}
      {asking && <ConfirmCard {...asking} />}
      {fault && <p role="alert">{fault}</p>}
    </>
  );
}
