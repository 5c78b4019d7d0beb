// The confirm card, for every chat. It is plain elements, so that it needs no framework and can be moved into a modal.

import { make } from "../base/make.ts";
import { cautionsOf, detailsOf, type Question } from "../lending/questions.ts";
import { holderOf } from "./holder.ts";
import type { Words } from "./labels.ts";
import type { Chat } from "./setting.ts";

/** A question, perhaps with a caution of the chat's own. */
export type Asked = Question & { warning?: string };

/** The question, and then each reason to look twice. */
export function sentencesOf(asked: Asked, { say }: Words): string[] {
  const warnings = asked.warning ? [asked.warning] : [];
  return [asked.label ? say(asked.label) : asked.text, ...warnings, ...cautionsOf(asked, say)];
}

/** In a modal a card speaks for itself, since a screen reader hears nothing from outside one. */
export function markOverModal(card: HTMLElement, isOver: boolean): HTMLElement {
  card.classList.toggle("lendhand-over-modal", isOver);
  for (const sentence of card.querySelectorAll("legend > span, .lendhand-caution > strong"))
    sentence.role = isOver ? "alert" : null;
  return card;
}

export function drawCard(asked: Asked, chat: Chat, answer: (isYes: boolean) => void): HTMLElement {
  const { words } = chat;
  const [[question = "", ...cautions], dir] = [sentencesOf(asked, words), "auto"];
  const caution = (text: string): HTMLElement =>
    make("p", { class: "lendhand-caution", part: "caution", dir }, make("strong", {}, text));
  const details = make("dl", {});
  for (const [name, value] of detailsOf(asked.input))
    details.append(make("dt", { dir }, name), make("dd", { dir }, value));
  const button = (label: "confirm" | "decline"): HTMLButtonElement =>
    Object.assign(make("button", { type: "button", part: "button" }, words.say(label)), {
      // The second click of a double click may land on the next card, which has not been read.
      onclick: ({ detail }: MouseEvent) => detail > 1 || answer(label === "confirm"),
    });
  // Nothing can be confirmed before it has been shown.
  const confirm = Object.assign(button("confirm"), { disabled: !!asked.detail });
  const body = asked.detail && holderOf(asked.detail, chat, () => confirm.removeAttribute("disabled"));
  return make(
    "fieldset",
    { class: "lendhand-confirm", part: "confirm", tabindex: "-1" },
    make("legend", { dir }, make("span", {}, question)),
    details.firstChild ? details : "",
    body ?? "",
    ...cautions.map(caution),
    confirm,
    button("decline"),
  );
}
