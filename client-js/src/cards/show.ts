// A question's card and a call's detail, for a chat that is not the panel.

import { details } from "../conversation/details.ts";
import type { Destination } from "../lending/adapters.ts";
import type { Question } from "../lending/questions.ts";
import { drawCard } from "./card.ts";
import { holderOf } from "./holder.ts";
import { type PanelLabels, Words } from "./labels.ts";
import { followLanguage } from "./language.ts";
import { keepInReach } from "./over-modal.ts";

export interface Showing {
  labels?: PanelLabels;
  /** Takes it away. */
  signal?: AbortSignal;
}

/** Draws in the language at `home`, and again whenever that changes. */
function keepDrawn(
  home: Element,
  labels: PanelLabels | undefined,
  signal: AbortSignal,
  draw: (words: Words, signal: AbortSignal) => void,
): void {
  let drawing: AbortController | undefined;
  const redraw = (translation?: PanelLabels): void => {
    drawing?.abort();
    drawing = new AbortController();
    draw(new Words(labels, translation), AbortSignal.any([signal, drawing.signal]));
  };
  if (!signal.aborted) followLanguage(home, redraw, signal);
}

export function showCard(
  home: Element,
  question: Question,
  { labels, signal }: Showing = {},
): Promise<boolean> {
  const answered = new AbortController();
  const ending = AbortSignal.any([answered.signal, signal ?? answered.signal]);
  return new Promise<boolean>((answer) => {
    if (ending.aborted) answer(false);
    ending.addEventListener("abort", () => answer(false));
    keepDrawn(home, labels, ending, (words, signal) =>
      keepInReach(drawCard(question, { words, signal }, answer), home, signal),
    );
  }).finally(() => answered.abort());
}

export function showDetail(
  home: Element,
  call: string,
  { labels, signal = new AbortController().signal }: Showing = {},
): void {
  void details.of(call, signal).then((found) => {
    if (!found) return;
    const { detail, keeper } = found;
    keepDrawn(home, labels, signal, (words, signal) => {
      const go = (destination: Destination): void =>
        void keeper.app
          ?.open(
            (opener) => opener.go(destination),
            (question) => showCard(home, question, { labels, signal }),
          )
          .catch(keeper.report);
      const holder = home.appendChild(holderOf(detail, { words, signal, keeper, go }));
      signal.addEventListener("abort", () => holder.remove());
    });
  });
}
