import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { drawCard } from "../cards/card.ts";
import { type PanelLabels, Words } from "../cards/labels.ts";
import { followLanguage } from "../cards/language.ts";
import { keepInReach } from "../cards/over-modal.ts";
import type { Question } from "../lending/questions.ts";
import { useLatest } from "./latest.ts";

/** Unstyled. While a modal dialog is open, it is shown in that. */
export function ConfirmCard(props: { question: Question; answer(isYes: boolean): void }): ReactNode {
  const [home, latest] = [useRef<HTMLDivElement>(null), useLatest(props)];
  const [translation, setTranslation] = useState<PanelLabels>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: each render gives a new question with the same content
  useLayoutEffect(() => {
    if (!home.current) return;
    const ending = new AbortController();
    const card = drawCard(props.question, new Words({}, translation), (isYes) =>
      latest.current.answer(isYes),
    );
    keepInReach(card, home.current, ending.signal);
    followLanguage(home.current, setTranslation, ending.signal);
    return () => ending.abort();
  }, [JSON.stringify(props.question), translation]);
  return <div ref={home} />;
}
