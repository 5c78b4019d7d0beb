import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { PanelLabels } from "../cards/labels.ts";
import { showCard } from "../cards/show.ts";
import type { Question } from "../lending/questions.ts";
import { useLatest } from "./latest.ts";

/** Unstyled. While a modal dialog is open, it is shown in that. */
export function ConfirmCard(props: {
  question: Question;
  answer(isYes: boolean): void;
  labels?: PanelLabels;
}): ReactNode {
  const [home, latest] = [useRef<HTMLDivElement>(null), useLatest(props)];
  // biome-ignore lint/correctness/useExhaustiveDependencies: each render gives a new question with the same content
  useLayoutEffect(() => {
    if (!home.current) return;
    const ending = new AbortController();
    void showCard(home.current, props.question, { labels: props.labels, signal: ending.signal }).then(
      (isYes) => ending.signal.aborted || latest.current.answer(isYes),
    );
    return () => ending.abort();
  }, [JSON.stringify([props.question, props.labels])]);
  return <div ref={home} />;
}
